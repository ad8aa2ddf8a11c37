/** The record as the page holds it: the core's types, with the images apart. It is never mutated. */
import type {
  LesionRecord,
  Original,
  Overview,
  PatientDetails,
  PhotoOptions,
  PhotoRecord,
  Sex,
  VisitRecord,
} from "../generated/core";
import { getToday } from "./dates";

export type Outcome = NonNullable<VisitRecord["outcome"]>;
export type Photo = Readonly<Omit<PhotoRecord, "image" | "original">>;
export type Visit = Readonly<Omit<VisitRecord, "photos"> & { photos: readonly Photo[] }>;
export type Lesion = Readonly<Omit<LesionRecord, "visits"> & { visits: readonly Visit[] }>;
export interface Patient extends Readonly<Omit<PatientDetails, "overviews">> {
  readonly reference: string;
  readonly sex: Sex | null;
  readonly overviews: readonly (Omit<Overview, "photo"> & { photo: Photo })[];
  readonly lesions: readonly Lesion[];
}

/** Upright, in sRGB and without metadata. Only this is ever exported. */
export interface ImageCopy {
  jpeg: Blob;
  original: Original | null;
}

export interface PhotoImage {
  /** It may be a patient's name, so it stays out of case files. */
  name: string;
  /** As it was chosen. It is stored only until there is a copy. */
  file?: Blob;
  /** Null if the file cannot be decoded. */
  copy?: ImageCopy | null;
  /** A `data:` URL, or empty if the file cannot be decoded. */
  thumbnail?: string;
}
export type Images = Readonly<Record<string, PhotoImage>>;

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
export const createId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function createPhoto(options: PhotoOptions = {}): Photo {
  return {
    id: createId(),
    role: null,
    options,
    given_by: {},
    result: null,
    result_input_hash: null,
  };
}

export function createVisit(photos: Photo[]): Visit {
  return {
    ...{ id: createId(), date: getToday(), photos },
    ...{ age_years: null, diameter_mm: null, duration_weeks: null, history: {}, unsure: [] },
    ...{ impression: null, confident: false, diagnosis: "", plan: "", notes: "", outcome: null },
    ...{ signature: null, given_by: { date: "software" }, change: null, change_input_hash: null },
    ...{ baseline_change: null, baseline_change_input_hash: null },
  };
}

export function createLesion(visit: Visit): Lesion {
  return {
    ...{ id: createId(), name: "", site: null, side: null, location: null },
    ...{ recall_date: "", histology: null, given_by: {}, visits: [visit] },
  };
}

export function createPatient(lesion: Lesion): Patient {
  return {
    ...{ id: createId(), reference: "", reference_system: "", sex: null, risk_history: {} },
    ...{ overviews: [], given_by: {}, lesions: [lesion] },
  };
}

export type Update<Part> = (part: Part) => Part;

const updateById = <Part extends { id: string }>(
  parts: readonly Part[],
  id: string,
  update: Update<Part>,
) => parts.map((part) => (part.id === id ? update(part) : part));

export function updateLesion(patient: Patient, id: string, update: Update<Lesion>): Patient {
  return { ...patient, lesions: updateById(patient.lesions, id, update) };
}

export function updateVisit(patient: Patient, id: string, update: Update<Visit>): Patient {
  const lesions = patient.lesions.map((lesion) => ({
    ...lesion,
    visits: updateById(lesion.visits, id, update),
  }));
  return { ...patient, lesions };
}

export function updatePhoto(patient: Patient, id: string, update: Update<Photo>): Patient {
  const visit = listVisits(patient).find(({ photos }) => photos.some((each) => each.id === id));
  return updateVisit(patient, visit?.id ?? "", (each) => ({
    ...each,
    photos: updateById(each.photos, id, update),
  }));
}

export const listVisits = ({ lesions }: Patient) => lesions.flatMap(({ visits }) => visits);

export const listPhotos = (patient: Patient): Photo[] => [
  ...listVisits(patient).flatMap(({ photos }) => photos),
  ...patient.overviews.map(({ photo }) => photo),
];

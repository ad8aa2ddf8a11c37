/** What the core's review of one lesion depends on. Work on another lesion seldom changes it. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { assets } from "../generated/manifest.json";
import { CROSS_LESION_FIELDS, NON_INPUT_FIELDS } from "../generated/vocabulary.json";
import { memoise } from "./maps";
import type { Images, Lesion, Patient, Visit } from "./record";

/** The core's code and networks, which are an input of every review. */
export const RELEASE = `${assets.packages.file} ${assets.classifier.file}`;

type Content = { patient: Patient; images: Images };

function computeHash(value: unknown): string {
  const text = JSON.stringify(value, (key, each) =>
    NON_INPUT_FIELDS.includes(key) ? undefined : each,
  );
  return bytesToHex(sha256(utf8ToBytes(text)));
}

const reduceLesion = memoise(({ id, visits }: Lesion) => {
  const reduceVisit = (visit: Visit) => ({
    ...Object.fromEntries(CROSS_LESION_FIELDS.map((name) => [name, visit[name as keyof Visit]])),
    photos: [],
  });
  return { id, visits: visits.map(reduceVisit) } as unknown as Lesion;
});

const hashLesion = memoise<Lesion, string>(computeHash);

const hashSharedInputs = memoise((patient: Patient) =>
  computeHash([RELEASE, { ...patient, lesions: patient.lesions.map(reduceLesion) }]),
);

const findLesion = ({ lesions }: Patient, lesionId: string) =>
  lesions.find(({ id }) => id === lesionId);

export const listLesionImageIds = ({ patient, images }: Content, lesionId: string) =>
  (findLesion(patient, lesionId)?.visits ?? []).flatMap(({ photos }) =>
    photos.flatMap(({ id }) => (id in images ? id : [])),
  );

/** The patient, with only the fields of their other lesions that the review reads. */
export const reducePatient = (patient: Patient, lesionId: string): Patient => ({
  ...patient,
  overviews: [],
  lesions: patient.lesions.map((each) => (each.id === lesionId ? each : reduceLesion(each))),
});

export function computeInputHash(content: Content, lesionId: string): string {
  const lesion = findLesion(content.patient, lesionId);
  const imageIds = listLesionImageIds(content, lesionId);
  return [hashSharedInputs(content.patient), lesion && hashLesion(lesion), ...imageIds].join(" ");
}

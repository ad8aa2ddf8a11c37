/** Between an open record and the core's `CaseFile`, which has the images inline. */
import { base64 } from "@scure/base";
import type { Engine } from "../engine/engine";
import type { CaseFile, LesionRecord, PhotoRecord } from "../generated/core";
import type { RecordContent } from "./caseStore";
import { drawCopy, getCopy } from "./images";
import { type Lesion, listPhotos, type Patient, type Photo, type PhotoImage } from "./record";

const JPEG_URL_PREFIX = "data:image/jpeg;base64,";

type InlineImages = Record<string, Pick<PhotoRecord, "image" | "original">>;

/** With `lesionId` as its subject, and only the images that are given. */
export function toCaseFile(patient: Patient, lesionId?: string, inline: InlineImages = {}) {
  const { reference, sex, lesions, overviews, ...details } = patient;
  const toPhoto = (photo: Photo) => ({
    image: null,
    original: null,
    ...photo,
    ...inline[photo.id],
  });
  const toLesion = (lesion: Lesion) => {
    const visits = lesion.visits.map((visit) => ({ ...visit, photos: visit.photos.map(toPhoto) }));
    return { ...lesion, visits } as LesionRecord;
  };
  const subject = (lesions.find(({ id }) => id === lesionId) ?? lesions[0]) as Lesion;
  return {
    ...({ format: "dermalens-case", version: 2, reference, sex } as const),
    ...toLesion(subject),
    patient: { ...details, overviews: overviews.map((o) => ({ ...o, photo: toPhoto(o.photo) })) },
    other_lesions: lesions.filter((lesion) => lesion !== subject).map(toLesion),
  } satisfies CaseFile;
}

export function fromCaseFile(file: CaseFile): RecordContent {
  const { format, version, reference, sex, patient, other_lesions, ...subject } = file;
  const images: Record<string, PhotoImage> = {};
  function fromPhoto({ image, original, ...photo }: PhotoRecord): Photo {
    if (image) {
      const bytes = base64.decode(image.slice(JPEG_URL_PREFIX.length)) as Uint8Array<ArrayBuffer>;
      const copy = { jpeg: new Blob([bytes], { type: "image/jpeg" }), original };
      images[photo.id] = { name: "Stored photo", copy };
    }
    return photo;
  }
  const lesions = [subject, ...other_lesions].map((lesion) => ({
    ...lesion,
    visits: lesion.visits.map((visit) => ({ ...visit, photos: visit.photos.map(fromPhoto) })),
  }));
  const overviews = patient.overviews.map((each) => ({ ...each, photo: fromPhoto(each.photo) }));
  return { patient: { ...patient, reference, sex, overviews, lesions }, images, reviews: {} };
}

async function encodeImage(image: PhotoImage, engine: Engine): Promise<InlineImages[string]> {
  const copy = await getCopy(image, engine).catch(() => drawCopy(image.file as Blob));
  if (!copy) return { image: null, original: null };
  const text = base64.encode(new Uint8Array(await copy.jpeg.arrayBuffer()));
  return { image: JPEG_URL_PREFIX + text, original: copy.original };
}

/** It waits for no analysis: a result that is out of date is known by its hash. */
export async function serialiseCase(
  { patient, images }: Pick<RecordContent, "patient" | "images">,
  engine: Engine,
  { lesionId, withImages = true }: { lesionId?: string; withImages?: boolean } = {},
): Promise<Blob> {
  const inline: InlineImages = {};
  for (const { id } of withImages ? listPhotos(patient) : []) {
    if (images[id]) inline[id] = await encodeImage(images[id], engine);
  }
  return new Blob([JSON.stringify(toCaseFile(patient, lesionId, inline))]);
}

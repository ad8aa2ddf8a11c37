/** Between an open record and its form in the database. */
import { encrypt, type Lock } from "../engine/encryption";
import type { Engine } from "../engine/engine";
import { serialiseCase } from "./caseFile";
import { listImageIds, type OpenRecord } from "./caseStore";
import type { StoredImage, StoredRecord } from "./database";
import type { FileContent, Keyring } from "./keyring";
import { createId, type PhotoImage } from "./record";

type ImageIndex = Extract<StoredRecord, { imageIndex: unknown }>["imageIndex"];

const getImageIndex = (stored?: StoredRecord): ImageIndex =>
  stored && "imageIndex" in stored ? stored.imageIndex : {};

/** The images that `stored` lacks, or holds only as the chosen file though there is a copy. */
export function listUnstoredImages(record: OpenRecord, stored?: StoredRecord) {
  const index = getImageIndex(stored);
  return listImageIds(record)
    .map((id) => [id, record.images[id] as PhotoImage] as const)
    .filter(([id, { copy }]) => !index[id] || (index[id].kind === "file" && copy !== undefined));
}

export async function encodePlainRecord(record: OpenRecord, stored?: StoredRecord) {
  const { patient, reviews } = record;
  const ids = listImageIds(record);
  const kept = Object.entries(getImageIndex(stored)).filter(([id]) => ids.includes(id));
  const imageIndex: ImageIndex = Object.fromEntries(
    kept.map(([id, entry]) => [
      id,
      { ...entry, thumbnail: record.images[id]?.thumbnail ?? entry.thumbnail },
    ]),
  );
  const images: Record<string, StoredImage> = {};
  for (const [id, { name, thumbnail, file, copy }] of listUnstoredImages(record, stored)) {
    const bytes = await ((copy?.jpeg ?? file) as Blob).arrayBuffer();
    images[id] = { bytes, original: copy?.original ?? null };
    imageIndex[id] = {
      name,
      thumbnail,
      kind: copy ? "copy" : copy === null ? "undecodable" : "file",
    };
  }
  return { record: { id: patient.id, revision: createId(), patient, reviews, imageIndex }, images };
}

export async function encodeLockedRecord(record: OpenRecord, lock: Lock, engine: Engine) {
  const file = await (await encrypt(await serialiseCase(record, engine), lock)).arrayBuffer();
  const { id } = record.patient;
  return { record: { id, revision: createId(), file, isLocked: true }, images: {} };
}

export async function decodeRecord(
  stored: StoredRecord,
  storedImages: Record<string, StoredImage>,
  keyring: Keyring,
): Promise<FileContent> {
  if ("file" in stored) {
    const origin = { isLocked: stored.isLocked, isKept: true };
    const content = await keyring.readCase(new Blob([stored.file]), origin);
    return { ...content, patient: { ...content.patient, id: stored.id } };
  }
  const images: Record<string, PhotoImage> = {};
  for (const [id, { name, thumbnail, kind }] of Object.entries(stored.imageIndex)) {
    if (!storedImages[id]) continue;
    const { bytes, original } = storedImages[id];
    images[id] =
      kind === "copy"
        ? { name, thumbnail, copy: { jpeg: new Blob([bytes], { type: "image/jpeg" }), original } }
        : {
            name,
            thumbnail,
            file: new Blob([bytes]),
            ...(kind === "undecodable" && { copy: null }),
          };
  }
  return { patient: stored.patient, reviews: stored.reviews, images };
}

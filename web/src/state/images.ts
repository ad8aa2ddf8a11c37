/** Makes the copy of a photo that may be stored and exported. */
import type { Engine } from "../engine/engine";
import type { PhotoSource } from "../generated/core";
import type { ImageCopy, PhotoImage } from "./record";

const MAX_COPY_SIDE = 2048;

const copies = new WeakMap<Blob, Promise<ImageCopy | null>>();

export const getSource = ({ file, copy }: PhotoImage) => (file ?? copy) as PhotoSource;

/** The core's rendering, which overlays are sure to fit. Null if the file cannot be decoded. */
export async function getCopy(image: PhotoImage, engine: Engine): Promise<ImageCopy | null> {
  const { file, copy = null } = image;
  if (!file || image.copy !== undefined) return copy;
  const pending = copies.get(file) ?? engine.callNow("copy_photo", { photo: file });
  copies.set(file, pending);
  pending.catch(() => copies.delete(file)); // the workers were lost; ask those that replace them
  return pending;
}

/** The browser's own rendering, so that a record can be saved while Python cannot run. */
export async function drawCopy(file: Blob): Promise<ImageCopy> {
  const bitmap = await createImageBitmap(file);
  const { width, height } = bitmap;
  const scale = Math.min(1, MAX_COPY_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
  return { jpeg, original: { width, height, mm_per_pixel: null } };
}

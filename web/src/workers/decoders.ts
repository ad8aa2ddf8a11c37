/** The worker that decodes one HEIC or AVIF file. It leaves colour and orientation to the core. */
import decodeAvif, { init } from "@jsquash/avif/decode";
import { expose, transfer } from "comlink";
import type { Urls } from "../engine/messages";
import { libheif } from "../generated/manifest.json";
import { Downloader } from "./download";
import { decodeHeic, type Pixels } from "./heic";

async function readHeic(urls: Urls, file: ArrayBuffer, reduction: number): Promise<Pixels | null> {
  const library = await (await import(`${urls[libheif]}`)).default();
  try {
    return decodeHeic(library, new Uint8Array(file), reduction);
  } catch {
    return null;
  }
}

async function readAvif(urls: Urls, file: ArrayBuffer): Promise<Pixels | null> {
  const start = init as (module: WebAssembly.Module, settings: object) => Promise<void>;
  await start(await WebAssembly.compile(await new Downloader(urls).fetchContent("avif")), {
    locateFile: String,
  });
  return decodeAvif(file).catch(() => null);
}

const worker = {
  /** Null for a damaged file. A failed download rejects. */
  async decode(
    urls: Urls,
    codec: "heic" | "avif",
    file: Blob,
    reduction: number,
  ): Promise<Pixels | null> {
    const pixels = await { heic: readHeic, avif: readAvif }[codec](
      urls,
      await file.arrayBuffer(),
      reduction,
    );
    if (!pixels) return null;
    const { width, height, data } = pixels;
    return transfer({ width, height, data }, [data.buffer]);
  },
};

export type DecodersWorker = typeof worker;
expose(worker);

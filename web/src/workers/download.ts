import type { Urls } from "../engine/messages";
import { assets, avif, imagemagick, lcms, small } from "../generated/manifest.json";
import { createModuleResponse, isModuleResponse } from "./modules";

export type OnBytes = (file: string, bytes: number) => void;
export type FileName = keyof typeof FILES;

const FILES = { ...assets, ...small, avif, imagemagick, lcms };
const REPORT_EVERY_BYTES = 1_000_000; // each report redraws the page, while Python needs the core

/** Frees a large buffer at once. An idle worker may not collect its garbage for minutes. */
export const releaseBuffer = (buffer: ArrayBuffer) => void buffer.transfer?.(0);

/** The body for a `Response`, which in WebKit would not copy `buffer` before it is released. */
export function moveToBlob(buffer: ArrayBuffer): Blob {
  const blob = new Blob([buffer]);
  releaseBuffer(buffer);
  return blob;
}

/** Writes into one buffer of the known `size`, where a `Response` would hold the content twice. */
async function readStream(stream: ReadableStream<Uint8Array>, size: number): Promise<ArrayBuffer> {
  const content = new Uint8Array(size);
  let offset = 0;
  const write = (chunk: Uint8Array) => {
    content.set(chunk, offset);
    offset += chunk.length;
  };
  await stream.pipeTo(new WritableStream({ write }));
  if (offset !== size) throw new RangeError(`Expected ${size} bytes; got ${offset}.`);
  return content.buffer;
}

/** Fetches and gunzips the build's assets, and counts the bytes as they come. */
export class Downloader {
  constructor(
    private readonly urls: Urls,
    private readonly onBytes: OnBytes = () => undefined,
  ) {}

  fetchContent(name: FileName): Promise<ArrayBuffer> {
    return this.#download(name, (response) => this.#gunzip(name, response));
  }

  /** For `WebAssembly.instantiateStreaming`. The service worker's own response is passed on. */
  fetchModule(name: FileName): Promise<Response> {
    return this.#download(name, async (response) => {
      if (isModuleResponse(response)) return response;
      return createModuleResponse(moveToBlob(await this.#gunzip(name, response)));
    });
  }

  async #download<Value>(name: FileName, read: (response: Response) => Promise<Value>) {
    const { file, bytes } = FILES[name];
    const attempt = async (cache: RequestCache) => {
      const response = await fetch(`${this.urls[file]}`, { cache });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return read(response);
    };
    try {
      // The name changes with the content, so a cached copy is good unless it is damaged.
      const value = await attempt("force-cache").catch(() => attempt("reload"));
      this.onBytes(file, bytes); // a server may have packed it to another size
      return value;
    } catch (error) {
      throw new Error(`Could not download ${file}: ${(error as Error).message}.`);
    }
  }

  #gunzip(name: FileName, { body }: Response): Promise<ArrayBuffer> {
    const { file, bytes, size } = FILES[name];
    let received = 0;
    let reported = 0;
    const counter = new TransformStream({
      transform: (chunk, stream) => {
        received += chunk.length;
        if (received - reported >= REPORT_EVERY_BYTES && received < bytes) {
          reported = received;
          this.onBytes(file, received);
        }
        stream.enqueue(chunk);
      },
    });
    const content = (body ?? new Blob().stream())
      .pipeThrough(counter)
      .pipeThrough(new DecompressionStream("gzip"));
    return readStream(content, size).catch(() => {
      throw new Error("it arrived damaged or incomplete");
    });
  }
}

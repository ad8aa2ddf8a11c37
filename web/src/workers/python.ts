/** The worker that runs the Python core. */
import { expose, type Remote, releaseProxy } from "comlink";
import type { PyodideAPI } from "pyodide";
import type { Tensor, Urls } from "../engine/messages";
import { FATAL_ERROR } from "../engine/spawn";
import { MODULES } from "../generated/core";
import { calibration } from "../generated/manifest.json";
import { createCodecs } from "./codecs";
import { Downloader, type OnBytes } from "./download";
import { installStudy, startPython } from "./interpreter";

/** What the page does for Python during one call. */
export interface Host {
  run(model: string, data: Uint8Array | Float32Array, dims: number[]): Promise<Tensor[]>;
  describe(model: string): Promise<string>;
  report(progress: string): void;
}

interface Bridge extends Host {
  calibration: string;
}

let assets: Urls;
let python: Promise<PyodideAPI>;
let study: Promise<void> | undefined;

const importModule = async (name: string) => (await python).pyimport(name);

/** Python's traceback goes to the console, and its last line to the caller. */
function summarise(error: Error): never {
  const lastLine = error.message.trim().split("\n").at(-1) ?? "";
  if (!lastLine.includes("AbortError")) console.error(error);
  throw new Error(lastLine.replace(/^pyodide\.ffi\.JsException: (Error: )?/, ""));
}

const worker = {
  async download(urls: Urls, onBytes: OnBytes): Promise<void> {
    const downloader = new Downloader(urls, onBytes);
    const files = [
      downloader.fetchModule("interpreter"),
      downloader.fetchContent("stdlib"),
      downloader.fetchContent("packages"),
    ] as const;
    assets = urls;
    python = startPython(urls, ...files);
    await Promise.all(files);
  },

  async start(): Promise<void> {
    const pyodide = await python;
    // After a fatal error, Pyodide settles no promise. Its own console uses this hook too.
    Object.assign(Reflect.get(pyodide, "_api"), { on_fatal: () => postMessage(FATAL_ERROR) });
    pyodide.registerJsModule("decoders", createCodecs(assets));
    await importModule(MODULES.analyse_photo).catch(summarise);
  },

  /** Resolves with the reply's JSON, and then the content of each of its blobs. */
  async call(
    module: string,
    name: string,
    text: string,
    blobs: Blob[],
    urls: Urls,
    page: Host,
  ): Promise<[string, ...Uint8Array<ArrayBuffer>[]]> {
    Object.assign(assets, urls); // the page may have pinned some since the start
    const bridge: Bridge = {
      calibration,
      run: (...request) => page.run(...request),
      describe: (model) => page.describe(model),
      report: (progress) => page.report(progress),
    };
    try {
      if (module === MODULES.cross_validate) {
        study ??= installStudy(await python, assets);
        await study;
      }
      const { invoke } = await importModule("dermalens.hosts.browser.bridge");
      return await invoke((await importModule(module))[name], bridge, text, blobs);
    } catch (error) {
      return summarise(error as Error);
    } finally {
      (page as Remote<Host>)[releaseProxy]();
    }
  },
};

export type PythonWorker = typeof worker;
expose(worker);

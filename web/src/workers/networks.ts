/** The worker that runs the ONNX models. */
import { expose } from "comlink";
import { env, InferenceSession, Tensor as OrtTensor } from "onnxruntime-web/wasm";
import type { Tensor, Urls } from "../engine/messages";
import { Downloader, type FileName, type OnBytes, releaseBuffer } from "./download";
import { metadataOf } from "./metadata";
import { runWithResponses } from "./modules";
import { isRuntimeThread, setThreadCount } from "./threads";

const RUNTIME_FILE = "onnxruntime.wasm";
env.logLevel = "error";
env.wasm.wasmPaths = { wasm: new URL(RUNTIME_FILE, import.meta.url) };

/** The name of a shipped model, or a file of the user's. */
type Model = string | Blob;

let counted: Downloader;
let onDemand: Downloader;
const sessions = new Map<string, Promise<InferenceSession>>();

let asked = false;

/** The classifier's graph is opened as it is: optimising it delays the start and saves no time. */
const open = (model: ArrayBuffer, graphOptimizationLevel: "all" | "disabled" = "all") =>
  InferenceSession.create(new Uint8Array(model), { graphOptimizationLevel }).finally(() =>
    releaseBuffer(model),
  );

/** A first run is several times slower, so a spare core spends it on a blank while Python starts. */
async function warmed(opening: Promise<InferenceSession>): Promise<InferenceSession> {
  const session = await opening;
  await new Promise((resolve) => setTimeout(resolve)); // lets a waiting request in
  const [input] = session.inputMetadata;
  if (!asked && navigator.hardwareConcurrency > 2 && input?.isTensor) {
    const dims = input.shape.map(Number);
    const blank = new Uint8Array(dims.reduce((size, side) => size * side));
    await session.run({ [input.name]: new OrtTensor(blank, dims) });
  }
  return session;
}

const bytesOf = (model: Model) =>
  typeof model === "string" ? onDemand.fetchContent(model as FileName) : model.arrayBuffer();

function sessionOf(name: string): Promise<InferenceSession> {
  const session = sessions.get(name) ?? bytesOf(name).then(open);
  sessions.set(name, session);
  return session;
}

const worker = {
  async download(urls: Urls, onBytes: OnBytes, threadCount: number): Promise<void> {
    setThreadCount(threadCount);
    counted = new Downloader(urls, onBytes);
    onDemand = new Downloader(urls);
    const [runtime, model] = await Promise.all([
      counted.fetchModule("onnxruntime"),
      counted.fetchContent("outline"),
    ]);
    const opening = runWithResponses({ [RUNTIME_FILE]: runtime }, () => open(model));
    sessions.set("outline", warmed(opening));
  },

  /** Resolves once the small network runs. The classifier follows in its own time. */
  async start(withClassifier: boolean): Promise<void> {
    const outline = sessionOf("outline");
    if (!withClassifier) return void (await outline);
    const classifier = Promise.all([counted.fetchContent("classifier"), outline]).then(([model]) =>
      warmed(open(model, "disabled")),
    );
    classifier.catch(() => undefined); // the first analysis that needs it reports the error
    sessions.set("classifier", classifier);
    await outline;
  },

  async run(model: Model, data: Uint8Array | Float32Array, dims: number[]): Promise<Tensor[]> {
    asked = true;
    const session = await (typeof model === "string"
      ? sessionOf(model)
      : open(await bytesOf(model)));
    const input = new OrtTensor(data instanceof Uint8Array ? "uint8" : "float32", data, dims);
    const outputs = await session.run({ [`${session.inputNames[0]}`]: input });
    if (typeof model !== "string") await session.release();
    return Object.entries(outputs).map(([name, { dims, data }]) => ({
      name,
      dims,
      data: data as Float32Array,
    }));
  },

  describe: async (model: Model) => metadataOf(await bytesOf(model), "dermalens"),
};

export type NetworksWorker = typeof worker;
if (!isRuntimeThread) expose(worker);

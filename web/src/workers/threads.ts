/** Lets ONNX Runtime compute on several threads, where the page is cross-origin isolated. */
import { env } from "onnxruntime-web/wasm";

/** ONNX Runtime starts each thread as another copy of the networks' worker, under this name. */
export const isRuntimeThread = self.name === "em-pthread";

/** As in `spawn`, only a worker from a `blob:` inherits the page's Content-Security-Policy. */
const createBoundWorkerClass = () =>
  class extends Worker {
    constructor(script: string | URL, options?: WorkerOptions) {
      const source = new Blob([`import ${JSON.stringify(script)}`], { type: "text/javascript" });
      super(URL.createObjectURL(source), options);
    }
  };

/** ONNX Runtime can start threads only from a script of the page's own origin. */
export function setThreadCount(threadCount: number): void {
  const hasThreads = crossOriginIsolated && new URL(import.meta.url).origin === origin;
  env.wasm.numThreads = hasThreads ? threadCount : 1;
  if (hasThreads) globalThis.Worker = createBoundWorkerClass();
}

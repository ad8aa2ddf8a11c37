import { type Remote, wrap } from "comlink";

/** A worker posts this when it can answer no call any more, those in progress included. */
export const FATAL_ERROR = "dermalens fatal error";

export class WorkerDied extends Error {
  message = "The analysis engine stopped. The device may be short of memory.";
}

// A worker that the system ends sends no event, but it does release a lock. Its name is the lock's.
const HOLD_LOCK =
  ";navigator.locks?.request(self.name, () => new Promise(() => postMessage(self.name))).catch(() => {});";

export const createWorkerSource = (code: BlobPart) =>
  new Blob([code, "\n", HOLD_LOCK], { type: "text/javascript" });

/**
 * Starts a worker that is bound by the page's Content-Security-Policy, and ends it on `life`.
 *
 * A worker loaded by its URL would have a policy of its own; one from a `blob:` inherits ours.
 * A `script` that is a `blob:` already must be from `createWorkerSource`.
 */
export function spawn<Api>(script: URL, life: AbortController): Remote<Api> {
  const lock = `dermalens ${crypto.getRandomValues(new Uint32Array(2))}`;
  const isPinned = script.protocol === "blob:";
  const url = isPinned
    ? ""
    : URL.createObjectURL(createWorkerSource(`import ${JSON.stringify(script.href)}`));
  const worker = new Worker(url || script, { type: "module", name: lock });
  worker.addEventListener("error", ({ message }) => {
    const cause = message || `${script.pathname} did not load, or was not served as JavaScript`;
    life.abort(new Error(`The analysis engine stopped: ${cause}.`));
  });
  worker.addEventListener("message", ({ data }) => {
    if (data === FATAL_ERROR) life.abort(new WorkerDied());
    if (data === lock) navigator.locks.request(lock, () => life.abort(new WorkerDied()));
  });
  life.signal.addEventListener("abort", () => {
    worker.terminate();
    URL.revokeObjectURL(url);
  });
  return wrap<Api>(worker);
}

/** Settles as `work` does, or rejects as soon as the signal aborts. */
export function raceWithAbort<Value>(
  signal: AbortSignal | undefined,
  work: Promise<Value>,
): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** In a worker of its own, which ends with the work and takes its memory along. */
export function inWorker<Api, Value>(
  script: string | undefined,
  work: (worker: Remote<Api>) => Promise<Value>,
) {
  const life = new AbortController();
  const worker = spawn<Api>(new URL(`${script}`), life);
  return raceWithAbort(life.signal, work(worker)).finally(() => life.abort());
}

import { proxy } from "comlink";
import { MODULES } from "../generated/core";
import type { Host } from "../workers/python";
import type { Arguments, CallName, CallOptions, Reply, Urls } from "./messages";
import { Runtime, type RuntimeSettings } from "./runtime";
import { raceWithAbort, WorkerDied } from "./spawn";
import { decodeReply, encodeArguments } from "./transport";

export const OWN_MODEL = "own";
const MAX_THREAD_COUNT = 4; // the classifier's matrices are too small to gain from more
const IDLE_MILLISECONDS = 300; // longer than the gap between the jobs for one photo

/** The typed client of the core. It queues calls, and replaces the workers if they fail. */
export class Engine {
  #runtime?: Runtime;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;
  readonly #warmUp = new AbortController();
  readonly #settings: RuntimeSettings;

  constructor(
    private readonly urls: Urls,
    settings: Partial<RuntimeSettings> = {},
  ) {
    const spareCoreCount = Math.max(navigator.hardwareConcurrency - 1, 1); // Python needs one
    const threadCount = Math.min(spareCoreCount, MAX_THREAD_COUNT);
    this.#settings = { withClassifier: true, threadCount, ...settings };
  }

  async start(): Promise<Runtime> {
    if (this.#closed) throw new Error("This analyser has been closed.");
    if (!this.#runtime || this.#runtime.life.signal.aborted) {
      this.#runtime = new Runtime(this.urls, this.#settings);
    }
    const runtime = this.#runtime;
    await runtime.ready;
    return runtime;
  }

  /** Analyses a photo, to do a first analysis's one-time work. Any other call cancels or prevents it. */
  warmUp(fetchPhoto: () => Promise<Blob | undefined>): void {
    const options = { signal: this.#warmUp.signal };
    const analysePhoto = async () => {
      const photo = !options.signal.aborted && (await raceWithAbort(options.signal, fetchPhoto()));
      if (!photo) return;
      if (!this.#settings.withClassifier) return this.#invoke("find_flaws", { photo }, options);
      await this.#invoke("analyse_photo", { photo, options: {}, cache_key: "warm-up" }, options);
      return this.#invoke("clear_cache", {}, options);
    };
    this.#queue = this.#queue
      .then(analysePhoto)
      .catch(() => "the first real call reports any failure");
  }

  /** Resolves once every call has ended, and no other has followed it. */
  async waitUntilIdle(): Promise<void> {
    for (let last: unknown; last !== this.#queue; ) {
      last = this.#queue;
      await last;
      await new Promise((resolve) => setTimeout(resolve, IDLE_MILLISECONDS));
    }
  }

  /** With workers of its own, which start on its first call and use one thread. */
  another(): Engine {
    return new Engine(this.urls, { ...this.#settings, onLoading: undefined, threadCount: 1 });
  }

  close(): void {
    this.#closed = true;
    this.#runtime?.life.abort(new Error("This analyser has been closed."));
  }

  /** Runs an entry point of `dermalens.hosts.browser` when its turn comes. */
  call<Name extends CallName>(
    name: Name,
    values: Arguments<Name>,
    options: CallOptions = {},
  ): Promise<Reply<Name>> {
    this.#warmUp.abort();
    const turn = this.#queue.then(() => this.callNow(name, values, options));
    this.#queue = turn.catch(() => undefined);
    return raceWithAbort(options.signal, turn);
  }

  /** Runs beside a call that waits for a network. If the workers die, it is tried once more. */
  async callNow<Name extends CallName>(
    name: Name,
    values: Arguments<Name>,
    options: CallOptions = {},
  ): Promise<Reply<Name>> {
    const attempt = () => this.#invoke(name, values, options);
    const [text, ...contents] = await attempt().catch((error) =>
      error instanceof WorkerDied ? attempt() : Promise.reject(error),
    );
    return decodeReply(text, contents);
  }

  async #invoke(name: CallName, values: object, { signal, onProgress, ownModel }: CallOptions) {
    signal?.throwIfAborted();
    const { python, networks, life } = await this.start();
    const resolveModel = (model: string) => (model === OWN_MODEL && ownModel) || model;
    const host: Host = {
      run: (model, data, dims) =>
        raceWithAbort(signal, networks.run(resolveModel(model), data, dims)),
      describe: (model) => raceWithAbort(signal, networks.describe(resolveModel(model))),
      report(progress) {
        signal?.throwIfAborted(); // raises in Python, and so ends the work between stages
        onProgress?.(JSON.parse(progress));
      },
    };
    const { text, blobs } = encodeArguments(values);
    try {
      const reply = python.call(MODULES[name], name, text, blobs, this.urls, proxy(host));
      return await raceWithAbort(life.signal, reply);
    } catch (error) {
      if (!signal?.aborted) life.abort(error);
      throw error;
    }
  }
}

import { proxy, type Remote } from "comlink";
import { assets } from "../generated/manifest.json";
import workers from "../generated/workers.json";
import type { NetworksWorker } from "../workers/networks";
import type { PythonWorker } from "../workers/python";
import type { OnLoading, Urls } from "./messages";
import { raceWithAbort, spawn } from "./spawn";

const TOTAL_BYTES = Object.values(assets).reduce((sum, { bytes }) => sum + bytes, 0);

export interface RuntimeSettings {
  onLoading?: OnLoading;
  withClassifier: boolean;
  /** Of the networks, where the page is cross-origin isolated. */
  threadCount: number;
}

/** One life of the two workers. They start side by side, and the classifier runs beside Python. */
export class Runtime {
  readonly life = new AbortController();
  readonly python: Remote<PythonWorker>;
  readonly networks: Remote<NetworksWorker>;
  readonly ready: Promise<unknown>;

  constructor(urls: Urls, { onLoading, withClassifier, threadCount }: RuntimeSettings) {
    if (typeof WebAssembly !== "object") {
      throw new Error("This browser has WebAssembly turned off, and the analysis needs it.");
    }
    this.python = spawn<PythonWorker>(new URL(`${urls[workers.python]}`), this.life);
    this.networks = spawn<NetworksWorker>(new URL(`${urls[workers.networks]}`), this.life);

    const received = new Map<string, number>();
    const onBytes = proxy((file: string, bytes: number) => {
      received.set(file, bytes);
      const loaded = [...received.values()].reduce((sum, each) => sum + each);
      onLoading?.({ loaded, total: TOTAL_BYTES - (withClassifier ? 0 : assets.classifier.bytes) });
    });
    // The classifier is over half of the download, and the outline must not wait for it.
    const fetched = Promise.all([
      this.python.download(urls, onBytes),
      this.networks.download(urls, onBytes, threadCount),
    ]);
    const started = fetched.then(() =>
      Promise.all([this.python.start(), this.networks.start(withClassifier)]),
    );
    this.ready = raceWithAbort(this.life.signal, started);
    this.ready.catch((error) => this.life.abort(error));
  }
}

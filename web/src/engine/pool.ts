import type { Engine } from "./engine";

const CORES_AN_ENGINE = 1.3; // its two workers are both busy for only a part of an analysis
const GIGABYTES_AN_ENGINE = 1.5; // of the device's memory; it needs a fifth of that
const JOBS_AN_ENGINE = 12; // starting one takes about as long as this many

/** Only Chromium tells the memory. Elsewhere, this is a modest phone's. */
const gigabytes = () => (navigator as { deviceMemory?: number }).deviceMemory ?? 3;

/** The page's engine and, while a batch lasts, as many more as cores and memory allow. */
export class EnginePool {
  #extra: Engine[] = [];

  constructor(private readonly first: Engine) {}

  /** The page's own comes first. With no job left, the others end and free their memory. */
  enginesFor(jobs: number): Engine[] {
    const wanted = Math.min(
      Math.round(navigator.hardwareConcurrency / CORES_AN_ENGINE),
      Math.floor(gigabytes() / GIGABYTES_AN_ENGINE),
      Math.ceil(jobs / JOBS_AN_ENGINE),
    );
    while (1 + this.#extra.length < wanted) this.#extra.push(this.first.another());
    if (!jobs) for (const engine of this.#extra.splice(0)) engine.close();
    return [this.first, ...this.#extra];
  }

  /** Each engine takes the next item when it is free. The values keep the items' order. */
  async map<Item, Value>(items: Item[], work: (item: Item, engine: Engine) => Promise<Value>) {
    const values: Value[] = [];
    const waiting = [...items.entries()];
    const workThrough = async (engine: Engine) => {
      for (let next = waiting.shift(); next; next = waiting.shift()) {
        values[next[0]] = await work(next[1], engine);
      }
    };
    try {
      await Promise.all(this.enginesFor(items.length).map(workThrough));
      return values;
    } finally {
      waiting.length = 0;
      this.enginesFor(0);
    }
  }
}

import type { Engine } from "./engine";
import { EnginePool } from "./pool";

export interface Job {
  /** Two jobs with one key do the same work. */
  key: string;
  /** The lowest runs first, and interrupts a higher one. 0 runs on the page's own engine. */
  priority: number;
  /** Resolves with a function that stores the outcome, which is not called after an interrupt. */
  run(engine: Engine, signal: AbortSignal): Promise<() => void>;
}

/** Keeps the engines busy with the most urgent of the jobs that are due. It knows no records. */
export class JobScheduler {
  readonly #pool: EnginePool;
  readonly #running = new Map<Engine, { job: Job; abort: AbortController }>();
  #jobs: Job[] = [];

  constructor(
    engine: Engine,
    private readonly onFailure: (job: Job, error: Error) => void,
  ) {
    this.#pool = new EnginePool(engine);
  }

  /** Replaces the list. A running job that is not in it is cancelled. */
  setJobs(jobs: Job[]): void {
    this.#jobs = jobs.toSorted((a, b) => a.priority - b.priority);
    const priorities = new Map(jobs.map(({ key, priority }) => [key, priority]));
    for (const [engine, { job }] of this.#running) {
      if (priorities.get(job.key) !== job.priority) this.#cancel(engine);
    }
    const engines = this.#pool.enginesFor(jobs.length);
    for (const job of this.#jobs) {
      if ([...this.#running.values()].some((each) => each.job.key === job.key)) continue;
      const engine = this.#chooseEngine(job.priority ? engines : engines.slice(0, 1), job);
      if (engine) this.#start(job, engine);
      else if (job.priority) break;
    }
  }

  #chooseEngine(engines: Engine[], { priority }: Job): Engine | undefined {
    return (
      engines.find((engine) => !this.#running.has(engine)) ??
      engines.find((engine) => (this.#running.get(engine)?.job.priority ?? 0) > priority)
    );
  }

  #cancel(engine: Engine): void {
    this.#running.get(engine)?.abort.abort();
    this.#running.delete(engine);
  }

  #start(job: Job, engine: Engine): void {
    this.#cancel(engine);
    const abort = new AbortController();
    this.#running.set(engine, { job, abort });
    job
      .run(engine, abort.signal)
      .catch((error: Error) => () => this.onFailure(job, error))
      .then((storeOutcome) => {
        if (abort.signal.aborted) return;
        this.#running.delete(engine);
        this.#jobs = this.#jobs.filter(({ key }) => key !== job.key);
        storeOutcome();
        this.setJobs(this.#jobs);
      });
  }
}

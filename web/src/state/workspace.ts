/** Connects the parts of the page's state. Components read it, and change it through commands. */
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Engine } from "../engine/engine";
import { JobScheduler } from "../engine/scheduler";
import { Autosave } from "./autosave";
import { CaseStore, type OpenRecord } from "./caseStore";
import { describeSelected } from "./current";
import { Database } from "./database";
import { Imports } from "./imports";
import { Jobs } from "./jobs";
import { Keyring } from "./keyring";
import { hasSameEntries } from "./merge";
import { Preferences } from "./preferences";
import type { Patient } from "./record";
import { RELEASE } from "./reviewInputs";
import { resolveSelection, type Selection } from "./selection";

const MAX_RESUMED_RECORD_COUNT = 200; // each is read with its photos

export interface Platform {
  engine: Engine;
  isStorageAllowed: Promise<boolean>;
  getLocalStorage(): Storage;
  confirm(question: string): boolean;
  /** Adds to a new record what a portal has said of its patient. */
  preparePatient?(patient: Patient): Patient;
}

export class Workspace {
  readonly store = new CaseStore();
  readonly jobs = new Jobs(this.store);
  readonly selection = signal<Selection | undefined>(undefined);
  /** The row of the worklist that has the focus, or had it last. */
  readonly activeRow = signal<Selection | undefined>(undefined);
  readonly isStorageAllowed = signal(false);
  readonly storageError = signal<string | undefined>(undefined);
  /** For each of the files that were last chosen and added no row, the reason. */
  readonly skippedFiles = signal<string[]>([]);
  readonly imports = new Imports((importId, recordId) => {
    if (this.selection.peek()?.recordId === importId) this.selection.value = { recordId };
  });
  readonly engine: Engine;
  readonly database: Database;
  readonly keyring: Keyring;
  readonly autosave: Autosave;
  readonly preferences: Preferences;
  /** Resolves once the list of kept records has been read. */
  readonly ready: Promise<void>;
  readonly #stopScheduling: () => void;

  /** Apart, so that a change of another record does not notify what depends on `selected`. */
  readonly #selectedRecord = computed(() =>
    this.store.records.value.get(this.selection.value?.recordId ?? ""),
  );
  readonly selected = computed(() => {
    const [record, selection] = [this.#selectedRecord.value, this.selection.value];
    return record && selection && resolveSelection(record, selection);
  });
  readonly current = computed(() => {
    const selected = this.selected.value;
    return selected && describeSelected(selected, this.jobs);
  });

  constructor(readonly platform: Platform) {
    const { engine, isStorageAllowed, getLocalStorage } = platform;
    this.engine = engine;
    this.database = new Database(() => isStorageAllowed);
    this.keyring = new Keyring(engine);
    this.autosave = new Autosave(this.store, this.database, this.keyring, engine);
    this.preferences = new Preferences(() => {
      if (!this.isStorageAllowed.peek()) throw new Error("storage is turned off for this site");
      return getLocalStorage();
    });
    const scheduler = new JobScheduler(engine, (job, error) =>
      this.jobs.fail(job.key, error.message),
    );
    this.#stopScheduling = effect(() => {
      const keptIds = this.autosave.keptIds.value;
      const jobs = this.jobs.listNext(this.selected.value, (id) => keptIds.has(id));
      untracked(() => scheduler.setJobs(jobs));
    });
    this.ready = this.#restore().catch((error: Error) => {
      this.storageError.value = error.message || error.name;
    });
  }

  dispose(): void {
    this.#stopScheduling();
    this.autosave.dispose();
  }

  /** Whether closing it would lose a photo or an entry. */
  isAtRisk(record: OpenRecord): boolean {
    const state = this.autosave.getState(record);
    if (state === "saved" || (record.isExample && !record.undoStack.length)) return false;
    return !hasSameEntries(record.filed, record.patient);
  }

  /** Resolves once no lesion of the record has a job left to run. */
  waitUntilSettled(id: string): Promise<void> {
    return new Promise((resolve) => {
      const stop = effect(() => {
        const record = this.store.records.value.get(id);
        if (
          record?.patient.lesions.some((l) => this.jobs.getStatus(record, l.id).pendingKeys.length)
        )
          return;
        queueMicrotask(() => resolve(stop()));
      });
    });
  }

  /** Keeps an open record if the user has agreed to keep all of them. */
  keepIfAgreed(id: string): void {
    const isAgreed = this.preferences.values.peek().keepsRecords;
    if (isAgreed && !this.store.get(id)?.isExample) this.autosave.keep(id);
  }

  /** Listed records whose advice is missing or from another release are opened, to get it. */
  async #restore(): Promise<void> {
    const listing = this.autosave.refresh(null);
    this.isStorageAllowed.value = (await Promise.all([this.platform.isStorageAllowed, listing]))[0];
    this.preferences.reload();
    for (const id of this.store.records.peek().keys()) this.keepIfAgreed(id);
    const unfinished = [...this.autosave.summaries.peek().values()].filter(
      ({ isListed, release, rows }) =>
        isListed && (release !== RELEASE || rows.some((r) => !r.triage)),
    );
    for (const { id } of unfinished.slice(0, MAX_RESUMED_RECORD_COUNT))
      await this.autosave.load(id);
  }
}

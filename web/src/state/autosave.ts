/** Writes every change of a kept record, and merges in what other tabs have written. */
import { effect, signal } from "@preact/signals";
import { dequal } from "dequal/lite";
import type { Lock } from "../engine/encryption";
import type { Engine } from "../engine/engine";
import { type CaseStore, getReview, type OpenRecord } from "./caseStore";
import type { Database, StoredImage, StoredRecord } from "./database";
import { type Keyring, LockedError } from "./keyring";
import { replaceEntry } from "./maps";
import { hasSameEntries, merge } from "./merge";
import type { Patient } from "./record";
import {
  decodeRecord,
  encodeLockedRecord,
  encodePlainRecord,
  listUnstoredImages,
} from "./storedRecords";
import { type Summary, summariseRecord } from "./summaries";

/** What ties an open record to its stored revision. */
interface Link {
  revision?: string;
  /** The patient of that revision. */
  base?: Patient;
  /** The summary that this tab last wrote. */
  summary?: Summary;
  lock?: Lock;
  isLockPending?: boolean;
  error?: string;
}

export type SaveState = "unkept" | "saving" | "saved" | "failed";

export class Autosave {
  readonly summaries = signal<ReadonlyMap<string, Summary>>(new Map());
  readonly links = signal<ReadonlyMap<string, Link>>(new Map());
  /** Unlike `links`, it does not change when a record is written. */
  readonly keptIds = signal<ReadonlySet<string>>(new Set());
  readonly #channel = new BroadcastChannel("dermalens records");
  readonly #queues = new Map<string, Promise<void>>();
  readonly #scheduledIds = new Set<string>();
  readonly #seenRecords = new WeakSet<OpenRecord>();
  readonly #stopWatching: () => void;

  constructor(
    private readonly store: CaseStore,
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly engine: Engine,
  ) {
    this.#channel.onmessage = ({ data: id }: MessageEvent<string | null>) => this.refresh(id);
    this.#stopWatching = effect(() => {
      for (const [id, record] of store.records.value) {
        if (!this.#seenRecords.has(record)) this.synchronise(id);
        this.#seenRecords.add(record);
      }
    });
  }

  dispose(): void {
    this.#stopWatching();
    this.#channel.close();
  }

  getState(record: OpenRecord): SaveState {
    const link = this.links.value.get(record.patient.id);
    if (!link) return "unkept";
    if (link.error) return "failed";
    return !link.isLockPending && hasSameEntries(link.base, record.patient) ? "saved" : "saving";
  }

  /** Reads what has changed in the database: one record, or with null all of them. */
  async refresh(id: string | null): Promise<void> {
    if (id === null) {
      const summaries = await this.database.listSummaries();
      this.summaries.value = new Map(summaries.map((summary) => [summary.id, summary]));
    } else {
      this.#setSummary(id, await this.database.getSummary(id));
    }
    const ids = id === null ? [...this.links.peek().keys()] : [id];
    await Promise.all(ids.map((each) => this.synchronise(each)));
  }

  /** Saves the record now and from now on. With a `lock` it is encrypted, and with null no longer. */
  keep(id: string, lock?: Lock | null): Promise<void> {
    const link = this.links.peek().get(id);
    this.#setLink(id, {
      ...link,
      ...(lock !== undefined && { lock: lock ?? undefined, isLockPending: true }),
    });
    return this.synchronise(id);
  }

  /** Opens a kept record, unless it is open already. */
  load(id: string): Promise<void> {
    return this.#enqueue(id, async () => {
      if (this.store.get(id)) return;
      const { record, images } = await this.database.read(id, () => true);
      if (!record) throw new Error("This case has been erased from this device.");
      const { lock, ...content } = await decodeRecord(record, images, this.keyring);
      const summary = this.summaries.peek().get(id);
      this.#setLink(id, { revision: record.revision, base: content.patient, summary, lock });
      this.store.open(content);
    });
  }

  /** Closes a kept record once it is written. False if it could not be, and so stays open. */
  async unload(id: string): Promise<boolean> {
    await this.synchronise(id);
    const record = this.store.get(id);
    if (record && this.getState(record) === "saving") return this.unload(id);
    if (record && this.getState(record) !== "saved") return false;
    this.discard(id);
    return true;
  }

  /** Closes a record without writing it. */
  discard(id: string): undefined {
    this.#setLink(id, undefined);
    this.store.close(id);
  }

  async unlist(ids: string[]): Promise<void> {
    await this.database.unlist(ids);
    await this.announce(null);
  }

  /** With null, every record and profile. An erased record is closed, in other tabs too. */
  async erase(id: string | null): Promise<void> {
    for (const each of id === null ? [...this.links.peek().keys()] : [id]) this.discard(each);
    await Promise.allSettled(this.#queues.values());
    await (id === null ? this.database.eraseEverything() : this.database.erase(id));
    await this.announce(id);
  }

  /** Resolves once the record as it is now has been written, or its link holds the error. */
  synchronise(id: string): Promise<void> {
    if (!this.links.peek().has(id)) return Promise.resolve();
    if (this.#scheduledIds.has(id)) return this.#queues.get(id) as Promise<void>;
    this.#scheduledIds.add(id);
    return this.#enqueue(id, async () => {
      this.#scheduledIds.delete(id);
      try {
        while (!(await this.#tryToSynchronise(id))); // another tab wrote first
        this.#updateLink(id, { error: undefined });
      } catch (error) {
        this.#updateLink(id, { error: (error as Error).message || (error as Error).name });
      }
    });
  }

  #enqueue(id: string, work: () => Promise<void>): Promise<void> {
    const turn = (this.#queues.get(id) ?? Promise.resolve()).then(work);
    this.#queues.set(
      id,
      turn.catch(() => undefined),
    );
    return turn;
  }

  async #tryToSynchronise(id: string): Promise<boolean> {
    const held = this.store.get(id)?.images ?? {};
    const { record: stored, images } = await this.database.read(id, (key) => !(key in held));
    const link = this.links.peek().get(id);
    if (link && stored?.revision !== link.revision) await this.#pull(id, stored, images);
    return this.#push(id, stored);
  }

  /** A record that was erased or locked elsewhere is closed, unless it has unwritten entries. */
  async #pull(id: string, stored: StoredRecord | undefined, images: Record<string, StoredImage>) {
    const isClean = () => {
      const record = this.store.get(id);
      return !record || hasSameEntries(record.patient, this.links.peek().get(id)?.base);
    };
    if (!stored) return isClean() ? this.discard(id) : this.#setLink(id, undefined);
    const theirs = await decodeRecord(stored, images, this.keyring).catch((error) =>
      error instanceof LockedError && isClean() ? this.discard(id) : Promise.reject(error),
    );
    const link = this.links.peek().get(id);
    if (!theirs || !link) return;
    const lock = link.isLockPending ? link.lock : theirs.lock;
    this.#updateLink(id, { revision: stored.revision, base: theirs.patient, lock });
    this.store.update(id, (ours) => {
      const patient = merge(link.base, ours.patient, theirs.patient);
      const merged = { patient, images: { ...theirs.images, ...ours.images } };
      const isTheirsCurrent = (lesionId: string) =>
        getReview({ ...merged, reviews: theirs.reviews }, lesionId);
      const reviews = Object.entries(theirs.reviews).filter(([key]) => isTheirsCurrent(key));
      return { ...merged, reviews: { ...ours.reviews, ...Object.fromEntries(reviews) } };
    });
  }

  async #push(id: string, stored?: StoredRecord): Promise<boolean> {
    const [record, link] = [this.store.get(id), this.links.peek().get(id)];
    if (!record || !link) return true;
    const { lock } = link;
    const summary = summariseRecord(record, Boolean(lock));
    const isOutdated =
      link.isLockPending ||
      (!lock && (!dequal(summary, link.summary) || listUnstoredImages(record, stored).length));
    if (!isOutdated && dequal(record.patient, link.base)) return true;
    const encoded = await (lock
      ? encodeLockedRecord(record, lock, this.engine)
      : encodePlainRecord(record, stored));
    if (!(await this.database.write(link.revision, encoded.record, summary, encoded.images))) {
      return false;
    }
    const isLockPending = this.links.peek().get(id)?.lock !== lock;
    const { revision } = encoded.record;
    this.#updateLink(id, { revision, base: record.patient, summary, isLockPending });
    this.#setSummary(id, summary);
    this.#channel.postMessage(id);
    return true;
  }

  /** Tells this tab and the others that the database has changed. */
  announce(id: string | null): Promise<void> {
    this.#channel.postMessage(id);
    return this.refresh(id);
  }

  #updateLink(id: string, changes: Link): void {
    const link = this.links.peek().get(id);
    if (link) this.#setLink(id, { ...link, ...changes });
  }

  #setLink(id: string, link?: Link): void {
    const links = replaceEntry(this.links.peek(), id, link);
    this.links.value = links;
    if (links.has(id) !== this.keptIds.peek().has(id)) this.keptIds.value = new Set(links.keys());
  }

  #setSummary(id: string, summary?: Summary): void {
    this.summaries.value = replaceEntry(this.summaries.peek(), id, summary);
  }
}

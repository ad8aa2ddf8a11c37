/** What is kept on this device, in IndexedDB. Until the first write, no database exists. */
import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import type { Original, Side, Site } from "../generated/core";
import type { RecordContent } from "./caseStore";
import { createId } from "./record";
import type { Summary } from "./summaries";

const VERSION = 2;
const STORES = ["records", "summaries", "images", "profiles"] as const;
const RECORD_STORES = ["records", "summaries", "images"] as const;

/** Bytes rather than a Blob, which a private Safari window cannot store. */
export interface StoredImage {
  bytes: ArrayBuffer;
  original: Original | null;
}

export type StoredRecord = { id: string; revision: string } & (
  | (Omit<RecordContent, "images"> & {
      /** By photo id. The bytes are those of the chosen file until the kind is `copy`. */
      imageIndex: Record<
        string,
        { name: string; thumbnail?: string; kind: "file" | "copy" | "undecodable" }
      >;
    })
  | { file: Blob | ArrayBuffer; isLocked: boolean }
);

/** A dermatoscope at a fixed magnification. It holds only for photos of this size. */
export interface Profile {
  name: string;
  pixels: [number, number];
  mm_per_pixel: number;
}

interface Version1Case {
  kind: "case";
  reference: string;
  site: Site | null;
  side: Side | null;
  date: string;
  file: Blob;
  locked: boolean;
}

interface Schema extends DBSchema {
  records: { key: string; value: StoredRecord };
  summaries: { key: string; value: Summary };
  images: { key: [string, string]; value: StoredImage };
  profiles: { key: string; value: Profile };
  /** Only in version 1. */
  kept: { key: string; value: Version1Case | (Profile & { kind: "profile" }) };
}
type Upgrade = IDBPTransaction<Schema, ("kept" | (typeof STORES)[number])[], "versionchange">;

/** Each case stays a file of format 1, which the core upgrades when it is first opened. */
async function migrateVersion1(transaction: Upgrade): Promise<void> {
  for await (const { key: id, value } of transaction.objectStore("kept")) {
    if (value.kind === "profile") {
      transaction.objectStore("profiles").put(value);
      continue;
    }
    const { reference, site, side, date, file, locked: isLocked } = value;
    const rows = [{ title: reference, site, side, date }];
    transaction.objectStore("records").put({ id, revision: createId(), file, isLocked });
    transaction.objectStore("summaries").put({ id, rows, isLocked, isFile: true, isListed: false });
  }
  transaction.db.deleteObjectStore("kept");
}

const getImageRange = (id: string) => IDBKeyRange.bound([id], [id, []]);

export class Database {
  #connection?: Promise<IDBPDatabase<Schema>>;

  constructor(
    private readonly isAllowed: () => Promise<boolean>,
    private readonly name = "dermalens",
  ) {}

  #open(): Promise<IDBPDatabase<Schema>> {
    const disconnect = () => {
      this.#connection = undefined;
    };
    this.#connection ??= openDB<Schema>(this.name, VERSION, {
      upgrade(database, oldVersion, _, transaction) {
        database.createObjectStore("records", { keyPath: "id" });
        database.createObjectStore("summaries", { keyPath: "id" });
        database.createObjectStore("images");
        database.createObjectStore("profiles", { keyPath: "name" });
        if (oldVersion === 1) migrateVersion1(transaction).catch(() => transaction.abort());
      },
      blocking(_current, _blocked, event) {
        (event.target as IDBDatabase).close();
        disconnect();
      },
      terminated: disconnect,
    });
    this.#connection.catch(disconnect);
    return this.#connection;
  }

  async #openExisting(): Promise<IDBPDatabase<Schema> | undefined> {
    const exists =
      this.#connection || (await indexedDB.databases()).some((d) => d.name === this.name);
    return exists ? this.#open() : undefined;
  }

  async #openForWriting(): Promise<IDBPDatabase<Schema>> {
    if (!(await this.isAllowed())) throw new Error("storage is turned off for this site");
    return this.#open();
  }

  async listSummaries(): Promise<Summary[]> {
    return (await this.#openExisting())?.getAll("summaries") ?? [];
  }

  async getSummary(id: string): Promise<Summary | undefined> {
    return (await this.#openExisting())?.get("summaries", id);
  }

  /** With the images for which `needsImage` is true, as of the same moment. */
  async read(id: string, needsImage: (photoId: string) => boolean) {
    const transaction = (await this.#openExisting())?.transaction(["records", "images"]);
    const record = await transaction?.objectStore("records").get(id);
    const images: Record<string, StoredImage> = {};
    const photoIds = record && "imageIndex" in record ? Object.keys(record.imageIndex) : [];
    for (const photoId of photoIds.filter(needsImage)) {
      const image = await transaction?.objectStore("images").get([id, photoId]);
      if (image) images[photoId] = image;
    }
    return { record, images };
  }

  /** Writes all of it or nothing. False if the stored revision is not `expectedRevision`. */
  async write(
    expectedRevision: string | undefined,
    record: StoredRecord,
    summary: Summary,
    newImages: Record<string, StoredImage>,
  ): Promise<boolean> {
    const transaction = (await this.#openForWriting()).transaction(RECORD_STORES, "readwrite");
    const images = transaction.objectStore("images");
    async function writeIfUnchanged() {
      const stored = await transaction.objectStore("records").get(record.id);
      if (stored?.revision !== expectedRevision) return false;
      const index = "imageIndex" in record ? record.imageIndex : {};
      for (const key of await images.getAllKeys(getImageRange(record.id))) {
        if (!(key[1] in index)) await images.delete(key);
      }
      for (const [id, image] of Object.entries(newImages)) await images.put(image, [record.id, id]);
      await transaction.objectStore("records").put(record);
      await transaction.objectStore("summaries").put(summary);
      return true;
    }
    const writing = writeIfUnchanged();
    writing.catch(() => transaction.abort()).catch(() => "the failure has already aborted it");
    return (await Promise.all([writing, transaction.done]))[0];
  }

  async unlist(ids: string[]): Promise<void> {
    const transaction = (await this.#openExisting())?.transaction("summaries", "readwrite");
    for (const id of ids) {
      const summary = await transaction?.store.get(id);
      if (summary) await transaction?.store.put({ ...summary, isListed: false });
    }
    await transaction?.done;
  }

  async erase(id: string): Promise<void> {
    const transaction = (await this.#openExisting())?.transaction(RECORD_STORES, "readwrite");
    if (!transaction) return;
    await Promise.all([
      transaction.objectStore("records").delete(id),
      transaction.objectStore("summaries").delete(id),
      transaction.objectStore("images").delete(getImageRange(id)),
      transaction.done,
    ]);
  }

  async eraseEverything(): Promise<void> {
    const transaction = (await this.#openExisting())?.transaction(STORES, "readwrite");
    await Promise.all([
      ...STORES.map((n) => transaction?.objectStore(n).clear()),
      transaction?.done,
    ]);
  }

  async listProfiles(): Promise<Profile[]> {
    return (await this.#openExisting())?.getAll("profiles") ?? [];
  }

  async writeProfile(profile: Profile): Promise<void> {
    await (await this.#openForWriting()).put("profiles", profile);
  }
}

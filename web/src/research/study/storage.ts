/** The study that the user has asked to keep on this device. Until then, no database exists. */
import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from "idb";
import { checkStorageAllowed } from "../../embedding/host";
import type { StudySettings } from "../../generated/core";

const NAME = "dermalens-study";
const KEY = "current";

export type Row = Record<string, string>;

/** Bytes rather than a File, which is only a reference to the disk. */
export interface Table {
  name: string;
  bytes: ArrayBuffer;
}

export interface StoredStudy {
  labels?: Table;
  features?: Table;
  settings: StudySettings;
}

interface Schema extends DBSchema {
  rows: { key: string; value: Row };
  study: { key: string; value: StoredStudy };
}

async function withDatabase<Value>(use: (database: IDBPDatabase<Schema>) => Promise<Value>) {
  const database = await openDB<Schema>(NAME, 1, {
    upgrade(created) {
      created.createObjectStore("rows");
      created.createObjectStore("study");
    },
  });
  return use(database).finally(() => database.close());
}

export const isStorageAllowed = checkStorageAllowed;

export async function readStudy() {
  if (!(await indexedDB.databases()).some(({ name }) => name === NAME)) return undefined;
  return withDatabase(async (database) => {
    const { store } = database.transaction("rows");
    const [keys, rows] = await Promise.all([store.getAllKeys(), store.getAll()]);
    const measured = new Map(keys.map((key, index) => [key, rows[index] as Row]));
    return { study: await database.get("study", KEY), measured };
  });
}

export const writeStudy = (study: StoredStudy) =>
  withDatabase((database) => database.put("study", study, KEY));

export const writeRows = (rows: Iterable<[string, Row]>) =>
  withDatabase((database) => {
    const { store, done } = database.transaction("rows", "readwrite");
    return Promise.all([done, ...[...rows].map(([key, row]) => store.put(row, key))]);
  });

export const eraseStudy = () => deleteDB(NAME);

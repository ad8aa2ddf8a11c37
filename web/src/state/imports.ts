/** Case files on their way to becoming open records: waiting, locked, or not readable. */
import { signal } from "@preact/signals";
import { LockedError } from "./keyring";
import { replaceEntry } from "./maps";

export interface Import {
  id: string;
  name: string;
  /** Opens the record, and resolves with its id. */
  read(): Promise<string>;
  problem?: string;
  isLocked?: boolean;
}

export class Imports {
  readonly entries = signal<ReadonlyMap<string, Import>>(new Map());
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly onOpened: (importId: string, recordId: string) => void) {}

  /** One file at a time, because a passphrase takes 256 MB to try. */
  start({ id, name, read }: Import): void {
    const entry = { id, name, read };
    const isCurrent = () => this.entries.peek().get(id) === entry;
    this.#set(id, entry);
    this.#queue = this.#queue.then(async () => {
      try {
        if (!isCurrent()) return;
        this.onOpened(id, await read());
        this.remove(id);
      } catch (error) {
        const isLocked = error instanceof LockedError;
        if (isCurrent()) this.#set(id, { ...entry, problem: (error as Error).message, isLocked });
      }
    });
  }

  restart(isIncluded: (entry: Import) => boolean): void {
    for (const entry of this.entries.peek().values()) if (isIncluded(entry)) this.start(entry);
  }

  remove(id: string): void {
    this.#set(id, undefined);
  }

  #set(id: string, entry?: Import): void {
    this.entries.value = replaceEntry(this.entries.peek(), id, entry);
  }
}

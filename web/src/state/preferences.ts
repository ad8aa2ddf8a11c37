/** The two answers that this device remembers: whether to keep records, and the prevalence. */
import { signal } from "@preact/signals";

const KEY = "dermalens";

interface Values {
  /** Undefined until the user has answered. */
  keepsRecords?: boolean;
  prevalence?: number;
}

export class Preferences {
  readonly values = signal<Values>({});

  /** `getStorage` throws where the browser or the site allows none. */
  constructor(private readonly getStorage: () => Storage) {}

  reload(): void {
    this.#useStorage((storage) => {
      this.values.value = JSON.parse(storage.getItem(KEY) ?? "{}");
    });
  }

  /** After a refusal to keep records, only that refusal is stored. */
  update(changes: Values): void {
    const values = { ...this.values.peek(), ...changes };
    this.values.value = values;
    const stored = values.keepsRecords === false ? { keepsRecords: false } : values;
    this.#useStorage((storage) => storage.setItem(KEY, JSON.stringify(stored)));
  }

  clear(): void {
    this.values.value = {};
    this.#useStorage((storage) => storage.removeItem(KEY));
  }

  #useStorage(use: (storage: Storage) => void): void {
    try {
      use(this.getStorage());
    } catch {
      // The values then last until the tab closes.
    }
  }
}

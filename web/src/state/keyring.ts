/** The passphrases and keys that were entered in this tab. They are never stored. */
import { signal } from "@preact/signals";
import { decrypt, type Lock } from "../engine/encryption";
import type { Engine } from "../engine/engine";
import { fromCaseFile } from "./caseFile";
import type { RecordContent } from "./caseStore";

const MAX_LOCKED_BYTES = 140_000_000; // the largest case, once armoured

const MAX_KEY_FILE_BYTES = 10_000;

export const readKeyFile = async (file: Blob) =>
  (await file.slice(0, MAX_KEY_FILE_BYTES).text()).trim();

export class LockedError extends Error {}

export interface FileContent extends RecordContent {
  /** What locks it again, if it was locked. */
  lock?: Lock;
}

export class Keyring {
  /** The public half of the clinic key that was last entered. It is no secret, so it outlasts `clear`. */
  readonly recipient = signal<string | undefined>(undefined);
  #keys: string[] = [];

  constructor(private readonly engine: Engine) {}

  add(key: string): void {
    this.#keys = [key, ...this.#keys.filter((each) => each !== key)];
  }

  clear(): void {
    this.#keys = [];
  }

  /** A locked file that was not kept here is a referral. The core checks and upgrades it. */
  async readCase(file: Blob, { isLocked = false, isKept = false }): Promise<FileContent> {
    const unlocked = isLocked && file.size < MAX_LOCKED_BYTES && (await decrypt(file, this.#keys));
    if (unlocked === "damaged") {
      throw new Error("This referral is damaged or cut short. Ask for it again.");
    }
    if (unlocked === "too_costly") {
      throw new Error(
        "Its passphrase needs more memory than a browser has. Open it with `dermalens report`, or ask for it again.",
      );
    }
    if (unlocked === "locked") {
      throw new LockedError(
        this.#keys.length
          ? "That passphrase or key does not open this referral."
          : "This referral is locked. Enter its passphrase, or the clinic’s key.",
      );
    }
    const { content, lock } = unlocked || { content: file, lock: undefined };
    const values = { file: content, is_referral: isLocked && !isKept };
    return { ...fromCaseFile(await this.engine.call("open_case", values)), lock };
  }
}

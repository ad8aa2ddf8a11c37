/** Locks and unlocks files. Each call has a worker of its own, so none depends on Python. */
import { bech32 } from "@scure/base";
import type { Remote } from "comlink";
import { urls } from "../generated/urls";
import {
  KEY_LIKE_PATTERN,
  MIN_PASSPHRASE_LENGTH,
  RECIPIENT_PATTERN,
} from "../generated/vocabulary.json";
import workers from "../generated/workers.json";
import type { EncryptionWorker } from "../workers/encryption";
import { inWorker } from "./spawn";

export type Lock = { recipient: string } | { passphrase: string };

/** The one public key in a key file, a link or a pasted line, if its checksum is right. */
export function parseRecipient(text: string): Lock | undefined {
  const [recipient, other] = new Set(text.toLowerCase().match(new RegExp(RECIPIENT_PATTERN, "g")));
  return recipient && !other && bech32.decodeUnsafe(recipient) ? { recipient } : undefined;
}

export function parsePassphrase(text: string): Lock | undefined {
  const passphrase = text.trim().normalize("NFC");
  const isKeyLike = new RegExp(KEY_LIKE_PATTERN, "i").test(passphrase);
  return isKeyLike || [...passphrase].length < MIN_PASSPHRASE_LENGTH ? undefined : { passphrase };
}

const runInWorker = <Value>(work: (worker: Remote<EncryptionWorker>) => Promise<Value>) =>
  inWorker(urls[workers.encryption], work);

export const encrypt = (file: Blob, lock: Lock) => runInWorker((w) => w.encrypt(file, lock));
export const decrypt = (file: Blob, keys: string[]) =>
  runInWorker(async (w) => w.decrypt(file, keys));
export const generateKey = () => runInWorker((worker) => worker.generateKey());
export const deriveRecipient = (keyFile: string) =>
  runInWorker(async (w) => w.deriveRecipient(keyFile));

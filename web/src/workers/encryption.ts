/** The worker that locks and unlocks referrals, in the age format. A passphrase takes a second. */
import {
  armor,
  Decrypter,
  Encrypter,
  generateX25519Identity,
  identityToRecipient,
} from "age-encryption";
import { expose } from "comlink";
import type { Lock } from "../engine/encryption";
import { SCRYPT_WORK_FACTOR } from "../generated/vocabulary.json";

/** `lock` locks the content again for the same reader. */
type Unlocked = { content: Blob; lock: Lock } | "locked" | "damaged" | "too_costly";

const findIdentities = (text: string) => text.toUpperCase().match(/AGE-SECRET-KEY-[\w-]+/g);

/** Earlier releases locked with a passphrase as it was typed, with its accents composed or not. */
const listForms = (passphrase: string) => [
  passphrase.normalize("NFC"),
  passphrase,
  passphrase.normalize("NFD"),
];

async function removeArmour(file: Blob): Promise<Blob> {
  if ((await file.slice(0, 4).text()) === "age-") return file;
  return new Blob([armor.decode(await file.text()) as Uint8Array<ArrayBuffer>]);
}

const worker = {
  async encrypt(file: Blob, lock: Lock): Promise<Blob> {
    const encrypter = new Encrypter();
    encrypter.setScryptWorkFactor(SCRYPT_WORK_FACTOR);
    if ("recipient" in lock) encrypter.addRecipient(lock.recipient);
    else encrypter.setPassphrase(lock.passphrase);
    return new Response(await encrypter.encrypt(file.stream())).blob();
  },

  /** Each key is a passphrase, or the text of a key file. */
  async decrypt(file: Blob, keys: string[]): Promise<Unlocked> {
    for (const secret of new Set(keys.flatMap((key) => findIdentities(key) ?? listForms(key)))) {
      const isIdentity = secret.startsWith("AGE-SECRET-KEY-");
      const recipient = isIdentity ? await worker.deriveRecipient(secret) : undefined;
      if (isIdentity && !recipient) continue; // a mistyped key opens nothing
      const decrypter = new Decrypter();
      if (isIdentity) decrypter.addIdentity(secret);
      else decrypter.addPassphrase(secret);
      try {
        const stream = await decrypter.decrypt((await removeArmour(file)).stream());
        const lock = recipient ? { recipient } : { passphrase: secret.normalize("NFC") };
        return { content: await new Response(stream).blob(), lock };
      } catch (error) {
        const { message } = error as Error;
        if (/work factor/.test(message)) return "too_costly";
        if (!/no identity matched/.test(message)) return "damaged";
      }
    }
    return "locked";
  },

  async generateKey(): Promise<{ secret: string; recipient: string }> {
    const secret = await generateX25519Identity();
    return { secret, recipient: await identityToRecipient(secret) };
  },

  /** From the secret key itself, not from the file's comment, which anyone could have changed. */
  deriveRecipient: async (keyFile: string): Promise<string | undefined> =>
    identityToRecipient(findIdentities(keyFile)?.[0] ?? "").catch(() => undefined),
};

export type EncryptionWorker = typeof worker;
expose(worker);

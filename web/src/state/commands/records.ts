/** The commands that open, keep, close and erase records. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { batch } from "@preact/signals";
import { deriveRecipient, type Lock } from "../../engine/encryption";
import {
  CASE_START_PATTERN,
  REFERRAL_START_PATTERN,
  SNIFFED_BYTE_COUNT,
} from "../../generated/vocabulary.json";
import { restoreBackup } from "../backup";
import { CANCELLED } from "../jobs";
import { hasSameEntries } from "../merge";
import type { Patient } from "../record";
import { createId, createLesion, createPatient, createPhoto, createVisit } from "../record";
import type { Selection } from "../selection";
import type { Workspace } from "../workspace";

const STRAY_FILE = /^(\._.*|\.DS_Store|thumbs\.db|desktop\.ini)$/i;
const CASE_FILE = /\.(dermalens|json|age)$/i;

export function createRecordCommands(workspace: Workspace) {
  const { store, autosave, imports, keyring, jobs, selection, preferences, skippedFiles } =
    workspace;

  function openPhoto(file: File, isExample = false): string {
    const { prevalence } = preferences.values.peek();
    const photo = createPhoto(prevalence ? { prevalence } : {});
    const blank = createPatient(createLesion(createVisit([photo])));
    const patient = (!isExample && workspace.platform.preparePatient?.(blank)) || blank;
    store.open({
      patient,
      images: { [photo.id]: { name: file.name, file } },
      reviews: {},
      isExample,
    });
    workspace.keepIfAgreed(patient.id);
    return patient.id;
  }

  /** Undefined if no record has this id, and null if one has but cannot be read here. */
  async function findPatient(id: string): Promise<Patient | null | undefined> {
    const reading = workspace.database.read(id, () => false).catch(() => undefined);
    const record = store.get(id) ?? (await reading)?.record;
    return record && ("patient" in record ? record.patient : null);
  }

  /**
   * A file is the record that has its id only if their entries are the same.
   *
   * One that differs opens beside it, under an id from its content, so that it overwrites nothing.
   */
  async function importCase(file: Blob, name: string, isLocked = false) {
    const { lock, ...content } = await keyring.readCase(file, { isLocked });
    const known = await findPatient(content.patient.id);
    const isOtherVersion = known !== undefined && !hasSameEntries(known, content.patient);
    const digest = bytesToHex(sha256(utf8ToBytes(JSON.stringify(content.patient))));
    const id = isOtherVersion ? digest : content.patient.id;
    if ((await findPatient(id)) !== undefined) return { id, isNew: false };
    const patient = { ...content.patient, id };
    const images = Object.entries(content.images).map(([key, each]) => [key, { ...each, name }]);
    store.open({ ...content, patient, images: Object.fromEntries(images), filed: patient });
    return { id, isNew: true };
  }

  async function openCaseFile(file: File, isLocked: boolean): Promise<string> {
    const { id, isNew } = await importCase(file, file.name, isLocked);
    if (isNew) workspace.keepIfAgreed(id);
    else {
      skippedFiles.value = [
        ...skippedFiles.peek(),
        `${file.name} is a case that you already have.`,
      ];
      await autosave.load(id);
    }
    return id;
  }

  /** Into the archive, once the core has reviewed it, so that its row has its advice. */
  async function restoreCase(file: Blob): Promise<boolean> {
    const { id, isNew } = await importCase(file, "Restored photo");
    if (!isNew) return false;
    await workspace.waitUntilSettled(id);
    await autosave.keep(id);
    if (!(await autosave.unload(id))) throw new Error("A case could not be saved on this device.");
    await workspace.database.unlist([id]);
    return true;
  }

  /** By its content, because mail and chat programs rename files. */
  async function openUnknownFile(file: File): Promise<string> {
    const start = await file.slice(0, SNIFFED_BYTE_COUNT).text();
    const isLocked = new RegExp(REFERRAL_START_PATTERN).test(start);
    const isCase =
      isLocked || new RegExp(CASE_START_PATTERN).test(start) || CASE_FILE.test(file.name);
    return isCase ? openCaseFile(file, isLocked) : openPhoto(file);
  }

  function openFile(file: File): string {
    if (file.type.startsWith("image/") && !CASE_FILE.test(file.name)) return openPhoto(file);
    const id = createId();
    imports.start({ id, name: file.name, read: () => openUnknownFile(file) });
    return id;
  }

  function forgetIfNothingIsOpen() {
    if (store.records.peek().size || imports.entries.peek().size) return;
    keyring.clear();
    workspace.engine.call("clear_cache", {}).catch(() => "a lost worker has no cache");
  }

  /** A kept record is only unloaded, and stays open if it cannot be written. */
  async function close(ids: string[]): Promise<void> {
    const isKept = (id: string) =>
      autosave.links.peek().has(id) && autosave.summaries.peek().has(id);
    const closed = await Promise.all(ids.map((id) => isKept(id) && autosave.unload(id)));
    const remaining = ids.filter((_, index) => !closed[index]);
    const atRisk = remaining
      .flatMap((id) => store.get(id) ?? [])
      .filter((r) => workspace.isAtRisk(r));
    const question =
      atRisk.length > 1
        ? `${atRisk.length} cases are not saved on this device or in a file. Discard them?`
        : "One case is not saved on this device or in a file. Discard it?";
    if (atRisk.length && !workspace.platform.confirm(question)) return;
    batch(() => {
      for (const id of remaining) {
        autosave.discard(id);
        imports.remove(id);
      }
    });
    forgetIfNothingIsOpen();
  }

  /** Resolves with whether it is a clinic key, and not a passphrase. */
  async function addKey(key: string): Promise<boolean> {
    keyring.add(key);
    imports.restart(({ isLocked = false }) => isLocked);
    const recipient = await deriveRecipient(key);
    if (recipient) keyring.recipient.value = recipient;
    return Boolean(recipient);
  }

  return {
    /** Each file is a case of its own. One file is shown, and several make a worklist. */
    openFiles(files: File[]): number {
      const accepted = files.filter(({ name }) => files.length === 1 || !STRAY_FILE.test(name));
      const stray = files.filter((file) => !accepted.includes(file));
      batch(() => {
        skippedFiles.value = stray.map(({ name }) => `${name} is a system file, and was left out.`);
        const [recordId] = accepted.map(openFile);
        if (recordId) selection.value = files.length === 1 ? { recordId } : undefined;
      });
      return accepted.length;
    },

    openExample(file: File) {
      selection.value = { recordId: openPhoto(file, true) };
    },

    /** Shows a record, and first reads it from the device if it is not open. */
    async select(target: Selection): Promise<void> {
      const { recordId: id } = target;
      const summary = autosave.summaries.peek().get(id);
      const read = () => autosave.load(id).then(() => id);
      selection.value = target;
      if (store.get(id) || imports.entries.peek().has(id)) return;
      if (!summary) {
        selection.value = undefined;
        return;
      }
      const name = summary.isLocked ? "Locked case" : `${summary.rows[0]?.title}`;
      if (summary.isFile) imports.start({ id, name, read });
      else await read().catch(() => imports.start({ id, name, read }));
    },

    /** The case stays in the worklist. One that is kept locked is locked again. */
    async leavePatient(): Promise<void> {
      const id = selection.peek()?.recordId ?? "";
      selection.value = undefined;
      if (autosave.links.peek().get(id)?.lock || store.get(id)?.isExample) await close([id]);
    },

    /** Kept records stay on the device. It asks before it discards anything else. */
    async clearWorklist(): Promise<void> {
      skippedFiles.value = [];
      await close([...store.records.peek().keys(), ...imports.entries.peek().keys()]);
      const listed = [...autosave.summaries.peek().values()].filter(({ isListed }) => isListed);
      await autosave.unlist(listed.map(({ id }) => id).filter((id) => !store.get(id)));
    },

    addKey,

    answerKeepQuestion(keepsRecords: boolean) {
      preferences.update({ keepsRecords });
      for (const id of store.records.peek().keys()) workspace.keepIfAgreed(id);
    },

    async keepRecord(id: string, lock?: Lock): Promise<void> {
      if (lock && "passphrase" in lock) keyring.add(lock.passphrase);
      await autosave.keep(id, lock);
    },

    markFiled(filed: Patient) {
      store.update(filed.id, () => ({ filed }));
    },

    restoreBackup: (file: Blob, key: string) => restoreBackup(workspace, file, key, restoreCase),

    eraseRecord: (id: string) => autosave.erase(id),

    async eraseEverything(): Promise<void> {
      preferences.clear();
      await autosave.erase(null);
      forgetIfNothingIsOpen();
    },

    /** With no id, the jobs of every open record. */
    cancelJobs(recordId?: string) {
      const records = [...store.records.peek()].filter(([id]) => (recordId ?? id) === id);
      const keys = records.flatMap(([, record]) =>
        record.patient.lesions.flatMap(({ id }) => jobs.getStatus(record, id).pendingKeys),
      );
      batch(() => {
        for (const key of keys) jobs.fail(key, CANCELLED);
      });
    },

    retryJobs() {
      jobs.retry();
      imports.restart(({ problem, isLocked }) => Boolean(problem) && !isLocked);
    },
  };
}

/**
 * Where a patient's record is while they work on it.
 *
 * A draft survives a reload: it is stored encrypted, under a key that ends with the tab. A diary
 * is stored in plain, once the patient has agreed. Neither is in the clinician's database.
 */
import { generateKey } from "../engine/encryption";
import type { Engine } from "../engine/engine";
import { Autosave } from "../state/autosave";
import { CaseStore } from "../state/caseStore";
import { Database } from "../state/database";
import { addMonths, getToday } from "../state/dates";
import { Keyring } from "../state/keyring";

const DATABASE_NAME = "dermalens-patient";

interface DraftKey {
  id: string;
  secret: string;
}

export class PatientStorage {
  readonly store = new CaseStore();
  readonly autosave: Autosave;
  readonly #database: Database;
  readonly #keyring: Keyring;
  /** Another link in the same tab may be for another patient. */
  readonly #draftName = `dermalens draft ${location.search}${location.hash}`;
  readonly #startedIds = new Set<string>();

  constructor(
    engine: Engine,
    readonly isAllowed: Promise<boolean>,
  ) {
    this.#database = new Database(() => isAllowed, DATABASE_NAME);
    this.#keyring = new Keyring(engine);
    this.autosave = new Autosave(this.store, this.#database, this.#keyring, engine);
  }

  isDiary(id: string): boolean {
    return this.autosave.summaries.value.get(id)?.isLocked === false;
  }

  /** Opens this tab's draft, or else the diary of `reference`, and resolves with its id. */
  async restore(reference: string): Promise<string | undefined> {
    await this.autosave.refresh(null).catch(() => "the browser allows no storage");
    const summaries = [...this.autosave.summaries.peek().values()];
    const draft = summaries.length ? this.#readDraftKey() : undefined;
    if (draft && summaries.some(({ id }) => id === draft.id)) {
      this.#keyring.add(draft.secret);
      await this.autosave.load(draft.id);
      return draft.id;
    }
    for (const { id, isLocked, rows } of summaries) {
      // Nobody has the key of a draft whose tab has closed.
      if (isLocked && `${rows[0]?.date}` < addMonths(getToday(), -1)) await this.autosave.erase(id);
    }
    for (const { id } of summaries.filter(({ isLocked }) => !isLocked)) {
      const { record } = await this.#database.read(id, () => false);
      if (reference && record && "patient" in record && record.patient.reference !== reference)
        continue;
      await this.autosave.load(id);
      return id;
    }
  }

  /** Does nothing for a record that is stored already, or where storage is not allowed. */
  async startDraft(id: string): Promise<void> {
    if (this.#startedIds.has(id) || this.autosave.links.peek().has(id)) return;
    this.#startedIds.add(id);
    if (!(await this.isAllowed)) return;
    const { secret, recipient } = await generateKey();
    if (this.autosave.links.peek().has(id) || !this.store.get(id)) return;
    sessionStorage.setItem(this.#draftName, JSON.stringify({ id, secret } satisfies DraftKey));
    this.#keyring.add(secret);
    await this.autosave.keep(id, { recipient });
  }

  keepDiary(id: string): Promise<void> {
    navigator.storage?.persist?.();
    return this.autosave.keep(id, null);
  }

  async erase(id: string): Promise<void> {
    if (this.autosave.summaries.peek().has(id)) await this.autosave.erase(id);
    else this.autosave.discard(id);
  }

  #readDraftKey(): DraftKey | undefined {
    return JSON.parse(sessionStorage.getItem(this.#draftName) ?? "null") ?? undefined;
  }
}

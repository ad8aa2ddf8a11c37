/** The records that are open in this tab, by id, each with its history of edits. */
import { signal } from "@preact/signals";
import type { LesionReview } from "../generated/core";
import { replaceEntry } from "./maps";
import { hasSameEntries, merge } from "./merge";
import { type Images, listPhotos, type Patient, type Update } from "./record";
import { computeInputHash } from "./reviewInputs";
import type { Selection } from "./selection";

interface Edit {
  before: Patient;
  after: Patient;
  selection?: Selection;
  /** Consecutive edits of one group, such as the keystrokes in a field, are undone together. */
  group?: string;
}

export interface RecordContent {
  patient: Patient;
  /** By photo id. Those of removed photos stay, for undo. */
  images: Images;
  /** By lesion id. Read them with `getReview`. */
  reviews: Readonly<Record<string, { inputHash: string; review: LesionReview }>>;
}

export interface OpenRecord extends Readonly<RecordContent> {
  readonly undoStack: readonly Edit[];
  readonly redoStack: readonly Edit[];
  /** As it was last opened from a file or saved to one. */
  readonly filed?: Patient;
  readonly isExample?: boolean;
}

export const listImageIds = ({ patient, images }: RecordContent) =>
  listPhotos(patient).flatMap(({ id }) => (id in images ? id : []));

/** Undefined unless it was computed from the record as it is now. */
export function getReview(record: RecordContent, lesionId: string): LesionReview | undefined {
  const stored = record.reviews[lesionId];
  return stored?.inputHash === computeInputHash(record, lesionId) ? stored.review : undefined;
}

export class CaseStore {
  readonly records = signal<ReadonlyMap<string, OpenRecord>>(new Map());

  get(id: string): OpenRecord | undefined {
    return this.records.peek().get(id);
  }

  open(content: RecordContent & Pick<OpenRecord, "filed" | "isExample">): void {
    const record = { ...content, undoStack: [], redoStack: [] };
    this.records.value = replaceEntry(this.records.peek(), content.patient.id, record);
  }

  close(id: string): void {
    this.records.value = replaceEntry(this.records.peek(), id, undefined);
  }

  /** For what no person entered here, and so cannot be undone. */
  update(id: string, getChanges: (record: OpenRecord) => Partial<OpenRecord>): void {
    const record = this.get(id);
    if (!record) return;
    this.records.value = replaceEntry(this.records.peek(), id, {
      ...record,
      ...getChanges(record),
    });
  }

  edit(id: string, update: Update<Patient>, context: Pick<Edit, "selection" | "group">): void {
    this.update(id, ({ patient, undoStack, redoStack }) => {
      const after = update(patient);
      if (hasSameEntries(patient, after)) return {};
      const last = undoStack.at(-1);
      const isContinued =
        context.group &&
        last?.group === context.group &&
        !redoStack.length &&
        hasSameEntries(last.after, patient);
      const before = isContinued ? merge(last.after, last.before, patient) : patient;
      const earlier = isContinued ? undoStack.slice(0, -1) : undoStack;
      return {
        patient: after,
        undoStack: [...earlier, { before, after, ...context }],
        redoStack: [],
      };
    });
  }

  /** Returns where the edit was made. What has arrived since, from any source, is kept. */
  undo(id: string): Selection | undefined {
    const edit = this.get(id)?.undoStack.at(-1);
    if (!edit) return;
    this.update(id, ({ patient, undoStack, redoStack }) => ({
      patient: merge(edit.after, edit.before, patient),
      undoStack: undoStack.slice(0, -1),
      redoStack: [...redoStack, edit],
    }));
    return edit.selection;
  }

  redo(id: string): Selection | undefined {
    const edit = this.get(id)?.redoStack.at(-1);
    if (!edit) return;
    this.update(id, ({ patient, undoStack, redoStack }) => ({
      patient: merge(edit.before, edit.after, patient),
      undoStack: [...undoStack, edit],
      redoStack: redoStack.slice(0, -1),
    }));
    return edit.selection;
  }
}

/** What a list shows of a record. It is stored beside the record, so a list reads nothing else. */
import type { LesionReview, Side, Site, Triage } from "../generated/core";
import { getReview, type OpenRecord } from "./caseStore";
import type { Outcome } from "./record";
import { RELEASE } from "./reviewInputs";
import { resolveSelection } from "./selection";

/** A lesion, at its latest visit. */
export interface Row {
  lesionId?: string;
  title: string;
  site: Site | null;
  side: Side | null;
  date: string;
  /** That of the pin on the body map. */
  position?: string;
  thumbnail?: string;
  plan?: string;
  outcome?: Outcome | null;
  recallDate?: string;
  isHistologyAwaited?: boolean;
  /** The histology's. */
  diagnosis?: string | null;
  /** Only if nothing was left to compute. It holds for the summary's `release` alone. */
  triage?: Triage;
}

export interface Summary {
  id: string;
  rows: Row[];
  release?: string;
  isListed: boolean;
  isLocked: boolean;
  /** Whether the core has to read it before it can be opened. */
  isFile: boolean;
}

export const hasDueTasks = ({ photos, visits }: LesionReview) =>
  Object.values(photos).some(({ task }) => task?.is_due) ||
  Object.values(visits).some(({ comparisons }) =>
    comparisons.some(({ task, has_images }) => has_images && task.is_due),
  );

export function summariseLesion(record: OpenRecord, lesionId: string): Row {
  const { lesion, visit, photo } = resolveSelection(record, { lesionId });
  const review = getReview(record, lesionId);
  const diagnosis = lesion.histology?.diagnosis;
  const wasBiopsied =
    lesion.visits.some(({ outcome }) => outcome === "biopsy") || Boolean(lesion.histology);
  const label = record.patient.reference || (photo && record.images[photo.id]?.name);
  return {
    ...{ lesionId, title: [label, lesion.name].filter(Boolean).join(", ") },
    ...{ site: lesion.site, side: lesion.side, date: visit.date, plan: visit.plan },
    ...{ position: lesion.location?.description, outcome: visit.outcome, diagnosis },
    ...{ recallDate: lesion.recall_date, isHistologyAwaited: wasBiopsied && !diagnosis },
    thumbnail: photo && record.images[photo.id]?.thumbnail,
    ...(review && !hasDueTasks(review) && { triage: review.triage }),
  };
}

/** Of a locked record, only the date can be read without the key. */
export function summariseRecord(record: OpenRecord, isLocked: boolean): Summary {
  const { id, lesions } = record.patient;
  const rows = lesions.map((lesion) => summariseLesion(record, lesion.id));
  const hidden = [{ title: "", site: null, side: null, date: rows[0]?.date ?? "" }];
  const flags = { isListed: !isLocked, isLocked, isFile: isLocked };
  return { id, rows: isLocked ? hidden : rows, release: RELEASE, ...flags };
}

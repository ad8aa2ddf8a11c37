/** The rows of the worklist, and of the other records that are kept. */
import type { ExportWorklistArguments, Triage } from "../generated/core";
import { toCaseFile } from "./caseFile";
import { getReview } from "./caseStore";
import { RELEASE } from "./reviewInputs";
import { type Row, type Summary, summariseLesion } from "./summaries";
import type { Workspace } from "./workspace";

export interface ListedRow extends Row {
  recordId: string;
  isPending?: boolean;
  /** Of a file that cannot be read. */
  problem?: string;
  /** Of a job, which can be tried again. */
  error?: string;
  isLocked?: boolean;
  /** Whether it is a file that has not become a record. */
  isUnread?: boolean;
  /** The last that was computed, for the row's position and the audit. It is not shown as advice. */
  lastTriage?: Triage;
  /** The title of an earlier row that has the same photo. */
  duplicateOf?: string;
}

function listStoredRows({ id, rows, release, isLocked }: Summary): ListedRow[] {
  return rows.map(({ triage, ...row }) => ({
    ...{ ...row, recordId: id, isLocked, lastTriage: triage },
    ...(release === RELEASE && { triage }),
  }));
}

function listUnopenedSummaries({ autosave, store, imports }: Workspace): Summary[] {
  const [records, entries] = [store.records.value, imports.entries.value];
  return [...autosave.summaries.value.values()].filter(
    ({ id }) => !records.has(id) && !entries.has(id),
  );
}

/** By the core's rank, which a row keeps while it is recomputed. One that failed comes first. */
function getRank({ isPending, error, lastTriage }: ListedRow): number {
  if (error) return Number.MAX_SAFE_INTEGER;
  return lastTriage?.rank ?? (isPending ? -1 : Number.MAX_SAFE_INTEGER);
}

function markDuplicates(rows: ListedRow[]): ListedRow[] {
  const firstRows = new Map<string, ListedRow>();
  return rows.map((row) => {
    const digests = row.triage?.photo_digests ?? [];
    const first = digests.map((digest) => firstRows.get(digest)).find(Boolean);
    for (const digest of digests) firstRows.set(digest, first ?? row);
    // Two lesions of one patient may well be picked from one photo.
    return first && first.recordId !== row.recordId ? { ...row, duplicateOf: first.title } : row;
  });
}

export function listWorklist(workspace: Workspace): ListedRow[] {
  const { store, jobs, imports } = workspace;
  const openRows = [...store.records.value].flatMap(([recordId, record]) =>
    record.patient.lesions.map(({ id }): ListedRow => {
      const { pendingKeys, error } = jobs.getStatus(record, id);
      const triage = pendingKeys.length ? undefined : getReview(record, id)?.triage;
      return {
        ...summariseLesion(record, id),
        recordId,
        triage,
        lastTriage: record.reviews[id]?.review.triage,
        error,
        isPending: !!pendingKeys.length,
      };
    }),
  );
  const fileRows = [...imports.entries.value.values()].map(({ id, name, problem }) => ({
    ...{ recordId: id, title: name, site: null, side: null, date: "" },
    ...{ problem, isPending: !problem, isUnread: true },
  }));
  const listed = listUnopenedSummaries(workspace).filter(({ isListed }) => isListed);
  const rows: ListedRow[] = [...fileRows, ...listed.flatMap(listStoredRows), ...openRows];
  // By id where all else is equal, so that opening a record does not move its row.
  return markDuplicates(
    rows.sort((a, b) => getRank(b) - getRank(a) || a.recordId.localeCompare(b.recordId)),
  );
}

/** The kept records that are not in the worklist, latest first. */
export function listArchive(workspace: Workspace): ListedRow[] {
  const unlisted = listUnopenedSummaries(workspace).filter(({ isListed }) => !isListed);
  return unlisted.flatMap(listStoredRows).sort((a, b) => b.date.localeCompare(a.date));
}

/** As CSV. It reads no photo. */
export async function exportWorklist(workspace: Workspace): Promise<string> {
  const { store, database, engine } = workspace;
  const values = { cases: [], file_names: {}, unread_files: [] } as ExportWorklistArguments;
  for (const { recordId, lesionId, title, problem } of listWorklist(workspace)) {
    const record = store.get(recordId) ?? (await database.read(recordId, () => false)).record;
    if (!record || "file" in record) {
      values.unread_files.push({ name: title, problem: problem ?? "It has not been read yet." });
      continue;
    }
    values.cases.push(toCaseFile(record.patient, lesionId));
    const images = "images" in record ? record.images : record.imageIndex;
    for (const [id, { name }] of Object.entries(images)) values.file_names[id] = name;
  }
  return engine.call("export_worklist", values);
}

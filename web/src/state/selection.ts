/** What is on screen. It names parts by id, and holds none of their data. */
import type { OpenRecord } from "./caseStore";
import type { Lesion, Photo, Visit } from "./record";

export interface Selection {
  /** That of an open record, or of a file that is being read. */
  recordId: string;
  lesionId?: string;
  visitId?: string;
  photoId?: string;
}

export interface Selected {
  record: OpenRecord;
  lesion: Lesion;
  visit: Visit;
  photo?: Photo;
}

/** In the order that the core last gave. A visit that it has not seen yet comes last. */
export function sortVisits({ reviews }: OpenRecord, { id, visits }: Lesion): Visit[] {
  const order = reviews[id]?.review.visit_order ?? [];
  const getRank = (visit: Visit) => order.indexOf(visit.id) + 1 || order.length + 1;
  return visits.toSorted((a, b) => getRank(a) - getRank(b));
}

/** A part that is not named, or is gone, becomes the first lesion, last visit or first photo. */
export function resolveSelection(record: OpenRecord, selection: Partial<Selection>): Selected {
  const { lesions } = record.patient;
  const lesion = (lesions.find(({ id }) => id === selection.lesionId) ?? lesions[0]) as Lesion;
  const visits = sortVisits(record, lesion);
  const visit = (visits.find(({ id }) => id === selection.visitId) ?? visits.at(-1)) as Visit;
  const photo = visit.photos.find(({ id }) => id === selection.photoId) ?? visit.photos[0];
  return { record, lesion, visit, photo };
}

export const getSelection = ({ record, lesion, visit, photo }: Selected): Selection => ({
  recordId: record.patient.id,
  lesionId: lesion.id,
  visitId: visit.id,
  photoId: photo?.id,
});

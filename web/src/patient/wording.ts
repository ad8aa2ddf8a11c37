/** A patient's entries in their own language. */
import { EVOLVING_SIGNS, FACE_SITES } from "../generated/vocabulary.json";
import type { Lesion, Visit } from "../state/record";
import type { Catalogue, PatientSite } from "./catalogue";

export const getPatientSite = ({ site }: Lesion) =>
  (site && site in FACE_SITES ? "face" : site) as PatientSite | null;

export function describePosition(lesion: Lesion, words: Catalogue): string {
  const site = getPatientSite(lesion);
  return [site && words.sites[site], lesion.side && words.sides[lesion.side]]
    .filter(Boolean)
    .join(" · ");
}

export const formatDate = (date: string, { lang }: Catalogue) =>
  new Date(date).toLocaleDateString(lang, { dateStyle: "medium", timeZone: "UTC" });

/** Whether an answer is one for which the core sets a deadline of two weeks. */
export const isUrgentSign = ({ history }: Visit, name: string) =>
  EVOLVING_SIGNS.includes(name) && history[name as keyof typeof history] === true;

export const hasUrgentSign = (visit: Visit) =>
  EVOLVING_SIGNS.some((name) => isUrgentSign(visit, name));

/** A patient's changes to their record. Each names the patient as its author. */
import type { Authors, Question } from "../generated/core";
import { getToday } from "../state/dates";
import {
  createLesion,
  createVisit,
  type Lesion,
  listVisits,
  type Patient,
  type Photo,
  updateLesion,
  updateVisit,
  type Visit,
} from "../state/record";

export type Answer = "yes" | "no" | "unsure";

export const getLatestVisit = ({ visits }: Lesion) => visits.at(-1) as Visit;

function attribute({ given_by }: { given_by: Authors }, entries: object): Authors {
  return {
    ...given_by,
    ...Object.fromEntries(Object.keys(entries).map((name) => [name, "patient"])),
  };
}

const enter = <Part extends { given_by: Authors }>(part: Part, entries: Partial<Part>): Part => ({
  ...part,
  ...entries,
  given_by: attribute(part, entries),
});

function setAnswer(answers: Visit["history"], question: string, answer: Answer): Visit["history"] {
  const others = Object.entries(answers).filter(([name]) => name !== question);
  return Object.fromEntries(
    answer === "unsure" ? others : [...others, [question, answer === "yes"]],
  );
}

function setUnsure({ unsure }: Visit, question: string, answer: Answer): Question[] {
  const others = unsure.filter((name) => name !== question);
  return answer === "unsure" ? [...others, question as Question] : others;
}

function updateLatestVisits(patient: Patient, update: (visit: Visit) => Visit): Patient {
  return patient.lesions.reduce(
    (each, lesion) => updateVisit(each, getLatestVisit(lesion).id, update),
    patient,
  );
}

export function getAnswer(
  answers: Visit["history"],
  unsure: readonly string[],
  question: string,
): Answer | null {
  const answer = answers[question as Question];
  if (answer !== undefined) return answer ? "yes" : "no";
  return unsure.includes(question) ? "unsure" : null;
}

/** That of the latest visit that has one. */
export function getAge(patient: Patient): number | null {
  const visits = listVisits(patient).toSorted((a, b) => a.date.localeCompare(b.date));
  return visits.findLast(({ age_years }) => age_years !== null)?.age_years ?? null;
}

export const setReference = (patient: Patient, reference: string) => enter(patient, { reference });

export const setPosition = (
  patient: Patient,
  id: string,
  entries: Partial<Pick<Lesion, "site" | "side" | "location">>,
) => updateLesion(patient, id, (lesion) => enter<Lesion>(lesion, entries));

export const setAge = (patient: Patient, age_years: number | null) =>
  updateLatestVisits(patient, (visit) => enter(visit, { age_years }));

export const answerQuestion = (
  patient: Patient,
  visitId: string,
  question: string,
  answer: Answer,
) =>
  updateVisit(patient, visitId, (visit) => ({
    ...visit,
    history: setAnswer(visit.history, question, answer),
    unsure: setUnsure(visit, question, answer),
    given_by: attribute(visit, { [question]: answer }),
  }));

export function answerRiskFactor(patient: Patient, question: string, answer: Answer): Patient {
  const answered = {
    ...patient,
    risk_history: setAnswer(patient.risk_history, question, answer),
    given_by: attribute(patient, { [question]: answer }),
  };
  return updateLatestVisits(answered, (visit) => ({
    ...visit,
    unsure: setUnsure(visit, question, answer),
    given_by: attribute(visit, { [question]: answer }),
  }));
}

/** A visit is dated by its first photo. */
export const addPhoto = (patient: Patient, visitId: string, photo: Photo) =>
  updateVisit(patient, visitId, (visit) => ({
    ...visit,
    date: visit.photos.length ? visit.date : getToday(),
    photos: [...visit.photos, enter(photo, { role: photo.role })],
  }));

export const removePhoto = (patient: Patient, visitId: string, id: string) =>
  updateVisit(patient, visitId, (visit) => ({
    ...visit,
    photos: visit.photos.filter((each) => each.id !== id),
  }));

export const addLesion = (patient: Patient): Patient => ({
  ...patient,
  lesions: [...patient.lesions, createLesion(createVisit([]))],
});

export const removeLesion = (patient: Patient, id: string): Patient => ({
  ...patient,
  lesions: patient.lesions.filter((lesion) => lesion.id !== id),
});

export const addVisit = (patient: Patient, id: string) =>
  updateLesion(patient, id, (lesion) => ({
    ...lesion,
    visits: [...lesion.visits, createVisit([])],
  }));

/** Without the visits and the lesions that were begun and then left empty, unless all were. */
export function dropEmptyParts(patient: Patient): Patient {
  const lesions = patient.lesions.flatMap((lesion) => {
    const visits = lesion.visits.filter(
      ({ photos, history }) => photos.length || Object.keys(history).length,
    );
    return visits.length ? { ...lesion, visits } : [];
  });
  return lesions.length ? { ...patient, lesions } : patient;
}

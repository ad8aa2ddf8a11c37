/** The commands that change a record. Each is one step of undo, and is saved as it is made. */
import { batch } from "@preact/signals";
import type { Authors, Histology, PhotoOptions } from "../../generated/core";
import { MAX_PHOTO_COUNT, MAX_VISIT_COUNT } from "../../generated/vocabulary.json";
import type { OpenRecord } from "../caseStore";
import { addMonths, getToday } from "../dates";
import {
  createId,
  createLesion,
  createPhoto,
  createVisit,
  type Lesion,
  listVisits,
  type Outcome,
  type Patient,
  type Photo,
  updateLesion,
  updatePhoto,
  updateVisit,
  type Visit,
} from "../record";
import { getSelection, resolveSelection, type Selected, type Selection } from "../selection";
import type { Workspace } from "../workspace";

type Entries<Part> = Partial<Omit<Part, "id" | "given_by" | "lesions" | "visits" | "photos">>;

const TEXT_FIELDS = [
  "reference",
  "name",
  "date",
  "diagnosis",
  "plan",
  "notes",
  "report",
  "description",
];
const NO_HISTOLOGY: Histology = {
  requested_date: "",
  reported_date: "",
  diagnosis: null,
  report: "",
};

const omitUndefined = <Fields extends object>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

function attribute({ given_by }: { given_by: Authors }, answers: object): Authors {
  const authors = Object.entries(answers).map(([name, value]) => [
    name,
    value === undefined || value === null ? undefined : "clinician",
  ]);
  return omitUndefined({ ...given_by, ...Object.fromEntries(authors) });
}

const enter = <Part extends { given_by: Authors }>(part: Part, entries: Entries<Part>): Part => ({
  ...part,
  ...entries,
  given_by: attribute(part, entries),
});

function getTypingGroup(id: string, entries: object): string | undefined {
  const [name = "", ...others] = Object.keys(entries);
  return TEXT_FIELDS.includes(name) && !others.length ? `${id} ${name}` : undefined;
}

function correct(photo: Photo, changes: PhotoOptions): Photo {
  const options = omitUndefined({ ...photo.options, ...changes });
  return { ...photo, options, given_by: attribute(photo, changes) };
}

/** An option of undefined withdraws it. */
export function createEditCommands(workspace: Workspace) {
  const { store, selection, preferences } = workspace;

  function edit(
    getChange: (selected: Selected, patient: Patient) => Patient,
    { selected = workspace.selected.peek(), typed = undefined as object | undefined } = {},
  ): void {
    if (!selected) return;
    const target = getSelection(selected);
    const group = typed && getTypingGroup(selected.visit.id, typed);
    batch(() => {
      // The selection is fixed first, so that a new date cannot move it to another visit.
      if (selected === workspace.selected.peek()) selection.value = target;
      store.edit(target.recordId, (p) => getChange(selected, p), { selection: target, group });
    });
  }

  /** For a row of a list, whose record need not be open. */
  async function load(target: Selection): Promise<Selected> {
    if (!store.get(target.recordId)) await workspace.autosave.load(target.recordId);
    return resolveSelection(store.get(target.recordId) as OpenRecord, target);
  }

  function editVisit(entries: Entries<Visit>) {
    edit(({ visit }, patient) => updateVisit(patient, visit.id, (each) => enter(each, entries)), {
      typed: entries,
    });
  }

  function correctPhoto(changes: PhotoOptions) {
    edit(({ photo }, patient) => updatePhoto(patient, `${photo?.id}`, (p) => correct(p, changes)));
  }

  /** `insert` returns the patient with the new photo in it. */
  function addImage(file: File, insert: (selected: Selected, photo: Photo) => Patient) {
    const selected = workspace.selected.peek();
    if (!selected) return;
    const photo = createPhoto(omitUndefined({ prevalence: preferences.values.peek().prevalence }));
    const patient = insert(selected, photo);
    const visit = listVisits(patient).find(({ photos }) => photos.includes(photo));
    const lesion = patient.lesions.find(({ visits }) => visit && visits.includes(visit));
    const target = getSelection(lesion && visit ? { ...selected, lesion, visit, photo } : selected);
    batch(() => {
      const image = { name: file.name, file };
      store.update(patient.id, ({ images }) => ({ images: { ...images, [photo.id]: image } }));
      store.edit(patient.id, () => patient, { selection: target });
      selection.value = target;
    });
  }

  function revert(step: (id: string) => Selection | undefined) {
    const id = workspace.selected.peek()?.record.patient.id;
    batch(() => {
      selection.value = (id && step(id)) || selection.peek();
    });
  }

  return {
    editPatient: (entries: Entries<Patient>) =>
      edit((_, patient) => enter(patient, entries), { typed: entries }),

    editLesion: (entries: Entries<Lesion>) =>
      edit(({ lesion }, p) => updateLesion(p, lesion.id, (each) => enter(each, entries)), {
        typed: entries,
      }),

    editVisit,

    /** A review sets the recall date `monthCount` from today. Any other decision leaves it. */
    async decide(target: Selection, outcome: Outcome | null, monthCount?: number) {
      const recall = outcome === "review" &&
        monthCount && { recall_date: addMonths(getToday(), monthCount) };
      const change = ({ lesion, visit }: Selected, patient: Patient) => {
        const decided = updateVisit(patient, visit.id, (each) => enter(each, { outcome }));
        return updateLesion(decided, lesion.id, (each) => enter(each, recall || {}));
      };
      edit(change, { selected: await load(target) });
    },

    async enterHistology(target: Selection, entries: Partial<Histology>) {
      const change = ({ lesion }: Selected, patient: Patient) => {
        const reported = entries.diagnosis ? { reported_date: getToday() } : {};
        const histology = { ...NO_HISTOLOGY, ...lesion.histology, ...reported, ...entries };
        const isEmpty = !(histology.diagnosis || histology.report || histology.requested_date);
        return updateLesion(patient, lesion.id, (l) =>
          enter(l, { histology: isEmpty ? null : histology }),
        );
      };
      edit(change, { selected: await load(target), typed: entries });
    },

    answerRiskFactor: (question: string, answer?: boolean) =>
      edit((_, patient) => ({
        ...patient,
        risk_history: omitUndefined({ ...patient.risk_history, [question]: answer }),
        given_by: attribute(patient, { [question]: answer }),
      })),

    answerHistory: (question: string, answer?: boolean) =>
      edit(({ visit }, patient) =>
        updateVisit(patient, visit.id, (each) => ({
          ...each,
          history: omitUndefined({ ...each.history, [question]: answer }),
          unsure: each.unsure.filter((name) => name !== question),
          given_by: attribute(each, { [question]: answer }),
        })),
      ),

    correctPhoto,

    setFindings(findings: Record<string, boolean | number | null | undefined>) {
      const earlier = workspace.selected.peek()?.photo?.options.findings;
      correctPhoto({ findings: omitUndefined({ ...earlier, ...findings }) } as PhotoOptions);
    },

    /** For every photo of the lesion on screen, and for those that are added later. */
    setPrevalence(prevalence?: number) {
      preferences.update({ prevalence });
      edit(({ lesion }, patient) =>
        lesion.visits
          .flatMap(({ photos }) => photos)
          .reduce(
            (p, { id }) => updatePhoto(p, id, (each) => correct(each, { prevalence })),
            patient,
          ),
      );
    },

    addPhoto(file: File) {
      if ((workspace.selected.peek()?.visit.photos.length ?? 0) >= MAX_PHOTO_COUNT) return;
      addImage(file, ({ record, visit }, photo) =>
        updateVisit(record.patient, visit.id, (v) => ({ ...v, photos: [...v.photos, photo] })),
      );
    },

    /** The visit fulfils the lesion's recall, unless that is over a month away. */
    addVisit(file: File) {
      if ((workspace.selected.peek()?.lesion.visits.length ?? 0) >= MAX_VISIT_COUNT) return;
      addImage(file, ({ record, lesion }, photo) =>
        updateLesion(record.patient, lesion.id, (each) => ({
          ...each,
          recall_date: each.recall_date > addMonths(getToday(), 1) ? each.recall_date : "",
          visits: [...each.visits, createVisit([photo])],
        })),
      );
    },

    /** Another lesion of the patient on screen. */
    addLesion: (file: File) =>
      addImage(file, ({ record: { patient } }, photo) => ({
        ...patient,
        lesions: [...patient.lesions, createLesion(createVisit([photo]))],
      })),

    /** A patient keeps their only lesion. */
    removeLesion: () =>
      edit(({ lesion }, patient) => {
        const lesions = patient.lesions.filter(({ id }) => id !== lesion.id);
        return lesions.length ? { ...patient, lesions } : patient;
      }),

    addOverview: (file: File) =>
      addImage(file, ({ record: { patient } }, photo) => {
        const overview = { id: createId(), date: getToday(), description: "" };
        const overviews = [
          ...patient.overviews,
          { ...overview, photo: { ...photo, role: "overview" as const } },
        ];
        return { ...patient, overviews };
      }),

    editOverview: (id: string, entries: { date?: string; description?: string }) =>
      edit(
        (_, patient) => ({
          ...patient,
          overviews: patient.overviews.map((each) =>
            each.id === id ? { ...each, ...entries } : each,
          ),
        }),
        { typed: entries },
      ),

    removeOverview: (id: string) =>
      edit((_, patient) => ({
        ...patient,
        overviews: patient.overviews.filter((each) => each.id !== id),
      })),

    removePhoto: () =>
      edit(({ visit, photo }, patient) =>
        updateVisit(patient, visit.id, (each) => ({
          ...each,
          photos: each.photos.filter(({ id }) => id !== photo?.id),
        })),
      ),

    /** A lesion keeps its only visit. */
    removeVisit: () =>
      edit(({ lesion, visit }, patient) => {
        const visits = lesion.visits.filter(({ id }) => id !== visit.id);
        return visits.length
          ? updateLesion(patient, lesion.id, (l) => ({ ...l, visits }))
          : patient;
      }),

    /** Outdates the results of the visit on screen, so that today's networks replace them. */
    analyseAgain() {
      const selected = workspace.selected.peek();
      if (!selected) return;
      const { record, visit } = selected;
      const photos = visit.photos.map((photo) =>
        photo.id in record.images ? { ...photo, result_input_hash: null } : photo,
      );
      store.update(record.patient.id, ({ patient }) => ({
        patient: updateVisit(patient, visit.id, (v) => ({
          ...v,
          photos,
          change_input_hash: null,
          baseline_change_input_hash: null,
        })),
      }));
    },

    undo: () => revert((id) => store.undo(id)),
    redo: () => revert((id) => store.redo(id)),
  };
}

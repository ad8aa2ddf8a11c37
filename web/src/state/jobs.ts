/** Turns the tasks of the core's reviews into jobs, and stores what they compute. */
import { batch, signal } from "@preact/signals";
import type { Job } from "../engine/scheduler";
import { RefusalError } from "../engine/transport";
import type {
  ChangeTask,
  Layers,
  LesionReview,
  Measurements,
  PhotoTask,
  Pictures,
  Progress,
  Stage,
} from "../generated/core";
import { toCaseFile } from "./caseFile";
import { type CaseStore, getReview, listImageIds, type OpenRecord } from "./caseStore";
import { getCopy, getSource } from "./images";
import { memoise, replaceEntry } from "./maps";
import { type PhotoImage, updatePhoto, updateVisit } from "./record";
import { computeInputHash, listLesionImageIds, reducePatient } from "./reviewInputs";
import { resolveSelection, type Selected } from "./selection";

export const CANCELLED = "Cancelled.";
const PRIORITY = { onScreen: 0, listed: 1, copy: 2 };

/** What is drawn for the photo on screen. It is never stored. */
export interface PhotoPreview {
  photoId: string;
  inputHash: string;
  isComplete?: boolean;
  stage?: Stage;
  measurements?: Measurements;
  layers?: Layers;
}

interface ChangePreview {
  inputHash: string;
  pictures?: Pictures;
}

type JobDraft = Omit<Job, "priority">;

export class Jobs {
  readonly photoPreview = signal<PhotoPreview | undefined>(undefined);
  /** Of the visit on screen, by the field that stores each change. */
  readonly changePreviews = signal<ReadonlyMap<string, ChangePreview>>(new Map());
  /** By job key. A failed or cancelled job is not run again until `retry`. */
  readonly failures = signal<ReadonlyMap<string, string>>(new Map());

  constructor(private readonly store: CaseStore) {}

  fail(key: string, message: string): void {
    this.failures.value = replaceEntry(this.failures.peek(), key, message);
  }

  retry(): void {
    this.failures.value = new Map();
  }

  /** The next job of each open record. Only a kept record needs the copies of its photos. */
  listNext(selected: Selected | undefined, isKept: (id: string) => boolean): Job[] {
    return [...this.store.records.value].flatMap(([id, record]) => {
      const { resultJobs, copyJobs } =
        selected?.record === record
          ? this.#listForRecord(record, selected)
          : this.#listForHiddenRecord(record);
      const isRunnable = ({ key }: Job) => !this.failures.value.has(key);
      return (
        resultJobs.find(isRunnable) ?? (isKept(id) ? copyJobs.find(isRunnable) : undefined) ?? []
      );
    });
  }

  /** Every change of any record lists the jobs of all, so an unchanged record reuses its own. */
  readonly #listForHiddenRecord = memoise((record: OpenRecord) => this.#listForRecord(record));

  #listForRecord(record: OpenRecord, shown?: Selected) {
    const lesionIds = new Set(
      [shown?.lesion ?? [], record.patient.lesions].flat().map((l) => l.id),
    );
    const resultJobs = [
      ...[...lesionIds].flatMap((lesionId) => this.#listForLesion(record, lesionId, shown)),
      ...this.#listThumbnailJobs(record),
    ];
    return { resultJobs, copyJobs: this.#listCopyJobs(record) };
  }

  /** The keys of a lesion's jobs that are still to run, and the first failure among the others. */
  getStatus(record: OpenRecord, lesionId: string): { pendingKeys: string[]; error?: string } {
    const keys = this.#listForLesion(record, lesionId).map(({ key }) => key);
    const failures = this.failures.value;
    const pendingKeys = keys.filter((key) => !failures.has(key));
    return { pendingKeys, error: keys.map((key) => failures.get(key)).find(Boolean) };
  }

  #listForLesion(record: OpenRecord, lesionId: string, shown?: Selected): Job[] {
    const review = getReview(record, lesionId);
    const drafts = review
      ? [
          ...this.#listAnalyses(record, review, shown),
          ...this.#listComparisons(record, review, shown),
        ]
      : [this.#createReviewJob(record, lesionId)];
    const priority = shown ? PRIORITY.onScreen : PRIORITY.listed;
    return drafts.map((draft) => ({ ...draft, priority }));
  }

  #listAnalyses(record: OpenRecord, review: LesionReview, shown?: Selected): JobDraft[] {
    const jobs = Object.entries(review.photos).flatMap(([id, { task, is_from_other_networks }]) => {
      if (!task) return [];
      if (shown?.photo?.id !== id)
        return task.is_due ? this.#createAnalysisJob(record, id, task) : [];
      const preview = this.photoPreview.value;
      const isDrawn = preview?.isComplete && preview.inputHash === task.input_hash;
      const needsLayers = !isDrawn && !is_from_other_networks;
      if (!task.is_due && !needsLayers) return [];
      return { ...this.#createAnalysisJob(record, id, task, true), isFirst: true };
    });
    return jobs.toSorted((a, b) => Number("isFirst" in b) - Number("isFirst" in a));
  }

  #listComparisons(record: OpenRecord, review: LesionReview, shown?: Selected): JobDraft[] {
    return Object.entries(review.visits).flatMap(([id, { comparisons }]) =>
      comparisons.flatMap(({ task, has_images }) => {
        const isShown = shown?.visit.id === id;
        const isDrawn = this.changePreviews.value.get(task.field)?.inputHash === task.input_hash;
        if (!has_images || !(task.is_due || (isShown && !isDrawn))) return [];
        return this.#createComparisonJob(record, id, task, isShown);
      }),
    );
  }

  #createReviewJob(record: OpenRecord, lesionId: string): JobDraft {
    const inputHash = computeInputHash(record, lesionId);
    return {
      key: `review ${lesionId} ${inputHash}`,
      run: async (engine, signal) => {
        const values = {
          case: toCaseFile(reducePatient(record.patient, lesionId), lesionId),
          image_ids: listLesionImageIds(record, lesionId),
        };
        const review = await engine.call("review_lesion", values, { signal });
        return () =>
          this.store.update(record.patient.id, ({ reviews }) => ({
            reviews: { ...reviews, [lesionId]: { inputHash, review } },
          }));
      },
    };
  }

  /** A result that is current is kept as it is: the analysis then runs only for its layers. */
  #createAnalysisJob(record: OpenRecord, photoId: string, task: PhotoTask, isShown = false) {
    const { input_hash: inputHash, options, is_due: isDue } = task;
    const updatePreview = (changes: Partial<PhotoPreview>) => {
      const preview = this.photoPreview.peek();
      const earlier = preview?.photoId === photoId ? preview : {};
      this.photoPreview.value = { ...earlier, photoId, inputHash, isComplete: false, ...changes };
    };
    function onProgress(progress: Progress) {
      if (isShown && progress.kind !== "fold") updatePreview(progress);
    }
    return {
      key: `analyse ${record.patient.id} ${inputHash} ${isDue}`,
      run: async (engine, signal) => {
        const photo = getSource(record.images[photoId] as PhotoImage);
        const values = { photo, options, cache_key: isShown ? photoId : "" };
        const { result, layers } = await engine.call("analyse_photo", values, {
          signal,
          onProgress,
        });
        const stored = { result, result_input_hash: inputHash };
        return () =>
          batch(() => {
            if (isShown) updatePreview({ layers, measurements: undefined, isComplete: true });
            if (!isDue) return;
            this.store.update(record.patient.id, ({ patient }) => ({
              patient: updatePhoto(patient, photoId, (each) => ({ ...each, ...stored })),
            }));
          });
      },
    } satisfies JobDraft;
  }

  #createComparisonJob(record: OpenRecord, visitId: string, task: ChangeTask, isShown: boolean) {
    const { field, input_hash: inputHash, is_due: isDue, before_options, after_options } = task;
    return {
      key: `compare ${record.patient.id} ${field} ${inputHash} ${isDue}`,
      run: async (engine, signal) => {
        const before = getSource(record.images[task.before_id] as PhotoImage);
        const after = getSource(record.images[task.after_id] as PhotoImage);
        const values = { before, before_options, after, after_options, with_pictures: isShown };
        const comparison = await engine
          .call("compare_lesions", values, { signal })
          .catch((error) => (error instanceof RefusalError ? undefined : Promise.reject(error)));
        const stored = { [field]: comparison?.change ?? null, [`${field}_input_hash`]: inputHash };
        const preview = { inputHash, pictures: comparison?.pictures ?? undefined };
        return () =>
          batch(() => {
            if (isShown)
              this.changePreviews.value = replaceEntry(this.changePreviews.peek(), field, preview);
            if (!isDue) return;
            this.store.update(record.patient.id, ({ patient }) => ({
              patient: updateVisit(patient, visitId, (each) => ({ ...each, ...stored })),
            }));
          });
      },
    } satisfies JobDraft;
  }

  #updateImage({ patient }: OpenRecord, id: string, changes: Partial<PhotoImage>): void {
    this.store.update(patient.id, ({ images }) => ({
      images: { ...images, [id]: { ...(images[id] as PhotoImage), ...changes } },
    }));
  }

  #listThumbnailJobs(record: OpenRecord): Job[] {
    return record.patient.lesions.flatMap(({ id: lesionId }) => {
      const id = resolveSelection(record, { lesionId }).photo?.id ?? "";
      const image = record.images[id];
      if (!image || image.thumbnail !== undefined) return [];
      return {
        key: `thumbnail ${record.patient.id} ${id}`,
        priority: PRIORITY.listed,
        run: async (engine) => {
          const thumbnail = await engine.call("create_thumbnail", { photo: getSource(image) });
          return () => this.#updateImage(record, id, { thumbnail });
        },
      } satisfies Job;
    });
  }

  #listCopyJobs(record: OpenRecord): Job[] {
    const ids = listImageIds(record).filter((id) => record.images[id]?.copy === undefined);
    return ids.map((id) => ({
      key: `copy ${record.patient.id} ${id}`,
      priority: PRIORITY.copy,
      run: async (engine) => {
        const copy = await getCopy(record.images[id] as PhotoImage, engine);
        return () => this.#updateImage(record, id, { copy });
      },
    }));
  }
}

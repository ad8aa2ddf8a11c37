/** What may be shown of the selected lesion. Nothing here has been computed from older entries. */
import type {
  ChangeDocument,
  ComparisonReview,
  Layers,
  LesionReview,
  Measurements,
  PhotoReview,
  Pictures,
  Result,
  Stage,
  VisitReview,
} from "../generated/core";
import { getReview } from "./caseStore";
import type { Jobs } from "./jobs";
import type { PhotoImage } from "./record";
import type { Selected } from "./selection";

export interface Comparison extends ComparisonReview {
  change?: ChangeDocument;
  pictures?: Pictures;
}

export interface Current extends Selected {
  image?: PhotoImage;
  /** Whether nothing is left to compute, though a job may have failed. */
  isSettled: boolean;
  error?: string;
  stage?: Stage;
  /** Only once the lesion is settled. */
  lesionReview?: LesionReview;
  visitReview?: VisitReview;
  photoReview?: PhotoReview;
  result?: Result;
  comparisons: Comparison[];
  measurements?: Measurements;
  /** Then `measurements` only keep the controls in their positions, and their values are hidden. */
  isOutdated: boolean;
  layers: Layers;
}

export function describeSelected(selected: Selected, jobs: Jobs): Current {
  const { record, lesion, visit, photo } = selected;
  const { pendingKeys, error } = jobs.getStatus(record, lesion.id);
  const isSettled = !pendingKeys.length;
  const review = getReview(record, lesion.id);
  const photoReview = photo && review?.photos[photo.id];
  const visitReview = isSettled ? review?.visits[visit.id] : undefined;
  const result = (photoReview?.is_current && photo?.result) || undefined;

  const candidate = jobs.photoPreview.value;
  const preview = candidate?.photoId === photo?.id ? candidate : undefined;
  const isPreviewCurrent = preview?.inputHash === photoReview?.task?.input_hash;
  const stored = photo?.result?.status === "ok" ? photo.result : undefined;
  const isOutdated = Boolean(stored && !result && !isSettled);
  const partial = !photo?.result && !isSettled ? preview?.measurements : undefined;

  const comparisons = (visitReview?.comparisons ?? []).map((comparison) => {
    const { field, is_due, input_hash } = comparison.task;
    const change = (!is_due && visit[field]) || undefined;
    const drawn = jobs.changePreviews.value.get(field);
    const pictures = change && drawn?.inputHash === input_hash ? drawn.pictures : undefined;
    return { ...comparison, change, pictures };
  });
  return {
    ...selected,
    ...{ image: photo && record.images[photo.id], isSettled, error, isOutdated },
    ...{ visitReview, photoReview, result, comparisons },
    stage: isSettled ? undefined : preview?.stage,
    lesionReview: isSettled ? review : undefined,
    measurements: result || isOutdated ? stored : partial,
    layers: (isPreviewCurrent && preview?.layers) || {},
  };
}

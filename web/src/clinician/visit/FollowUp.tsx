import { Busy, Failure } from "../../components/Status";
import type { Comparison, Current } from "../../state/current";
import { getSelection, sortVisits } from "../../state/selection";
import { useCommands } from "../appState";
import { Advice } from "../result/Advice";
import { Figure, Legend } from "./Figure";
import { PhotoSeries } from "./PhotoSeries";
import { SizePlot } from "./SizePlot";

function ComparisonCard({ comparison, current }: { comparison: Comparison; current: Current }) {
  const { task, change, figures, pictures, has_images } = comparison;
  const earlierDate =
    current.lesion.visits.find(({ id }) => id === task.before_visit_id)?.date || "an undated visit";
  const problem = has_images
    ? "One of the photos could not be read."
    : "This case does not hold both photos.";
  const { before, after, map } = pictures?.urls ?? {};
  return (
    <section class="card">
      <h2>
        Change since {task.field === "baseline_change" && "the baseline, "}
        {earlierDate}
      </h2>
      <p class="action">{change?.summary ?? `The photos could not be compared. ${problem}`}</p>
      {pictures && (
        <div class="panels comparison">
          <Figure url={before} caption={`Earlier, ${earlierDate}`} />
          <Figure
            url={after}
            caption={`Later, ${current.visit.date || "undated"}${map ? ", aligned and relit" : ""}`}
          />
          {map && (
            <div>
              <Figure url={map} caption="Change map" />
              <Legend legend={pictures.legend} />
            </div>
          )}
        </div>
      )}
      <dl class="quantities">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function NoComparisonCard({ current, isFirst }: { current: Current; isFirst: boolean }) {
  const commands = useCommands();
  const { record, lesion } = current;
  const visit = sortVisits(record, lesion).at(-1);
  if (isFirst && visit && visit.id !== current.visit.id) {
    const selection = getSelection({ record, lesion, visit, photo: visit.photos[0] });
    return (
      <section class="card">
        <h2>This visit is the baseline</h2>
        <p>The later visits are compared with it. The latest one has the current advice.</p>
        <div class="actions">
          <button type="button" onClick={() => commands.select(selection)}>
            Show the latest visit
          </button>
        </div>
      </section>
    );
  }
  return (
    <section class="card">
      <h2>Change since the last visit</h2>
      <p>
        {isFirst
          ? "This is the first visit. Keep the case, and use “Add a visit” when the patient returns. If you have an older photo, add it as a visit and give it its date."
          : "The photos could not be compared. That needs a readable photo from each visit, both dermoscopic or both clinical."}
      </p>
    </section>
  );
}

export function FollowUp({ current }: { current: Current }) {
  const commands = useCommands();
  const { lesion, lesionReview, visitReview, comparisons, error } = current;
  if (!current.isSettled) return <Busy text="Comparing the photos" />;
  if (error) return <Failure message={error} retry={commands.retryJobs} />;
  const { frames = [], sizes = [] } = lesionReview ?? {};
  const isFirst = !visitReview?.previous_visit_id;
  return (
    <>
      {!isFirst && <Advice review={visitReview} />}
      {!comparisons.length && <NoComparisonCard {...{ current, isFirst }} />}
      {(frames.length > 1 || sizes.length > 1) && (
        <section class="card">
          <h2>Over all visits</h2>
          {visitReview?.growth_rate && <p class="action">{visitReview.growth_rate}</p>}
          <div class="series">
            {frames.length > 1 && <PhotoSeries frames={frames} current={current} />}
            {sizes.length > 1 && <SizePlot sizes={sizes} visits={lesion.visits} />}
          </div>
          <p class="small">A change too small to measure can still matter: look for yourself.</p>
        </section>
      )}
      {comparisons.map((comparison) => (
        <ComparisonCard key={comparison.task.field} {...{ comparison, current }} />
      ))}
    </>
  );
}

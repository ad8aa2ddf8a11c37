import { formatSite, NAMES } from "../../components/format";
import { useAsync } from "../../components/useAsync";
import { getReview } from "../../state/caseStore";
import { resolveSelection } from "../../state/selection";
import type { ListedRow } from "../../state/worklist";
import { useAppState } from "../appState";
import { Picture } from "../Picture";
import { Advice } from "../result/Advice";

/** The photos and the history of one row, so that a decision needs no other screen. */
export function Preview({ row }: { row: ListedRow }) {
  const { autosave, store } = useAppState().workspace;
  const record = store.records.value.get(row.recordId);
  useAsync(
    () => (record || row.isUnread ? undefined : autosave.load(row.recordId)),
    [row.recordId],
  );
  if (!record) return <p>{row.problem}</p>;

  const { lesion, visit } = resolveSelection(record, row);
  const review = row.isPending ? undefined : getReview(record, lesion.id)?.visits[visit.id];
  const history = Object.entries({ ...review?.carried_history, ...visit.history });
  const listAnswers = (answer: boolean) =>
    history.flatMap(([name, given]) => (given === answer ? NAMES[name] : []));
  const age = visit.age_years ?? review?.carried_age_years ?? null;
  const facts = {
    Patient: [age !== null && `${age} years`, record.patient.sex],
    Site: [formatSite(row)],
    Yes: listAnswers(true),
    No: listAnswers(false),
    "Not sure": visit.unsure.map((name) => NAMES[name]),
    Duration: [visit.duration_weeks !== null && `${visit.duration_weeks} weeks`],
    Diameter: [visit.diameter_mm && `${visit.diameter_mm} mm`],
    Notes: [visit.notes],
  };
  return (
    <>
      <div class="photo-row">
        {visit.photos.map(({ id }) => (
          <Picture key={id} image={record.images[id]} description="A photo of this visit" />
        ))}
      </div>
      <div class="small facts">
        {!history.length && <p>No history was recorded.</p>}
        {Object.entries(facts).map(
          ([title, texts]) =>
            texts.some(Boolean) && (
              <p key={title}>
                <strong>{title}:</strong> {texts.filter(Boolean).join("; ")}
              </p>
            ),
        )}
      </div>
      <Advice review={review} />
    </>
  );
}

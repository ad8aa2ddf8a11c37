/** The patient's spots, and the diary that keeps them. */
import { useState } from "preact/hooks";
import { BodyMap } from "../components/BodyMap";
import { save } from "../components/save";
import { useAsync } from "../components/useAsync";
import { isFramed } from "../embedding/host";
import { addMonths, getToday } from "../state/dates";
import type { Lesion } from "../state/record";
import { useGuide } from "./context";
import { addLesion, addVisit, getLatestVisit, removeLesion } from "./edits";
import { listSeries, Picture } from "./Picture";
import { UrgentNotice, useLesionPins } from "./Questions";
import { describePosition, formatDate, hasUrgentSign } from "./wording";

const REMINDER_MONTH_COUNT = 3;

function Spot({ lesion, number }: { lesion: Lesion; number: number }) {
  const { words, record, edit, show } = useGuide();
  const series = listSeries(lesion);
  const [earlierIndex, setEarlierIndex] = useState(0);
  const shown = series.filter((_, index) => index === earlierIndex || index === series.length - 1);
  const visit = getLatestVisit(lesion);

  function takeNewPhoto() {
    edit((patient) => addVisit(patient, lesion.id));
    show({ step: "photos", lesionId: lesion.id });
  }

  return (
    <section class="card">
      <h3>
        {words.list.spot} {number} <span class="small">{describePosition(lesion, words)}</span>
      </h3>
      <div class="series">
        {shown.map(({ date, photo }) => (
          <figure key={photo.id}>
            <Picture photo={photo} />
            <figcaption class="small">{formatDate(date, words)}</figcaption>
          </figure>
        ))}
      </div>
      {series.length > 2 && (
        <input
          type="range"
          aria-label={words.list.earlier}
          max={series.length - 2}
          value={earlierIndex}
          onInput={({ currentTarget }) => setEarlierIndex(currentTarget.valueAsNumber)}
        />
      )}
      {series.length > 1 && <p class="small">{words.list.compare}</p>}
      {hasUrgentSign(visit) && <UrgentNotice />}
      <div class="actions">
        {visit.photos.length && visit.date < getToday() ? (
          <button type="button" onClick={takeNewPhoto}>
            {words.list.newPhoto}
          </button>
        ) : (
          <button type="button" onClick={() => show({ step: "where", lesionId: lesion.id })}>
            {words.list.change}
          </button>
        )}
        {record.patient.lesions.length > 1 && (
          <button
            type="button"
            onClick={() =>
              confirm(words.list.confirmRemove) && edit((p) => removeLesion(p, lesion.id))
            }
          >
            {words.list.remove}
          </button>
        )}
      </div>
    </section>
  );
}

/** A browser may erase a frame's storage when it quits, so a frame offers no diary. */
function Diary() {
  const { words, engine, storage, record } = useGuide();
  const { value: isAllowed } = useAsync(() => storage.isAllowed, []);
  const [hasFailed, setHasFailed] = useState(false);
  const { id } = record.patient;

  async function saveReminder() {
    const date = addMonths(getToday(), REMINDER_MONTH_COUNT);
    const text = await engine.call("export_recalls", {
      recalls: [{ id, title: words.diary.event, date }],
    });
    save(text, `${words.diary.fileName}.ics`);
  }

  if (isFramed || !isAllowed) return null;
  const isDiary = storage.isDiary(id);
  const state = storage.autosave.getState(record);
  const status = {
    saved: words.diary.kept,
    saving: words.diary.saving,
    failed: words.diary.failed,
    unkept: words.diary.failed,
  };
  return (
    <section class="card">
      <h3>{words.diary.title}</h3>
      <p class="small" role="status">
        {isDiary || state === "failed" ? status[state] : words.diary.offer}{" "}
        {hasFailed && words.end.failed}
      </p>
      <div class="actions">
        {isDiary ? (
          <button type="button" onClick={() => saveReminder().catch(() => setHasFailed(true))}>
            {words.diary.remind}
          </button>
        ) : (
          <button type="button" onClick={() => storage.keepDiary(id)}>
            {words.diary.keep}
          </button>
        )}
      </div>
    </section>
  );
}

export function Spots() {
  const { words, record, storage, edit, show } = useGuide();
  const pins = useLesionPins();
  return (
    <>
      {storage.isDiary(record.patient.id) && pins.length > 0 && (
        <BodyMap pins={pins} words={{ ...words.views, ...words.sides }} />
      )}
      {record.patient.lesions.map((lesion, index) => (
        <Spot key={lesion.id} lesion={lesion} number={index + 1} />
      ))}
      <div class="actions">
        <button
          type="button"
          onClick={() => show({ step: "where", lesionId: edit(addLesion).lesions.at(-1)?.id })}
        >
          {words.list.add}
        </button>
      </div>
      <Diary />
    </>
  );
}

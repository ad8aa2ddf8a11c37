/** What happens after a visit: recalls, histology, and the audit of the software's bands. */
import { useState } from "preact/hooks";
import { Choice } from "../../components/Fields";
import { formatSite, NAMES } from "../../components/format";
import { save } from "../../components/save";
import { useAsync } from "../../components/useAsync";
import { addMonths, getToday } from "../../state/dates";
import type { Selection } from "../../state/selection";
import type { ListedRow } from "../../state/worklist";
import { useAppState } from "../appState";
import { FINAL_DIAGNOSES, type FinalDiagnosis } from "../patient/LesionDetails";

interface Props {
  rows: ListedRow[];
  onOpen(selection: Selection): void;
}

const getTitle = (row: ListedRow) =>
  [row.title || "No reference", formatSite(row)].filter(Boolean).join(", ");
const getTarget = ({ recordId, lesionId }: ListedRow) => ({ recordId, lesionId });

function CaseLink({ row, onOpen }: { row: ListedRow } & Pick<Props, "onOpen">) {
  return (
    <button type="button" onClick={() => onOpen(getTarget(row))}>
      <bdi>{getTitle(row)}</bdi>
    </button>
  );
}

export function Recalls({ rows, onOpen }: Props) {
  const { engine } = useAppState().workspace;
  const [failure, setFailure] = useState("");
  const today = getToday();
  const recalls = rows
    .flatMap((row) => (row.recallDate ? { row, date: row.recallDate } : []))
    .sort((a, b) => a.date.localeCompare(b.date));
  const due = recalls.filter(({ date }) => date <= addMonths(today, 1));

  function saveCalendar() {
    const events = recalls.map(({ row, date }) => ({
      id: `${row.lesionId}`,
      title: `Skin lesion recall: ${getTitle(row)}`,
      date,
    }));
    engine.call("export_recalls", { recalls: events }).then(
      (text) => save(text, "recalls.ics"),
      (error: Error) => setFailure(error.message),
    );
  }

  if (!recalls.length) return null;
  return (
    <section class="card">
      <header>
        <h2>Recalls</h2>
        <button type="button" onClick={saveCalendar}>
          Save as a calendar
        </button>
      </header>
      <p class="small" role="status">
        {failure ||
          `Overdue or due within a month: ${due.length} of ${recalls.length}. The calendar file holds the references.`}
      </p>
      <ul class="kept">
        {due.map(({ row, date }) => (
          <li key={`${row.recordId} ${row.lesionId}`}>
            <CaseLink {...{ row, onOpen }} />
            <span class={date < today ? "band high" : undefined}>
              {date < today ? "Overdue since" : "Due on"} {date}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function AwaitedHistology({ rows, onOpen }: Props) {
  const { commands } = useAppState();
  const [entries, setEntries] = useState<Record<string, FinalDiagnosis | undefined>>({});
  const awaited = rows.filter(({ isHistologyAwaited }) => isHistologyAwaited);
  if (!awaited.length) return null;
  return (
    <section class="card">
      <h2>Histology awaited</h2>
      <ul class="awaited">
        {awaited.map((row) => {
          const key = `${row.recordId} ${row.lesionId}`;
          const diagnosis = entries[key];
          return (
            <li key={key} class="fields">
              <CaseLink {...{ row, onOpen }} />
              <Choice<FinalDiagnosis>
                label={`Result, for the visit of ${row.date}`}
                choices={{ "": "Awaited", ...FINAL_DIAGNOSES }}
                value={diagnosis}
                onChange={(chosen) => setEntries({ ...entries, [key]: chosen })}
              />
              <button
                type="button"
                disabled={!diagnosis}
                onClick={() => commands.enterHistology(getTarget(row), { diagnosis })}
              >
                Record it
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

export function Audit({ rows, onOpen }: Props) {
  const { engine } = useAppState().workspace;
  const audited = rows.flatMap((row) => {
    const { diagnosis, lastTriage: triage } = row;
    if (!diagnosis || !triage) return [];
    return {
      row,
      lesion: { diagnosis, band: triage.software_band, was_ever_low: triage.was_ever_low },
    };
  });
  const lesions = audited.map(({ lesion }) => lesion);
  const { value: audit, error } = useAsync(
    (signal) => (lesions.length ? engine.call("audit_clinic", { lesions }, { signal }) : undefined),
    [JSON.stringify(lesions)],
  );
  if (!lesions.length) return null;
  const missed = audit?.missed_indices.flatMap((index) => audited[index]?.row ?? []);
  return (
    <section class="card">
      <h2>Audit</h2>
      <p class="small">
        The software’s band at the latest visit, against the histology, with 95% intervals. Lesions
        without histology and locked cases are not counted, so a missed cancer that was never
        biopsied does not show here.
      </p>
      {error && <p role="alert">{error}</p>}
      {audit && (
        <table class="audit">
          <thead>
            <tr>
              {audit.header.map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {audit.rows.map(([band, ...cells]) => (
              <tr key={band}>
                <th scope="row">{band}</th>
                {cells.map((cell, index) => (
                  <td key={audit.header[index]}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {missed && <h3>Cancers that were called of lower concern at any visit: {missed.length}</h3>}
      <ul class="kept">
        {missed?.map((row) => (
          <li key={`${row.recordId} ${row.lesionId}`}>
            <CaseLink {...{ row, onOpen }} />
            <span>{NAMES[`${row.diagnosis}`]}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

import { dequal } from "dequal/lite";
import { Component } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Quantity } from "../../components/Fields";
import { formatSite, NAMES } from "../../components/format";
import { Icon } from "../../components/Icon";
import { Busy } from "../../components/Status";
import { save } from "../../components/save";
import { useIsNarrow } from "../../components/useIsNarrow";
import type { Outcome } from "../../state/record";
import type { Selection } from "../../state/selection";
import { exportWorklist, type ListedRow } from "../../state/worklist";
import { useAppState } from "../appState";
import { Preview } from "./Preview";
import { useRowLimit } from "./useRowLimit";

const DECISIONS: [key: string, outcome: Outcome | null][] = [
  ["1", "urgent_referral"],
  ["2", "routine_referral"],
  ["3", "biopsy"],
  ["4", "treat"],
  ["5", "review"],
  ["6", "discharge"],
  ["7", "retake"],
  ["0", null],
];
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const getKey = ({ recordId, lesionId }: Selection) => `${recordId} ${lesionId}`;
const isAside = ({ problem, triage }: ListedRow) => Boolean(problem || triage?.is_not_a_photo);

function renderRowContent(row: ListedRow) {
  const { triage, isPending, error, problem, duplicateOf, outcome, plan, recallDate } = row;
  const headline = isPending
    ? "Waiting"
    : (error ?? triage?.headline ?? (!problem && "Open it for its advice"));
  const remarks = [problem, triage?.problem, duplicateOf && `The same photo is in ${duplicateOf}.`];
  const decision =
    outcome === "review" && recallDate ? `Review on ${recallDate}` : outcome && NAMES[outcome];
  return (
    <>
      {row.thumbnail ? <img src={row.thumbnail} alt="" /> : <Icon name="image" />}
      <span>
        <bdi>{row.title || "No reference"}</bdi> <span class="small">{formatSite(row)} </span>
        <span class="small">{triage?.suspicion} </span>
      </span>
      <span>
        <span class={`band ${triage?.band ?? "not_validated"}`}>{headline} </span>
        <span class="small">
          {[triage?.flags.join(", "), ...remarks].filter(Boolean).join(". ")}{" "}
        </span>
      </span>
      <span class="decision">{[decision, plan].filter(Boolean).join(". ")}</span>
    </>
  );
}

/** Every change rebuilds all the rows, so one is rendered again only if its values differ. */
class RowContent extends Component<{ row: ListedRow }> {
  shouldComponentUpdate({ row }: { row: ListedRow }) {
    return !dequal(row, this.props.row);
  }

  render() {
    return renderRowContent(this.props.row);
  }
}

function Toolbar({ rows, onFailure }: { rows: ListedRow[]; onFailure(error: Error): void }) {
  const { workspace, commands } = useAppState();
  const endedCount = rows.filter(({ isPending }) => !isPending).length;
  const stoppedCount = rows.filter(({ error }) => error).length;
  // The byte order mark tells Excel that it is UTF-8.
  const saveTable = () =>
    exportWorklist(workspace).then((csv) => save(`\ufeff${csv}`, "worklist.csv"), onFailure);
  return (
    <header>
      <h2>Worklist</h2>
      <div role="status" class="small">
        {endedCount < rows.length ? (
          <Busy text={`${endedCount} of ${rows.length} done`} share={endedCount / rows.length} />
        ) : (
          `${endedCount - stoppedCount} of ${rows.length} done`
        )}
      </div>
      <div class="actions">
        {endedCount < rows.length && (
          <button type="button" onClick={() => commands.cancelJobs()}>
            Cancel
          </button>
        )}
        {stoppedCount > 0 && (
          <button type="button" onClick={commands.retryJobs}>
            Analyse the rest
          </button>
        )}
        <button type="button" onClick={saveTable}>
          <Icon name="save" /> Save as CSV
        </button>
        <button type="button" onClick={() => commands.clearWorklist().catch(onFailure)}>
          Clear the list
        </button>
      </div>
    </header>
  );
}

interface Props {
  rows: ListedRow[];
  /** Those that the search leaves. */
  shownRows: ListedRow[];
  onOpen(selection: Selection): void;
}

/** On a wide screen a click previews a row beside the list, and a double click opens it. */
export function Worklist({ rows, shownRows, onOpen }: Props) {
  const { workspace, commands } = useAppState();
  const isNarrow = useIsNarrow();
  const [message, setMessage] = useState("");
  const [monthCount, setMonthCount] = useState(3);
  const sections = [shownRows.filter((row) => !isAside(row)), shownRows.filter(isAside)];
  const ordered = sections.flat();
  const rowLimit = useRowLimit(rows.length);
  const activeRow = workspace.activeRow.value;
  const chosen = activeRow && ordered.find((row) => getKey(row) === getKey(activeRow));
  const active = chosen ?? ordered[0];
  const activeButton = useRef<HTMLButtonElement>(null);

  // Focus returns to the row after a visit to its case, or after the rows have been reordered.
  useLayoutEffect(() => {
    if (chosen && document.activeElement === document.body) activeButton.current?.focus();
  });

  function activate(row = active) {
    if (row) workspace.activeRow.value = { recordId: row.recordId, lesionId: row.lesionId };
  }

  function moveFocus(row: ListedRow, step: number) {
    const target = ordered[ordered.indexOf(row) + step];
    if (target)
      document.querySelectorAll<HTMLElement>(".worklist .open")[ordered.indexOf(target)]?.focus();
    return Boolean(target);
  }

  function decide(row: ListedRow, outcome: Outcome | null) {
    if (row.isUnread) return setMessage(`${row.title} is not open, so it takes no decision.`);
    commands.decide({ recordId: row.recordId, lesionId: row.lesionId }, outcome, monthCount).then(
      () => setMessage(`${row.title}: ${outcome ? NAMES[outcome] : "the decision is withdrawn"}.`),
      (error: Error) => setMessage(error.message),
    );
    if (outcome) moveFocus(row, 1);
  }

  function onKeyDown(event: KeyboardEvent, row: ListedRow) {
    const { key, ctrlKey, metaKey, altKey } = event;
    const [decision, step] = [DECISIONS.find(([each]) => each === key), MOVES[key]];
    if (ctrlKey || metaKey || altKey || !(step || /^\S$/.test(key))) return;
    event.preventDefault();
    if (decision) decide(row, decision[1]);
    else if (!step) setMessage(`${key} is not a decision. Use 1 to 7, or 0 to withdraw one.`);
    else if (!moveFocus(row, step)) setMessage(`This is the ${step > 0 ? "last" : "first"} row.`);
  }

  const renderRows = (section: ListedRow[] = []) => (
    <ol class="worklist">
      {section.slice(0, rowLimit).map((row) => (
        <li key={getKey(row)}>
          <button
            ref={row === active ? activeButton : undefined}
            type="button"
            class="open"
            aria-current={row === active}
            tabIndex={row === active ? 0 : -1}
            onFocus={() => activate(row)}
            onClick={({ detail }) => {
              activate(row);
              if (isNarrow || detail !== 1)
                onOpen({ recordId: row.recordId, lesionId: row.lesionId });
            }}
            onKeyDown={(event) => onKeyDown(event, row)}
          >
            <RowContent row={row} />
          </button>
        </li>
      ))}
    </ol>
  );

  if (!rows.length) return null;
  return (
    <div class="split">
      <section class="card list">
        <Toolbar rows={rows} onFailure={(error) => setMessage(error.message)} />
        <p class="small" role="status">
          {message || (!isNarrow && "Arrows move, Enter opens a case, and Escape comes back.")}{" "}
          {workspace.skippedFiles.value.join(" ")}
        </p>
        {renderRows(sections[0])}
        {Boolean(sections[1]?.length) && (
          <h3>Files that are not photos of a lesion, or cannot be opened</h3>
        )}
        {renderRows(sections[1])}
      </section>
      {active && !isNarrow && (
        <section class="card preview" aria-label="The selected case">
          <header>
            <h2>
              <bdi>{active.title}</bdi>
            </h2>
            <button
              type="button"
              class="link"
              onClick={() => onOpen({ recordId: active.recordId, lesionId: active.lesionId })}
            >
              Open the case
            </button>
          </header>
          <fieldset class="decisions fields" aria-label="Decision" disabled={active.isUnread}>
            {DECISIONS.map(([key, outcome]) => (
              <button
                key={key}
                type="button"
                aria-pressed={outcome ? outcome === active.outcome : undefined}
                onClick={() => decide(active, outcome)}
              >
                <kbd>{key}</kbd> {outcome ? NAMES[outcome] : "Withdraw"}
              </button>
            ))}
            <Quantity
              label="Months until a review"
              range={[1, 60]}
              value={monthCount}
              onChange={(count) => setMonthCount(Math.round(count ?? monthCount))}
            />
          </fieldset>
          <Preview key={getKey(active)} row={active} />
        </section>
      )}
    </div>
  );
}

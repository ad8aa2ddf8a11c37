import { useEffect, useRef, useState } from "preact/hooks";
import { Text } from "../../components/Fields";
import { Busy } from "../../components/Status";
import { useAsync } from "../../components/useAsync";
import type { LetterKind } from "../../generated/core";
import type { Current } from "../../state/current";
import { updateVisit } from "../../state/record";
import { computeInputHash } from "../../state/reviewInputs";
import { useAppState } from "../appState";
import { DecisionFields } from "../result/Decision";
import { createReport, ExportPanel } from "./ExportPanel";

const TYPING_PAUSE_MS = 300;

const DOCUMENTS: [string, LetterKind | undefined][] = [
  ["Full report", undefined],
  ["Referral letter", "referral"],
  ["Reply to the referrer", "reply"],
  ["Patient’s leaflet", "leaflet"],
];

interface Props {
  current: Current;
  letter?: LetterKind;
  onLetter(letter?: LetterKind): void;
}

export function Report({ current, letter, onLetter }: Props) {
  const { workspace, commands } = useAppState();
  const { record, visit, isSettled } = current;
  const frame = useRef<HTMLIFrameElement>(null);
  const [html, setHtml] = useState<string>();
  const [loaded, setLoaded] = useState<string>();
  const [printing, setPrinting] = useState(false);
  const { value: report, error } = useAsync(
    async (signal) => {
      if (html) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      return isSettled && !signal.aborted
        ? createReport(current, letter, workspace.engine, signal)
        : undefined;
    },
    [record.patient, visit.id, isSettled, letter],
  );

  useEffect(() => report && setHtml(report.html), [report]);
  // While only a plan or notes are typed, the last report stays in view. Any other is hidden.
  const withoutPlan = updateVisit(record.patient, visit.id, (each) => ({ ...each, plan: "" }));
  const inputs = `${computeInputHash({ ...record, patient: withoutPlan }, current.lesion.id)} ${visit.id} ${letter}`;
  const shownInputs = useRef(inputs);
  if (report) shownInputs.current = inputs;
  const isOutdated = shownInputs.current !== inputs;
  useEffect(() => {
    // Never an older report: what was typed last may not be in the frame yet.
    if (!printing || !report || loaded !== report.html) return;
    setPrinting(false);
    frame.current?.contentWindow?.print();
  }, [printing, report, loaded]);

  return (
    <main class="research filing">
      <section class="card">
        <h2>Your assessment</h2>
        <DecisionFields current={current} />
        <div class="fields wide">
          <Text
            label="Diagnosis"
            value={visit.diagnosis}
            onInput={(diagnosis) => commands.editVisit({ diagnosis })}
          />
          <Text
            label="Plan"
            lines={2}
            value={visit.plan}
            onInput={(plan) => commands.editVisit({ plan })}
          />
          <Text
            label="Notes"
            lines={3}
            value={visit.notes}
            onInput={(notes) => commands.editVisit({ notes })}
          />
        </div>
        <fieldset class="segments" aria-label="Document">
          {DOCUMENTS.map(([title, kind]) => (
            <button
              key={title}
              type="button"
              aria-pressed={kind === letter}
              onClick={() => onLetter(kind)}
            >
              {title}
            </button>
          ))}
        </fieldset>
        <ExportPanel
          {...{ current, letter, error }}
          summary={report?.text}
          onPrint={() => setPrinting(true)}
        />
      </section>
      {!html && !error && <Busy text="Preparing the report" />}
      {html && !error && (
        <iframe
          ref={frame}
          class={isOutdated ? "report outdated" : "report"}
          title="The report"
          sandbox="allow-same-origin allow-modals"
          srcdoc={html}
          onLoad={({ currentTarget }) => setLoaded(currentTarget.srcdoc)}
        />
      )}
    </main>
  );
}

/** The clinician's say on one finding, beside the software's. */

import { Fold } from "../../components/Fold";
import { NAMES } from "../../components/format";
import type { FindingDocument, Pattern } from "../../generated/core";
import { HIGHEST_GRADE, HISTORY } from "../../generated/vocabulary.json";
import type { Current } from "../../state/current";
import { Diagram, useGlossaryEntry } from "../../viewer/glossary/Glossary";
import { type Show, ShowButton } from "../../viewer/ShowButton";
import { useCommands } from "../appState";

type Origin = Pick<FindingDocument, "score" | "trust">;

export interface Editing {
  current: Current;
  show: Show;
}

function formatStatus(finding: FindingDocument): string {
  if (finding.source === "clinician") return "Set by the clinician";
  if (finding.source === "not_assessed") return "Only you can judge this";
  const value = finding.grade ?? (finding.present ? "present" : "absent");
  return `Software: ${value}${finding.localised === false ? ", not localised" : ""}`;
}

function formatReliability({ score, trust }: Origin): string {
  const scored = `Score ${score?.toFixed(2)}`;
  if (!trust) return `${scored}; accuracy not measured`;
  const against = trust.labels === "expert" ? "experts" : "model labels";
  return `${scored}; AUC ${trust.auc.toFixed(2)} against ${against}`;
}

/** The scores behind the software's answers, by the name of each finding or pattern. */
function Reliability({ origins }: { origins: [string, Origin | undefined][] }) {
  const scored = origins.filter(([, origin]) => typeof origin?.score === "number");
  if (!scored.length) return null;
  return (
    <Fold title="Scores and accuracy">
      <dl class="quantities">
        {scored.map(([name, origin]) => (
          <div key={name}>
            <dt>{NAMES[name]}</dt>
            <dd>{origin && formatReliability(origin)}</dd>
          </div>
        ))}
      </dl>
      <p class="small">
        A score runs from 0 to 1. An AUC of 0.5 is chance, and 1 is perfect. Model labels were made
        by an AI model looking at photos, so expect less agreement with a dermatologist.
      </p>
    </Fold>
  );
}

export function Answer({ name, current, show }: Editing & { name: string }) {
  const commands = useCommands();
  const { visit, photo, measurements, layers, visitReview } = current;
  const ofHistory = name in HISTORY;
  const answers: Record<string, unknown> = {
    ...(ofHistory ? visit.history : photo?.options.findings),
  };
  const given = answers[name];
  const carried = visitReview?.carried_history[name];
  const finding = measurements?.findings?.[name];
  const highest = (HIGHEST_GRADE as Record<string, number>)[name];
  const entry = useGlossaryEntry(name);
  const choices = highest ? [...Array(highest + 1).keys()] : [true, false];

  function answer(value?: boolean | number) {
    if (ofHistory) commands.answerHistory(name, value as boolean | undefined);
    else commands.setFindings({ [name]: value });
  }

  return (
    <div class="answer">
      {!ofHistory && <Diagram entry={entry} />}
      <p>
        <span class={finding?.present && !highest ? "present" : undefined}>{NAMES[name]}</span>{" "}
        {layers[name] && <ShowButton layer={name} show={show} />}
        {entry && <span class="small definition">{entry[0]}</span>}
        {finding && <span class="small opinion">{formatStatus(finding)}</span>}
        {carried !== undefined && (
          <span class="small">{carried ? "Yes" : "No"}, from an earlier entry</span>
        )}
        {visit.given_by[name] === "patient" && (
          <span class="small">
            {given === undefined ? "The patient was not sure" : "The patient’s answer"}
          </span>
        )}
      </p>
      <fieldset aria-label={NAMES[name]}>
        {choices.map((value) => (
          <button
            key={value}
            type="button"
            class={
              value === (finding?.grade ?? finding?.present ?? carried) ? "suggested" : undefined
            }
            aria-pressed={value === given}
            onClick={() => answer(value === given ? undefined : value)}
          >
            {highest ? value : value ? "Yes" : "No"}
          </button>
        ))}
      </fieldset>
    </div>
  );
}

/** With one button that adopts all that the software has said of them. */
export function Answers({
  names,
  pattern,
  ...editing
}: Editing & { names: string[]; pattern?: Pattern }) {
  const commands = useCommands();
  const { measurements, isOutdated } = editing.current;
  const suggested = names.flatMap((name) => {
    const finding = measurements?.findings?.[name];
    return finding?.source === "automatic" ? [[name, finding.grade ?? finding.present]] : [];
  });
  const confirm = () => isOutdated || commands.setFindings(Object.fromEntries(suggested));
  const origins = names.map((name): [string, Origin | undefined] => [
    name,
    measurements?.findings?.[name],
  ]);
  const isJudgedBySoftware = origins.some(
    ([name, origin]) => name !== "melanocytic" && typeof origin?.score === "number",
  );
  return (
    <div class="answers">
      {names.map((name) => (
        <Answer key={name} name={name} {...editing} />
      ))}
      {isJudgedBySoftware && (
        <button type="button" aria-disabled={!suggested.length} onClick={confirm}>
          Confirm the software’s answers
        </button>
      )}
      <Reliability origins={pattern?.name ? [[pattern.name, pattern], ...origins] : origins} />
    </div>
  );
}

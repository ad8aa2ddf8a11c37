import { useRef } from "preact/hooks";
import { Choice, DateField } from "../../components/Fields";
import { OUTCOMES } from "../../generated/vocabulary.json";
import type { Current } from "../../state/current";
import type { Outcome } from "../../state/record";
import { getSelection } from "../../state/selection";
import { useCommands } from "../appState";
import { Answer, type Editing } from "./Answer";
import { Impression } from "./Impression";

/** They stay in position while an answer is being worked in. */
export function KeyQuestions(editing: Editing) {
  const names = useRef<string[]>([]);
  if (!names.current.length) names.current = editing.current.visitReview?.key_questions ?? [];
  if (!names.current.length) return null;
  return (
    <section class="card answers" aria-label="Three questions that can change the advice">
      {names.current.map((name) => (
        <Answer key={name} name={name} {...editing} />
      ))}
    </section>
  );
}

export function DecisionFields({ current }: { current: Current }) {
  const commands = useCommands();
  return (
    <>
      <Impression visit={current.visit} />
      <div class="fields">
        <Choice<Outcome>
          label="Your decision"
          choices={{ "": "Not made", ...OUTCOMES }}
          value={current.visit.outcome ?? undefined}
          onChange={(outcome) => commands.decide(getSelection(current), outcome ?? null)}
        />
        <DateField
          label="Recall date"
          value={current.lesion.recall_date}
          isOptional
          onChange={(recall_date) => commands.editLesion({ recall_date })}
        />
      </div>
    </>
  );
}

/** Each button records the decision, and opens its letter. */
export function Decision({ current, onRefer }: { current: Current; onRefer(): void }) {
  const commands = useCommands();
  const refer = (outcome: Outcome) => () =>
    commands.decide(getSelection(current), outcome).then(onRefer);
  return (
    <section class="card" aria-label="Decision">
      <DecisionFields current={current} />
      <div class="fields">
        <button type="button" onClick={refer("urgent_referral")}>
          Write an urgent referral
        </button>
        <button type="button" onClick={refer("routine_referral")}>
          Write a routine referral
        </button>
      </div>
    </section>
  );
}

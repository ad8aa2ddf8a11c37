import { NAMES } from "../../components/format";
import { Icon } from "../../components/Icon";
import { useIsNarrow } from "../../components/useIsNarrow";
import type { AdviceDocument, VisitReview } from "../../generated/core";

const LEADING_DIAGNOSIS = "leading_diagnosis";

const findDiagnosis = ({ reasons }: AdviceDocument) =>
  reasons.find(({ code }) => code === LEADING_DIAGNOSIS)?.message;

function Reasons({ advice }: { advice: AdviceDocument }) {
  return (
    <ul class="reasons small" aria-label="Reasons">
      {advice.reasons.map(
        ({ code, message }) => code !== LEADING_DIAGNOSIS && <li key={code}>{message}</li>,
      )}
    </ul>
  );
}

/** On a phone the reasons are folded, so that the history questions are near. */
export function Advice({ review }: { review?: VisitReview }) {
  const isNarrow = useIsNarrow();
  if (!review?.advice) return null;
  const { advice, headline } = review;
  const { band, action, software } = advice;
  return (
    <section class={`card advice ${band}`} data-advice>
      <div>
        <h2>
          <Icon name={band === "low" ? "info" : "alert"} /> {headline}
        </h2>
        <p>
          <span class={`band ${band}`}>{NAMES[band]}.</span> {findDiagnosis(advice)}
        </p>
      </div>
      <p class="small instruction">{action}</p>
      <details open={!isNarrow}>
        <summary class="small">The reasons</summary>
        <Reasons advice={advice} />
      </details>
      {software && (
        <>
          <h3>The software’s own opinion: {NAMES[software.band]}</h3>
          <p class="small">
            {findDiagnosis(software)} {software.action}
          </p>
          <Reasons advice={software} />
        </>
      )}
    </section>
  );
}

export function Refusal({ title, message }: { title: string; message: string }) {
  return (
    <section class="card advice not_validated">
      <h2>
        <Icon name="alert" /> <bdi>{title}</bdi>
      </h2>
      <p class="action">{message}</p>
      <p class="small">
        This says nothing about the lesion. If it worries you, have a clinician examine it.
      </p>
    </section>
  );
}

export function Warnings({ messages }: { messages: string[] }) {
  if (!messages.length) return null;
  return (
    <ul class="warnings" aria-label="Warnings">
      {messages.map((message) => (
        <li key={message}>
          <Icon name="alert" /> {message}
        </li>
      ))}
    </ul>
  );
}

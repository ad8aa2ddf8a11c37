import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Fold } from "../components/Fold";
import { Icon } from "../components/Icon";
import { Reserved } from "../components/Reserved";
import { Failure, isDownloading, Progress } from "../components/Status";
import { save } from "../components/save";
import type { Loading } from "../engine/messages";
import type { Current } from "../state/current";
import type { Import } from "../state/imports";
import type { LayerName } from "../viewer/LayerBar";
import { Viewer } from "../viewer/Viewer";
import { useAppState } from "./appState";
import { Unlock } from "./cases/Unlock";
import { LesionMap } from "./patient/LesionDetails";
import { Abcd } from "./result/Abcd";
import { Advice, Refusal, Warnings } from "./result/Advice";
import { Checklists } from "./result/Checklists";
import { Decision, KeyQuestions } from "./result/Decision";
import { Findings, History } from "./result/Findings";
import { Probabilities } from "./result/Probabilities";
import { Settings } from "./result/Settings";
import { Size } from "./result/Size";

function getStatus({ error, isSettled, result }: Current): string {
  if (!isSettled) return "working";
  return error ? "error" : (result?.status ?? "refused");
}

/** A case file that is being read, or that could not be. */
export function Unread({ entry, loading }: { entry: Import; loading?: Loading }) {
  const { commands } = useAppState();
  return (
    <main class="research" data-status={entry.problem ? "refused" : "working"} aria-live="polite">
      {entry.problem ? (
        <Refusal title={`${entry.name} cannot be opened`} message={entry.problem} />
      ) : (
        <Progress loading={loading} />
      )}
      {entry.isLocked && <Unlock />}
      {entry.problem && !entry.isLocked && (
        <div class="actions">
          <button type="button" onClick={commands.retryJobs}>
            Try again
          </button>
        </div>
      )}
    </main>
  );
}

interface Props {
  current: Current;
  loading?: Loading;
  onRefer(): void;
  /** On a phone, the patient's bar: it follows the advice and its questions. */
  children: ComponentChildren;
}

/** One photo: the image on one side, and what was found beside it. */
export function Analysis({ current, loading, onRefer, children }: Props) {
  const { workspace, commands } = useAppState();
  const [shown, setShown] = useState<LayerName[]>(["outline"]);
  const { record, photo, measurements, result, photoReview, visitReview } = current;
  const { isSettled, isOutdated, error, stage } = current;
  const isIdle = Boolean(result ?? (measurements && isDownloading(loading)));
  const analysed = result?.status === "ok" ? result : undefined;
  const verdict = isSettled ? photoReview?.verdict : undefined;
  const hasEntries = Boolean(isSettled || measurements || photo?.result || record.undoStack.length);

  function show(layer: LayerName) {
    setShown(["outline", layer]);
    document.querySelector(".viewer")?.scrollIntoView({ behavior: "smooth", block: "nearest" });
  }

  const editing = { current, show };
  return (
    <main class="case">
      <Viewer
        {...{ current, isIdle, shown }}
        engine={workspace.engine}
        onShown={setShown}
        onCorrect={commands.correctPhoto}
      />
      <div class={isOutdated ? "findings outdated" : "findings"} data-status={getStatus(current)}>
        <Reserved class="outcome" aria-live="polite" isBusy={!isSettled}>
          {error && <Failure message={error} retry={commands.retryJobs} />}
          {!isSettled && (
            <section class="card">
              <Progress {...{ loading, stage }} isUpdate={Boolean(photo?.result)} />
              <button
                type="button"
                class="link"
                onClick={() => commands.cancelJobs(record.patient.id)}
              >
                Cancel
              </button>
            </section>
          )}
          {isSettled && !error && photoReview?.problem && (
            <Refusal title="This photo has no result" message={photoReview.problem} />
          )}
          <Advice review={visitReview} />
          <Warnings
            messages={[
              ...(visitReview?.caveats ?? []),
              ...(isOutdated ? [] : (measurements?.warnings ?? [])).map(({ message }) => message),
            ]}
          />
        </Reserved>
        <KeyQuestions {...editing} />
        {children}
        {analysed && photoReview?.is_from_other_networks && (
          <section class="card">
            <p class="small">
              As it was stored, by other networks than today’s: Dermalens{" "}
              {analysed.provenance.version}, classifier{" "}
              {analysed.provenance.models.classifier?.slice(0, 12)}.
            </p>
            {photoReview.task && (
              <button type="button" onClick={commands.analyseAgain}>
                Analyse again
              </button>
            )}
          </section>
        )}
        {hasEntries && (
          <>
            <Fold
              card
              title="Position on the body"
              gist={current.lesion.location?.description ?? "Not pinned"}
            >
              <LesionMap current={current} />
            </Fold>
            <Decision {...{ current, onRefer }} />
            <History {...editing} />
          </>
        )}
        {measurements && <Abcd {...{ measurements, ...editing }} />}
        {measurements && <Findings {...{ measurements, ...editing }} />}
        {measurements && <Checklists {...{ measurements, ...editing }} />}
        {measurements && (
          <Reserved isBusy={!isSettled}>
            {verdict && <Probabilities layers={current.layers} {...{ verdict, show }} />}
          </Reserved>
        )}
        {measurements && <Size {...{ measurements, show }} />}
        {measurements && <Settings {...{ measurements, ...editing }} />}
        {analysed && (
          <button
            type="button"
            onClick={() => save(JSON.stringify(analysed), `${current.image?.name}.json`)}
          >
            <Icon name="save" /> Save the result as JSON
          </button>
        )}
      </div>
    </main>
  );
}

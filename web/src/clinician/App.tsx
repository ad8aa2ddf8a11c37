import { useComputed } from "@preact/signals";
import type { TargetedEvent } from "preact";
import { useCallback, useRef, useState } from "preact/hooks";
import { fetchExample } from "../components/example";
import { Icon } from "../components/Icon";
import { type EngineState, useEngine } from "../components/useEngine";
import { useIsNarrow } from "../components/useIsNarrow";
import { checkStorageAllowed } from "../embedding/host";
import { applyPrefill, type Prefill } from "../embedding/link";
import { useAnnouncing } from "../embedding/useHost";
import type { Engine } from "../engine/engine";
import type { LetterKind } from "../generated/core";
import { Offline, useOffline } from "../offline/Offline";
import { Methods } from "../research/methods/Methods";
import { Study } from "../research/study/Study";
import { useStudy } from "../research/study/useStudy";
import { createCommands } from "../state/commands";
import { getSource } from "../state/images";
import type { Selection } from "../state/selection";
import { Workspace } from "../state/workspace";
import { Analysis, Unread } from "./Analysis";
import { type AppState, AppStateContext } from "./appState";
import { CasesScreen } from "./cases/CasesScreen";
import { PatientScreen } from "./patient/PatientScreen";
import { useIncomingFiles } from "./useIncomingFiles";
import { useNavigation, VIEWS, type View } from "./useNavigation";
import { useEscape, usePageEvents } from "./usePageEvents";
import { useRows } from "./useRows";
import { FollowUp } from "./visit/FollowUp";
import { NewMoles } from "./visit/OverviewComparison";
import { PatientBar } from "./visit/PatientBar";
import { Report } from "./visit/Report";
import { KeepQuestion, SaveFailure } from "./visit/Saving";
import { Welcome } from "./Welcome";

const FRAME_HEIGHT = 860;
const NEED_A_CASE: View[] = ["report", "patient", "methods"];

function createAppState(engine: Engine, prefill?: Prefill): AppState {
  const workspace = new Workspace({
    engine,
    isStorageAllowed: checkStorageAllowed(),
    getLocalStorage: () => localStorage,
    confirm: (question) => confirm(question),
    preparePatient: prefill && ((patient) => applyPrefill(patient, prefill)),
  });
  return { workspace, commands: createCommands(workspace) };
}

export function App({ prefill }: { prefill?: Prefill }) {
  const engine = useEngine();
  const [state] = useState(() => createAppState(engine.engine, prefill));
  usePageEvents(state);
  useAnnouncing(engine, FRAME_HEIGHT);
  return (
    <AppStateContext.Provider value={state}>
      <Screens {...state} engine={engine} />
    </AppStateContext.Provider>
  );
}

function Screens({ workspace, commands, engine }: AppState & { engine: EngineState }) {
  const [exampleError, setExampleError] = useState<string>();
  const [chosenView, setView] = useNavigation({ workspace, commands });
  const [letter, setLetter] = useState<LetterKind>();
  const isNarrow = useIsNarrow();
  const study = useStudy(engine.engine);
  const picker = useRef<HTMLInputElement>(null);
  const camera = useRef<HTMLInputElement>(null);
  const offline = useOffline(engine, "clinic");
  const current = workspace.current.value;
  const unread = useComputed(() =>
    workspace.imports.entries.value.get(workspace.selection.value?.recordId ?? ""),
  ).value;
  const view = !current && NEED_A_CASE.includes(chosenView) ? "analysis" : chosenView;
  const rows = useRows(workspace);
  const caseCount = rows.listed.length;
  const task = current?.photoReview?.task;

  const open = useCallback(
    (files: File[]) => {
      if (commands.openFiles(files)) setView(files.length > 1 ? "cases" : "analysis");
      scrollTo(0, 0);
    },
    [commands],
  );
  const hovering = useIncomingFiles(view === "study" ? study.add : open);

  function leavePatient() {
    commands.leavePatient();
    setView(caseCount > 1 ? "cases" : "analysis");
  }

  async function showCase(selection: Selection) {
    await commands.select(selection);
    setView("analysis");
    scrollTo(0, 0);
  }

  function picked({ currentTarget: input }: TargetedEvent<HTMLInputElement>) {
    open([...(input.files ?? [])]);
    input.value = ""; // so that the same file can be chosen again
  }

  async function openExample() {
    const example = await fetchExample();
    if (example) commands.openExample(example);
    else setExampleError("The example could not be downloaded. Check the connection.");
  }

  const showAnalysis = () => setView("analysis");

  function showReferral() {
    setLetter("referral");
    setView("report");
    scrollTo(0, 0);
  }

  const hasCaseView = current && view !== "cases" && view !== "study";
  const isBarInside = isNarrow && current && view === "analysis";
  const bar = (
    <>
      <KeepQuestion />
      {hasCaseView && (
        <PatientBar
          key={current.record.patient.id}
          current={current}
          onNext={leavePatient}
          onAdded={showAnalysis}
        />
      )}
    </>
  );
  useEscape(hasCaseView && workspace.activeRow.value ? () => setView("cases") : undefined);

  const choose = () => picker.current?.click();
  const shoot = () => camera.current?.click();
  return (
    <div class={current && view === "analysis" ? "app has-photo" : "app"}>
      <header class="masthead">
        <h1>
          <img src="icon.svg" alt="" width={28} height={28} /> Dermalens
        </h1>
        <nav class="views" aria-label="Views">
          {(Object.keys(VIEWS) as View[]).map(
            (name) =>
              (current || !NEED_A_CASE.includes(name)) && (
                <button
                  key={name}
                  type="button"
                  aria-current={name === view}
                  onClick={() => setView(name)}
                >
                  {VIEWS[name]}
                  {name === "cases" && caseCount > (current ? 1 : 0) && ` (${caseCount})`}
                </button>
              ),
          )}
        </nav>
        <p class="privacy">
          <Icon name="lock" /> <span>The photo never leaves this device</span>
        </p>
        {(current || view !== "analysis") && (
          <div class="actions">
            <button type="button" class="touch-only" aria-label="Take a photo" onClick={shoot}>
              <Icon name="camera" />
            </button>
            <button type="button" class="primary" onClick={choose}>
              <Icon name="image" /> New photo
            </button>
          </div>
        )}
        {/* With no `accept`: iOS greys out any listed type that it does not know. */}
        <input ref={picker} type="file" multiple hidden onChange={picked} />
        <input
          ref={camera}
          type="file"
          accept="image/*"
          capture="environment"
          hidden
          onChange={picked}
        />
      </header>
      <div class="notices">
        <SaveFailure />
        {!isBarInside && bar}
      </div>
      {current && view === "analysis" && (
        <Analysis
          key={current.photo?.id ?? current.visit.id}
          current={current}
          loading={engine.loading}
          onRefer={showReferral}
        >
          {isBarInside && bar}
        </Analysis>
      )}
      {current && view === "patient" && <PatientScreen current={current} onOpen={showAnalysis} />}
      {unread && !current && view === "analysis" && (
        <Unread entry={unread} loading={engine.loading} />
      )}
      {view === "followUp" && (
        <main key={`follow-up ${current?.lesion.id}`} class="research">
          {current && <FollowUp current={current} />}
          <NewMoles engine={engine.engine} />
        </main>
      )}
      {current && view === "report" && (
        <Report key={current.visit.id} {...{ current, letter }} onLetter={setLetter} />
      )}
      {view === "cases" && (
        <CasesScreen rows={rows} onOpen={showCase}>
          <Offline status={offline} />
        </CasesScreen>
      )}
      {current?.image && task && view === "methods" && (
        <Methods
          engine={engine.engine}
          file={getSource(current.image)}
          options={task.options}
          melanomaText={current.photoReview?.verdict?.texts.MEL}
        />
      )}
      {!current && !unread && view === "analysis" && (
        <Welcome {...{ engine, choose, shoot, openExample, exampleError }} />
      )}
      {view === "study" && <Study study={study} />}
      <footer class="statement">
        <p>
          <strong>Dermalens is not a certified medical device.</strong> A low score does not rule
          out cancer.
        </p>
        <nav aria-label="About">
          <a href="privacy.html" target="_blank" rel="noopener">
            Privacy
          </a>
          <a href="model-card.html" target="_blank" rel="noopener">
            Model card
          </a>
          <a href="THIRD_PARTY_NOTICES.txt" target="_blank" rel="noopener">
            Licences
          </a>
        </nav>
      </footer>
      {hovering && (
        <div class="drop-cover">
          {view === "study" ? "Drop images and their labels" : "Drop photos or cases to open them"}
        </div>
      )}
    </div>
  );
}

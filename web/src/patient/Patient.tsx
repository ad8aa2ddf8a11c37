/** Guided photos and a few questions. The classifier is never loaded, so there is no verdict. */
import { useEffect, useState } from "preact/hooks";
import { Fold } from "../components/Fold";
import { useAsync } from "../components/useAsync";
import { useEngine } from "../components/useEngine";
import { checkStorageAllowed, isFramed } from "../embedding/host";
import { applyPrefill, type Prefill } from "../embedding/link";
import { useAnnouncing, useFailureReport } from "../embedding/useHost";
import { parseRecipient } from "../engine/encryption";
import { useOffline } from "../offline/Offline";
import {
  createLesion,
  createPatient,
  createVisit,
  listPhotos,
  type Patient as PatientRecord,
} from "../state/record";
import type { Catalogue } from "./catalogue";
import { type Guide, GuideContext, type Screen } from "./context";
import { Steps } from "./Steps";
import { PatientStorage } from "./storage";

const FRAME_HEIGHT = 720;

interface Props {
  words: Catalogue;
  recipient: string;
  prefill: Prefill;
}

/** The screen, as entries of the browser's history. A frame leaves its host's history alone. */
function useScreen(recordId?: string) {
  const [entry, setEntry] = useState<{ screen: Screen; recordId?: string } | null>(
    isFramed ? null : history.state,
  );
  useEffect(() => {
    const restore = ({ state }: PopStateEvent) => setEntry(state);
    addEventListener("popstate", restore);
    return () => removeEventListener("popstate", restore);
  }, []);
  function show(screen: Screen) {
    if (!isFramed) history.pushState({ screen, recordId }, "");
    setEntry({ screen, recordId });
  }
  // An entry of the history may outlive its record.
  return [entry?.recordId === recordId ? entry?.screen : undefined, show] as const;
}

export function Patient({ words, recipient, prefill }: Props) {
  const engineState = useEngine(false);
  const { engine } = engineState;
  const reportFailure = useFailureReport();
  const [storage] = useState(() => new PatientStorage(engine, checkStorageAllowed()));
  const [attemptCount, setAttemptCount] = useState(0);
  const clinicLock = parseRecipient(recipient);
  const isLinkBroken = Boolean(recipient) && !clinicLock;
  useAnnouncing(engineState, FRAME_HEIGHT);
  useOffline(engineState, "base");

  async function openRecord(): Promise<{ id: string; firstScreen: Screen }> {
    const id = await storage.restore(prefill.reference);
    const restored = id ? storage.store.get(id) : undefined;
    if (id && restored)
      return { id, firstScreen: { step: listPhotos(restored.patient).length ? "list" : "where" } };
    const patient = applyPrefill(createPatient(createLesion(createVisit([]))), prefill);
    storage.store.open({ patient, images: {}, reviews: {} });
    return { id: patient.id, firstScreen: { step: "where" } };
  }
  const { value: opened, error } = useAsync(openRecord, [attemptCount]);
  const [chosenScreen, show] = useScreen(opened?.id);
  const record = opened && storage.store.records.value.get(opened.id);

  useEffect(() => {
    Object.assign(document, { title: words.title }).documentElement.lang = words.lang;
    if (isLinkBroken)
      reportFailure("recipient must be a whole age1 public key; its length or checksum is wrong.");
    if (error) reportFailure("The entries from before the reload could not be read.");
  }, [words, isLinkBroken, error, reportFailure]);

  useEffect(() => {
    if (opened && !record) setAttemptCount(attemptCount + 1); // it was erased, here or in another tab
    const isAtRisk = () =>
      record?.undoStack.length && storage.autosave.getState(record) !== "saved";
    const askBeforeLeaving = (event: Event) => isAtRisk() && event.preventDefault();
    addEventListener("beforeunload", askBeforeLeaving);
    return () => removeEventListener("beforeunload", askBeforeLeaving);
  }, [opened, record]);

  const edit: Guide["edit"] = (update, newImages) => {
    const id = `${opened?.id}`;
    if (newImages)
      storage.store.update(id, ({ images }) => ({ images: { ...images, ...newImages } }));
    storage.store.edit(id, update, {});
    storage.startDraft(id).catch(() => "the page asks before it is left");
    return storage.store.get(id)?.patient as PatientRecord;
  };

  const screen = chosenScreen ?? opened?.firstScreen;
  return (
    <main class="guide">
      <h1>{words.title}</h1>
      {isLinkBroken && (
        <p class="card advice" role="alert">
          {words.brokenLink}
        </p>
      )}
      {record && screen && (
        <GuideContext.Provider value={{ words, engine, storage, record, clinicLock, edit, show }}>
          <Steps screen={screen} onRestart={() => storage.erase(record.patient.id)} />
        </GuideContext.Provider>
      )}
      {!record && <p role="status">{error ? words.end.failed : words.loading}</p>}
      {error && (
        <button type="button" onClick={() => setAttemptCount(attemptCount + 1)}>
          {words.end.retry}
        </button>
      )}
      <p class="small">
        <strong>{words.noVerdict}</strong> {words.notCertified} {words.notReviewed}
      </p>
      <Fold title={words.privacy.title}>
        {words.privacy.text.map((text) => (
          <p key={text}>{text}</p>
        ))}
      </Fold>
    </main>
  );
}

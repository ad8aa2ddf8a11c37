/** Whether records are kept on this device: the one question, and the state of the open one. */
import { useAsync } from "../../components/useAsync";
import { isFramed } from "../../embedding/host";
import type { OpenRecord } from "../../state/caseStore";
import { useAppState } from "../appState";

const MAY_BE_EVICTED =
  "This browser may erase kept cases without asking (Safari does after seven days), so save their files too.";

/** A browser may erase a frame's storage when it quits, so a frame does not offer to rely on it. */
export function KeepQuestion() {
  const { workspace, commands } = useAppState();
  const isAnswered = workspace.preferences.values.value.keepsRecords !== undefined;
  const records = [...workspace.store.records.value.values()];
  const hasCase = records.some((r) => !r.isExample && workspace.autosave.getState(r) === "unkept");
  if (isAnswered || isFramed || !hasCase || !workspace.isStorageAllowed.value) return null;
  return (
    <section class="keep-question" aria-label="Keeping cases">
      <p>Keep cases on this device? Anyone who uses this browser could open them.</p>
      <button type="button" onClick={() => commands.answerKeepQuestion(true)}>
        Keep them
      </button>
      <button type="button" onClick={() => commands.answerKeepQuestion(false)}>
        Do not keep
      </button>
    </section>
  );
}

export function KeepSetting() {
  const { workspace, commands } = useAppState();
  const keepsRecords = workspace.preferences.values.value.keepsRecords ?? false;
  const hasRecords = workspace.autosave.summaries.value.size > 0;
  const { value: isPersistent } = useAsync(
    async () => hasRecords && Boolean(await navigator.storage?.persist?.()),
    [hasRecords],
  );
  if (isFramed || !workspace.isStorageAllowed.value) return null;
  return (
    <>
      <label class="tick">
        <input
          type="checkbox"
          checked={keepsRecords}
          onChange={() => commands.answerKeepQuestion(!keepsRecords)}
        />{" "}
        Keep every new case, and save each edit as it is made
      </label>
      {hasRecords && isPersistent === false && <p class="small">{MAY_BE_EVICTED}</p>}
    </>
  );
}

export function SaveStatus({ record }: { record: OpenRecord }) {
  const { autosave } = useAppState().workspace;
  const state = autosave.getState(record);
  const isLocked = autosave.links.value.get(record.patient.id)?.lock;
  const texts = {
    unkept: "Not kept on this device",
    saving: "Saving…",
    saved: isFramed
      ? "Saved until this browser quits"
      : isLocked
        ? "Kept on this device, locked"
        : "Kept on this device",
    failed: "Not saved",
  };
  return (
    <span class="small save-status" data-save-state={state}>
      {texts[state]}
    </span>
  );
}

/** On every screen, because the record that failed may not be the one on screen. */
export function SaveFailure() {
  const { autosave } = useAppState().workspace;
  const failed = [...autosave.links.value].filter(([, { error }]) => error);
  if (!failed.length) return null;
  return (
    <section class="keep-question failure" role="alert">
      <p>
        {failed.length > 1 ? `${failed.length} cases were` : "A case was"} not saved on this device
        ({failed[0]?.[1].error}). The disk may be full, or the window private. Nothing is lost while
        this tab is open: save the case file under Report.
      </p>
      <button type="button" onClick={() => failed.map(([id]) => autosave.synchronise(id))}>
        Save again
      </button>
    </section>
  );
}

import { useEffect } from "preact/hooks";
import { useFailureReport } from "../embedding/useHost";
import { CANCELLED } from "../state/jobs";
import type { AppState } from "./appState";

const TEXT_INPUTS = "textarea, input:not([type=checkbox], [type=radio], [type=range])";

/** The shortcuts, the question before unsaved work is left, other tabs, and failures for a host. */
export function usePageEvents({ workspace, commands }: AppState): void {
  const reportFailure = useFailureReport();
  const hasFailedJob = [...workspace.jobs.failures.value.values()].some(
    (each) => each !== CANCELLED,
  );
  useEffect(() => {
    if (hasFailedJob) reportFailure("The analysis engine stopped.");
  }, [hasFailedJob, reportFailure]);

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };

    function runShortcut(event: KeyboardEvent) {
      // A text field has an undo of its own.
      if (!(event.ctrlKey || event.metaKey) || (event.target as Element).matches(TEXT_INPUTS))
        return;
      const shortcuts = { z: event.shiftKey ? commands.redo : commands.undo, y: commands.redo };
      const command = shortcuts[event.key.toLowerCase() as keyof typeof shortcuts];
      if (!command) return;
      event.preventDefault();
      command();
    }

    function askBeforeLeaving(event: Event) {
      const records = [...workspace.store.records.peek().values()];
      if (records.some((record) => workspace.isAtRisk(record))) event.preventDefault();
    }

    // A page in the back-forward cache misses the messages of other tabs.
    const catchUp = ({ persisted }: PageTransitionEvent) =>
      persisted && workspace.autosave.refresh(null);
    addEventListener("keydown", runShortcut, options);
    addEventListener("beforeunload", askBeforeLeaving, options);
    addEventListener("pageshow", catchUp, options);
    addEventListener("storage", () => workspace.preferences.reload(), options);
    return () => listening.abort();
  }, [workspace, commands]);
}

/** Calls `onEscape` for an Escape that no tool or dialog has used. */
export function useEscape(onEscape?: () => void): void {
  useEffect(() => {
    function onKeyDown({ key, defaultPrevented }: KeyboardEvent) {
      if (key === "Escape" && !defaultPrevented && !document.querySelector("dialog[open]"))
        onEscape?.();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [onEscape]);
}

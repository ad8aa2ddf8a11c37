import { useEffect, useState } from "preact/hooks";
import { isFramed } from "../embedding/host";
import type { Selection } from "../state/selection";
import type { AppState } from "./appState";

export const VIEWS = {
  analysis: "Analysis",
  followUp: "Follow-up",
  report: "Report",
  patient: "Patient",
  cases: "Cases",
  methods: "Methods",
  study: "Study",
};
export type View = keyof typeof VIEWS;

interface Entry {
  view: View;
  selection?: Selection;
}

/** The view on screen, as entries of the browser's history. A frame leaves its host's history alone. */
export function useNavigation({ workspace, commands }: AppState) {
  const [view, setView] = useState<View>("analysis");
  const selection = workspace.selection.value;

  useEffect(() => {
    if (isFramed) return;
    history.replaceState(null, "");
    function restore({ state }: PopStateEvent) {
      const entry: Entry = state ?? { view: "analysis" };
      setView(entry.view);
      if (entry.selection) commands.select(entry.selection);
      else commands.leavePatient();
    }
    addEventListener("popstate", restore);
    return () => removeEventListener("popstate", restore);
  }, [commands]);

  useEffect(() => {
    const last: Entry = history.state ?? { view: "analysis" };
    if (isFramed) return;
    const isSameScreen = last.view === view && Boolean(last.selection) === Boolean(selection);
    history[isSameScreen ? "replaceState" : "pushState"]({ view, selection }, "");
  }, [view, selection?.recordId, selection?.lesionId]);

  return [view, setView] as const;
}

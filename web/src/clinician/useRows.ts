import { effect, untracked } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { type ListedRow, listArchive, listWorklist } from "../state/worklist";
import type { Workspace } from "../state/workspace";

const MIN_INTERVAL_MS_PER_ROW = 1;

export interface Rows {
  listed: ListedRow[];
  archived: ListedRow[];
}

/** A batch changes each row several times, so a longer list is rebuilt less often while one runs. */
export function useRows(workspace: Workspace): Rows {
  const [rows, setRows] = useState<Rows>({ listed: [], archived: [] });
  useLayoutEffect(() => {
    const { store, jobs, imports, autosave } = workspace;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOutdated = false;
    function rebuild() {
      timer = undefined;
      if (!isOutdated) return;
      isOutdated = false;
      const [listed, archived] = [listWorklist(workspace), listArchive(workspace)];
      setRows({ listed, archived });
      timer = setTimeout(rebuild, MIN_INTERVAL_MS_PER_ROW * (listed.length + archived.length));
    }
    const stopWatching = effect(() => {
      for (const input of [store.records, jobs.failures, imports.entries, autosave.summaries])
        input.value;
      isOutdated = true;
      if (!timer) untracked(rebuild);
    });
    return () => {
      stopWatching();
      clearTimeout(timer);
    };
  }, [workspace]);
  return rows;
}

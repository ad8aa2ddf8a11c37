import { useState } from "preact/hooks";
import { formatSite } from "../../components/format";
import { useAsync } from "../../components/useAsync";
import { eraseStudy } from "../../research/study/storage";
import type { Selection } from "../../state/selection";
import type { Summary } from "../../state/summaries";
import type { ListedRow } from "../../state/worklist";
import { useAppState } from "../appState";
import { KeepSetting } from "../visit/Saving";
import { useRowLimit } from "./useRowLimit";

function describeStorage(summaries: Summary[]): string {
  if (!summaries.length) return "No case is kept.";
  const listed = summaries.some(({ isListed }) => isListed)
    ? " Those in the worklist move here when you clear it."
    : "";
  return `Anyone who can use this browser can open the cases that are not locked.${listed}`;
}

export function KeptCases({
  rows,
  onOpen,
}: {
  rows: ListedRow[];
  onOpen(selection: Selection): void;
}) {
  const { workspace, commands } = useAppState();
  const [lastErase, setLastErase] = useState<{ failure?: string }>({});
  const { value: profiles = [] } = useAsync(() => workspace.database.listProfiles(), [lastErase]);
  const rowLimit = useRowLimit(rows.length);
  const keptCount = workspace.autosave.summaries.value.size;
  const error = workspace.storageError.value;

  function eraseIfConfirmed(question: string, erase: () => Promise<unknown>) {
    if (!confirm(question)) return;
    erase().then(
      () => setLastErase({}),
      (cause: Error) => setLastErase({ failure: `Not erased: ${cause.message}` }),
    );
  }

  return (
    <section class="card">
      <h2>Kept on this device</h2>
      <p class="small" role="status">
        {lastErase.failure ??
          (error && `This browser allows no storage here (${error}). Use case files.`) ??
          describeStorage([...workspace.autosave.summaries.value.values()])}
      </p>
      <KeepSetting />
      <ul class="kept">
        {rows.slice(0, rowLimit).map((row) => {
          const { recordId, lesionId } = row;
          const title = row.isLocked ? "Locked case" : row.title || "No reference";
          const question = `Erase ${title} from this device, with all of that patient’s lesions?`;
          return (
            <li key={`${recordId} ${lesionId}`}>
              <button type="button" onClick={() => onOpen({ recordId, lesionId })}>
                <bdi>{title}</bdi>{" "}
                <span class="small">
                  {[formatSite(row), row.date, row.triage?.headline].filter(Boolean).join(" · ")}
                </span>
              </button>
              <button
                type="button"
                class="link"
                onClick={() => eraseIfConfirmed(question, () => commands.eraseRecord(recordId))}
              >
                Erase
              </button>
            </li>
          );
        })}
      </ul>
      {keptCount + profiles.length > 0 && (
        <button
          type="button"
          onClick={() =>
            eraseIfConfirmed(
              "Erase every case, device scale and study kept here? It cannot be undone.",
              () => Promise.all([commands.eraseEverything(), eraseStudy()]),
            )
          }
        >
          Erase everything
        </button>
      )}
    </section>
  );
}

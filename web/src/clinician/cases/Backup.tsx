import { useState } from "preact/hooks";
import { Pick, Text } from "../../components/Fields";
import { Fold } from "../../components/Fold";
import { save } from "../../components/save";
import { isFramed } from "../../embedding/host";
import { parsePassphrase } from "../../engine/encryption";
import { MIN_PASSPHRASE_LENGTH } from "../../generated/vocabulary.json";
import { createBackup } from "../../state/backup";
import { getToday } from "../../state/dates";
import { useAppState } from "../appState";

export function Backup() {
  const { workspace, commands } = useAppState();
  const [typed, setTyped] = useState("");
  const [status, setStatus] = useState({ isBusy: false, message: "" });
  const secret = typed.trim().normalize("NFC");

  async function run(message: string, work: () => Promise<string>) {
    setStatus({ isBusy: true, message });
    setStatus({ isBusy: false, message: await work().catch((error: Error) => error.message) });
  }

  const backUp = () =>
    run("Making the backup…", async () => {
      save(
        await createBackup(workspace, { passphrase: secret }),
        `dermalens backup ${getToday()}.backup`,
      );
      return "The backup is with your downloads. Only this passphrase opens it.";
    });

  const restore = (file: File) =>
    run("Restoring…", async () => {
      const { addedCount, totalCount } = await commands.restoreBackup(file, secret);
      return `Patients restored: ${addedCount}. Already here, and left as they are: ${totalCount - addedCount}.`;
    });

  if (!workspace.isStorageAllowed.value || isFramed) return null;
  return (
    <Fold card title="Back up or restore" gist="Every kept case, in one locked file">
      <div class="fields wide">
        <Text
          label={`The backup’s passphrase, of ${MIN_PASSPHRASE_LENGTH} characters or more`}
          value={typed}
          onInput={setTyped}
        />
      </div>
      <fieldset class="actions" aria-label="Backup" disabled={status.isBusy}>
        <button
          type="button"
          disabled={!parsePassphrase(secret) || !workspace.autosave.summaries.value.size}
          onClick={backUp}
        >
          Save a backup
        </button>
        <Pick label="Restore a backup" accept="" disabled={!secret} onFile={restore} />
      </fieldset>
      <p role="status">{status.message}</p>
    </Fold>
  );
}

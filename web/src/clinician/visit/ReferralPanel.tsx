import { useState } from "preact/hooks";
import { Text } from "../../components/Fields";
import { LockedFileButtons } from "../../components/LockedFileButtons";
import { isFramed } from "../../embedding/host";
import { useFailureReport } from "../../embedding/useHost";
import { parsePassphrase, parseRecipient } from "../../engine/encryption";
import { MIN_PASSPHRASE_LENGTH } from "../../generated/vocabulary.json";
import { serialiseCase } from "../../state/caseFile";
import type { Current } from "../../state/current";
import { useAppState } from "../appState";

const WORDS = {
  save: "Save a locked referral",
  send: "Send a locked referral",
  locking: "Locking the referral…",
  saved: "The referral is made. Send a passphrase by another route.",
  failed: "The referral was not made.",
  retry: "Try again",
};

function parseLock(key: string, passphrase: string) {
  if (key && passphrase) return { problem: "Give a public key or a passphrase, not both." };
  const lock = key ? parseRecipient(key) : parsePassphrase(passphrase);
  if (lock || !(key || passphrase)) return { lock };
  const problem = key
    ? "This is not a whole public key. Paste the key, or the clinic’s link, again."
    : `A passphrase has ${MIN_PASSPHRASE_LENGTH} characters or more, and is not a key, a link or a file’s name.`;
  return { problem };
}

export function ReferralPanel({ current: { record, lesion, visit } }: { current: Current }) {
  const { workspace, commands } = useAppState();
  const reportFailure = useFailureReport();
  const [key, setKey] = useState("");
  const [passphrase, setPassphrase] = useState("");
  const { lock, problem } = parseLock(key.trim(), passphrase.trim());
  return (
    <>
      <div class="fields wide">
        <Text label="A clinic’s public key, or its link" value={key} onInput={setKey} />
        <Text label="Or a passphrase" value={passphrase} onInput={setPassphrase} />
        <p class="small">{problem}</p>
      </div>
      <LockedFileButtons
        words={WORDS}
        lock={lock}
        fileName={`referral ${visit.date}.age`}
        revision={record.patient}
        serialise={() => serialiseCase(record, workspace.engine, { lesionId: lesion.id })}
        onFailure={() => reportFailure("A referral could not be made.")}
      />
      {workspace.isStorageAllowed.value && !isFramed && (
        <button
          type="button"
          disabled={!lock}
          onClick={() => commands.keepRecord(record.patient.id, lock)}
        >
          Keep locked on this device
        </button>
      )}
    </>
  );
}

import { useState } from "preact/hooks";
import { encrypt, type Lock } from "../engine/encryption";
import { canSend, save, send } from "./save";
import { useAsync } from "./useAsync";

const TYPING_PAUSE_MS = 400;

interface Props {
  words: Record<"save" | "send" | "locking" | "saved" | "failed" | "retry", string>;
  fileName: string;
  lock?: Lock;
  /** The file is made again when this changes. */
  revision: unknown;
  serialise(): Promise<Blob>;
  onFailure?(error: Error): void;
}

/** The file is locked before the tap, because a share sheet must open within seconds of one. */
export function LockedFileButtons({
  words,
  fileName,
  lock,
  revision,
  serialise,
  onFailure,
}: Props) {
  const [attemptCount, setAttemptCount] = useState(0);
  const [outcome, setOutcome] = useState<{ file: Blob; message: string }>();

  async function createFile(signal: AbortSignal) {
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (!lock || signal.aborted) return;
    try {
      return await encrypt(await serialise(), lock);
    } catch (error) {
      onFailure?.(error as Error);
      throw error;
    }
  }
  const { value: file, error } = useAsync(createFile, [
    JSON.stringify(lock),
    revision,
    attemptCount,
  ]);

  const handOver = (method: typeof save | typeof send) => async () => {
    if (!file) return;
    try {
      await method(file, fileName);
      setOutcome({ file, message: words.saved });
    } catch (cause) {
      if ((cause as Error).name === "AbortError") return; // the user closed the share sheet
      setOutcome({ file, message: words.failed });
      onFailure?.(cause as Error);
    }
  };

  const progress = lock && !file && words.locking;
  return (
    <>
      <div class="actions">
        {canSend() && (
          <button type="button" class="primary" disabled={!file} onClick={handOver(send)}>
            {words.send}
          </button>
        )}
        <button
          type="button"
          class={canSend() ? "" : "primary"}
          disabled={!file}
          onClick={handOver(save)}
        >
          {words.save}
        </button>
        {error && (
          <button type="button" onClick={() => setAttemptCount(attemptCount + 1)}>
            {words.retry}
          </button>
        )}
      </div>
      <p role="status">
        {error ? words.failed : progress || (outcome?.file === file && outcome?.message)}
      </p>
    </>
  );
}

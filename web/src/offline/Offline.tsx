import { useState } from "preact/hooks";
import { isDownloading } from "../components/Status";
import { useAsync } from "../components/useAsync";
import type { EngineState } from "../components/useEngine";
import { deployment, isFramed } from "../embedding/host";
import { pinFiles } from "./pinning";

export type Part = "base" | "clinic" | "onDemand";
export interface Kept {
  analysis: boolean;
  everything: boolean;
}

async function keep(part: Part): Promise<(Kept & { update: boolean }) | null> {
  const workers = navigator.serviceWorker;
  if (isFramed || !workers) return null;
  const settings = await deployment;
  if (!settings && !workers.controller) return null;
  if (settings?.storage === false) {
    const own = await workers.getRegistration();
    if (own?.scope === new URL(".", location.href).href) await own.unregister();
    return null;
  }
  const registering = workers.register("service.js");
  if (workers.controller) registering.catch(() => "the installed worker needs no server");
  else await registering;
  const { active, waiting } = await workers.ready;
  const { port1, port2 } = new MessageChannel();
  active?.postMessage(part, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve({ ...data, update: Boolean(waiting) });
  });
}

/**
 * Keeps the program's files, once the first downloads are over and so in the browser's cache.
 *
 * A photo that is already waiting goes first.
 */
export function useOffline({ engine, started, loading }: EngineState, first: Part) {
  const [wish, setWish] = useState({ part: first });
  const quiet = started && !isDownloading(loading);
  async function keepOrPin() {
    await engine.waitUntilIdle();
    const state = await keep(wish.part).catch(() => null);
    if (!state) await pinFiles(first === "clinic");
    return state;
  }
  const { value: kept } = useAsync(() => (quiet ? keepOrPin() : undefined), [quiet, wish]);
  return { kept, keepAll: () => setWish({ part: "onDemand" }) };
}

export function Offline({ status: { kept, keepAll } }: { status: ReturnType<typeof useOffline> }) {
  if (kept === null) return null;
  const state = kept?.everything
    ? "Everything works offline."
    : "Analysis, cases and reports work offline. HEIC, AVIF, DICOM, overviews, methods and studies need a download first.";
  return (
    <section class="card">
      <h2>Offline</h2>
      <p role="status">
        {kept
          ? kept.analysis
            ? state
            : "Not ready for use offline."
          : "Keeping the program’s files…"}
        {kept?.update && " A new release starts once every Dermalens tab has been closed."}
      </p>
      {kept && !kept.everything && (
        <div class="actions">
          <button type="button" onClick={keepAll}>
            Download the rest
          </button>
        </div>
      )}
    </section>
  );
}

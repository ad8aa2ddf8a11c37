import { useLayoutEffect, useState } from "preact/hooks";
import { Engine } from "../engine/engine";
import type { Loading } from "../engine/messages";
import { urls } from "../generated/urls";
import { fetchExample } from "./example";

export interface EngineState {
  engine: Engine;
  loading?: Loading;
  started: boolean;
  error?: string;
  retry(): void;
}

/** Starts the workers as the page opens, so that they are ready by the time a photo is chosen. */
export function useEngine(withClassifier = true): EngineState {
  const [loading, setLoading] = useState<Loading>();
  const [engine] = useState(() => new Engine(urls, { onLoading: setLoading, withClassifier }));
  const [status, setStatus] = useState<{ started: boolean; error?: string }>({ started: false });

  function start() {
    setStatus({ started: false });
    engine.start().then(
      () => {
        setStatus({ started: true });
        engine.warmUp(fetchExample);
      },
      (error: Error) => setStatus({ started: false, error: error.message }),
    );
  }
  useLayoutEffect(start, [engine]);
  return { engine, loading, ...status, retry: start };
}

import { createContext } from "preact";
import { useCallback, useContext, useEffect } from "preact/hooks";
import { useAsync } from "../components/useAsync";
import type { EngineState } from "../components/useEngine";
import type { Host } from "./host";

export const HostContext = createContext<Promise<Host> | undefined>(undefined);

/** The page that has embedded this one, if any. */
export function useHost(): Host | undefined {
  const greeting = useContext(HostContext);
  return useAsync(() => greeting, [greeting]).value;
}

/** Tells the host of a failure. The message must say nothing of a photo or of an entry. */
export function useFailureReport(): (message: string) => void {
  const host = useHost();
  return useCallback((message) => host?.tell({ dermalens: "error", message }), [host]);
}

/** Tells the host how the start went, and how tall to be. The height is fixed, so that it tells nothing. */
export function useAnnouncing({ started, error }: EngineState, pixels: number): void {
  const host = useHost();
  useEffect(() => host?.tell({ dermalens: "height", pixels }), [host, pixels]);
  useEffect(() => {
    if (started) host?.tell({ dermalens: "ready" });
    if (error) host?.tell({ dermalens: "error", message: error });
  }, [host, started, error]);
}

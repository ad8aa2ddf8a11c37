/** The frame's end: the deployer's settings, and the page that has embedded this one. */
import { type FromFrame, HELLO } from "./protocol";

interface Deployment {
  /** The origins that may embed the page, or `*`. */
  parents: string[];
  storage: boolean;
}

export interface Host {
  origin: string;
  tell(message: FromFrame): void;
}

export const isFramed = window.parent !== window;

const CONFIG_TIMEOUT_MS = 5000;
const CONFIG_RETRY_DELAYS_MS = [500, 2000];

async function readDeployment(delays = CONFIG_RETRY_DELAYS_MS): Promise<Deployment | undefined> {
  try {
    const signal = AbortSignal.timeout(CONFIG_TIMEOUT_MS);
    const response = await fetch("config.json", { cache: "no-cache", signal });
    if (!response.ok) throw new Error(`config.json: ${response.status}`);
    const { parents, storage } = await response.json();
    return { parents: Array.isArray(parents) ? parents : [], storage: storage === true };
  } catch {
    if (!delays.length) return;
    await new Promise((resolve) => setTimeout(resolve, delays[0]));
    return readDeployment(delays.slice(1));
  }
}

/** Undefined if the settings cannot be read. No parent is then allowed. */
export const deployment = readDeployment();

/** Without the settings, only a device on which the site has stored records goes on doing so. */
export async function checkStorageAllowed(): Promise<boolean> {
  const settings = await deployment;
  if (settings) return settings.storage;
  const databases = await (async () => indexedDB.databases())().catch(() => []);
  return databases.some(({ name }) => name?.startsWith("dermalens"));
}

/** Resolves once `<derma-lens>` has greeted this frame, which a plain iframe never does. */
export function greeted(): Promise<Host> {
  return new Promise((resolve) => {
    addEventListener("message", ({ source, origin, data }) => {
      if (source !== parent || data !== HELLO || origin === "null") return;
      resolve({ origin, tell: (message) => parent.postMessage(message, origin) });
    });
    parent.postMessage({ dermalens: "waiting" } satisfies FromFrame, "*");
  });
}

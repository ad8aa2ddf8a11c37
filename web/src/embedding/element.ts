import { type FromFrame, HELLO, PATIENT_SETTINGS, SETTINGS, type Shared } from "./protocol";

const SANDBOX =
  "allow-scripts allow-same-origin allow-downloads allow-modals allow-forms allow-popups";
const SILENCE_MS = 30_000;

interface Events {
  ready: CustomEvent<undefined>;
  error: CustomEvent<{ message: string }>;
  share: CustomEvent<Shared>;
}

export type DermaLens = {
  addEventListener<Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name]) => void,
    options?: AddEventListenerOptions,
  ): void;
} & HTMLElement;

declare global {
  interface HTMLElementTagNameMap {
    "derma-lens": DermaLens;
  }
}

/** Returns what takes the frame away again, and its workers with it. */
function connect(element: HTMLElement, root: ShadowRoot, script: string): () => void {
  const site = element.getAttribute("src");
  const url = site ? new URL(site, document.baseURI) : new URL(".", script);
  url.searchParams.set("mode", "patient");
  url.searchParams.set("lang", element.closest("[lang]")?.getAttribute("lang") ?? "");
  for (const name of SETTINGS.filter((each) => element.hasAttribute(each))) {
    url.searchParams.set(name, `${element.getAttribute(name)}`);
  }
  const given = PATIENT_SETTINGS.filter((name) => element.hasAttribute(name));
  url.hash = `${new URLSearchParams(given.map((name) => [name, `${element.getAttribute(name)}`]))}`;
  const frame = document.createElement("iframe");
  frame.setAttribute("sandbox", SANDBOX);
  Object.assign(frame, {
    title: "Dermalens",
    allow: "camera; clipboard-write; web-share",
    src: url,
  });
  Object.assign(frame.style, { display: "block", width: "100%", height: "40rem", border: "0" });

  const emit = (name: keyof Events, detail?: object) =>
    element.dispatchEvent(new CustomEvent(name, { detail }));
  const silence = setTimeout(
    () => emit("error", { message: `Dermalens did not answer from ${url.origin}.` }),
    SILENCE_MS,
  );
  function hear({ source, origin, data }: MessageEvent<FromFrame | null>) {
    if (source !== frame.contentWindow || origin !== url.origin) return;
    clearTimeout(silence);
    if (data?.dermalens === "waiting") frame.contentWindow?.postMessage(HELLO, url.origin);
    else if (data?.dermalens === "height") frame.style.height = `${data.pixels}px`;
    else if (data?.dermalens === "ready") emit("ready");
    else if (data?.dermalens === "error") emit("error", { message: data.message });
    else if (data?.dermalens === "share") emit("share", data.shared);
  }
  addEventListener("message", hear);
  root.replaceChildren(frame);
  return () => {
    clearTimeout(silence);
    removeEventListener("message", hear);
    frame.remove();
  };
}

/** `script` lies in the site's folder. Attributes are read when the element is added to a page. */
export function defineElement(script: string): void {
  if (!globalThis.customElements || customElements.get("derma-lens")) return;
  customElements.define(
    "derma-lens",
    class extends HTMLElement {
      #root = this.attachShadow({ mode: "open" });
      #disconnect?: () => void;

      connectedCallback() {
        this.#disconnect = connect(this, this.#root, script);
      }

      disconnectedCallback() {
        this.#disconnect?.();
      }
    },
  );
}

import { render } from "preact";
import { App } from "./clinician/App";
import { deployment, greeted, isFramed } from "./embedding/host";
import { parseFragment } from "./embedding/link";
import { THEME } from "./embedding/protocol";
import { HostContext } from "./embedding/useHost";
import { getCatalogue } from "./patient/catalogue";
import { Patient } from "./patient/Patient";

const root = document.getElementById("app") as HTMLElement;
const query = new URLSearchParams(location.search);
// A mistyped mode must not show a patient the verdict.
const forPatient = (query.get("mode") ?? (isFramed ? "patient" : "clinician")) !== "clinician";

// That one names no start page, so an installed copy opens at this address and stays a patient's.
if (forPatient)
  document.querySelector("[rel=manifest]")?.setAttribute("href", "patient.webmanifest");

async function start() {
  const host = isFramed ? greeted() : undefined;
  const { parents } = host
    ? ((await deployment) ?? { parents: [] as string[] })
    : { parents: ["*"] };
  if (host && !parents.includes("*")) {
    root.textContent = "This copy of Dermalens may not be used on this page.";
    const { origin, tell } = await host;
    if (!parents.includes(origin)) {
      return tell({
        dermalens: "error",
        message: (await deployment)
          ? `${origin} is not among the parents in config.json.`
          : "config.json could not be read.",
      });
    }
  }
  const { style, classList } = document.documentElement;
  for (const [name, property] of Object.entries(THEME)) {
    const colour = query.get(name);
    if (!colour || !CSS.supports("color", colour)) continue;
    style.setProperty(property, colour);
    classList.add("themed");
  }
  root.replaceChildren();
  const words = getCatalogue(query.get("lang") || navigator.language);
  const prefill = parseFragment(location.hash);
  for (const message of prefill.problems)
    host?.then(({ tell }) => tell({ dermalens: "error", message }));
  render(
    <HostContext.Provider value={host}>
      {forPatient ? (
        <Patient {...{ words, prefill }} recipient={query.get("recipient") ?? ""} />
      ) : (
        <App prefill={isFramed ? prefill : undefined} />
      )}
    </HostContext.Provider>,
    root,
  );
}

// A link for another patient, opened in this tab, changes only the fragment.
if (forPatient) addEventListener("hashchange", () => location.reload());
start();

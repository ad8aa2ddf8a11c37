/** What a clinic's link or a portal says of the patient. It is in the fragment, which no server gets. */
import type { Authors } from "../generated/core";
import { HISTORY, RISK_FACTORS } from "../generated/vocabulary.json";
import type { Patient } from "../state/record";

export interface Prefill {
  reference: string;
  referenceSystem: string;
  history: Record<string, boolean>;
  /** For the developer or the clinic that made the link. */
  problems: string[];
}

/** `history` is as on the command line: `previous_melanoma,no-immunosuppressed`. */
export function parseFragment(fragment: string): Prefill {
  const values = new URLSearchParams(fragment.replace(/^#/, ""));
  const getText = (name: string) => values.get(name)?.trim() ?? "";
  const problems: string[] = [];
  const history: Prefill["history"] = {};
  for (const item of getText("history")
    .split(/[\s,]+/)
    .filter(Boolean)) {
    const name = item.replace(/^no-/, "");
    if (Object.hasOwn(HISTORY, name)) history[name] = name === item;
    else problems.push(`history must name only ${Object.keys(HISTORY).join(", ")}; got ${item}.`);
  }
  const system = getText("reference-system");
  const isUri = URL.canParse(system) && !/\s/.test(system);
  if (system && !isUri) problems.push(`reference-system must be a URI; got ${system}.`);
  return {
    reference: getText("reference"),
    referenceSystem: isUri ? system : "",
    history,
    problems,
  };
}

const attribute = (entries: object): Authors =>
  Object.fromEntries(Object.keys(entries).map((name) => [name, "software"]));

/** For a new record. Risk factors go to the patient, and the rest to the visit. */
export function applyPrefill(
  patient: Patient,
  { reference, referenceSystem, history }: Prefill,
): Patient {
  const selectAnswers = (isRisk: boolean) =>
    Object.fromEntries(
      Object.entries(history).filter(([name]) => RISK_FACTORS.includes(name) === isRisk),
    );
  const [risks, signs] = [selectAnswers(true), selectAnswers(false)];
  return {
    ...{ ...patient, reference, reference_system: referenceSystem, risk_history: risks },
    given_by: attribute({ ...risks, ...(reference && { reference }) }),
    lesions: patient.lesions.map((lesion) => ({
      ...lesion,
      visits: lesion.visits.map((v) => ({
        ...v,
        history: signs,
        given_by: { ...v.given_by, ...attribute(signs) },
      })),
    })),
  };
}

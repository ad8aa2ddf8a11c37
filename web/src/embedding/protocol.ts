/** All that passes between `<derma-lens>` and its frame. */
import type { CaseFile } from "../generated/core";

/** What the user has seen and chosen to share. */
export interface Shared {
  /** Each `image` is null if the user left the photos out. A patient's has no `result`. */
  case: CaseFile;
  /** A FHIR R4 Bundle of the visit or, from a patient, of each lesion's latest. */
  fhir: object;
}

export type FromFrame =
  | { dermalens: "waiting" }
  | { dermalens: "height"; pixels: number }
  | { dermalens: "ready" }
  | { dermalens: "error"; message: string }
  | { dermalens: "share"; shared: Shared };

/** The host's only message. Its origin is what matters. */
export const HELLO = "dermalens hello";

export const THEME = {
  accent: "--accent",
  background: "--page",
  surface: "--card",
  text: "--text",
};
/** They go in the fragment, which no server gets. */
export const PATIENT_SETTINGS = ["reference", "reference-system", "history"];
export const SETTINGS = ["mode", "lang", "recipient", ...Object.keys(THEME)];

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Lock } from "../engine/encryption";
import type { Engine } from "../engine/engine";
import type { OpenRecord } from "../state/caseStore";
import type { Images, Patient, Update } from "../state/record";
import type { Catalogue } from "./catalogue";
import type { PatientStorage } from "./storage";

export type Step = "where" | "photos" | "history" | "list" | "you" | "send";

export interface Screen {
  step: Step;
  lesionId?: string;
}

export interface Guide {
  words: Catalogue;
  engine: Engine;
  storage: PatientStorage;
  record: OpenRecord;
  /** The clinic's public key. Without one, the patient makes up a passphrase. */
  clinicLock?: Lock;
  /** Returns the record's new patient. */
  edit(update: Update<Patient>, newImages?: Images): Patient;
  show(screen: Screen): void;
}

export const GuideContext = createContext<Guide | undefined>(undefined);

export const useGuide = () => useContext(GuideContext) as Guide;

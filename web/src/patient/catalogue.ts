import { de } from "./languages/de";
import { en } from "./languages/en";
import { es } from "./languages/es";
import { fr } from "./languages/fr";
import { pt } from "./languages/pt";

export type Catalogue = typeof en;

const CATALOGUES = new Map(Object.entries({ de, en, es, fr, pt }));

/** `language` is a tag such as `pt-BR`. One that has no catalogue gets English. */
export const getCatalogue = (language: string) =>
  CATALOGUES.get(language.toLowerCase().replace(/[-_].*/, "")) ?? en;

/** The regions that a patient chooses from. The body map can name a part of the face too. */
export type PatientSite = keyof Catalogue["sites"];

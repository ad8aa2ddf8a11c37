/** How codes and numbers read on screen. */

import { LABELS } from "../generated/vocabulary.json";

export const NAMES: Record<string, string> = {
  ...LABELS,
  heat_for: "Evidence for cancer",
  heat_against: "Evidence against cancer",
};

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const listed = (items: string[]) => new Intl.ListFormat("en-GB").format(items);

export const figure = (value: number) =>
  value.toLocaleString(
    "en-GB",
    Math.abs(value) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );

/** The core's messages are written for a command line. */
export const sentence = (text: string) =>
  `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.?$/, ".")}`;

/** A pin's `position` is more exact than the site and the side that it gave. */
export const formatSite = (lesion: {
  site: string | null;
  side: string | null;
  position?: string;
}) =>
  lesion.position ??
  [lesion.site, lesion.side].flatMap((part) => (part ? NAMES[part] : [])).join(", ");

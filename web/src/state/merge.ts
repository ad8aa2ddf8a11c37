/** The three-way merge behind undo, redo, and one record in two tabs. */
import { dequal } from "dequal/lite";
import { DERIVED_FIELDS } from "../generated/vocabulary.json";

type Fields = Record<string, unknown>;
type Part = Fields & { id: string };

const PART_LISTS = ["lesions", "visits", "photos", "overviews"];

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function omitDerived(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(omitDerived);
  if (!isFields(value)) return value;
  const entered = Object.entries(value).filter(([key]) => !DERIVED_FIELDS.includes(key));
  return Object.fromEntries(entered.map(([key, each]) => [key, omitDerived(each)]));
}

export const hasSameEntries = (a: unknown, b: unknown) =>
  a === b || dequal(omitDerived(a), omitDerived(b));

/** A part that one side removed stays if the other side entered something in it. */
function mergeParts(base: Part[], ours: Part[], theirs: Part[]): Part[] {
  const ids = new Set([...ours, ...theirs].map(({ id }) => id));
  return [...ids].flatMap((id) => {
    const [original, own, other] = [base, ours, theirs].map((parts) =>
      parts.find((part) => part.id === id),
    );
    if (own && other) return merge(original, own, other);
    const remaining = (own ?? other) as Part;
    return original && hasSameEntries(original, remaining) ? [] : remaining;
  });
}

/** The derived fields all come from one side, so that a value stays with its own input hash. */
function mergeFields(base: Fields, ours: Fields, theirs: Fields): Fields {
  const derived = DERIVED_FIELDS.every((key) => dequal(base[key], ours[key])) ? theirs : ours;
  const entries = Object.keys({ ...theirs, ...ours }).map((key) => [
    key,
    DERIVED_FIELDS.includes(key) ? derived[key] : merge(base[key], ours[key], theirs[key], key),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Both sides' changes to `base`. Where both changed one value, `ours` is the later and wins. */
export function merge<Value>(base: Value | undefined, ours: Value, theirs: Value, key = ""): Value {
  if (dequal(ours, base)) return theirs;
  if (dequal(theirs, base)) return ours;
  if (PART_LISTS.includes(key)) {
    const parts = mergeParts((base ?? []) as Part[], ours as Part[], theirs as Part[]);
    // Each side may have removed another one, and a record needs a lesion with a visit.
    return parts.length || !["visits", "lesions"].includes(key) ? (parts as Value) : ours;
  }
  if (!isFields(ours) || !isFields(theirs)) return ours;
  return mergeFields(isFields(base) ? base : {}, ours, theirs) as Value;
}

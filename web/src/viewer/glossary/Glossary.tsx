import { useAsync } from "../../components/useAsync";
import { urls } from "../../generated/urls";
import { glossary } from "../../generated/workers.json";
import type { Entry } from "./entries";

/** Undefined until the glossary has loaded, and for a name that is not a finding's. */
export function useGlossaryEntry(name: string): Entry | undefined {
  const { value } = useAsync(
    () => import(`${urls[glossary]}`) as Promise<{ ENTRIES: Record<string, Entry> }>,
    [],
  );
  return value?.ENTRIES[name];
}

/** Its definition stands beside it, so a screen reader skips it. */
export function Diagram({ entry }: { entry?: Entry }) {
  const [, ...shapes] = entry ?? [];
  return (
    <svg class="diagram" viewBox="0 0 48 48" aria-hidden="true">
      {shapes.map((shape) => (
        <path key={shape.d} {...shape} />
      ))}
    </svg>
  );
}

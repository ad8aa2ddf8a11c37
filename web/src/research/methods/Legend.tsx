import { figure } from "../../components/format";
import type { LegendEntry } from "../../generated/core";

function Swatch({ colours, limits: [low, high] }: LegendEntry) {
  if (low === undefined || high === undefined) {
    return colours.length ? (
      <span class="legend-swatch" style={{ background: colours[0] }} />
    ) : null;
  }
  return (
    <>
      {figure(low)}
      <span class="legend-scale" style={{ background: `linear-gradient(to right, ${colours})` }} />
      {figure(high)}
    </>
  );
}

/** What each colour of a method's picture means. */
export function Legend({ entries }: { entries: LegendEntry[] }) {
  return (
    <ul class="method-legend small" aria-label="Legend">
      {entries.map((entry) => (
        <li key={entry.label}>
          <Swatch {...entry} />
          <span>{entry.label}</span>
        </li>
      ))}
    </ul>
  );
}

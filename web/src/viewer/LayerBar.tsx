import { NAMES } from "../components/format";
import type { Layers, Measurements } from "../generated/core";
import {
  NON_MELANOCYTIC_STRUCTURES,
  OTHER_STRUCTURES,
  SEVEN_POINT_CRITERIA,
  STRUCTURES,
} from "../generated/vocabulary.json";

export const LAYERS: Record<string, string> = {
  outline: "Outline",
  axes: "Symmetry axes",
  border: "Border eighths",
  colours: "Colours",
  structures: "Structures",
  findings: "Findings",
  hair: "Removed hair",
  heat: "Heat map",
  diameter: "Diameter",
};
/** One of `LAYERS`, or the name of a finding. */
export type LayerName = string;

const LINE_LEGENDS: Record<LayerName, Record<string, string>> = {
  axes: { "Symmetric (dashed)": "var(--mark-plain)", Asymmetric: "var(--mark-scored)" },
  border: { "Gradual (thin)": "var(--mark-plain)", Abrupt: "var(--mark-scored)" },
};

export function Swatch({ colour }: { colour?: string }) {
  return <span class="swatch" style={{ background: colour }} />;
}

/** Rounded down, so that a share under a limit never reads as the limit. */
export const formatShare = (share: number) =>
  share < 0.01 ? "under 1%" : `${Math.floor(share * 100 + 1e-6)}%`;

interface LegendProps {
  shown: LayerName[];
  layers: Layers;
  measurements?: Measurements;
}

export function Legend({ shown, layers, measurements }: LegendProps) {
  const entries = new Map(
    shown.flatMap((name) => Object.entries(LINE_LEGENDS[name] ?? layers[name]?.legend ?? {})),
  );
  const shares: Record<string, number> = measurements?.evidence?.colours ?? {};
  const unlocalised = shown.filter((name) => measurements?.findings?.[name]?.localised === false);
  const isHeatEmpty = shown.includes("heat") && !layers.heat_for && !layers.heat_against;
  return (
    <ul class="legend" aria-label="Legend">
      {[...entries].map(([name, colour]) => (
        <li key={name}>
          <Swatch colour={colour} /> {NAMES[name] ?? name}
          {shares[name] !== undefined && ` ${formatShare(shares[name])}`}
        </li>
      ))}
      {unlocalised.map((name) => (
        <li key={name}>{NAMES[name]}: not localised</li>
      ))}
      {isHeatEmpty && <li>No part of the lesion weighs much more than the rest.</li>}
    </ul>
  );
}

/** Each stands for those of its findings that are present. */
const GROUPS: Record<LayerName, object> = {
  structures: STRUCTURES,
  findings: { ...SEVEN_POINT_CRITERIA, ...OTHER_STRUCTURES, ...NON_MELANOCYTIC_STRUCTURES },
};

export function ungrouped(shown: LayerName[], { findings }: Measurements): LayerName[] {
  const members = (group: object) => Object.keys(group).filter((name) => findings?.[name]?.present);
  return [...new Set(shown.flatMap((name) => (GROUPS[name] ? members(GROUPS[name]) : name)))];
}

export function availableLayers({ evidence }: Measurements, layers: Layers, shown: LayerName[]) {
  const lines = ["outline", "diameter", ...(evidence ? ["axes", "border"] : [])];
  return [...new Set([...Object.keys(LAYERS), ...shown])].filter(
    (name) => name in layers || lines.includes(name) || (name in GROUPS && layers.colours),
  );
}

interface Props {
  available: LayerName[];
  shown: LayerName[];
  onShown(shown: LayerName[]): void;
}

export function LayerBar({ available, shown, onShown }: Props) {
  return (
    <fieldset class="layer-bar" aria-label="Layers">
      {available.map((name) => {
        const on = shown.includes(name);
        const toggle = () =>
          onShown(on ? shown.filter((other) => other !== name) : [...shown, name]);
        return (
          <button key={name} type="button" aria-pressed={on} onClick={toggle}>
            {LAYERS[name] ?? NAMES[name]}
          </button>
        );
      })}
    </fieldset>
  );
}

import type { Evidence, Layers, Measurements, Point } from "../generated/core";
import type { LayerName } from "./LayerBar";

export const through = (points: Point[]) => `M${points.join("L")}`;

/** A line on a dark halo, so that it shows on any skin. */
export function Mark({ path, kind }: { path: string; kind: string }) {
  return (
    <g class={`mark ${kind}`}>
      <path class="halo" d={path} />
      <path d={path} />
    </g>
  );
}

/** A gap is left wherever one eighth meets the next. */
function eighthPath(outline: Point[], eighths: number[], eighth: number): string {
  const within = (index: number) => eighths.at(index % outline.length) === eighth;
  const steps = outline.map((point, index) =>
    within(index - 1) && within(index) && within(index + 1) && within(index + 2)
      ? through([point, outline[(index + 1) % outline.length] ?? point])
      : "",
  );
  return steps.join("");
}

function Eighths({ outline, evidence }: { outline: Point[]; evidence: Evidence }) {
  return evidence.abrupt_eighths.map((abrupt, eighth) => {
    const path = eighthPath(outline, evidence.outline_eighths, eighth);
    return abrupt !== null && <Mark key={path} path={path} kind={abrupt ? "abrupt" : "gradual"} />;
  });
}

interface Props {
  measurements: Measurements;
  layers: Layers;
  shown: LayerName[];
}

/** Drawn in the pixels of the upright original. */
export function Overlays({ measurements: { lesion, evidence }, layers, shown }: Props) {
  const on = (name: LayerName) => shown.includes(name);
  return (
    <>
      {Object.entries(layers).map(([name, layer]) => {
        if (!layer || !on(name)) return null;
        const [x, y, right, bottom] = layer.box;
        const place = { x, y, width: right - x, height: bottom - y, preserveAspectRatio: "none" };
        return <image key={name} class={`layer ${name}`} href={layer.url} {...place} />;
      })}
      {on("outline") && !on("border") && (
        <Mark path={`${through(lesion.outline)}Z`} kind="outline" />
      )}
      {on("border") && evidence && <Eighths outline={lesion.outline} evidence={evidence} />}
      {on("axes") &&
        evidence?.axes.map(({ ends, asymmetric_in: respects }) => (
          <Mark
            key={`${ends}`}
            path={through(ends)}
            kind={respects.length ? "asymmetric" : "symmetric"}
          />
        ))}
      {on("diameter") && <Mark path={through(lesion.longest_chord)} kind="diameter" />}
    </>
  );
}

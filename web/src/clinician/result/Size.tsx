import type { Measurements } from "../../generated/core";
import { type Show, ShowButton } from "../../viewer/ShowButton";

export function Size({ measurements, show }: { measurements: Measurements; show: Show }) {
  const { lesion, features } = measurements;
  const { diameter_mm: millimetres } = lesion;
  const figures = [
    millimetres === null
      ? ["Diameter", `${Math.round(lesion.diameter_px)} px`, "No scale, so no mm"]
      : ["Diameter", `${millimetres.toFixed(1)} mm`, `Area ${lesion.area_mm2?.toFixed(1)} mm²`],
    ["Compactness", features.compactness.toFixed(2), "A disc is 1"],
    ["Fractal dimension", features.fractal_dimension.toFixed(2), "A smooth line is 1"],
  ];
  return (
    <section class="card">
      <header>
        <h2>Size and shape</h2>
        <ShowButton layer="diameter" show={show} />
      </header>
      <dl class="figures">
        {figures.map(([name, value, hint]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <strong>{value}</strong> <span class="small">{hint}</span>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

import type { SizePoint } from "../../generated/core";
import type { Visit } from "../../state/record";

const PLOT = { left: 52, right: 340, top: 12, bottom: 180 };
const TICK_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10];
const MAX_TICK_COUNT = 6;

/** Area against time, with each 95% interval. Undated visits are spaced evenly. */
export function SizePlot({ sizes, visits }: { sizes: SizePoint[]; visits: readonly Visit[] }) {
  const dates = sizes.map(({ visit_id }) => visits.find(({ id }) => id === visit_id)?.date ?? "");
  const isDated = dates.every(Boolean) && dates[0] !== dates.at(-1);
  const times = dates.map((date, index) => (isDated ? Date.parse(date) : index));
  const changes = sizes.flatMap(({ area_interval }) => area_interval.map((ratio) => ratio - 1));
  const [lowest, highest] = [Math.min(-0.1, ...changes), Math.max(0.2, ...changes)];
  const step = TICK_STEPS.find((each) => (highest - lowest) / each <= MAX_TICK_COUNT) ?? highest;
  const [firstTick, lastTick] = [Math.floor(lowest / step), Math.ceil(highest / step)];
  const ticks = Array.from(
    { length: lastTick - firstTick + 1 },
    (_, index) => (firstTick + index) * step,
  );
  const [start, end] = [Math.min(...times), Math.max(...times)];
  const toX = (index: number) =>
    PLOT.left +
    12 +
    (((times[index] ?? 0) - start) / (end - start)) * (PLOT.right - PLOT.left - 24);
  const toY = (ratio = 1) =>
    PLOT.bottom -
    (((ratio - 1) / step - firstTick) / (lastTick - firstTick)) * (PLOT.bottom - PLOT.top);
  return (
    <figure class="size-plot">
      <svg
        viewBox="0 0 350 204"
        role="img"
        aria-label="Area against time. The list below gives the figures."
      >
        {ticks.map((tick) => (
          <g key={tick}>
            <path class="grid" d={`M${PLOT.left} ${toY(1 + tick)}H${PLOT.right}`} />
            <text x={PLOT.left - 6} y={toY(1 + tick) + 4} text-anchor="end">
              {tick.toLocaleString("en-GB", { style: "percent", signDisplay: "exceptZero" })}
            </text>
          </g>
        ))}
        <polyline
          points={sizes.map((size, index) => `${toX(index)},${toY(size.area_ratio)}`).join(" ")}
        />
        {sizes.map(({ visit_id, area_ratio, area_interval: [low, high] }, index) => (
          <g key={visit_id}>
            <path d={`M${toX(index) - 4} ${toY(low)}h8m-4 0V${toY(high)}m-4 0h8`} />
            <circle cx={toX(index)} cy={toY(area_ratio)} r="3.5" />
          </g>
        ))}
        <text x={PLOT.left} y="198">
          {dates[0]}
        </text>
        <text x={PLOT.right} y="198" text-anchor="end">
          {dates.at(-1)}
        </text>
      </svg>
      <figcaption>
        Area, relative to the first of these visits. A visit whose size was not measured is left
        out.
        <dl class="quantities">
          {sizes.map(({ visit_id, text }, index) => (
            <div key={visit_id}>
              <dt>{dates[index] || "Undated"}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      </figcaption>
    </figure>
  );
}

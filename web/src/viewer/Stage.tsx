import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Icon } from "../components/Icon";
import type { Point } from "../generated/core";
import { Mark, through } from "./Overlays";
import { TOOLS, type Tool } from "./Tools";
import { useSketch } from "./useSketch";
import { useZoom, ZOOM_STEP } from "./useZoom";

const BRUSH_SHARE = 0.025; // of the long side; zooming in makes the brush finer

interface Props {
  width: number;
  height: number;
  tool?: Tool;
  onSketch(points: Point[], brushRadius: number): void;
  children: ComponentChildren;
}

/** The photo under zoom, pan and the chosen tool. */
export function Stage({ width, height, tool, onSketch, children }: Props) {
  const { svg, transform, zoomBy, fit, onKeyDown } = useZoom(width, height);
  const radius = (BRUSH_SHARE * Math.max(width, height)) / transform.k;
  const settings = tool && TOOLS[tool];
  const clicks = settings && "clicks" in settings ? settings.clicks : undefined;
  const sketch = useSketch({ width, height }, clicks, (points) => onSketch(points, radius));
  const brushing = tool === "add" || tool === "erase";
  const [x, y] = sketch.cursor ?? [width / 2, height / 2];

  useEffect(() => {
    sketch.clear();
    if (tool) svg.current?.focus({ preventScroll: true });
  }, [tool]);

  const path = sketch.points.length ? `${through(sketch.points)}l0,0` : "";
  return (
    <>
      <svg
        ref={svg}
        class={transform.k > 1 ? "photo enlarged" : "photo"}
        data-tool={tool}
        viewBox={`0 0 ${width} ${height}`}
        role="application"
        aria-label="The photo and its layers. Plus and minus zoom, arrows pan, zero fits."
        tabindex={0}
        onKeyDown={(event) =>
          tool && sketch.onKey(event) ? event.preventDefault() : onKeyDown(event)
        }
        {...(tool && sketch.pointerEvents)}
      >
        <g ref={sketch.surface} transform={transform.toString()}>
          {children}
          {brushing && <path class={`stroke ${tool}`} d={path} stroke-width={2 * radius} />}
          {!brushing && path && <Mark path={path} kind="sketch" />}
          {brushing && <circle class="brush" cx={x} cy={y} r={radius} />}
          {tool && !brushing && (
            <Mark
              path={`M${x - radius},${y}h${2 * radius}M${x},${y - radius}v${2 * radius}`}
              kind="cursor"
            />
          )}
        </g>
      </svg>
      <div class="zoom">
        <button type="button" aria-label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)}>
          <Icon name="plus" />
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)}>
          <Icon name="minus" />
        </button>
        <button type="button" aria-label="Fit the photo" onClick={fit}>
          <Icon name="fit" />
        </button>
      </div>
    </>
  );
}

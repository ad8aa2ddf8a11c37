import { useState } from "preact/hooks";
import { Icon } from "../components/Icon";
import { useIsNarrow } from "../components/useIsNarrow";
import type { Engine } from "../engine/engine";
import type { PhotoOptions, Point } from "../generated/core";
import type { Current } from "../state/current";
import { availableLayers, LayerBar, type LayerName, Legend, ungrouped } from "./LayerBar";
import { Mark, Overlays, through } from "./Overlays";
import { Stage } from "./Stage";
import { type Tool, Tools } from "./Tools";
import { usePicture } from "./usePicture";

/** For a photo that is not measured yet, or never will be. */
function Plain({ picture }: { picture?: string }) {
  const [broken, setBroken] = useState<string>();
  if (!picture || picture === broken) return <Icon name="image" />;
  return (
    <img class="photo" src={picture} alt="The chosen file" onError={() => setBroken(picture)} />
  );
}

/** A new lesion or a new border replaces the corrections made to the old one. */
function correctionOf(
  tool: Tool,
  points: Point[],
  radius: number,
  { strokes = [] }: PhotoOptions,
): PhotoOptions | undefined {
  if (tool === "pick")
    return { point: points[0], outline: undefined, strokes: [], findings: {}, pattern: undefined };
  if (tool === "draw") return points.length > 2 ? { outline: points, strokes: [] } : undefined;
  return { strokes: [...strokes, { points, radius, add: tool === "add" }] };
}

interface Props {
  engine: Engine;
  current: Current;
  isIdle: boolean;
  onCorrect(changes: PhotoOptions): void;
  shown: LayerName[];
  onShown(shown: LayerName[]): void;
}

export function Viewer({ engine, current, isIdle, onShown, onCorrect, ...props }: Props) {
  const { record, photo, image, measurements, layers } = current;
  const picture = usePicture(engine, image, isIdle);
  const isNarrow = useIsNarrow();
  const [wasExpanded, setIsExpanded] = useState(false);
  const isExpanded = !isNarrow || wasExpanded;
  const [tool, setTool] = useState<Tool>();
  const [line, setLine] = useState<[Point, Point]>();
  const available = measurements ? availableLayers(measurements, layers, props.shown) : [];
  const shown = props.shown.filter((name) => available.includes(name));
  const drawn = measurements ? ungrouped(shown, measurements) : [];
  const size = measurements && {
    width: measurements.image.width,
    height: measurements.image.height,
  };

  function onSketch(points: Point[], radius: number) {
    if (tool === "ruler" || tool === "calliper") return setLine(points as [Point, Point]);
    const change = tool && correctionOf(tool, points, radius, photo?.options ?? {});
    if (change) onCorrect(change);
  }

  function choose(chosen?: Tool) {
    setTool(chosen);
    setLine(undefined);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape" || !tool) return;
    event.preventDefault();
    choose();
  }

  return (
    <section
      class={isExpanded ? "viewer expanded" : "viewer"}
      aria-label="Photo"
      onKeyDown={onKeyDown}
    >
      <p class="caption">
        {record.isExample ? (
          <strong>Synthetic example: drawn by software, not a patient</strong>
        ) : (
          <bdi>
            {[
              isNarrow && record.patient.reference,
              image?.name ?? "This case does not hold the photo",
            ]
              .filter(Boolean)
              .join(" · ")}
          </bdi>
        )}
        {isNarrow && measurements && (
          <button
            type="button"
            class="link"
            aria-expanded={isExpanded}
            onClick={() => {
              choose();
              setIsExpanded(!isExpanded);
            }}
          >
            Tools and layers
          </button>
        )}
        {size && !isNarrow && (
          <span>
            {size.width} × {size.height}
          </span>
        )}
      </p>
      <div>
        {isExpanded && measurements && image && (
          <Tools
            tool={tool}
            onTool={choose}
            length={
              (line && Math.hypot(line[0][0] - line[1][0], line[0][1] - line[1][1])) || undefined
            }
            scale={measurements.image.mm_per_pixel}
            onScale={(scale) => onCorrect({ mm_per_pixel: Number(scale.toPrecision(5)) })}
          />
        )}
      </div>
      <div class="stage">
        {measurements && size ? (
          <Stage {...size} {...{ tool, onSketch }}>
            <image href={picture} {...size} preserveAspectRatio="none" />
            <Overlays {...{ measurements, layers }} shown={drawn} />
            {line && <Mark path={through(line)} kind="sketch" />}
          </Stage>
        ) : (
          <Plain picture={picture} />
        )}
      </div>
      {(isExpanded || shown.length > 1) && <Legend shown={drawn} {...{ layers, measurements }} />}
      {isExpanded && <LayerBar {...{ available, shown, onShown }} />}
    </section>
  );
}

import { pointer } from "d3-selection";
import { useRef, useState } from "preact/hooks";
import type { Point } from "../generated/core";
import { PANS } from "./useZoom";

const KEY_STEP = 0.02; // of the photo's width; a fifth of it with Shift

/**
 * Collects a tool's points from a mouse, a finger or the keys, in the pixels of the original.
 *
 * A tool with `clicks` is done after so many; any other follows a drag, or Space until Enter.
 */
export function useSketch(
  size: { width: number; height: number },
  clicks: number | undefined,
  onDone: (points: Point[]) => void,
) {
  const surface = useRef<SVGGElement>(null);
  const drawn = useRef<Point[]>([]);
  const [points, show] = useState<Point[]>([]);
  const [cursor, setCursor] = useState<Point>();

  function setPoints(next: Point[]) {
    drawn.current = next;
    show(next);
  }

  const inside = ([x, y]: Point): Point => [
    Math.round(Math.min(Math.max(x, 0), size.width) * 10) / 10,
    Math.round(Math.min(Math.max(y, 0), size.height) * 10) / 10,
  ];

  function finish() {
    if (drawn.current.length) onDone(drawn.current);
    setPoints([]);
  }

  function add(point: Point) {
    setPoints([...drawn.current, inside(point)]);
    if (drawn.current.length === clicks) finish();
  }

  const pointerEvents = {
    onPointerDown(event: PointerEvent) {
      if (!event.isPrimary) return setPoints([]); // a second finger: this is a pinch
      if (event.button || clicks) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      setPoints([inside(pointer(event, surface.current))]);
    },
    onPointerMove(event: PointerEvent) {
      const point = pointer(event, surface.current);
      setCursor(point);
      if (!clicks && event.buttons && drawn.current.length) add(point);
    },
    onPointerUp: () => clicks || finish(),
    onPointerCancel: () => setPoints([]),
    onClick: (event: MouseEvent) => clicks && add(pointer(event, surface.current)),
  };

  /** Whether the key was the tool's. */
  function onKey({ key, shiftKey }: KeyboardEvent): boolean {
    const [x, y] = cursor ?? [size.width / 2, size.height / 2];
    const [move, step] = [PANS[key], KEY_STEP * size.width * (shiftKey ? 0.2 : 1)];
    if (move) setCursor(inside([x - move[0] * step, y - move[1] * step]));
    else if (key === " " || (key === "Enter" && clicks)) add([x, y]);
    else if (key === "Enter") finish();
    else return false;
    return true;
  }

  return { surface, points, cursor, pointerEvents, onKey, clear: () => setPoints([]) };
}

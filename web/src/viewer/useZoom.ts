import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const MOST_ZOOM = 16;
export const ZOOM_STEP = 1.5;
const PAN_SHARE = 0.1;
export const PANS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** A tool takes the mouse and one finger. Until the image is enlarged, a finger scrolls the page. */
function wanted(this: SVGSVGElement, event: MouseEvent | TouchEvent): boolean {
  if (this.dataset.tool)
    return "touches" in event ? event.touches.length > 1 : event.type === "wheel";
  return "touches" in event ? event.touches.length > 1 || zoomTransform(this).k > 1 : !event.button;
}

/** Zoom and pan by wheel, drag, pinch and keys, for an SVG whose view box is the image. */
export function useZoom(width: number, height: number) {
  const svg = useRef<SVGSVGElement>(null);
  const [transform, setTransform] = useState(zoomIdentity);
  const [behaviour] = useState(() =>
    zoom<SVGSVGElement, unknown>()
      .scaleExtent([1, MOST_ZOOM])
      .duration(0)
      .filter(wanted)
      .on("zoom", (event: D3ZoomEvent<SVGSVGElement, unknown>) => setTransform(event.transform)),
  );
  const target = () => select(svg.current as SVGSVGElement);

  useLayoutEffect(() => {
    behaviour.translateExtent([
      [0, 0],
      [width, height],
    ]);
    select(svg.current as SVGSVGElement).call(behaviour);
  }, [behaviour, width, height]);

  const zoomBy = (factor: number) => behaviour.scaleBy(target(), factor);
  const fit = () => behaviour.transform(target(), zoomIdentity);

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const pan = transform.k > 1 && PANS[event.key];
    const step = (PAN_SHARE * width) / transform.k;
    if (pan) behaviour.translateBy(target(), pan[0] * step, pan[1] * step);
    else if (event.key === "+" || event.key === "=") zoomBy(ZOOM_STEP);
    else if (event.key === "-") zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  }

  return { svg, transform, zoomBy, fit, onKeyDown };
}

/** The strokes that the findings' diagrams are drawn with, on a square of 48 units. */

export interface Shape {
  d: string;
  fill: string;
  stroke?: string;
  "stroke-width"?: number;
}

export const PAINT = {
  white: "#fffdf8",
  red: "#cf3440",
  pink: "#e9a3a6",
  tan: "#c99362",
  brown: "#69391a",
  blue: "#6584ad",
  black: "#17141a",
  skin: "#f1d5c3",
  yellow: "#ecd48c",
};

const CENTRE = 24;
const GOLDEN_ANGLE = 137.5;

export const repeat = (count: number, draw: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => draw(index)).join("");

export function toPoint(radius: number, degrees: number, x = CENTRE, y = CENTRE): [number, number] {
  const angle = (degrees * Math.PI) / 180;
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
}

export const drawEllipse = (x: number, y: number, width: number, height = width) =>
  `M${x - width},${y}a${width},${height} 0 1 0 ${2 * width},0a${width},${height} 0 1 0 ${-2 * width},0`;

export const fillPath = (fill: string, d: string): Shape => ({ d, fill });

export const strokePath = (stroke: string, width: number, d: string): Shape => ({
  d,
  fill: "none",
  stroke,
  "stroke-width": width,
});

export const fillLesion = (paint = PAINT.tan, radius = 19) =>
  fillPath(paint, drawEllipse(CENTRE, CENTRE, radius));

/** Evenly spread discs of `size`, within `reach` of a point. */
export const drawSpots = (count: number, size: number, reach = 15, x = CENTRE, y = CENTRE) =>
  repeat(count, (index) => {
    const radius = reach * Math.sqrt((index + 0.5) / count);
    return drawEllipse(...toPoint(radius, index * GOLDEN_ANGLE, x, y), size);
  });

/** Hexagons with sides of `side`, whose centres lie within `reach` of a point. */
export const drawMesh = (side: number, reach: number, x = CENTRE, y = CENTRE) =>
  repeat(121, (index) => {
    const [row, column] = [Math.floor(index / 11) - 5, (index % 11) - 5];
    const [right, down] = [Math.sqrt(3) * side * (column + (row % 2) / 2), 1.5 * side * row];
    if (Math.hypot(right, down) > reach) return "";
    return `M${repeat(6, (corner) => ` ${toPoint(side, 30 + 60 * corner, x + right, y + down)}`)}Z`;
  });

/** Radial lines, `step` degrees apart. */
export const drawRays = (count: number, step: number, inner: number, outer: number) =>
  repeat(count, (index) => `M${toPoint(inner, index * step)}L${toPoint(outer, index * step)}`);

/** Upright lines across the lesion, `step` apart. */
export const drawStripes = (count: number, step: number) =>
  repeat(count, (index) => {
    const offset = (index - (count - 1) / 2) * step;
    const half = Math.sqrt(18 ** 2 - offset ** 2);
    return `M${CENTRE + offset},${CENTRE - half}v${2 * half}`;
  });

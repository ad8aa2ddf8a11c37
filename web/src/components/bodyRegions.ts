/** The regions of the body map. Every view is 200 wide, and faces the viewer as a patient does. */
import type { BodyLocation, Point, Side, Site } from "../generated/core";

export type BodyView = BodyLocation["view"];

export interface Region {
  name: string;
  site: Site;
  side: Side;
  points: Point[];
}

interface ViewDrawing {
  title: string;
  height: number;
  regions: Region[];
  labels: [text: string, x: number, y: number][];
}

type Shape = [name: string, site: Site, points: string];

export const VIEW_WIDTH = 200;
const CENTRE = VIEW_WIDTH / 2;
const MIDLINE_REACH = 3;
const CORNER_RADIUS = 6;

/** The half that is on the viewer's right. A second name is that of the same area from behind. */
const BODY: Shape[] = [
  ["scalp/back of the scalp", "scalp_neck", "100,6 112,9 120,20 100,20"],
  ["face/back of the head", "face", "100,20 120,20 121,38 115,54 106,62 100,63"],
  ["neck/nape of the neck", "scalp_neck", "100,63 106,62 111,58 112,70 121,77 100,77"],
  ["chest/upper back", "trunk", "100,77 121,77 132,108 130,138 100,138"],
  ["shoulder/back of the shoulder", "limb", "121,77 140,82 149,92 151,108 132,108"],
  ["upper abdomen/middle back", "trunk", "100,138 130,138 127,166 100,166"],
  ["lower abdomen/lower back", "trunk", "100,166 127,166 131,190 100,190"],
  ["groin and hip/buttock", "trunk", "100,190 131,190 135,218 103,222 100,216"],
  ["upper arm/back of the upper arm", "limb", "133,108 151,108 157,150 139,154"],
  ["front of the elbow/elbow", "limb", "139,154 157,150 160,166 143,170"],
  ["forearm/back of the forearm", "limb", "143,170 160,166 169,211 157,214"],
  ["palm/back of the hand", "palm_sole", "157,214 169,211 181,225 176,228 175,246 161,248"],
  ["thigh/back of the thigh", "limb", "103,222 135,218 134,250 129,294 107,294"],
  ["knee/back of the knee", "limb", "107,294 129,294 128,316 108,316"],
  ["shin/calf", "limb", "108,316 128,316 129,342 122,390 110,390 107,342"],
  ["top of the foot/heel", "limb", "110,390 122,390 131,412 108,414"],
];
const BACK_SITES: Partial<Record<Site, Site>> = { face: "scalp_neck", palm_sole: "limb" };

/** Later shapes lie on top of earlier ones. */
const HEAD: Shape[] = [
  ["neck", "scalp_neck", "100,190 134,180 136,222 162,240 100,240"],
  ["ear", "ear", "156,96 168,90 173,104 168,128 155,138"],
  ["scalp", "scalp_neck", "100,8 128,13 150,30 159,58 142,46 100,42"],
  ["forehead", "face", "100,42 142,46 144,86 100,90"],
  ["temple", "face", "142,46 159,58 159,104 144,108"],
  ["cheek", "face", "100,90 144,86 144,108 159,104 155,146 142,178 122,176 100,160"],
  ["chin", "face", "100,160 122,176 142,178 122,202 100,208"],
  ["upper eyelid", "eyelid", "110,102 120,90 138,90 147,102"],
  ["lower eyelid", "eyelid", "110,103 147,103 138,114 120,114"],
  ["nose", "nose", "100,90 106,92 110,120 117,138 109,145 100,147"],
  ["upper lip", "lip", "100,155 108,152 127,166 100,166"],
  ["lower lip", "lip", "100,167 127,167 113,180 100,181"],
];

/** In a panel 100 wide and 130 high, with the thumb or the great toe on the left. */
const DIGITS = {
  hands: {
    names: ["thumb", "index finger", "middle finger", "ring finger", "little finger"],
    boxes: [
      [9, 52, 15, 34],
      [26, 14, 14, 44],
      [41, 6, 14, 52],
      [56, 12, 14, 46],
      [71, 26, 13, 32],
    ],
    body: "25,58 84,58 83,94 72,122 36,122 20,102 9,86 25,86",
    surfaces: ["palm", "back of the hand"],
  },
  feet: {
    names: ["great toe", "second toe", "third toe", "fourth toe", "little toe"],
    boxes: [
      [20, 4, 17, 26],
      [38, 5, 11, 25],
      [50, 8, 10, 22],
      [61, 11, 10, 19],
      [72, 15, 9, 15],
    ],
    body: "20,30 81,30 80,58 70,92 67,120 53,126 37,120 34,86 22,58",
    surfaces: ["sole", "top of the foot"],
  },
} as const;

const parsePoints = (text: string) =>
  text.split(" ").map((pair) => pair.split(",").map(Number) as Point);

const formatBox = (x: number, y: number, width: number, height: number) =>
  `${x},${y} ${x + width},${y} ${x + width},${y + height} ${x},${y + height}`;

function mirrorHalf(shapes: Shape[], drawnSide: Side, otherSide: Side): Region[] {
  return shapes.flatMap(([name, site, text]) => {
    const points = parsePoints(text);
    const mirrored = points.map(([x, y]): Point => [VIEW_WIDTH - x, y]);
    return [
      { name, site, side: otherSide, points: mirrored },
      { name, site, side: drawnSide, points },
    ];
  });
}

function drawWhole(title: string, height: number, shapes: Shape[], isFromBehind = false) {
  const [onLeft, onRight] = isFromBehind
    ? (["left", "right"] as const)
    : (["right", "left"] as const);
  const labels: ViewDrawing["labels"] = [
    [onLeft, 22, 16],
    [onRight, VIEW_WIDTH - 22, 16],
  ];
  return { title, height, labels, regions: mirrorHalf(shapes, onRight, onLeft) };
}

function listDigitShapes(limb: keyof typeof DIGITS, isVolar: boolean): Shape[] {
  const { names, boxes, body, surfaces } = DIGITS[limb];
  const site = isVolar ? "palm_sole" : "limb";
  const digits = boxes.flatMap(([x, y, width, height], index): Shape[] => {
    const name = `${names[index]}`;
    const box = formatBox(x, y, width, height);
    if (isVolar) return [[`underside of the ${name}`, site, box]];
    return [
      [`top of the ${name}`, site, box],
      [`nail of the ${name}`, "nail", formatBox(x + 1, y + 1, width - 2, 10)],
    ];
  });
  return [[surfaces[isVolar ? 0 : 1], site, body], ...digits];
}

/** As patients see their own: the left one on the left. The upper row has the backs. */
function drawLimbs(title: string, limb: keyof typeof DIGITS): ViewDrawing {
  const regions: Region[] = [];
  const labels: ViewDrawing["labels"] = [];
  for (const [row, isVolar] of [false, true].entries()) {
    for (const [column, side] of (["left", "right"] as const).entries()) {
      // A palm is seen with its thumb outwards. A back, or a sole turned up, has it inwards.
      const isMirrored = (side === "left") !== (isVolar && limb === "hands");
      const translate = ([x, y]: Point): Point => [
        100 * column + (isMirrored ? 100 - x : x),
        150 * row + y,
      ];
      for (const [name, site, text] of listDigitShapes(limb, isVolar)) {
        regions.push({ name, site, side, points: parsePoints(text).map(translate) });
      }
      const surface = isVolar ? DIGITS[limb].surfaces[0] : limb === "hands" ? "back" : "top";
      labels.push([`${side} ${surface}`, 100 * column + 50, 150 * row + 140]);
    }
  }
  return { title, height: 296, regions, labels };
}

const selectNames = (index: number, sites: typeof BACK_SITES = {}) =>
  BODY.map(
    ([names, site, points]): Shape => [`${names.split("/")[index]}`, sites[site] ?? site, points],
  );

export const BODY_VIEWS: Record<BodyView, ViewDrawing> = {
  front: drawWhole("Front", 420, selectNames(0)),
  back: drawWhole("Back", 420, selectNames(1, BACK_SITES), true),
  head: drawWhole("Head", 244, HEAD),
  hands: drawLimbs("Hands", "hands"),
  feet: drawLimbs("Feet", "feet"),
};

export function computeCentre({ points }: Region): Point {
  const average = (axis: 0 | 1) =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [average(0), average(1)];
}

const isCentral = ({ points }: Region) => points.some(([x]) => x === CENTRE);

export function describeRegion(region: Region, side = region.side): string {
  const { name } = region;
  if (isCentral(region)) return `${name}, ${side === "midline" ? side : `${side} side`}`;
  return name.includes(" of the ")
    ? name.replace(" of the ", ` of the ${side} `)
    : `${side} ${name}`;
}

/** An SVG path with rounded corners. Those on the midline stay sharp, so that the halves join. */
export function formatPath({ points }: Region): string {
  const corners = points.map(([x, y], index) => {
    const moveTowards = ([toX, toY]: Point = [x, y]) => {
      const share = x === CENTRE ? 0 : Math.min(CORNER_RADIUS / Math.hypot(toX - x, toY - y), 0.5);
      return [x + (toX - x) * share, y + (toY - y) * share];
    };
    return `${moveTowards(points.at(index - 1))}Q${x},${y} ${moveTowards(points[index + 1] ?? points[0])}`;
  });
  return `M${corners.join("L")}Z`;
}

/** The entries that a pin at `point` gives a lesion. */
export function locatePin(view: BodyView, region: Region, [x, y]: Point) {
  const side: Side =
    isCentral(region) && Math.abs(x - CENTRE) < MIDLINE_REACH ? "midline" : region.side;
  const text = describeRegion(region, side);
  const toShare = (value: number, size: number) =>
    Math.min(1, Math.max(0, Number((value / size).toFixed(4))));
  const location: BodyLocation = {
    ...{ view, x: toShare(x, VIEW_WIDTH), y: toShare(y, BODY_VIEWS[view].height) },
    description: text.charAt(0).toUpperCase() + text.slice(1),
  };
  return { site: region.site, side, location };
}

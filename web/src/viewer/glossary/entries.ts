/** Each finding's definition and diagram. The page loads this when it first shows a finding. */

import type { FINDINGS } from "../../generated/vocabulary.json";
import {
  drawEllipse,
  drawMesh,
  drawRays,
  drawSpots,
  drawStripes,
  fillLesion,
  fillPath,
  PAINT,
  repeat,
  type Shape,
  strokePath,
  toPoint,
} from "./shapes";

export type Entry = [definition: string, ...diagram: Shape[]];

const { white, red, pink, tan, brown, blue, black, skin, yellow } = PAINT;
const [LESION, DARK_LESION, PINK_LESION] = [fillLesion(), fillLesion(brown), fillLesion(pink)];
const DARK_CORE = fillLesion(brown, 13);
const PATCH = "M24,13q9,-5 14,4q5,9 -2,14q-6,4 -9,-2q-9,-2 -3,-16";
const AXES = strokePath(black, 0.7, "M24,1v46M1,24h46");
const NETWORK = strokePath(brown, 0.8, drawMesh(3, 15.7));
const SQUIGGLES = "M13,19q3,-6 5,0t6,-3M24,33q6,2 4,-4t8,-3M12,29q5,-2 7,5";
const NAIL = fillPath(white, "M11,38V14q0,-10 13,-10t13,10V38q-13,6 -26,0");
const NAIL_BAND = strokePath(tan, 12, "M24,11V35");
const FURROWS = strokePath(brown, 1.2, drawStripes(5, 7));
const drawColour = (paint: string) => fillLesion(paint, 15);

export const ENTRIES: Record<keyof typeof FINDINGS, Entry> = {
  white: ["An area that is lighter than the skin around the lesion.", LESION, drawColour(white)],
  red: ["Red or pink from vessels or blood.", drawColour(red)],
  light_brown: ["Tan pigment: a little melanin in the epidermis.", drawColour(tan)],
  dark_brown: ["Deep brown pigment: dense melanin in the epidermis.", drawColour(brown)],
  blue_grey: ["Slate blue or grey: melanin in the dermis.", drawColour(blue)],
  black: ["Melanin at the surface of the skin, or clotted blood.", drawColour(black)],
  network: ["A grid of brown lines around lighter holes.", LESION, NETWORK],
  structureless: [
    "An area with no lines, dots or globules, over a tenth of the lesion or more.",
    LESION,
    NETWORK,
    fillLesion(tan, 12),
  ],
  streaks: [
    "Dark lines that branch, or that point outwards at the border.",
    DARK_CORE,
    strokePath(brown, 1.5, drawRays(18, 20, 12, 21)),
  ],
  dots: [
    "Round spots of pigment under 0.1 mm across.",
    LESION,
    fillPath(brown, drawSpots(22, 0.9)),
  ],
  globules: [
    "Round or oval clods of pigment over 0.1 mm across.",
    LESION,
    fillPath(brown, drawSpots(12, 2.6)),
  ],
  atypical_network: [
    "A network whose lines and holes vary in thickness, size and colour.",
    LESION,
    NETWORK,
    strokePath(black, 1.9, drawMesh(4.4, 5, 31, 18) + drawMesh(3.4, 3, 34, 27)),
  ],
  blue_white_veil: [
    "Confluent blue pigment under a white haze, over part of the lesion.",
    DARK_LESION,
    fillPath(blue, PATCH),
    fillPath("#ffffff70", drawEllipse(31, 21, 5)),
  ],
  atypical_vessels: [
    "Irregular linear or dotted vessels, outside any area of regression.",
    PINK_LESION,
    strokePath(red, 1.3, SQUIGGLES),
  ],
  irregular_streaks: [
    "Streaks at one part of the border only.",
    DARK_CORE,
    strokePath(brown, 1.7, drawRays(5, 17, 12, 22)),
  ],
  irregular_dots_globules: [
    "Dots or globules of different sizes, unevenly spread.",
    LESION,
    fillPath(black, drawSpots(3, 2.6, 6, 32, 18) + drawSpots(6, 0.9, 7, 19, 32)),
  ],
  irregular_blotches: [
    "Dark structureless areas that lie off centre.",
    LESION,
    fillPath(black, PATCH),
  ],
  regression: [
    "White scar-like areas, or blue-grey pepper-like granules.",
    LESION,
    fillPath(white, PATCH),
    fillPath(blue, drawSpots(14, 0.7, 7, 31, 21)),
  ],
  negative_network: [
    "Light winding lines around darker, elongated clods.",
    DARK_LESION,
    strokePath(skin, 1.1, drawMesh(4, 13)),
  ],
  hypopigmentation: [
    "An area that is paler than the rest of the lesion, but no lighter than the skin.",
    DARK_LESION,
    fillPath(skin, PATCH),
  ],
  vessels: [
    "Red lines or dots of any shape.",
    PINK_LESION,
    strokePath(red, 1.2, "M12,20q5,-7 11,-6M14,30q6,-6 13,-5M27,35q6,-3 8,-11"),
  ],
  arborising_vessels: [
    "Sharp red vessels that branch like a tree. They suggest basal cell carcinoma.",
    PINK_LESION,
    strokePath(red, 2.2, "M10,35q8,-3 12,-11"),
    strokePath(red, 1.1, "M22,24q-1,-8 4,-14M22,24q8,1 15,-5M23,16l-7,-4M30,23l5,8"),
  ],
  ovoid_nests: [
    "Large, well-defined blue-grey ovals. They suggest basal cell carcinoma.",
    PINK_LESION,
    fillPath(blue, drawEllipse(19, 18, 7, 5) + drawEllipse(30, 30, 4, 6)),
  ],
  leaf_like_areas: [
    "Brown or grey bulbs that spread from one base at the border. They suggest basal cell carcinoma.",
    PINK_LESION,
    strokePath(brown, 4, "M28,19l-1,-9M28,19l7,-6M28,19l10,2"),
  ],
  ulceration: [
    "A break in the surface, covered by blood or a red to black crust.",
    PINK_LESION,
    fillPath("#8f1620", PATCH),
  ],
  keratin: [
    "White or yellow scale or horn. It is common in squamous cell carcinoma.",
    PINK_LESION,
    fillPath(yellow, "M14,22l6,-8 6,3 7,-2 1,9 -4,9 -8,-2 -6,1z"),
    strokePath(white, 1.4, "M19,22l5,-2M23,27l6,-4"),
  ],
  white_circles: [
    "White rings around plugged follicles. They suggest squamous cell carcinoma.",
    PINK_LESION,
    { ...strokePath(white, 1.8, drawSpots(5, 3.2, 13)), fill: yellow },
  ],
  comedo_like_openings: [
    "Sharp brown or black plugs. They suggest seborrhoeic keratosis.",
    LESION,
    { ...strokePath(yellow, 0.9, drawSpots(5, 2.7, 14)), fill: black },
  ],
  milia_like_cysts: [
    "Round white or yellow dots. Many of them suggest seborrhoeic keratosis.",
    DARK_LESION,
    fillPath(white, drawSpots(7, 1.5)),
  ],
  lacunae: [
    "Well-defined red, purple or blue clods, with no vessels in them. They suggest angioma.",
    PINK_LESION,
    fillPath("#9c1f52", drawSpots(9, 3.7, 14)),
  ],
  central_white_patch: [
    "A white centre inside a fine brown network. It suggests dermatofibroma.",
    LESION,
    NETWORK,
    fillLesion(white, 9),
  ],
  asymmetric_colour: [
    "The colours of one half do not mirror those of the other.",
    LESION,
    fillPath(brown, PATCH),
    AXES,
  ],
  asymmetric_structure: [
    "The structures of one half do not mirror those of the other.",
    LESION,
    fillPath(brown, drawSpots(8, 1.4, 7, 32, 20)),
    AXES,
  ],
  melanocytic: [
    "It has a network, aggregated globules, streaks, even blue pigment or a parallel pattern.",
    LESION,
    NETWORK,
    fillPath(brown, drawSpots(4, 2.4, 6)),
  ],
  symmetric_pattern: [
    "Colours and structures mirror about every line through the centre, whatever the shape.",
    LESION,
    fillLesion(brown, 9),
    AXES,
  ],
  brown_dots: [
    "A focal group of dark brown dots.",
    LESION,
    fillPath(brown, drawSpots(12, 0.9, 7, 30, 19)),
  ],
  branched_streaks: [
    "Dark forked lines, like a network that has broken up.",
    LESION,
    strokePath(
      brown,
      1.5,
      "M12,22l6,-3 1,-7M18,19l5,3M27,17l5,3 5,-2M32,20v6M18,36l5,-6 7,3M23,30v-3",
    ),
  ],
  pseudopods: [
    "Projections with bulbous ends, joined to the border.",
    DARK_CORE,
    strokePath(brown, 1.5, drawRays(4, 25, 12, 19)),
    fillPath(
      brown,
      repeat(4, (index) => drawEllipse(...toPoint(19, 25 * index), 2.3)),
    ),
  ],
  radial_streaming: [
    "Fine, close lines that point outwards at part of the border.",
    DARK_CORE,
    strokePath(brown, 0.8, drawRays(11, 8, 12, 22)),
  ],
  scar_like_depigmentation: [
    "A distinct area that is whiter than the skin around the lesion.",
    DARK_LESION,
    fillPath(white, PATCH),
  ],
  peripheral_black_dots: [
    "Black dots or globules at or near the border.",
    LESION,
    fillPath(
      black,
      repeat(6, (index) => drawEllipse(...toPoint(16, 19 * index), 1 + (index % 2))),
    ),
  ],
  blue_grey_dots: [
    "A focal group of pepper-like blue or grey dots.",
    fillLesion(yellow),
    fillPath(blue, drawSpots(20, 0.9, 9, 28, 21)),
  ],
  broadened_network: [
    "Network lines that are as wide as their holes, or wider.",
    LESION,
    strokePath(brown, 3, drawMesh(4, 13)),
  ],
  eccentric_structureless: [
    "An off-centre area with no structure, of any colour but that of skin.",
    LESION,
    NETWORK,
    fillPath(brown, PATCH),
  ],
  white_lines: [
    "Lines that are whiter than the skin, often at right angles in polarised light.",
    LESION,
    strokePath(white, 1.5, "M14,19h10M19,26h13M28,12v9M16,27v7M24,30v7M31,31h5"),
  ],
  polymorphous_vessels: [
    "Two or more shapes of vessel in one lesion.",
    PINK_LESION,
    strokePath(red, 1.3, SQUIGGLES),
    fillPath(red, drawSpots(6, 1, 5, 31, 15)),
  ],
  polygons: [
    "Straight grey or brown lines that meet at angles, around areas larger than a network's holes.",
    LESION,
    strokePath(brown, 1.3, "M11,20l9,-9 8,8 -7,9zM28,19l10,5 -6,11 -11,-7"),
  ],
  pigmented_circles: [
    "Grey or brown rings around follicles, mostly on the face.",
    LESION,
    { ...strokePath("#5c5a63", 1.4, drawSpots(7, 2.8, 14)), fill: skin },
  ],
  parallel_ridge: [
    "Broad bands of pigment on the ridges, where the sweat pores open. It suggests melanoma.",
    strokePath(brown, 5.4, drawStripes(5, 7)),
    fillPath(
      white,
      repeat(15, (index) => drawEllipse(10 + 7 * (index % 5), 16 + 8 * Math.floor(index / 5), 0.8)),
    ),
  ],
  parallel_furrow: [
    "Thin lines of pigment in the furrows, between paler ridges. It suggests a naevus.",
    LESION,
    FURROWS,
  ],
  lattice: [
    "Lines in the furrows, with lines across the ridges. It suggests a naevus.",
    LESION,
    FURROWS,
    strokePath(brown, 1.2, "M10,19h14M17,28h14M24,13h7M31,22h7M17,35h7"),
  ],
  fibrillar: [
    "Fine lines that cross ridges and furrows at a slant, where the sole bears weight.",
    LESION,
    strokePath(
      brown,
      0.7,
      repeat(24, (index) => `M${11 + 9 * (index % 3)},${16 + 2.8 * Math.floor(index / 3)}l8,-4`),
    ),
  ],
  regular_nail_bands: [
    "Lengthwise lines of even width, spacing and colour.",
    NAIL,
    NAIL_BAND,
    strokePath(brown, 1, "M20,6V40M24,5V41M28,6V40"),
  ],
  irregular_nail_bands: [
    "Lengthwise lines that vary in width, spacing or colour, or are not parallel. They suggest melanoma.",
    NAIL,
    NAIL_BAND,
    strokePath(black, 3.4, "M21,7L18,39"),
    strokePath(brown, 1, "M25,5V25M27,6L31,39"),
  ],
  hutchinson_sign: [
    "Pigment that spreads from the nail onto the skin around it. It suggests melanoma.",
    NAIL,
    NAIL_BAND,
    fillPath(brown, drawEllipse(24, 42, 11, 4.5)),
  ],
  asymmetry: [
    "Of two perpendicular axes, those about which contour, colour or structure differs.",
    fillPath(tan, "M7,25q0,-15 14,-14q10,-9 19,-1q6,9 -3,18q-5,14 -19,11q-11,-3 -11,-14"),
    AXES,
  ],
  border: [
    "The eighths of the border at which the pigment pattern is sharply cut off.",
    LESION,
    fillPath(brown, "M24,24V5a19,19 0 0 1 19,19z"),
    strokePath(black, 0.6, drawRays(8, 45, 0, 23)),
  ],
  disorder: [
    "How unevenly colours and structures are arranged: 0 is none or mild, and 2 is marked.",
    LESION,
    fillPath(black, PATCH),
    strokePath(brown, 0.8, drawMesh(3, 6, 15, 22)),
    fillPath(blue, drawSpots(4, 1.8, 5, 24, 35)),
  ],
};

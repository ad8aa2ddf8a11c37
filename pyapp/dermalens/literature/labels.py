"""A quantity's name and value as a person reads them. The names themselves never change."""

import re

from dermalens.literature.features.reading import COUNT, LEVELS, RATIO, SHARE, Quantity

Rewrites = dict[str, str]
"""From a pattern in a name, whose underscores have become spaces, to its replacement."""

AREA: Rewrites = {
    "^absolute": "absolutely dark",
    "^relative": "relatively dark",
    " share$": ": part of the lesion",
    " patches$": ": number of patches",
    " offset$": ": offset from the centre, in radii",
    " grey$": ": mean brightness",
    "^grey:": "grey areas:",
}
AXES: Rewrites = {
    " best$": ", about the best axis",
    " across$": ", about the axis across it",
    " lower$": ", about the more symmetric axis",
    " higher$": ", about the less symmetric axis",
    "^(major|minor|diagonal|antidiagonal)$": r"about the \1 axis",
}
CLUSTERS: Rewrites = {
    r"^share (\d+)": r"colour \1",
    r"^islands (\d)": r"colour \1: number of islands",
    r"^largest (\d)": r"colour \1: largest island",
    r"^offset (\d)": r"colour \1: offset of the largest island, in radii",
}
REGIONS: Rewrites = {r" (\w+) (minus|over) (\w+)$": r": \1 \2 \3", "(inner|outer)": r"\1 band"}
BY_METHOD: dict[str, Rewrites] = {
    **dict.fromkeys(
        ("dark-areas", "grey-areas", "celebi-veil", "veil-shape", "patch-veil", "region-veil"), AREA
    ),
    **dict.fromkeys(("region-regression", "region-pigmentation", "fft-structures"), AREA),
    "diffusion-dots": AREA | {r"^radius (\w+)": r"distance from the centre, in radii: \1"},
    **dict.fromkeys(("stolz-asymmetry", "pellacani", "seidenari-blocks", "zortea"), AXES),
    "messadi-symmetry": AXES | {"^rate": "best of the four axes", "^central": "about the centre"},
    "schmid-saugeon": {r"^(\w+) (best|across)": r"\1 symmetry \2"} | AXES,
    "liu": {r"^(\w+) (best|across)": r"\1 72 \2", r" (\d+)": r" in \1 sectors"} | AXES,
    **dict.fromkeys(("kmeans-colours", "palette-colours", "colour-islands"), CLUSTERS),
    **dict.fromkeys(("periphery", "glcm-regions"), REGIONS),
    "size": {" mm2?$": ", to scale"},
    "celebi-folds": {" a1$": ", about the more symmetric axis", " a2$": ", about both axes"},
    "border-gradient": {r" (\d)$": r", rank \1 of 8"},
    "channel-histograms": {r" (\d)$": r", bin \1 of 8"},
    "gradient-histograms": {r" (\d)$": r", bin \1 of 8"},
    "joint-histogram": {r"^bin (\d)(\d)(\d)": r"bin: red \1, green \2, blue \3"},
    "relative-colour": {"^l ": "L* ", "^([ab]) ": r"\1* "},
    "wavelet-energies": {"^l ": "L*, ", "^([ab]) ": r"\1*, "},
    "generalised-moments": {"^([rgb]+) ": r"moment \1: "},
    "glcm": {r" (\d)$": r" at \1 px"},
    "lbp": {r"^radius (\d)": r"radius \1 px,"},
    "gabor": {r"^wavelength (\d+)": r"wavelength \1 px:"},
    "gaussian-derivatives": {r" (\d) ": r" at sigma \1 px: "},
}
FOR_ALL: Rewrites = {
    r"^(lab|luv) l\b": r"\1 L*",
    r"^(lab|luv) ([abuv])\b": r"\1 \2*",
    "^lab ": "CIELAB ",
    "^luv ": "CIELUV ",
    "^rgb ": "RGB ",
    "^hsv ": "HSV ",
    "psnr": "PSNR",
    "blue grey": "blue-grey",
    r"\bspread$": "standard deviation",
    r"\b(most|max)$": "maximum",
    r"\b(least|min)$": "minimum",
    r"\bvar$": "variance",
}
UNITLESS = (RATIO, COUNT, "index", "activation", "")


def format_label(method: str, name: str) -> str:
    label = name.replace("_", " ")
    for pattern, replacement in (BY_METHOD.get(method, {}) | FOR_ALL).items():
        label = re.sub(pattern, replacement, label)
    return label if label[1:2] == "*" else label[0].upper() + label[1:]


def _format_number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 5) + 0:.3g}"


def format_value(quantity: Quantity) -> str:
    """To three significant digits, with the unit in words that follow a number."""
    value, unit = quantity.value, quantity.unit
    if value is None:
        return "none"
    if unit == SHARE:
        return f"{round(100 * value, 1) + 0:g}%"
    number = _format_number(value)
    if unit in UNITLESS:
        return number
    if unit == "points" and value == 1:
        return "1 point"
    return f"{number} of 255" if unit == LEVELS else f"{number} {unit}"

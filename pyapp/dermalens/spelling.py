"""Parses numbers and codes as people type them. Ambiguous input raises ValueError."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from unicodedata import normalize

from dermalens import vocabulary

NUMBER_PATTERN = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,3})?)\s*(\D*)")
THOUSANDS_PATTERN = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
PER_PIXEL_PATTERN = re.compile(r"\s*(/|per|a)\s*(pixel|px)$")
MAX_NUMBER_LENGTH = 100

MILLIMETRES = dict.fromkeys(("mm", "millimetre", "millimeter"), "1")
LENGTHS = {
    **MILLIMETRES,
    **dict.fromkeys(("cm", "centimetre", "centimeter"), "10"),
    **dict.fromkeys(("μm", "um", "micron"), "0.001"),
}
YEARS = dict.fromkeys(("year", "yr", "y", "years old", "yo"), "1")
WEEKS = dict.fromkeys(("week", "wk", "w"), "1")
PERCENT = dict.fromkeys(("%", "percent", "per cent"), "0.01")
UNIT_FACTORS: Mapping[str, Mapping[str, str]] = {
    "mm_per_pixel": LENGTHS,
    "diameter_mm": LENGTHS,
    "age_years": YEARS | {"month": "0.0833333333"},
    "duration_weeks": WEEKS | {"day": "0.142857143", "month": "4.348", "year": "52.18"},
    "prevalence": PERCENT,
}
"""By option: the units that it accepts, and the factor from each to the option's own unit."""
DEFAULT_UNIT_FACTORS = MILLIMETRES | YEARS | WEEKS | PERCENT

SITE_SYNONYMS = {
    "nail": ("fingernail", "toenail", "thumbnail", "subungual", "periungual", "ungual"),
    "palm_sole": ("palm", "sole", "palms soles", "acral", "palmar", "plantar", "heel"),
    "mucosa": ("mucosal", "oral", "genital", "oral genital", "tongue", "vulva"),
    "scalp_neck": ("scalp", "neck", "nape"),
    "eyelid": (),
    "nose": ("nasal",),
    "lip": (),
    "ear": ("earlobe", "pinna"),
    "face": ("facial", "cheek", "forehead", "temple", "temporal", "chin", "jaw", "eyebrow"),
    "limb": (
        *("arm", "forearm", "elbow", "wrist", "leg", "thigh", "knee", "shin", "calf", "ankle"),
        "extremity",
    ),
    "trunk": (
        *("back", "chest", "abdomen", "torso", "breast", "pectoral", "flank", "buttock"),
        *("shoulder", "scapula", "lumbar"),
    ),
}
"""The more specific sites first. Hand, foot and head are absent: each spans two sites."""
SYNONYMS: Mapping[str, tuple[str, ...]] = {
    **SITE_SYNONYMS,
    "left": ("l",),
    "right": ("r",),
    "midline": ("middle", "centre", "center"),
    "female": ("f", "woman"),
    "male": ("m", "man"),
    "dermoscopic": ("dermoscopy", "dermatoscopic", "dermatoscopy"),
    "clinical": ("close up",),
    "growing": ("growth", "grown", "enlarging"),
    "changed": ("changing", "change"),
    "bleeding": ("bleeds", "oozing"),
    "not_healing": ("non healing",),
    "crust_or_ulcer": ("crust", "crusted", "ulcer", "ulcerated"),
    "itch": ("itchy", "itching", "itches"),
    "irregular_colour": ("irregular color",),
    "naevus": ("nevus", "mole"),
    "seborrhoeic_keratosis": ("seborrheic keratosis",),
    "haemorrhage": ("hemorrhage",),
    "suspected_melanoma": ("melanoma",),
    "suspected_scc": ("scc", "squamous cell carcinoma"),
    "suspected_bcc": ("bcc", "basal cell carcinoma"),
    "precursor": ("actinic keratosis", "bowen's disease"),
}
POSITION_PATTERN = re.compile(r"^((upper|lower|mid|anterior|posterior|lateral|medial)_)+")


def normalise_key(text: str) -> str:
    """Lower-case words joined by underscores, without apostrophes or other punctuation."""
    folded = re.sub("['\u2019]", "", normalize("NFKC", text).casefold())
    return "_".join(re.findall(r"[^\W_]+", folded))


def parse_number(text: str, name: str = "the value") -> float:
    """Accepts a decimal comma and a unit. For a `name` in `UNIT_FACTORS`, converts to its unit."""
    normalised = normalize("NFKC", text).strip().casefold().replace("\u2212", "-")
    match = NUMBER_PATTERN.fullmatch(normalised) if len(normalised) <= MAX_NUMBER_LENGTH else None
    if match is None:
        raise ValueError(f"{name} must be one number, such as 2.5; got {text!r:.80}")
    digits, unit = match.groups()
    if THOUSANDS_PATTERN.fullmatch(digits):
        readings = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise ValueError(f"{name} must be written as {readings}; got {text!r}")
    factors = UNIT_FACTORS.get(name, DEFAULT_UNIT_FACTORS)
    unit = PER_PIXEL_PATTERN.sub("", unit)
    factor = factors.get(unit) or factors.get(unit.removesuffix("s")) if unit else "1"
    if factor is None:
        raise ValueError(f"{name} must have no unit, or one of {', '.join(factors)}; got {text!r}")
    # Decimal arithmetic makes "7%" exactly the float 0.07.
    return float(Decimal(digits.replace(",", ".")) * Decimal(factor))


def get_spellings(code: str) -> set[str]:
    """The normalised keys of the code itself, its label and its synonyms."""
    names = (code, vocabulary.LABELS.get(code, code), *SYNONYMS.get(code, ()))
    return {normalise_key(name) for name in names}


def parse_code(name: str, value: object, allowed: Collection[str]) -> str:
    """The member of `allowed` that `value` spells: in any case, by label or by synonym."""
    if isinstance(value, str):
        if value in allowed:
            return str(value)
        key = normalise_key(value)
        site_key = POSITION_PATTERN.sub("", key)
        matches = [
            code
            for code in allowed
            if (site_key if code in SITE_SYNONYMS else key) in get_spellings(code)
        ]
        if len(matches) == 1:
            return matches[0]
    raise ValueError(f"{name} must be one of {', '.join(allowed)}; got {value!r}")

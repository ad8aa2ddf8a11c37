"""The ABCD rule of dermoscopy (Stolz et al., 1994). Its D is structures, not diameter."""

from dataclasses import replace
from typing import Literal

from dermalens.rules.checklist import Facts, Tally
from dermalens.vocabulary import COLOURS, STRUCTURES

WEIGHTS = {"asymmetry": 1.3, "border": 0.1, "colours": 0.5, "structures": 0.5}
SUSPICIOUS_FROM, HIGHLY_SUSPICIOUS_ABOVE = 4.75, 5.45


def stolz(facts: Facts) -> Tally:
    """Its items are in the order of `WEIGHTS`, and their total runs from 1.0 to 8.9.

    D counts branched streaks wherever they lie. The detector knows only those at the border, so
    the item asks for both.
    """
    structures = facts.count_of("Structures", *STRUCTURES, points=WEIGHTS["structures"])
    items = [
        facts.item("asymmetry", WEIGHTS["asymmetry"]),
        facts.item("border", WEIGHTS["border"]),
        facts.count_of("Colours", *COLOURS, points=WEIGHTS["colours"]),
        replace(structures, asks=(*structures.asks, "branched_streaks")),
    ]
    return Tally.positive_from(SUSPICIOUS_FROM, items)


def level(tds: float) -> Literal["below_threshold", "suspicious", "highly_suspicious"]:
    if tds > HIGHLY_SUSPICIOUS_ABOVE:
        return "highly_suspicious"
    return "suspicious" if tds >= SUSPICIOUS_FROM else "below_threshold"

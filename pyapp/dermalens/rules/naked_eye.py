"""The checklists that need no dermatoscope."""

from dermalens.rules.checklist import Facts, Item, Tally

ABCDE_DIAMETER_MM = 6


def abcde(facts: Facts) -> Tally:
    """Abbasi et al., 2004. Its D is diameter, unlike Stolz's."""
    items = [
        *map(facts.item, ("asymmetric_shape", "irregular_shape", "irregular_colour")),
        Item(f"Diameter of {ABCDE_DIAMETER_MM} mm or more", facts.at_least_mm(ABCDE_DIAMETER_MM)),
        facts.any_of("Evolving", "growing", "changed", "new", "bleeding", "itch"),
    ]
    return Tally.positive_from(1, items)


def nice(facts: Facts) -> Tally:
    """The weighted seven-point checklist of NICE guideline NG12."""
    items = [
        *(facts.item(name, 2) for name in ("growing", "irregular_shape", "irregular_colour")),
        Item("Diameter of 7 mm or more", facts.at_least_mm(7)),
        *map(facts.item, ("inflamed", "bleeding", "itch")),
    ]
    return Tally.positive_from(3, items)

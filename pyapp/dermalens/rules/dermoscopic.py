"""The other checklists of dermoscopy."""

from dermalens.rules.checklist import NO, UNKNOWN, YES, Facts, Item, Span, Tally, total
from dermalens.vocabulary import ASYMMETRIES, COLOURS, SEVEN_POINT_CRITERIA

MAJOR_CRITERIA = ("atypical_network", "blue_white_veil", "atypical_vessels")
MENZIES_COLOURS = ("red", "light_brown", "dark_brown", "blue_grey", "black")
MENZIES_FEATURES = (
    *("blue_white_veil", "brown_dots", "pseudopods", "radial_streaming"),
    *("scar_like_depigmentation", "peripheral_black_dots", "blue_grey_dots", "broadened_network"),
)
BLUE_OR_WHITE = (
    *("blue_white_veil", "regression", "blue_grey", "blue_grey_dots"),
    *("white", "white_lines", "scar_like_depigmentation"),
)
ADULT_YEARS = 18
RADIAL_LINES = ("irregular_streaks", "pseudopods", "radial_streaming")
SMALL_UNDER_MM = 6


def seven_point_1998(facts: Facts) -> Tally:
    """Argenziano et al., 1998."""
    items = [facts.item(name, 2 if name in MAJOR_CRITERIA else 1) for name in SEVEN_POINT_CRITERIA]
    return Tally.positive_from(3, items)


def seven_point_2011(facts: Facts) -> Tally:
    """Argenziano et al., 2011."""
    return Tally.positive_from(1, [facts.item(name) for name in SEVEN_POINT_CRITERIA])


def three_point(facts: Facts) -> Tally:
    """Soyer et al., 2004. Its third point is for any blue or white colour at all."""
    items = [
        facts.any_of("Asymmetry of colour or structure", *ASYMMETRIES),
        facts.item("atypical_network"),
        facts.any_of("Blue or white structures", *BLUE_OR_WHITE),
    ]
    return Tally.positive_from(2, items)


def menzies(facts: Facts) -> Tally:
    """Menzies et al., 1996. He counts blue and grey apart, so blue-grey is one colour or two."""
    colours = facts.count_of("", *MENZIES_COLOURS).count + Span(0, facts["blue_grey"].most)
    negatives = [
        facts.item("symmetric_pattern", 0),
        Item("A single colour", ~colours.reaches(2), 0, MENZIES_COLOURS),
    ]
    features = [
        *map(facts.item, MENZIES_FEATURES),
        Item("Five or six colours", colours.reaches(5), 1, MENZIES_COLOURS),
    ]
    return Tally(
        negatives + features,
        ~(negatives[0].count | negatives[1].count) & total(features).reaches(1),
        "Positive if neither of the first two holds, and any of the others does.",
    )


def cash(facts: Facts) -> Tally:
    """Henning et al., 2007: colours, architecture, symmetry and homogeneity."""
    structures = [
        facts.item("network"),
        facts.any_of("Dots or globules", "dots", "globules"),
        *map(facts.item, ("streaks", "blue_white_veil", "regression", "irregular_blotches")),
        facts.item("polymorphous_vessels"),
    ]
    asked = tuple(name for item in structures for name in item.asks)
    items = [
        facts.count_of("Colours", *COLOURS),
        facts.item("disorder"),
        facts.item("asymmetry"),
        Item("Structures", total(structures) | YES, 1, asked),
    ]
    return Tally.positive_from(8, items)


def chaos_and_clues(facts: Facts) -> Tally:
    """Rosendahl et al., 2012. A patient of unknown age is taken to be an adult."""
    chaos = facts.any_of("Chaos: asymmetry of colour or structure", *ASYMMETRIES, points=0)
    clues = [
        *map(facts.item, ("eccentric_structureless", "broadened_network")),
        facts.any_of("Grey or blue structures", "blue_grey", "blue_grey_dots"),
        facts.item("peripheral_black_dots"),
        facts.any_of("Segmental radial lines or pseudopods", *RADIAL_LINES),
        *map(facts.item, ("white_lines", "polymorphous_vessels", "parallel_ridge", "polygons")),
    ]
    clue = total(clues).reaches(1)
    adult = NO if facts.age_years is not None and facts.age_years < ADULT_YEARS else YES
    head = UNKNOWN if facts.site is None else YES * (facts.site in {"face", "scalp_neck"})
    changing = facts.any_of("", "growing", "changed")
    nodular_or_small = facts["raised"] | ~facts.at_least_mm(SMALL_UNDER_MM)
    grey = facts.any_of("", "blue_grey", "blue_grey_dots", "pigmented_circles")
    exceptions = [
        Item("Exception: changing, in an adult", changing.count & adult, 0, changing.asks),
        Item("Exception: nodular or small, with a clue", nodular_or_small & clue, 0, ("raised",)),
        Item("Exception: grey or circles on head or neck", grey.count & head, 0, grey.asks),
        Item("Exception: parallel ridges", facts["parallel_ridge"], 0, ("parallel_ridge",)),
    ]
    return Tally(
        [chaos, *clues, *exceptions],
        (chaos.count & clue) | sum((item.count for item in exceptions), NO).reaches(1),
        "Positive with chaos and any clue, or with any exception.",
    )


def braaff(facts: Facts) -> Tally:
    """Lallas et al., 2015, for palms and soles."""
    points = {
        "irregular_blotches": 1,
        "parallel_ridge": 3,
        "asymmetric_structure": 1,
        "asymmetric_colour": 1,
        "parallel_furrow": -1,
        "fibrillar": -1,
    }
    return Tally.positive_from(1, [facts.item(name, each) for name, each in points.items()])

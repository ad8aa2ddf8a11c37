"""What dermoscopic clues and positive checklists call for."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from dermalens.advice.actions import EIGHTEEN_WEEKS, FOUR_WEEKS, TWO_WEEKS, Cause, Step
from dermalens.advice.wording import join_labels
from dermalens.options import Options
from dermalens.rules.checklist import Facts
from dermalens.rules.scoring import Rule

MAJOR_CLUES = (
    *("atypical_network", "blue_white_veil", "atypical_vessels", "broadened_network"),
    *("pseudopods", "radial_streaming", "scar_like_depigmentation", "negative_network"),
    *("polymorphous_vessels", "parallel_ridge", "irregular_nail_bands", "hutchinson_sign"),
)
"""Each refers by itself, at every site, once a clinician has set it."""
MINOR_CLUES = (
    *("irregular_streaks", "irregular_dots_globules", "irregular_blotches", "regression"),
    *("peripheral_black_dots", "blue_grey_dots", "eccentric_structureless", "white_lines"),
    *("polygons", "pigmented_circles"),
)
"""One rules out `low`. In a melanocytic lesion, two refer."""
BCC_CLUES = ("arborising_vessels", "ovoid_nests", "leaf_like_areas")
"""Each calls for the routine referral of a basal cell carcinoma, once a clinician has set it."""
CARCINOMA_CLUES = ("ulceration", "keratin", "white_circles")
"""Squamous cell carcinomas show these, but so do other lesions. One rules out `low`."""
CARCINOMA_FEATURES = ("atypical_vessels", "white_lines", "blue_grey_dots")
"""A basal or squamous cell carcinoma shows these too, so in one they are no clue to melanoma."""
SOFTWARE_MAJOR_CLUES = ("atypical_network", "blue_white_veil", "atypical_vessels")
"""The major criteria of the seven-point checklist, which have detectors."""
FURROW_PATTERNS = ("parallel_furrow", "lattice")  # a lattice is furrows with lines across them
STARBURST_REFERRAL_YEARS = 30  # Reed and Spitz naevi are lesions of the young


def _select_clues(
    clues: Collection[str], present: Collection[str], *, is_carcinoma: bool
) -> list[str]:
    explained = CARCINOMA_FEATURES if is_carcinoma else ()
    return [name for name in clues if name in present and name not in explained]


def find_clinician_clue_causes(
    options: Options, *, is_melanocytic: bool, is_carcinoma: bool
) -> Iterator[Cause]:
    present = [name for name, value in options.findings.items() if value]
    major, minor = (
        _select_clues(clues, present, is_carcinoma=is_carcinoma)
        for clues in (MAJOR_CLUES, MINOR_CLUES)
    )
    if options.pattern == "starburst":
        is_young = options.age_years is not None and options.age_years < STARBURST_REFERRAL_YEARS
        (minor if is_young else major).append("starburst")
    if clues := major + minor:
        message = f"The clinician has recorded clues to melanoma: {join_labels(clues)}."
        if major or (is_melanocytic and len(minor) >= 2):
            yield Cause("melanoma_clues", message, Step.REFER_URGENTLY, TWO_WEEKS)
        else:
            yield Cause("melanoma_clues", message, Step.EXAMINE, FOUR_WEEKS)
    if clues := [name for name in BCC_CLUES if name in present]:
        message = f"The clinician has recorded clues to basal cell carcinoma: {join_labels(clues)}."
        yield Cause("bcc_clues", message, Step.REFER, EIGHTEEN_WEEKS)
    if clues := [name for name in CARCINOMA_CLUES if name in present]:
        message = f"The clinician has recorded possible signs of carcinoma: {join_labels(clues)}."
        yield Cause("carcinoma_clues", message, Step.EXAMINE, FOUR_WEEKS)


def find_unanswered_causes(
    options: Options, software_findings: Collection[str], *, is_carcinoma: bool
) -> Iterator[Cause]:
    """`software_findings` are present by the software, and no clinician has answered them."""
    if clues := _select_clues(SOFTWARE_MAJOR_CLUES, software_findings, is_carcinoma=is_carcinoma):
        message = (
            f"The software may have found a major clue to melanoma ({join_labels(clues)}), so a "
            "low score is not trusted. Confirm or reject it under Findings."
        )
        yield Cause("unanswered_clue", message, Step.EXAMINE, FOUR_WEEKS)
    answers = options.findings
    is_answered = "parallel_ridge" in answers or any(map(answers.get, FURROW_PATTERNS))
    if options.site == "palm_sole" and not is_answered:
        message = (
            "On a palm or sole, pigment on the ridges suggests melanoma, and the software cannot "
            "tell ridges from furrows. Answer that under Findings."
        )
        yield Cause("ridge_or_furrow", message, Step.EXAMINE, FOUR_WEEKS)


def find_checklist_causes(
    rules: Mapping[str, Rule], entered: Facts, photo_diameter_mm: float | None
) -> Iterator[Cause]:
    """A checklist counts on what a person entered, and on a diameter measured in the photo."""
    measured = replace(entered, diameter_mm=entered.diameter_mm or photo_diameter_mm)
    for name, rule in rules.items():
        if rule.is_positive(measured):
            basis = "" if rule.is_positive(entered) else ", with the size measured in the photo"
            message = f"{rule.title} is positive on the recorded history and findings{basis}."
            yield Cause(f"{name}_positive", message, Step.REFER_URGENTLY, TWO_WEEKS)

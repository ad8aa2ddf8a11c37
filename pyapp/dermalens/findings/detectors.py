"""What the software says of each finding: by rule and, once the classifier has run, by detector.

A finding's score and its region come from one map of log odds. The score is that map's mean over
the finding's candidate pixels, and the region is the candidates where it reaches the limit.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dermalens.findings.colours import COLOURS, COUNTS_FROM, Colours, colours_of, limit_offset
from dermalens.findings.cues import compute_cues
from dermalens.findings.dermoscopy import Dermoscopy
from dermalens.findings.patches import PatchGrid
from dermalens.findings.regions import CONFOUNDED_BY, select_drawn_region
from dermalens.findings.symmetry import Axis, respects_at, worst_first
from dermalens.models.calibration import Calibration, Detector
from dermalens.models.request import Outputs
from dermalens.models.views import GRID_SIDE
from dermalens.types import Box, Finding, Lesion, Plane
from dermalens.vocabulary import STRUCTURES

LEAST_AUC = 0.65  # with some dozens of positives, a lower figure cannot be told from chance
AXIS_DETECTORS = ("asymmetry", "asymmetry_twice")  # about one axis or more; about both
OFFSET_DETECTORS = {f"{name}_offset": name for name in COLOURS}
BLOOD_FINDINGS = ("ulceration", "lacunae")  # their regions do not depend on the colour map
WHOLE_LESION = "lesion"  # the pooling weights of a finding that has no candidate rule
BACKGROUND_WEIGHT = 0.02  # of any pixel of the lesion, so that a finding with no candidate scores


@dataclass(frozen=True, eq=False)
class Detection:
    """The software's findings, and the colour map that the colours among them are read from."""

    findings: dict[str, Finding]
    colours: Colours


def _score_amount(amount: float, limit: float) -> float:
    """A score that is a half at the limit."""
    return amount / (amount + limit)


def _describe_asymmetry(
    axes: tuple[Axis, Axis], grade: int, score: float | None
) -> dict[str, Finding]:
    findings = {"asymmetry": Finding(grade, score, "automatic")}
    for respect in ("colour", "structure"):
        present = any(respect in each for each in respects_at(grade, axes))
        excess = max(axis.excess[respect] for axis in axes)
        findings[f"asymmetric_{respect}"] = Finding(present, _score_amount(excess, 1), "automatic")
    return findings


def _describe_colours(colours: Colours) -> dict[str, Finding]:
    return {
        name: Finding(name in colours.present, _score_amount(share, COUNTS_FROM), "automatic")
        for name, share in colours.shares.items()
    }


def detect_by_rule(dermoscopy: Dermoscopy, colours: Colours | None = None) -> Detection:
    """Stolz's four letters, with no classifier. `colours` replaces the pixel rules' own map."""
    axes, colours = dermoscopy.axes, colours or dermoscopy.colours
    findings = {"border": Finding(dermoscopy.abrupt_eighths.count(True), None, "automatic")}
    for name, found in dermoscopy.structures.items():
        region, amount = dermoscopy.candidates[name], found.amount
        if name == "structureless":  # no detector refines it
            drawn = select_drawn_region(name, region, colours, dermoscopy.area)
            region = np.zeros_like(region) if drawn is None else drawn
        if found.unit == "share":
            amount = int(np.count_nonzero(region)) / max(dermoscopy.area, 1)
        score, is_present = _score_amount(amount, found.counts_from), amount >= found.counts_from
        findings[name] = Finding(is_present, score, "automatic", region if is_present else None)
    findings |= _describe_asymmetry(axes, sum(bool(axis.asymmetric_in) for axis in axes), None)
    return Detection(findings | _describe_colours(colours), colours)


def compute_pixel_cue(dermoscopy: Dermoscopy, name: str) -> float:
    """The input of `Detector.place_weight`, from 0 to 1."""
    if name in AXIS_DETECTORS:
        axis = worst_first(dermoscopy.axes)[AXIS_DETECTORS.index(name)]
        return _score_amount(max(axis.excess.values()), 1)
    if name not in dermoscopy.candidates:
        return 0
    return math.sqrt(np.count_nonzero(dermoscopy.candidates[name]) / max(dermoscopy.area, 1))


def compute_pooling_weights(
    dermoscopy: Dermoscopy, lesion: Lesion, grid: PatchGrid
) -> dict[str, Plane]:
    """Each patch's weight in a score, by finding or `WHOLE_LESION`. They sum to 1."""
    background = BACKGROUND_WEIGHT * grid.count_pixels(lesion.body) + np.float32(1e-6)
    counts = {n: grid.count_pixels(mask) + background for n, mask in dermoscopy.candidates.items()}
    counts[WHOLE_LESION] = background
    return {name: each / each.sum() for name, each in counts.items()}


def _compute_sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def _imply_spots(findings: Mapping[str, Finding]) -> dict[str, Finding]:
    """Irregular dots or globules are dots or globules: if neither was found, the likelier is."""
    irregular, spots = findings.get("irregular_dots_globules", Finding()), ("dots", "globules")
    if not irregular.value or any(findings[name].value for name in spots):
        return {}
    name = max(spots, key=lambda name: findings[name].score or 0)
    return {name: replace(findings[name], value=True, source="automatic", region=irregular.region)}


def _compute_log_odds(
    dermoscopy: Dermoscopy, outputs: Outputs, detectors: Mapping[str, Detector]
) -> dict[str, Plane]:
    """For each detector, the log odds of each patch."""
    cues, maps = compute_cues(dermoscopy), {}
    # A classifier that was exported by an earlier release has no `finding_patches`.
    by_patch = outputs.get("finding_patches", np.zeros((1, GRID_SIDE**2, len(detectors))))
    for index, (name, detector) in enumerate(detectors.items()):
        constant = detector.bias + sum(w * cues[cue] for cue, w in detector.cue_weights.items())
        if detector.place_weight:
            constant += detector.place_weight * compute_pixel_cue(dermoscopy, name)
        scores = outputs["findings"][0, index] + by_patch[0, :, index]
        maps[name] = np.asarray(detector.network_weight * scores + constant, np.float32)
    return maps


def detect_findings(
    dermoscopy: Dermoscopy, lesion: Lesion, view: Box, outputs: Outputs, calibration: Calibration
) -> Detection:
    """Findings and global patterns. A detector that is near to chance leaves its value unknown."""
    grid = PatchGrid.from_view(lesion, view)
    pooling = compute_pooling_weights(dermoscopy, lesion, grid)
    maps = _compute_log_odds(dermoscopy, outputs, calibration.detectors)
    pooled = {n: float(pooling.get(n, pooling[WHOLE_LESION]) @ each) for n, each in maps.items()}
    offsets = {
        colour: float(limit_offset(pooled.pop(name), dermoscopy.colours.shares[colour]))
        for name, colour in OFFSET_DETECTORS.items()
        if name in maps
    }

    def describe_finding(name: str, colours: Colours) -> Finding:
        score, limit = _compute_sigmoid(pooled[name]), calibration.detectors[name].present_from
        if calibration.trust[name].auc < LEAST_AUC:
            return Finding(score=score)
        region = None
        if score >= limit and name in dermoscopy.candidates:
            is_scoring = grid.upsample(maps[name]) >= math.log(limit / (1 - limit))
            pixels = dermoscopy.candidates[name] & is_scoring
            region = select_drawn_region(name, pixels, colours, dermoscopy.area)
        return Finding(score >= limit, score, "automatic", region)

    blood = {n: describe_finding(n, dermoscopy.colours) for n in BLOOD_FINDINGS if n in pooled}
    blood_regions = [each.region for each in blood.values() if each.region is not None]
    colours = colours_of(lesion, offsets, blood_regions)
    findings = {n: blood.get(n) or describe_finding(n, colours) for n in pooled}
    findings |= _describe_colours(colours)
    for confounder, names in CONFOUNDED_BY.items():
        if findings.get(confounder, Finding()).value:
            findings |= {n: replace(findings[n], region=None) for n in findings.keys() & names}
    one, both = (findings.pop(name, Finding()) for name in AXIS_DETECTORS)
    if one.value is not None and both.value is not None:
        grade = 2 if both.value else int(one.value)
        findings |= _describe_asymmetry(dermoscopy.axes, grade, one.score)
    findings = detect_by_rule(dermoscopy, colours).findings | findings
    return Detection(findings | _imply_spots(findings), colours)


def add_default_structure(findings: Mapping[str, Finding]) -> dict[str, Finding]:
    """Stolz's D runs from 1: with no structure found, a lesion is structureless, not localised."""
    default = findings["structureless"]
    if default.source == "clinician" or any(findings[name].value for name in STRUCTURES):
        return dict(findings)
    return {**findings, "structureless": replace(default, value=True)}

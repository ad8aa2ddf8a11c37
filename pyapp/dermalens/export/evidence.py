"""What each ABCD letter rests on, as JSON that a page can draw and put into words."""

import math

import numpy as np

from dermalens.features.border import eighth_of_each_point
from dermalens.findings.colours import COUNTS_FROM
from dermalens.findings.measurement import Measured
from dermalens.findings.structures import measure_regions
from dermalens.findings.symmetry import Axis, respects_at
from dermalens.rules.assessment import Assessment
from dermalens.schema.findings import AxisDocument, Evidence
from dermalens.types import Lesion, Photo, Points

AXIS_OVERHANG = 0.15  # of the lesion's radius


def rounded_points(points: Points) -> list[list[float]]:
    return list(points.round(1).tolist())


def _axis(axis: Axis, respects: list[str], lesion: Lesion, photo: Photo) -> AxisDocument:
    outline, angle = lesion.outline, math.radians(axis.degrees)
    direction = np.array([math.cos(angle), math.sin(angle)])
    along = (outline.points - outline.centre) @ direction
    overhang = AXIS_OVERHANG * outline.radius
    ends = outline.centre + np.outer([along.min() - overhang, along.max() + overhang], direction)
    return {
        "ends": rounded_points(photo.to_original(ends + lesion.origin)),
        "asymmetric_in": respects,
    }


def describe_evidence(measured: Measured, assessment: Assessment) -> Evidence | None:
    """None for a clinical photo."""
    dermoscopy, colours, lesion = measured.dermoscopy, assessment.colours, measured.lesion
    if dermoscopy is None or colours is None:
        return None
    respects = respects_at(assessment.findings["asymmetry"].value or 0, dermoscopy.axes)
    amounts = measure_regions(dermoscopy.structures, assessment.findings, dermoscopy.area)
    return {
        "axes": [
            _axis(axis, own, lesion, measured.located.photo)
            for axis, own in zip(dermoscopy.axes, respects, strict=True)
        ],
        "abrupt_eighths": dermoscopy.abrupt_eighths,
        "outline_eighths": eighth_of_each_point(lesion).tolist(),
        # Rounded down, so that no share under `colours_from` is shown as reaching it.
        "colours": {name: math.floor(1e4 * share) / 1e4 for name, share in colours.shares.items()},
        "colours_from": COUNTS_FROM,
        "structures": {
            name: {"amount": round(found.amount, 4), "unit": found.unit}
            for name, found in amounts.items()
        },
    }

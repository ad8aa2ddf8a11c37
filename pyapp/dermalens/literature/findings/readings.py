"""The default analysis's four letters as readings, to stand beside the literature's methods.

As features they rest on the pixel rules alone. `describe_assessed` gives the same quantities as an
analysis finds them, with the classifier.
"""

import numpy as np

from dermalens.features.asymmetry import mirror_differences
from dermalens.features.border import drop_by_eighth
from dermalens.findings.colours import SWATCHES, Colours, colours_of
from dermalens.findings.dermoscopy import ABRUPT_DROP, Dermoscopy
from dermalens.findings.structures import Structure, measure_regions, structures_of
from dermalens.findings.symmetry import Axis, best_axes
from dermalens.literature.features.reading import (
    COUNT,
    RATIO,
    SHARE,
    Reading,
    in_unit,
    mean_and_spread,
)
from dermalens.literature.features.specimen import Specimen
from dermalens.literature.findings.naming import named_reading
from dermalens.rules.assessment import Assessment

ASYMMETRY_UNITS = {"contour": SHARE, "colour": "CIELAB", "structure": RATIO}


def _describe_axes(specimen: Specimen, axes: tuple[Axis, Axis], grade: int) -> Reading:
    quantities = in_unit("points", {"score": grade})
    for name, unit in ASYMMETRY_UNITS.items():
        lower, higher = sorted(axis.differences[name] for axis in axes)
        quantities += in_unit(unit, {f"{name}_lower": lower, f"{name}_higher": higher})
    angles = np.radians([axis.degrees for axis in axes])
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return Reading(quantities, lines=[specimen.through_centre(each) for each in directions])


def stolz_asymmetry(specimen: Specimen) -> Reading:
    """Stolz's A, and how contour, colour and structure differ about the two best axes."""
    axes = best_axes(mirror_differences(specimen.lesion, specimen.texture.energy))
    return _describe_axes(specimen, axes, sum(bool(axis.asymmetric_in) for axis in axes))


def stolz_border(specimen: Specimen) -> Reading:
    """Stolz's B, and how steeply lightness rises across the eighths of the border."""
    drops = np.array([drop for drop in drop_by_eighth(specimen.lesion) if drop is not None])
    return Reading(
        in_unit("points", {"score": np.count_nonzero(drops > ABRUPT_DROP)})
        + in_unit("CIELAB", mean_and_spread("drop", drops))
    )


def _describe_colours(specimen: Specimen, colours: Colours) -> Reading:
    return Reading(
        in_unit(COUNT, {"colours": len(colours.present)}) + in_unit(SHARE, colours.shares),
        named_reading(specimen, colours.map[specimen.mask], SWATCHES).picture,
        swatches=SWATCHES,
    )


def stolz_colours(specimen: Specimen) -> Reading:
    """Stolz's six colours, by rules in CIELAB that are relative to the surrounding skin."""
    return _describe_colours(specimen, colours_of(specimen.lesion))


def _describe_structures(structures: dict[str, Structure]) -> Reading:
    return Reading(
        [
            q
            for name, found in structures.items()
            for q in in_unit(found.unit, {name: found.amount})
        ],
        np.any([found.where for name, found in structures.items() if name != "structureless"], 0),
    )


def stolz_structures(specimen: Specimen) -> Reading:
    """Stolz's five structures, from the lines and spots in the lesion's lightness."""
    return _describe_structures(structures_of(specimen.lesion, specimen.texture))


def describe_assessed(
    specimen: Specimen, dermoscopy: Dermoscopy, assessment: Assessment
) -> dict[str, Reading]:
    """The readings of the letters that the classifier has a say in, by the method's name."""
    findings, colours = assessment.findings, assessment.colours or dermoscopy.colours
    structures = measure_regions(dermoscopy.structures, findings, dermoscopy.area)
    grade = findings["asymmetry"].value or 0
    return {
        "stolz-asymmetry": _describe_axes(specimen, dermoscopy.axes, grade),
        "stolz-colours": _describe_colours(specimen, colours),
        "stolz-structures": _describe_structures(structures),
    }

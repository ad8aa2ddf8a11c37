"""A lesion's change as JSON."""

import cmath
import math

import numpy as np

from dermalens.followup.change import Alignment, Change
from dermalens.followup.size import Obstacle
from dermalens.followup.transform import to_points, to_positions
from dermalens.record.wording import format_ratio
from dermalens.schema.change import ChangeDocument
from dermalens.types import SCHEMA_VERSION
from dermalens.version import __version__

SCALE_TEXTS = {"skin": "the skin around it", "calibration": "calibration"}
OBSTACLE_TEXTS: dict[Obstacle, str] = {
    "no_scale": "That needs the same skin around the lesion in both photos, or a scale for each.",
    "hidden_border": "Most of the lesion's border is out of view in one of the photos.",
    "half_hidden_border": "Over half of the lesion's border is out of view, and it may grow there.",
    "imprecise": (
        "The photos do not align precisely enough. Show more skin around the lesion, or give "
        "each photo a scale."
    ),
    "outlines_differ": (
        "The two outlines differ in size, although the texture has hardly moved. Check that both "
        "follow the same border, and compare the photos by eye."
    ),
}
MENTIONED_HIDDEN_SHARE = 0.1


def _describe_size(change: Change, alignment: Alignment) -> str:
    size, hidden_share = alignment.size, alignment.border.hidden_share
    if not (size.area_ratio and size.interval and change.diameter_ratio and alignment.scale):
        reason = OBSTACLE_TEXTS[size.obstacle or "no_scale"]
        return f"Size was not measured, so growth is not ruled out. {reason}"
    low, high = map(format_ratio, size.interval)
    text = (
        f"Area {format_ratio(size.area_ratio)} (95% interval {low} to {high}), diameter "
        f"{format_ratio(change.diameter_ratio)}, with the scale taken from "
        f"{SCALE_TEXTS[alignment.scale.source]}."
    )
    if alignment.border.is_core:
        text += " This is of the darker part, which has grown more than the outline."
    if hidden_share >= MENTIONED_HIDDEN_SHARE:
        text += (
            f" {hidden_share:.0%} of the border is out of view, and growth there is not ruled out."
        )
    return text


def _summarise_change(change: Change) -> str:
    """The size, and then every cause that its figure does not already state."""
    alignment, causes = change.alignment, change.advice.reasons if change.advice else []
    if alignment is None:
        return causes[0].message
    stated = ("grown", "shrunk") if alignment.size.area_ratio else ()
    messages = (cause.message for cause in causes if cause.code not in stated)
    return " ".join([_describe_size(change, alignment), *messages])


def _compute_matrix(change: Change, alignment: Alignment) -> list[float]:
    """The alignment, between the pixels of the two originals."""
    working = change.before.located.photo.from_original([[0, 0], [1, 0], [0, 1]])
    moved = to_points(alignment.transform(to_positions(working)))
    origin, along_x, along_y = change.after.located.photo.to_original(moved)
    return list(
        np.column_stack([along_x - origin, along_y - origin, origin]).round(5).ravel().tolist()
    )


def _round_figure(value: float | None) -> float | None:
    return None if value is None else round(value, 3)


def build_change_document(change: Change) -> ChangeDocument:
    document: ChangeDocument = {
        "schema": SCHEMA_VERSION,
        "status": "ok",
        "same_lesion": change.alignment is not None,
        "likeness": round(change.registration.likeness, 3),
        "summary": _summarise_change(change),
        "area_ratio": None,
        "area_interval": None,
        "diameter_ratio": _round_figure(change.diameter_ratio),
        "scale_from": None,
        "turn_degrees": None,
        "transform": None,
        "uneven_growth_hour": change.uneven_growth_hour,
        "shape_difference": _round_figure(change.shape_difference),
        "compactness_ratio": _round_figure(change.compactness_ratio),
        "colours": {
            name: [round(share, 3) for share in pair] for name, pair in change.colour_shares.items()
        },
        "new_colours": [],
        "new_structures": [],
        "advice": change.advice.to_dict() if change.advice else None,
        "sha256": [each.located.photo.sha256 for each in (change.before, change.after)],
        "version": __version__,
    }
    if alignment := change.alignment:
        document["turn_degrees"] = round(math.degrees(cmath.phase(alignment.transform.factor)), 1)
        document["transform"] = _compute_matrix(change, alignment)
        document["new_colours"] = [*alignment.appearance.colours]
        document["new_structures"] = [*alignment.appearance.structures]
        if (size := alignment.size).area_ratio and size.interval and alignment.scale:
            document["area_ratio"] = round(size.area_ratio, 3)
            document["area_interval"] = [round(each, 3) for each in size.interval]
            document["scale_from"] = alignment.scale.source
    return document

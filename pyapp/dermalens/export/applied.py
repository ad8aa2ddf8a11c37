"""A method's answer as JSON and as a picture."""

from dataclasses import asdict
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from dermalens.literature import catalogue
from dermalens.literature.apply import Applied
from dermalens.literature.features.reading import Numbers, Quantity
from dermalens.literature.labels import format_label, format_value
from dermalens.types import Json, Pixels

SIDE = 640
LINE_COLOURS = ("#3df0ff", "#ffd400")  # the first line, and the others
TINT = np.array([0, 230, 255])
HEAT = np.array([(13, 8, 60), (84, 20, 140), (190, 55, 110), (248, 140, 50), (245, 250, 130)])


class LegendEntry(TypedDict):
    label: str
    colours: list[str]
    """CSS colours: one for a line or a region, several for a scale, and none for a caption."""
    limits: list[float]
    """For a scale, the values at its two ends."""


class LabelledQuantity(TypedDict):
    name: str
    value: float | None
    unit: str
    label: str
    text: str
    """The value and its unit."""


def _format_colour(rgb: ArrayLike) -> str:
    return "#" + np.asarray(rgb).astype(np.uint8).tobytes().hex()


def _compute_heat_limit(plane: Numbers) -> float:
    return max(float(np.quantile(plane, 0.995)), 1e-6)


def build_legend(applied: Applied) -> list[LegendEntry]:
    """What each colour of `applied_picture` means. A model's picture is only the photo."""
    if applied.opinion:
        return []
    method, reading = catalogue.METHODS[applied.method], applied.reading
    picture = reading.picture
    entries: list[tuple[str, list[str], list[float]]] = []
    if picture is not None and picture.dtype == bool:
        entries.append((method.picture, [_format_colour(TINT)], []))
    elif picture is not None and picture.ndim == 2:
        limit = _compute_heat_limit(picture.astype(float))
        entries.append((method.picture, [*map(_format_colour, HEAT)], [0, limit]))
    elif method.picture:
        entries.append((method.picture, [], []))
    entries += [(format_label("", name), [colour], []) for name, colour in reading.swatches.items()]
    line_labels = ("Outline of the lesion", method.lines or "Other lesions")[: len(reading.lines)]
    entries += [(label, [LINE_COLOURS[index]], []) for index, label in enumerate(line_labels)]
    return [
        LegendEntry(label=label, colours=colours, limits=limits)
        for label, colours, limits in entries
    ]


def label_quantities(applied: Applied) -> list[LabelledQuantity]:
    return [
        LabelledQuantity(
            name=each.name,
            value=each.value,
            unit=each.unit,
            label=format_label(applied.method, each.name),
            text=format_value(each),
        )
        for each in applied.reading.quantities
    ]


class LabelledReason(TypedDict):
    label: str
    value_text: str
    typical_text: str
    log_odds: float


def label_reasons(applied: Applied) -> list[LabelledReason]:
    labelled = []
    for reason in applied.opinion.reasons if applied.opinion else ():
        method, _, name = reason.feature.partition(".")
        value, typical = (
            format_value(Quantity(name, each, reason.unit))
            for each in (reason.value, reason.typical)
        )
        label = f"{format_label(method, name)} ({method})"
        labelled.append(
            LabelledReason(
                label=label, value_text=value, typical_text=typical, log_odds=reason.log_odds
            )
        )
    return labelled


def applied_document(applied: Applied) -> Json:
    return {
        "status": "ok",
        "method": applied.method,
        "quantities": label_quantities(applied),
        "legend": build_legend(applied),
        "reasons": label_reasons(applied),
        "feature_model": applied.opinion and asdict(applied.opinion),
    }


def _pixels(applied: Applied) -> Pixels:
    picture = applied.reading.picture
    if picture is None:
        return applied.backdrop
    if picture.ndim == 3:
        return np.asarray(picture, np.uint8)
    if picture.dtype == bool:
        tinted = (applied.backdrop + TINT) // 2
        return np.where(picture[..., None], tinted, applied.backdrop).astype(np.uint8)
    stops = np.linspace(0, _compute_heat_limit(picture.astype(float)), len(HEAT))
    return np.dstack([np.interp(picture, stops, channel) for channel in HEAT.T]).astype(np.uint8)


def applied_picture(applied: Applied) -> Image.Image:
    """A plane is shown as heat: dark blue for 0, and yellow for its own highest values."""
    image = Image.fromarray(_pixels(applied))
    zoom = SIDE / max(image.size)
    size = (round(image.width * zoom), round(image.height * zoom))
    image = image.resize(size, Image.Resampling.BICUBIC)
    pen = ImageDraw.Draw(image)
    for index, line in enumerate(applied.reading.lines):
        points = (line * zoom).ravel().tolist()
        pen.line(points, "#00000080", 4, "curve")
        pen.line(points, LINE_COLOURS[min(index, 1)], 2, "curve")
    return image

"""A lesion's features, as one row of a table."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from dermalens.classify.verdict import create_classifier_request
from dermalens.findings.measurement import Measured
from dermalens.imaging.colour import linear_to_srgb
from dermalens.imaging.orientation import find_orientation
from dermalens.literature.features.reading import Quantity, Reading
from dermalens.literature.features.specimen import Specimen
from dermalens.models.request import Infer


def specimen_of(measured: Measured) -> Specimen:
    photo = measured.located.photo
    pixel_size = float(np.sqrt(photo.scale.prod()))
    return Specimen(
        measured.lesion,
        skin=linear_to_srgb(measured.skin).astype(np.float32),
        pixel_size=pixel_size,
        frame_side=max(photo.original_size) / pixel_size,
        mm_per_pixel=measured.mm_per_pixel,
        classifier_request=create_classifier_request(
            photo, measured.located.view, find_orientation(photo.pixels)
        ),
    )


async def read(name: str, specimen: Specimen, infer: Infer) -> Reading:
    # The default analysis needs no feature's module, and importing them all takes a second.
    from dermalens.literature.features.registry import FEATURES  # noqa: PLC0415

    method: Callable[..., Any] = FEATURES[name]
    reading: Reading = (
        await method(specimen, infer) if inspect.iscoroutinefunction(method) else method(specimen)
    )
    return reading


async def feature_row(specimen: Specimen, infer: Infer, methods: Iterable[str]) -> list[Quantity]:
    """Each quantity is named `method.quantity`."""
    return [
        Quantity(f"{method}.{quantity.name}", quantity.value, quantity.unit)
        for method in methods
        for quantity in (await read(method, specimen, infer)).quantities
    ]

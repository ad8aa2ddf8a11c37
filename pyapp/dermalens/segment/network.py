"""The small network's look at a photo: where the lesion is, and what kind of picture it is."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from dermalens.imaging.orientation import find_orientation
from dermalens.models.request import Infer, Request
from dermalens.models.views import OUTLINE_SIDE, SCENES, square
from dermalens.types import Mask, Photo, Plane

THREE_TO_ONE = math.log(3)
FAINT_LOG_ODDS_RANGE = 1.5  # under the peak
LESION_PRESENT_BELOW = 0.2  # the probability of the scene `no_lesion`


@dataclass(frozen=True, eq=False)
class SegmentationOutput:
    lesion: Plane
    """Log odds that each working pixel is lesion."""
    scenes: dict[str, float]
    """The probability of each of `SCENES`."""

    @property
    def mask(self) -> Mask:
        """Where the lesion is more likely than not or, if it is faint, where it is likeliest.

        A faint lesion is so outlined, with a low `certainty`, instead of refused.
        """
        peak = float(self.lesion.max())
        is_present = self.scenes["no_lesion"] < LESION_PRESENT_BELOW
        return self.lesion > (min(peak - FAINT_LOG_ODDS_RANGE, 0) if is_present else 0)

    @property
    def certainty(self) -> float:
        """The area that is probably lesion over the area that may be: 1 for a crisp outline."""
        probable, possible = (
            np.count_nonzero(self.lesion > odds) for odds in (THREE_TO_ONE, -THREE_TO_ONE)
        )
        return int(probable) / max(int(possible), 1)


async def predict_segmentation(photo: Photo, infer: Infer) -> SegmentationOutput:
    """The default: MobileNetV4 with a pyramid decoder, trained on dermatologists' outlines.

    It averages over the photo and its half turn, which steadies the outline and the gate.
    """
    orientation = find_orientation(photo.pixels)
    pixels = orientation.apply(photo.pixels)
    view = square(pixels, OUTLINE_SIDE)
    outputs = await infer(Request("outline", np.stack([view, view[::-1, ::-1]])))
    straight, turned = outputs["lesion"]
    coarse = Image.fromarray((straight + turned[::-1, ::-1]) / 2)
    lesion = np.asarray(coarse.resize(pixels.shape[1::-1], Image.Resampling.BICUBIC))
    lesion = np.ascontiguousarray(orientation.undo(lesion))
    scenes = outputs["scene"].mean(0).tolist()  # a user's older network knows fewer of them
    return SegmentationOutput(
        lesion, dict.fromkeys(SCENES, 0.0) | dict(zip(SCENES, scenes, strict=False))
    )

"""From RGB to one plane in which the lesion stands out. Each runs from 0 to 1, the lesion dark.

Sections are those of Madooei and Drew's survey, unless another paper is named.
"""

from itertools import product

import numpy as np
from scipy import ndimage

from dermalens.literature.preprocess.threshold import separability
from dermalens.types import Pixels, Plane, Points

SEARCH_PIXELS = 4000  # enough for a histogram; the searches try many
WEIGHT_STEPS = 10
PURSUIT_DIRECTIONS = 200


def stretched(plane: Plane) -> Plane:
    return np.asarray((plane - plane.min()) / max(float(np.ptp(plane)), 1e-6), np.float32)


def _some(values: Plane) -> Plane:
    rows = values.reshape(-1, values.shape[-1])
    return rows[:: max(len(rows) // SEARCH_PIXELS, 1)]


def principal_components(values: Plane) -> Plane:
    """(..., 3) values on their own principal axes, the widest first, each with a positive sum."""
    axes = np.linalg.eigh(np.cov(_some(values).T))[1][:, ::-1]
    axes *= np.where(axes.sum(0) < 0, -1, 1)
    return np.asarray((values - _some(values).mean(0)) @ axes, np.float32)


def karhunen_loeve(pixels: Pixels) -> Plane:
    """The first principal component of RGB. Messadi et al., section 2.3."""
    return stretched(principal_components(pixels.astype(np.float32))[..., 0])


def log_karhunen_loeve(pixels: Pixels) -> Plane:
    """The first principal component of optical density, log RGB. Madooei and Drew, section 10."""
    return stretched(principal_components(np.log1p(pixels, dtype=np.float32))[..., 0])


def blue_channel(pixels: Pixels) -> Plane:
    """The channel that melanin absorbs most. Ganster et al., in Madooei and Drew, section 10."""
    return np.asarray(pixels[..., 2] / 255, np.float32)


def geometric_mean(pixels: Pixels) -> Plane:
    """The cube root of R times G times B. Madooei and Drew, section 10."""
    return np.asarray(np.cbrt(pixels.prod(-1, dtype=np.float32)) / np.float32(255))


def hsl_lightness(pixels: Pixels) -> Plane:
    """The mean of the largest and the smallest channel. Mete et al., Methodology."""
    return np.asarray((pixels.max(-1).astype(np.float32) + pixels.min(-1)) / np.float32(510))


def equalised_luminance(pixels: Pixels) -> Plane:
    """R + G + B after colour equalisation. Schaefer et al., in Madooei and Drew, section 10.

    The survey sums up the equalisation as grey world with white patch, and so it is here: each
    channel's mean goes to mid-grey and its maximum to white. There is no local adaptation.
    """
    channels = pixels.astype(np.float32)
    mean, top = channels.mean((0, 1)), channels.max((0, 1))
    above, below = (channels - mean) / np.maximum(top - mean, 1), channels / np.maximum(mean, 1) - 1
    return np.asarray((np.where(channels > mean, above, below).mean(-1) + 1) / 2, np.float32)


def optimised_grey(pixels: Pixels) -> Plane:
    """The weights of R, G and B, adding up to 1, under which Otsu's classes lie furthest apart.

    Celebi et al., in Madooei and Drew, section 10. Weights are tried in tenths.
    """
    steps = [
        step for step in product(range(WEIGHT_STEPS + 1), repeat=3) if sum(step) == WEIGHT_STEPS
    ]
    colours = _some(pixels.astype(np.float32))
    best = max(np.array(steps, np.float32), key=lambda weights: separability(colours @ weights))
    return np.asarray(pixels @ best / np.float32(255 * WEIGHT_STEPS))


def _valley(values: Plane) -> float:
    """The area of a histogram that water would fill, held between its peaks."""
    counts = ndimage.gaussian_filter1d(np.histogram(values, 64, (-4, 4))[0] / len(values), 1.5)
    rims = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return float((rims - counts).sum())


def _hemisphere(count: int) -> Points:
    height, angle = (np.arange(count) + 0.5) / count, np.arange(count) * np.pi * (3 - 5**0.5)
    reach = np.sqrt(1 - height**2)
    return np.column_stack([height, reach * np.cos(angle), reach * np.sin(angle)])


def histogram_pursuit(pixels: Pixels) -> Plane:
    """The projection of whitened RGB with the deepest valley between two peaks of its histogram.

    Gómez et al., in Madooei and Drew, section 10. Only the first component is found, by trying
    200 directions. Where no histogram has a valley, it is the first principal component.
    """
    components = principal_components(pixels.astype(np.float32))
    white = components / np.maximum(components.std((0, 1)), 1)
    colours = _some(white)
    best = max(_hemisphere(PURSUIT_DIRECTIONS)[::-1], key=lambda axis: _valley(colours @ axis))
    return stretched(white @ best)

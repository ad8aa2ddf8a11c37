"""The border as a signal, and the change from lesion to skin. Oliveira et al., Shape features."""

import numpy as np
from scipy import ndimage

from dermalens.features.border import EIGHTHS, eighth_of_each_point
from dermalens.imaging.sampling import sample
from dermalens.literature.features.reading import (
    LEVELS,
    RATIO,
    Quantity,
    Reading,
    in_unit,
    mean_and_spread,
    numbered,
    ratio,
)
from dermalens.literature.features.spaces import SPACES
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Mask, Outline, Points

BORDER_POINTS = 128
HARMONICS = 10
WAVELET_LEVELS = 5
PERIPHERY_SHARE = 0.2  # of the lesion's area
REGION_PAIRS = (("outer", "inner"), ("outer", "lesion"), ("inner", "lesion"))
BAND_SWATCHES = {"inner_band": "#56b4e9", "outer_band": "#f0e442"}


def _even_points(outline: Outline) -> Points:
    count = len(outline.points)
    stops = np.arange(BORDER_POINTS) * count / BORDER_POINTS
    along = [np.interp(stops, np.arange(count), axis, period=count) for axis in outline.points.T]
    return np.column_stack(along)


def _radii(outline: Outline) -> Points:
    radii = np.hypot(*(_even_points(outline) - outline.centre).T)
    return np.asarray(radii / radii.mean())


def fourier_border(specimen: Specimen) -> Reading:
    """The amplitudes of the first ten harmonics of the radius along the border, over its mean.

    Oliveira et al., Shape features. All are 0 for a disc; five lobes raise the fifth. The line
    drawn is the border rebuilt from as many harmonics.
    """
    outline = specimen.lesion.outline
    amplitudes = 2 * np.abs(np.fft.rfft(_radii(outline)))[1:] / BORDER_POINTS
    kept = np.fft.rfft(_even_points(outline), axis=0)[: HARMONICS + 1]
    rebuilt = np.fft.irfft(kept, BORDER_POINTS, axis=0)
    return Reading(
        numbered("harmonic", RATIO, amplitudes[:HARMONICS])
        + in_unit(RATIO, {"finer_harmonics": np.linalg.norm(amplitudes[HARMONICS:])}),
        lines=[np.vstack([rebuilt, rebuilt[:1]])],
    )


def wavelet_border(specimen: Specimen) -> Reading:
    """The root mean square of Haar details of the radius along the border, finest level first.

    Ma and Staunton, in Oliveira et al., Shape features. The transform is undecimated, so that it
    does not matter where the border begins.
    """
    smooth, details = _radii(specimen.lesion.outline), []
    for level in range(WAVELET_LEVELS):
        shifted = np.roll(smooth, 2**level)
        details.append(np.sqrt((((smooth - shifted) / 2) ** 2).mean()))
        smooth = (smooth + shifted) / 2
    return Reading(numbered("level", RATIO, details))


def border_gradient(specimen: Specimen) -> Reading:
    """In each eighth of the border: the grey gradient, and the grey inside over that outside.

    Iyatomi et al., in Oliveira et al., Shape features. The window is a tenth of the radius. Eighths
    are ranked, steepest and darkest first, so that turning the photo changes nothing.
    """
    outline, eighths = specimen.lesion.outline, eighth_of_each_point(specimen.lesion)
    window = max(0.1 * outline.radius, 2)
    outwards = outline.points - outline.centre
    outwards *= window / np.maximum(np.hypot(*outwards.T), 1)[:, None]
    grey = ndimage.uniform_filter(specimen.grey, 2 * round(window / 2) + 1)
    steepness = np.hypot(*np.gradient(grey)).astype(np.float32)
    inside, outside = (sample(grey, outline.points + way * outwards) + 1 for way in (-1, 1))
    members = [eighths == eighth for eighth in np.unique(eighths)]
    gradients = np.sort([sample(steepness, outline.points[each]).mean() for each in members])[::-1]
    ratios = np.sort([inside[each].mean() / outside[each].mean() for each in members])
    missing = [None] * (EIGHTHS - len(members))
    return Reading(
        numbered("gradient", "levels/px", [*gradients, *missing])
        + numbered("inside_over_outside", RATIO, [*ratios, *missing])
        + in_unit("levels/px", mean_and_spread("gradient", gradients)),
        steepness,
    )


def find_peripheries(specimen: Specimen) -> dict[str, Mask]:
    """The lesion, and the bands just inside and outside its border."""
    mask = specimen.mask
    depth = ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]
    width = np.quantile(depth[mask], PERIPHERY_SHARE)
    return {
        "lesion": mask,
        "inner": mask & (depth <= width),
        "outer": specimen.lesion.visible & ~mask & (ndimage.distance_transform_edt(~mask) <= width),
    }


def draw_peripheries(
    specimen: Specimen, regions: dict[str, Mask], quantities: list[Quantity]
) -> Reading:
    bands = zip((regions["inner"], regions["outer"]), BAND_SWATCHES.values(), strict=True)
    return Reading(quantities, specimen.paint_regions(bands), swatches=BAND_SWATCHES)


def periphery(specimen: Specimen) -> Reading:
    """Differences and ratios of mean and spread between the lesion and the bands on its border.

    Celebi et al., in Oliveira et al., Shape features. The inner and the outer band are each a
    fifth of the lesion's area, found by a distance transform. Channels are R, G and B.
    """
    regions = find_peripheries(specimen)
    colours = {name: specimen.colours_in(region) for name, region in regions.items()}
    quantities: list[Quantity] = []
    for first, second in REGION_PAIRS:
        for channel, name in enumerate(SPACES["rgb"].channels):
            ours, theirs = (mean_and_spread(name, colours[r][:, channel]) for r in (first, second))
            for statistic, value in ours.items():
                other = theirs[statistic]
                both = None if value is None or other is None else (float(value), float(other))
                quantities += [
                    Quantity(
                        f"{statistic}_{first}_minus_{second}", both and both[0] - both[1], LEVELS
                    ),
                    Quantity(f"{statistic}_{first}_over_{second}", both and ratio(*both), RATIO),
                ]
    return draw_peripheries(specimen, regions, quantities)

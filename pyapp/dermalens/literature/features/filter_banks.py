"""Textures as the responses of filters. Oliveira et al., Texture analysis.

Responses are in grey levels over the working pixels of the lesion.
"""

from functools import cache

import numpy as np
from scipy import fft, ndimage
from skimage import filters

from dermalens.features.texture import curvature
from dermalens.literature.features.reading import (
    LEVELS,
    RATIO,
    SHARE,
    Number,
    Reading,
    in_unit,
    mean_and_spread,
    numbered,
)
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Plane

GRADIENT_EDGES = (0, 0.5, 1, 2, 3, 5, 8, 12, 256)
ORIENTATIONS = 8
WAVELENGTHS = (4, 8, 16)
GABOR_ANGLES = np.arange(4) * np.pi / 4
WAVELET_LEVELS = 4
FOURIER_EDGES = np.geomspace(1 / 64, 1 / 2, 6)  # cycles a pixel: five octaves
SIGMAS = (1, 2, 4)
BOX_SIDES = (2, 4, 8, 16)


def gradient_histograms(specimen: Specimen) -> Reading:
    """Histograms of the Sobel gradient's size and direction, after a Gaussian of 1 pixel.

    Barata et al., in Oliveira et al., Texture analysis. Directions are counted from the radius, not
    from the x axis, so that turning the photo changes nothing: the first bin points outwards.
    """
    smooth = ndimage.gaussian_filter(specimen.grey, 1)
    down, across = (ndimage.sobel(smooth, axis)[specimen.mask] / 8 for axis in (0, 1))
    size = np.hypot(down, across)
    turns = (np.arctan2(down, across) - np.arctan2(*specimen.offsets.T[::-1])) / (2 * np.pi)
    directions = np.bincount(
        np.rint(turns * ORIENTATIONS).astype(int) % ORIENTATIONS, size, ORIENTATIONS
    )
    return Reading(
        numbered("size", SHARE, np.histogram(size, GRADIENT_EDGES)[0] / specimen.area)
        + numbered("direction", SHARE, directions / max(directions.sum(), 1e-9)),
        specimen.spread_out(size),
    )


@cache
def _gabor_factors(wavelength: int, angle: float) -> tuple[Plane, Plane]:
    """A round Gabor kernel is a column times a row, whose transforms cost next to nothing."""
    kernel = filters.gabor_kernel(1 / wavelength, angle)
    row, column = kernel.shape[0] // 2, kernel.shape[1] // 2
    return kernel[:, column], kernel[row] / kernel[row, column]


def gabor_responses(grey: Plane) -> dict[int, list[Plane]]:
    """By wavelength and angle: the magnitudes of `skimage.filters.gabor`, but through an FFT."""
    margin = 2 * max(WAVELENGTHS)
    padded = np.pad(grey, margin, "symmetric")
    shape = [fft.next_fast_len(side) for side in padded.shape]
    spectrum, responses = fft.fft2(padded, shape), {}
    for wavelength in WAVELENGTHS:
        magnitudes = []
        for angle in GABOR_ANGLES:
            column, row = _gabor_factors(wavelength, angle)
            kernel = np.outer(
                *(
                    fft.fft(f, n).astype(np.complex64)
                    for f, n in zip((column, row), shape, strict=True)
                )
            )
            response = fft.ifft2(spectrum * kernel)[
                margin + len(column) // 2 :, margin + len(row) // 2 :
            ]
            magnitudes.append(np.abs(response[: grey.shape[0], : grey.shape[1]]))
        responses[wavelength] = magnitudes
    return responses


def gabor(specimen: Specimen) -> Reading:
    """The mean and spread of Gabor energy at wavelengths of 4, 8 and 16 pixels, and its anisotropy.

    Oliveira et al., Texture analysis. Anisotropy is the strongest of four angles over their mean.
    """
    quantities = []
    for wavelength, responses in gabor_responses(specimen.grey - specimen.grey.mean()).items():
        inside = np.array([response[specimen.mask] for response in responses])
        by_angle = inside.mean(1) + 1e-6
        quantities += in_unit(LEVELS, mean_and_spread(f"wavelength_{wavelength}", inside.mean(0)))
        quantities += in_unit(
            RATIO, {f"wavelength_{wavelength}_anisotropy": by_angle.max() / by_angle.mean()}
        )
        if wavelength == WAVELENGTHS[1]:
            picture = specimen.spread_out(inside.mean(0))
    return Reading(quantities, picture)


def wavelet_energies(specimen: Specimen) -> Reading:
    """The root mean square of Haar details at four levels, finest first, in L*, a* and b*.

    Oliveira et al., Texture analysis. The three directions are pooled. The transform is
    undecimated, so that it does not matter where the cut begins.
    """
    smooth, energies = specimen.lesion.lab, {}
    _, height, width = smooth.shape
    for level in range(WAVELET_LEVELS):
        step = 2**level
        padded = np.pad(smooth, [(0, 0), *[(step // 2, step)] * 2], "edge")
        corners = [padded[:, y : y + height, x : x + width] for y in (0, step) for x in (0, step)]
        smooth = np.mean(corners, axis=0)
        detail = np.var(corners, axis=0)  # by Parseval, the sum of the three details' squares
        for name, plane in zip("lab", detail, strict=True):
            energies[f"{name}_level_{level + 1}"] = np.sqrt(plane[specimen.mask].mean())
    return Reading(in_unit("CIELAB", energies))


def fourier_energies(specimen: Specimen) -> Reading:
    """The root mean square of grey in five octaves, from wavelengths of 64 pixels down to 2.

    Oliveira et al., Texture analysis. The lesion fades out towards its border, which would
    otherwise fill every band. The picture is the logarithm of the spectrum.
    """
    window = np.clip(2 * ndimage.uniform_filter(specimen.mask.astype(np.float32), 9) - 1, 0, 1)
    window = window if window.any() else specimen.mask.astype(np.float32)
    detail = (specimen.grey - np.average(specimen.grey, weights=window)) * window
    power = np.abs(fft.fft2(detail)) ** 2 / (detail.size * (window**2).sum())
    frequency = np.hypot(*np.meshgrid(*map(fft.fftfreq, detail.shape), indexing="ij"))
    bands = np.histogram(frequency, FOURIER_EDGES, weights=power.astype(float))[0]
    picture = fft.fftshift(np.log1p(power * detail.size))
    return Reading(numbered("octave", LEVELS, np.sqrt(np.maximum(bands, 0))), picture)


def gaussian_derivatives(specimen: Specimen) -> Reading:
    """Gradient, Laplacian, and lines and spots from the Hessian, at sigmas of 1, 2 and 4 pixels.

    Oliveira et al., Texture analysis. Each is scaled by its sigma, and given as mean and spread.
    """
    statistics: dict[str, Number] = {}
    for sigma in SIGMAS:
        bends = curvature(specimen.grey, sigma)
        across, along = bends.across[specimen.mask], bends.along[specimen.mask]
        slope = np.hypot(*np.gradient(ndimage.gaussian_filter(specimen.grey, sigma)))
        responses = {
            "gradient": sigma * slope[specimen.mask],
            "laplacian": across + along,
            "dark_lines": np.maximum(across, 0),
            "light_lines": np.maximum(-along, 0),
            "dark_spots": np.maximum(along, 0),
            "light_spots": np.maximum(-across, 0),
        }
        for name, response in responses.items():
            statistics |= mean_and_spread(f"{name}_{sigma}", response)
    return Reading(in_unit(LEVELS, statistics), specimen.spread_out(responses["dark_lines"]))


def surface_dimension(specimen: Specimen) -> Reading:
    """The fractal dimension of grey as a surface: 2 if it is smooth, and up to 3.

    Differential box counting, in Oliveira et al., Texture analysis, with boxes 2 to 16 pixels wide.
    Heights are not rounded to whole boxes, which would make the answer depend on contrast.
    """
    windows = [(side + 1, side + 1) for side in BOX_SIDES]
    relief = [ndimage.morphological_gradient(specimen.grey, window) for window in windows]
    heights = [float(each[specimen.mask].mean()) for each in relief]
    slope = np.polyfit(np.log(BOX_SIDES), np.log(heights), 1)[0] if min(heights) > 0 else 1
    return Reading(
        in_unit(RATIO, {"dimension": np.clip(3 - slope, 2, 3)}), relief[1] * specimen.mask
    )

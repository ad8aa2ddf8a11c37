"""Di Leo et al.'s detector of pigment network and streaks, as Oliveira et al. list its steps."""

import numpy as np
from scipy import fft, ndimage

from dermalens.imaging.windows import dilate_mask
from dermalens.literature.features.reading import (
    COUNT,
    SHARE,
    Reading,
    in_unit,
    mean_and_spread,
)
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Mask, Plane, Points

# The review gives no sizes or thresholds. These are in working pixels and grey levels.
MEDIAN_WINDOW, CLOSING_WINDOW = 3, 7
CUTOFF_WAVELENGTH = 16
STRUCTURAL_CONTRAST, SPECTRAL_CONTRAST = 3.0, 1.0
MESH_AREAS = (3, 150)
PERIPHERY_DEPTH = 0.35  # of the lesion's radius
STREAK_LENGTH, STREAK_ELONGATION, STREAK_DEGREES = 8, 3, 30
EIGHT_NEIGHBOURS = np.ones((3, 3), bool)
SWATCHES = {"network": "#56b4e9", "streaks": "#f0e442"}


def filter_high_pass(grey: Plane) -> Plane:
    """A Gaussian high-pass filter through the FFT. It halves a wave of `CUTOFF_WAVELENGTH`."""
    margin = CUTOFF_WAVELENGTH
    padded = np.pad(grey, margin, "symmetric")
    shape = [fft.next_fast_len(side, real=True) for side in padded.shape]
    frequencies = np.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1]))
    gain = 1 - 0.5 ** ((frequencies * CUTOFF_WAVELENGTH) ** 2)
    filtered = fft.irfft2(fft.rfft2(padded - padded.mean(), shape) * gain, shape)
    return np.asarray(filtered[margin:, margin:][: len(grey), : grey.shape[1]], np.float32)


def find_dark_lines(grey: Plane) -> Mask:
    """Where the structural and the spectral technique agree."""
    median = ndimage.median_filter(grey, MEDIAN_WINDOW)
    closed = ndimage.grey_closing(grey, (CLOSING_WINDOW, CLOSING_WINDOW))
    background = ndimage.grey_opening(closed, (MEDIAN_WINDOW, MEDIAN_WINDOW))
    structural = background - median > STRUCTURAL_CONTRAST
    return np.asarray(structural & (filter_high_pass(grey) < -SPECTRAL_CONTRAST))


def _is_streak(offsets: Points) -> bool:
    """`offsets` are a line's pixels, from the lesion's centre."""
    variances, axes = np.linalg.eigh(np.cov(offsets.T, bias=True) + np.eye(2) / 12)
    width, length = np.sqrt(12 * variances)
    centre = offsets.mean(0)
    is_radial = abs(axes[:, 1] @ centre) > np.cos(np.radians(STREAK_DEGREES)) * np.hypot(*centre)
    return bool(is_radial and length >= max(STREAK_LENGTH, STREAK_ELONGATION * width))


def _find_streaks(specimen: Specimen, lines: Mask) -> tuple[Mask, int]:
    depth = ndimage.distance_transform_edt(np.pad(specimen.mask, 1))[1:-1, 1:-1]
    peripheral = lines & (depth < PERIPHERY_DEPTH * specimen.lesion.outline.radius)
    components = ndimage.label(peripheral, EIGHT_NEIGHBOURS)[0]
    labels = components[specimen.mask]
    candidates = np.flatnonzero(np.bincount(labels)[1:] >= STREAK_LENGTH) + 1
    streaks = [label for label in candidates if _is_streak(specimen.offsets[labels == label])]
    return np.isin(components, streaks), len(streaks)


def detect_network_and_streaks(specimen: Specimen) -> Reading:
    """Finds pigment network and streaks from dark lines, by morphology and a high-pass filter.

    Di Leo et al., in Oliveira et al. A line is darker than the close-opened photo, and dark after
    the FFT filter. Network is lines that enclose small holes, and a streak is a peripheral line
    that points outwards. The thresholds are ours. Their classifier of atypical against typical is
    left out: the spread of the holes' areas is given instead.
    """
    readable = specimen.texture.readable
    lines = find_dark_lines(specimen.grey) & readable
    holes = ndimage.label(~lines)[0]
    areas = np.bincount(holes.ravel())
    is_mesh = (areas >= MESH_AREAS[0]) & (areas <= MESH_AREAS[1])
    is_mesh[np.r_[0, np.unique(holes[~readable])]] = False
    network = dilate_mask(is_mesh[holes], 5) & (lines | is_mesh[holes])
    streaks, streak_count = _find_streaks(specimen, lines & ~network)
    masks = {"line": lines, "network": network, "streak": streaks}
    return Reading(
        in_unit(SHARE, {f"{name}_share": m.sum() / specimen.area for name, m in masks.items()})
        + in_unit(COUNT, {"meshes": int(is_mesh.sum()), "streaks": streak_count})
        + in_unit("px²", mean_and_spread("mesh_area", 1.0 * areas[is_mesh])),
        specimen.paint_regions(zip((network & lines, streaks), SWATCHES.values(), strict=True)),
        swatches=SWATCHES,
    )

"""The literature's detectors of the blue-white veil. Madooei and Drew, sections 8.2 and 8.3.

The one that learns was taught where Celebi's rule and Dermalens's colour rules agree.
"""

import numpy as np
from scipy import ndimage

from dermalens.literature.features.colour_statistics import histograms_of
from dermalens.literature.features.patches import Patches
from dermalens.literature.features.reading import RATIO, SHARE, Reading, in_unit, ratio
from dermalens.literature.features.specimen import Specimen
from dermalens.literature.findings.areas import area_reading
from dermalens.models.request import Infer, scores_of
from dermalens.types import Mask, Plane

NORMALISED_BLUE = 0.3
RELATIVE_RED = (-194, -51)
PATCH_SIDE = 8


def celebi_pixels(specimen: Specimen) -> Mask:
    smooth = ndimage.uniform_filter(specimen.rgb, 5, axes=(0, 1))
    red = smooth[..., 0] - specimen.skin[0]
    bluish = smooth[..., 2] >= NORMALISED_BLUE * smooth.sum(-1)
    return np.asarray(bluish & (red >= RELATIVE_RED[0]) & (red < RELATIVE_RED[1]))


def celebi_veil(specimen: Specimen) -> Reading:
    """Veil where blue is at least 0.3 of R + G + B, and red is 51 to 194 levels under the skin's.

    The decision tree of Celebi et al., 2008, in Madooei and Drew, section 8.2, on means of 5 x 5
    pixels. Cameras with a blue cast meet it in many brown lesions.
    """
    return area_reading(specimen, "veil", celebi_pixels(specimen)[specimen.mask])


def compute_circularity(mask: Mask) -> float | None:
    """Haralick's: the mean over the deviation of the border's distance from the centroid."""
    border = mask & ~ndimage.binary_erosion(mask)
    distances = np.hypot(*(np.argwhere(border) - np.argwhere(mask).mean(0)).T)
    return ratio(distances.mean(), distances.std())


def compute_ellipticity(mask: Mask) -> float:
    """Rosin's, from the first affine moment invariant: 1 for any ellipse, else less."""
    points = np.argwhere(mask)
    covariance = np.cov(points.T, bias=True) + np.eye(2) / 12  # each pixel is a unit square
    return float(min(len(points) ** 2 / (16 * np.pi**2 * np.linalg.det(covariance)), 1))


def measure_veil_shape(specimen: Specimen) -> Reading:
    """The area of Celebi's veil, and the circularity and ellipticity of the veil and the lesion.

    Celebi et al., in Madooei and Drew, section 8.2, who give no formulas. Circularity is the mean
    over the deviation of the border's radius, and ellipticity is 1 for any ellipse. They are the
    inputs of the model `celebi-veil-tree`.
    """
    veil = celebi_pixels(specimen) & specimen.mask
    quantities = in_unit(SHARE, {"veil_share": veil.sum() / specimen.area})
    for name, mask in {"veil": veil, "lesion": specimen.mask}.items():
        shape = {
            f"{name}_circularity": compute_circularity(mask) if mask.any() else None,
            f"{name}_ellipticity": compute_ellipticity(mask) if mask.any() else None,
        }
        quantities += in_unit(RATIO, shape)
    return Reading(quantities, veil)


def describe_veil_patches(specimen: Specimen) -> tuple[Patches, Plane]:
    patches = Patches.over(specimen.mask, PATCH_SIDE)
    lab = np.moveaxis(specimen.lesion.lab, 0, -1) / (100, 48, 48) + (0, 0.2, 0.3)
    channels = np.dstack([specimen.rgb / 256, lab]).astype(np.float32)
    return patches, histograms_of(patches.cut(channels)).astype(np.float32)


async def patch_veil(specimen: Specimen, infer: Infer) -> Reading:
    """A linear support vector machine on the RGB and CIELAB histograms of 8-pixel patches.

    Wadhawan et al., in Madooei and Drew, section 8.3. It was fitted to model-labelled patches.
    """
    patches, histograms = describe_veil_patches(specimen)
    margins = (await scores_of(infer, "veil_patches", histograms))[:, -1]
    return area_reading(specimen, "veil", patches.paint(margins)[specimen.mask] > 0)

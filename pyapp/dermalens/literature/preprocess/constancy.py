"""Takes the colour of the light and the camera out of a photo."""

import numpy as np

from dermalens.imaging.colour import SRGB_TO_LINEAR, linear_to_srgb
from dermalens.preprocess.lesion import on_reference_skin
from dermalens.types import Pixels, Plane, Refusal

MINKOWSKI_NORM = 6  # Finlayson and Trezzi's best
# The 24 patches of a ColorChecker Classic in sRGB, as X-Rite publishes them, row by row.
CHECKER = np.array(
    [
        list(bytes.fromhex(row))
        for row in (
            "735244 c29682 627a9d 576c43 8580b1 67bdaa",
            "d67e2c 505ba6 c15a63 5e3c6c 9dbc40 e0a32e",
            "383d96 469449 af363c e7c71f bb5695 0885a1",
            "f3f3f2 c8c8c8 a0a0a0 7a7a79 555555 343434",
        )
    ],
    np.uint8,
).reshape(4, 6, 3)
WORST_FIT = 0.08  # root mean square, in linear light; a chart upside down leaves over 0.15


def shades_of_grey(pixels: Pixels) -> Pixels:
    """Scales the channels until their Minkowski 6-norms are equal.

    Finlayson and Trezzi, 2004: between grey world and white patch, the two normalisations that
    Madooei and Drew name in section 10.
    """
    linear = SRGB_TO_LINEAR[pixels]
    light = np.maximum((linear**MINKOWSKI_NORM).mean((0, 1)) ** (1 / MINKOWSKI_NORM), 1e-3)
    return linear_to_srgb(linear * (light.mean() / light))


def _patches(chart: Pixels) -> Plane:
    """The median of the middle third of each patch, and a 1 for the camera's offset."""
    cells = [
        [np.array_split(band, 18, axis=1)[3 * column + 1] for column in range(6)]
        for band in np.array_split(chart, 12)[1::3]
    ]
    colours = [[*np.median(SRGB_TO_LINEAR[cell], (0, 1)), 1] for row in cells for cell in row]
    return np.array(colours, np.float32)


def colour_checker(pixels: Pixels, chart: Pixels) -> Pixels:
    """Applies the least-squares matrix that takes a photographed chart to its true colours.

    Haeghen et al., in Madooei and Drew, section 9. `chart` is a 24-patch ColorChecker taken with
    the same camera and light, cropped to its patches, any way up. The fit is affine, in linear RGB.
    """
    wanted, fits = SRGB_TO_LINEAR[CHECKER].reshape(-1, 3), []
    for turns in range(4):
        seen = _patches(np.rot90(chart, turns))
        matrix = np.linalg.lstsq(seen, wanted)[0]
        fits.append((float(np.sqrt(((seen @ matrix - wanted) ** 2).mean())), matrix))
    error, matrix = min(fits, key=lambda fit: fit[0])
    if error > WORST_FIT:
        raise Refusal(
            "not_a_chart",
            "The reference photo does not match a 24-patch ColorChecker. Crop it to the patches.",
        )
    return linear_to_srgb(SRGB_TO_LINEAR[pixels] @ matrix[:3] + matrix[3])


def reference_skin(pixels: Pixels, skin: Plane) -> Pixels:
    """Scales each channel until the skin around the lesion is one reference skin.

    Von Kries adaptation, which the default analysis applies before it names any colour.
    """
    return linear_to_srgb(on_reference_skin(pixels, skin))

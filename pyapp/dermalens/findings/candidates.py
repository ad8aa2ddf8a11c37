"""The pixels that could show each finding. Limits are in CIELAB, on reference skin.

A candidate alone proves little: `detectors` scores it, and draws only the parts that score.
A negative network has no rule that agrees with the experts, so it is never localised.
"""

import numpy as np

from dermalens.features.texture import Texture, dark_spots
from dermalens.findings.colours import GREY_CHROMA, SKIN_A, SKIN_B, SKIN_LIGHTNESS, is_blue_grey
from dermalens.findings.structures import BROWN_B_OVER_A, Structure
from dermalens.imaging.sampling import mean_within, sample
from dermalens.imaging.windows import dilate_mask, open_mask, remove_rim
from dermalens.preprocess.hair import long_strands
from dermalens.types import Lesion, Mask, Plane, Points

# All set by a model that looked at these candidates in `train` images.
RIM_SHARE = 0.12  # of the radius
THICK_LINE, THICK_LINE_SHARE = 1.1, 0.15
BLOTCH_LIGHTNESS = 27
BLOTCH_CONTRAST = 15  # L* under the lesion's median, for a blotch that is lighter than that
VEIL_LIGHTNESS, DEEP_BLUE_B = 24, -8
FADE_WITHIN = 20  # L* of the skin: the grey fade of a dark lesion into skin is no veil
VEIL_OFFSET = 3  # of b*: a veil over brown pigment is less blue than blue-grey itself
PALE_WITHIN = 12  # L* of the skin
SMOOTH_ENERGY = 1.6
VESSEL_NEIGHBOURHOOD, VESSEL_LENGTH, BRANCH_LENGTH = 15, 12, 18  # working pixels
VESSEL_HALF_WIDTH = 4  # working pixels, at most
VESSEL_CURVATURE, VESSEL_LIGHTNESS = 0.3, 48
VESSEL_DARKNESS, VESSEL_REDNESS = 1.5, 0.9  # against the neighbourhood
CYST_RING, CYST_CONTRAST = 2.6, 3.5
BLOOD_A, BLOOD_LIGHTNESS = 22, 50
KERATIN_CONTRAST = 7  # L* over the lesion's median


def _find_vessels(lesion: Lesion, texture: Texture) -> Mask:
    """Lines that are darker and redder than the skin around them.

    The pink between white lines is neither, by much, because it is most of its own neighbourhood.
    """
    around = mean_within(lesion.lab, lesion.body, VESSEL_NEIGHBOURHOOD)
    contrast: Plane = lesion.lab - around
    lighter, redder, yellower = contrast
    is_line = (texture.fine.across > VESSEL_CURVATURE) & (lighter < -VESSEL_DARKNESS)
    is_red = (redder > VESSEL_REDNESS) & (yellower < 0.6 * redder)
    is_pink = (around[0] > VESSEL_LIGHTNESS) & (around[2] < 0.7 * around[1] + 4)
    lines: Mask = is_line & is_red & is_pink & lesion.body
    # The edge of a red area passes those tests too, but is lighter on one side only.
    points: Points = np.argwhere(lines)[:, ::-1] + 0.5
    angles = texture.fine.normal_angle(lines)
    step: Points = VESSEL_HALF_WIDTH * np.column_stack([np.cos(angles), np.sin(angles)])
    sides = sample(lesion.smooth_lab[0], np.array([points + step, points - step]))
    lines[lines] = sides.min(0) > lesion.lab[0][lines] + VESSEL_DARKNESS
    return long_strands(lines, VESSEL_LENGTH)[0]


def find_candidates(
    lesion: Lesion, texture: Texture, structures: dict[str, Structure]
) -> dict[str, Mask]:
    lightness, a, b = lesion.smooth_lab
    fine, readable, smooth = texture.fine, texture.readable, texture.energy < SMOOTH_ENERGY
    core = remove_rim(lesion.outline.mask, RIM_SHARE * lesion.outline.radius)
    sampled = lightness[lesion.body][::7] if lesion.body.any() else [SKIN_LIGHTNESS]
    darkest, median = np.quantile(sampled, (0.03, 0.5)).tolist()

    is_grey = (a * a + b * b < GREY_CHROMA**2) | ((b < SKIN_B + 2) & (a < BLOOD_A + 5))
    is_peppered = is_grey & (lightness > 42) & (lightness < SKIN_LIGHTNESS - 5)
    is_scar = (lightness > SKIN_LIGHTNESS - 2) & (b < SKIN_B) & (a < SKIN_A + 4)
    is_blotch = lightness < max(min(BLOTCH_LIGHTNESS, median), median - BLOTCH_CONTRAST)
    is_veil = is_blue_grey(lesion.smooth_lab, VEIL_OFFSET)
    is_veil &= (lightness > VEIL_LIGHTNESS) | (b < DEEP_BLUE_B)
    is_veil &= lightness < SKIN_LIGHTNESS - FADE_WITHIN
    is_blood = (a > BLOOD_A) & (b < 1.1 * a) & (lightness < BLOOD_LIGHTNESS)
    is_lacuna = (a > BLOOD_A - 5) & (b < 0.45 * a) & (lightness <= (darkest + median) / 2 + 2)
    is_keratin = (lightness > median + KERATIN_CONTRAST) & (a < SKIN_A - 2)
    is_thick_line = (fine.across > THICK_LINE) & (lightness < SKIN_LIGHTNESS - PALE_WITHIN)
    is_thick_line &= b > BROWN_B_OVER_A * a
    has_thick_lines = texture.dense(is_thick_line, THICK_LINE_SHARE)
    is_pale = lightness > min(SKIN_LIGHTNESS - PALE_WITHIN, median + PALE_WITHIN)
    vessels = _find_vessels(lesion, texture)
    cysts = dark_spots(-lesion.lab[0], readable, radius=CYST_RING, contrast=CYST_CONTRAST)
    away_from_hair = {
        **{name: structures[name].where for name in ("streaks", "dots", "globules")},
        "irregular_dots_globules": structures["dots"].where | structures["globules"].where,
        "irregular_streaks": structures["streaks"].where,
        "milia_like_cysts": dilate_mask(cysts, 5),
    }
    anywhere = {
        "network": structures["network"].where & texture.is_meshed,
        "structureless": open_mask(structures["structureless"].where & core, 7),
        "atypical_network": open_mask(has_thick_lines & texture.is_meshed, 7),
        "blue_white_veil": open_mask(is_veil & core, 5),
        "irregular_blotches": open_mask(is_blotch & smooth, 7),
        "hypopigmentation": open_mask(core & smooth & is_pale, 7),
        "regression": open_mask(core & (is_peppered | is_scar), 5),
        "vessels": vessels,
        "atypical_vessels": vessels,
        "arborising_vessels": long_strands(vessels, BRANCH_LENGTH)[0],
        "ulceration": open_mask(is_blood & (b > 0.3 * a), 5),
        "keratin": open_mask(is_keratin & core, 3),
        "lacunae": open_mask(is_lacuna, 5),
    }
    return {name: mask & readable for name, mask in away_from_hair.items()} | {
        name: mask & lesion.body for name, mask in anywhere.items()
    }

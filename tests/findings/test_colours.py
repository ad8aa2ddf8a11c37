import numpy as np
import pytest

from dermalens.findings.colours import COLOURS, LARGEST_OFFSET, colours_of
from dermalens.imaging.colour import SRGB_TO_LINEAR, linear_to_srgb
from tests.drawing import ANGLE, disc, lesion_of, painted

MASK = disc(110)
SECTORS = ((ANGLE + np.pi) / (2 * np.pi) * 6).astype(int)
PIE = painted(*((MASK & (index == SECTORS), name) for index, name in enumerate(COLOURS)))


@pytest.mark.parametrize(
    "light",
    [(1, 1, 1), (0.45, 0.45, 0.45), (1.1, 0.9, 0.6), (0.7, 0.9, 1.15), (0.3, 0.2, 0.15)],
    ids=["as painted", "dim", "warm", "cool", "brown skin"],
)
def test_six_equal_sectors_get_their_names_in_any_light(light):
    pixels = linear_to_srgb(SRGB_TO_LINEAR[PIE] * np.float32(light))
    assert colours_of(lesion_of(pixels, MASK)).shares == pytest.approx(
        dict.fromkeys(COLOURS, 1 / 6), abs=0.025
    )


@pytest.mark.parametrize(
    "patch",
    [(disc(50), (212, 178, 166)), (disc(50), (255, 255, 255)), (disc(12), "blue_grey")],
    ids=["no lighter than the skin", "a reflection", "a speck"],
)
def test_what_is_no_colour_of_the_lesion_is_not_counted(patch):
    lesion = lesion_of(painted((MASK, "light_brown"), patch), MASK)
    assert colours_of(lesion).present == ["light_brown"]


def test_the_fade_into_skin_is_not_a_second_colour():
    lesion = lesion_of(painted((MASK, "light_brown"), (disc(105), "dark_brown")), MASK)
    assert colours_of(lesion).present == ["dark_brown"]


@pytest.mark.parametrize("offset", [-LARGEST_OFFSET, LARGEST_OFFSET])
def test_no_offset_renames_a_typical_colour_as_a_distant_one(offset):
    lesion = lesion_of(painted((MASK, "light_brown")), MASK)
    assert colours_of(lesion, dict.fromkeys(COLOURS, offset)).present == ["light_brown"]


def test_a_skin_coloured_lesion_is_painted_in_the_colour_that_it_is_given():
    colours = colours_of(lesion_of(painted((MASK, (216, 172, 166))), MASK))
    assert (colours.present, colours.shares["red"]) == (["red"], 1)


def test_the_fade_from_black_into_dark_brown_is_not_blue_grey():
    rings = (MASK, "dark_brown"), (disc(80), (80, 48, 48)), (disc(50), "black")
    assert colours_of(lesion_of(painted(*rings), MASK)).present == ["dark_brown", "black"]


def test_marker_ink_is_not_blue_grey():
    lesion = lesion_of(painted((MASK, "light_brown"), (disc(40, 30), (30, 40, 150))), MASK)
    assert colours_of(lesion).present == ["light_brown"]


@pytest.mark.parametrize(
    ("violet", "expected"), [((44, 22, 44), "black"), ((70, 36, 68), "blue_grey")]
)
def test_dark_violet_is_not_brown(violet, expected):
    assert colours_of(lesion_of(painted((MASK, violet)), MASK)).present == [expected]


def test_a_bright_area_in_a_dim_photo_is_white_and_no_reflection():
    dim = linear_to_srgb(SRGB_TO_LINEAR[painted((MASK, "light_brown"))] * np.float32(0.4))
    dim[disc(50)] = (180, 172, 170)
    assert colours_of(lesion_of(dim, MASK)).present == ["white", "light_brown"]

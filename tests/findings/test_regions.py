import numpy as np
import pytest

from dermalens.findings.colours import colours_of
from dermalens.findings.regions import select_drawn_region
from tests.drawing import disc, lesion_of, painted

MASK = disc(110)
BLUE = disc(30, 60)
LESION = lesion_of(painted((MASK, "light_brown"), (BLUE, "blue_grey")), MASK)
CUT = np.s_[LESION.box[1] : LESION.box[3], LESION.box[0] : LESION.box[2]]


def select(name, pixels):
    return select_drawn_region(name, pixels[CUT], colours_of(LESION), MASK.sum())


@pytest.mark.parametrize(("count", "is_localised"), [(2, False), (3, True)])
def test_globules_are_drawn_from_three(count, is_localised):
    spots = np.any([disc(3, -20 * index) for index in range(count)], 0)
    assert (select("globules", spots) is not None) == is_localised


def test_a_speck_beside_an_area_is_not_drawn():
    area = disc(35, -40)
    assert (select("regression", area | disc(6, 40)) == area[CUT]).all()


@pytest.mark.parametrize("name", ["regression", "hypopigmentation"])
def test_a_small_pale_area_alone_is_not_drawn(name):
    assert select(name, disc(25)) is None


@pytest.mark.parametrize(("count", "is_localised"), [(5, False), (6, True)])
def test_vessels_are_drawn_from_six(count, is_localised):
    marks = np.any([disc(3, -15 * index) for index in range(count)], 0)
    assert (select("vessels", marks) is not None) == is_localised


def test_the_line_of_an_edge_is_no_network():
    assert select("network", disc(110) & ~disc(100)) is None
    assert select("network", disc(110) & ~disc(70)) is not None


def test_veil_and_network_follow_the_colour_map():
    veil, network = select("blue_white_veil", MASK), select("network", MASK)
    assert veil.sum() == pytest.approx(BLUE.sum(), rel=0.1)
    assert not (veil & network).any()


def test_skin_within_the_outline_is_no_structureless_area():
    pigment = disc(70)
    lesion = lesion_of(painted((pigment, "dark_brown")), MASK)
    region = select_drawn_region("structureless", MASK[CUT], colours_of(lesion), MASK.sum())
    assert region.sum() == pytest.approx(pigment.sum(), rel=0.15)


def test_blood_is_no_blotch():
    lesion = lesion_of(painted((MASK, "red")), MASK)
    colours = colours_of(lesion)
    assert select_drawn_region("irregular_blotches", disc(50)[CUT], colours, MASK.sum()) is None

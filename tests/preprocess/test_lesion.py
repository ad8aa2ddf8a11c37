import numpy as np

from dermalens.imaging.colour import SRGB_TO_LINEAR
from dermalens.preprocess.lesion import surrounding_skin
from tests.drawing import SKIN, disc, painted

EVERYWHERE = disc(1000)


def test_ink_beside_the_lesion_does_not_tint_the_skin():
    pixels = painted((disc(60), "black"), (disc(25, x=90), (100, 50, 160)))
    skin = surrounding_skin(pixels, disc(60), EVERYWHERE)
    np.testing.assert_allclose(skin, SRGB_TO_LINEAR[list(SKIN)])


def test_a_lesion_that_fills_the_picture_has_no_surrounding_skin():
    assert surrounding_skin(painted(), disc(235), EVERYWHERE) is None

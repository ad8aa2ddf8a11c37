import numpy as np
import pytest

from dermalens.preprocess.hair import find_hair, remove_hair
from tests.drawing import ANGLE, RADIUS, disc, painted
from tools.synthetic import draw_lesion

LESION = (disc(70), "light_brown")


@pytest.mark.parametrize("degrees", [0, 14, 45, 77, 90, 133, 166])
def test_a_hair_in_any_direction_is_painted_out(degrees):
    strand = (np.abs(RADIUS * np.sin(ANGLE - np.radians(degrees))) < 1.2) & (RADIUS < 130)
    hairy = painted(LESION, (strand, "black"))
    hair = find_hair(hairy)
    cleaned = remove_hair(hairy, hair)
    assert hair[strand].mean() > 0.97
    assert np.abs(cleaned[strand] - painted(LESION)[strand].astype(float)).mean() < 6
    assert (cleaned[~hair] == hairy[~hair]).all()


def test_a_pigment_network_is_not_hair():
    image, _ = draw_lesion(size=(384, 288), hairs=0)
    assert find_hair(np.asarray(image)).mean() < 0.002


def test_burnt_out_skin_is_not_hair():
    assert not find_hair(painted(LESION, skin=(255, 250, 245))).any()

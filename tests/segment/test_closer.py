import pytest

from dermalens.segment.closer import closer_region
from tests.drawing import disc, painted, photo_of


def test_a_small_lesion_gets_a_square_four_times_its_diameter():
    region = closer_region(photo_of(painted(), scale=10), disc(12, x=50))
    assert region == pytest.approx((1940, 960, 2900, 1920), abs=8)


@pytest.mark.parametrize(("radius", "scale"), [(60, 10), (12, 1), (0, 10)])
def test_there_is_no_closer_look_without_need_or_without_pixels(radius, scale):
    assert closer_region(photo_of(painted(), scale), disc(radius)) is None

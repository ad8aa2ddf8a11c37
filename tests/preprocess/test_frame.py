import pytest

from dermalens.preprocess.frame import field_of_view
from tests.drawing import RADIUS, disc, painted

TUBE = (RADIUS > 170, (6, 6, 8))


def test_a_lens_frame_is_out_of_view_and_the_skin_is_in():
    field = field_of_view(painted((disc(50), "black"), TUBE))
    assert not field[RADIUS > 170].any()
    assert field[RADIUS < 160].all()


def test_a_black_lesion_that_touches_the_frame_stays_in_view():
    field = field_of_view(painted((disc(50, x=130), "black"), TUBE))
    assert field[disc(20, x=115)].all()


@pytest.mark.parametrize(
    "pixels",
    [painted((disc(120, -170, -120), "black")), painted((disc(50), "black"), skin=(58, 40, 32))],
    ids=["a lesion in one corner", "dark skin"],
)
def test_what_is_dark_but_no_frame_stays_in_view(pixels):
    assert field_of_view(pixels).all()

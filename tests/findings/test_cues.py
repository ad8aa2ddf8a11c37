import numpy as np
import pytest

from dermalens.findings.cues import compute_cues
from dermalens.findings.dermoscopy import examine
from tests.drawing import disc, ellipse, lesion_of, painted

MASK = ellipse(110, 70, degrees=20) | disc(40, 60, -45)
PIXELS = painted((MASK, "light_brown"), (disc(30, -40, -10), "black"), (disc(20, 50), "blue_grey"))


@pytest.mark.parametrize("transform", [np.rot90, np.fliplr, np.flipud])
def test_cues_do_not_depend_on_the_orientation(transform):
    expected = compute_cues(examine(lesion_of(PIXELS, MASK)))
    turned = lesion_of(transform(PIXELS).copy(), transform(MASK).copy())
    assert compute_cues(examine(turned)) == pytest.approx(expected, abs=0.03)


def test_every_asymmetry_cue_is_higher_than_for_a_plain_disc():
    plain = compute_cues(examine(lesion_of(painted((disc(100), "light_brown")), disc(100))))
    cues = compute_cues(examine(lesion_of(PIXELS, MASK)))
    names = [name for name in cues if name.startswith("asymmetry.")]
    assert len(names) == 10
    assert all(cues[name] > plain[name] for name in names)

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from dermalens import pipeline
from dermalens.hosts.native.runtime import SHIPPED_MODELS, create_host, get_host, run_synchronously
from dermalens.options import Options
from dermalens.screen.quality import quality_warnings
from dermalens.types import Refusal
from tests.drawing import disc, lesion_of, painted
from tools.synthetic import draw_lesion


@pytest.mark.parametrize(
    ("mask", "blur", "codes"),
    [
        (disc(70), 0, []),
        (disc(70, x=-170), 0, ["cut_off"]),
        (disc(10), 0, ["small_lesion"]),
        (disc(70), 4, ["soft_focus"]),
    ],
)
def test_each_flaw_gets_its_own_warning(mask, blur, codes):
    grain = np.random.default_rng(0).integers(0, 5, (*mask.shape, 1), np.uint8)
    pixels = ndimage.gaussian_filter(painted((mask, "dark_brown")) + grain, (blur, blur, 0))
    assert [note.code for note in quality_warnings(lesion_of(pixels, mask))] == codes


def test_a_photo_that_the_gate_doubts_but_passes_gets_a_warning():
    blurred = ndimage.gaussian_filter(np.asarray(draw_lesion(seed=2)[0]), (14, 14, 0))
    host = create_host(replace(get_host(None).calibration, refuse_above=2), SHIPPED_MODELS)
    codes = [
        [note.code for note in run_synchronously(pipeline.locate(photo, Options(), host)).warnings]
        for photo in (draw_lesion(seed=2)[0], blurred)
    ]
    assert ["poor_photo" in each for each in codes] == [False, True]


def wash_out(black_level):
    pixels = np.asarray(draw_lesion(seed=2)[0], float)
    gain = (255 - black_level) / (255 - np.quantile(pixels[..., 1], 0.001))
    return np.uint8(np.clip(255 - (255 - pixels) * gain, 0, 255))


def test_a_washed_out_photo_gets_a_warning_and_then_a_refusal_whatever_the_network_says():
    host = create_host(replace(get_host(None).calibration, refuse_above=2), SHIPPED_MODELS)
    warnings = run_synchronously(pipeline.locate(wash_out(145), Options(), host)).warnings
    assert "poor_photo" in [note.code for note in warnings]
    with pytest.raises(Refusal, match="Glare"):
        run_synchronously(pipeline.locate(wash_out(195), Options(), host))

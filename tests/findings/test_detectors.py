import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit

from dermalens.findings.cues import COLOUR_FLOOR
from dermalens.findings.dermoscopy import examine
from dermalens.findings.detectors import detect_findings
from dermalens.findings.patches import PatchGrid
from dermalens.models.calibration import Calibration, Detector, Trust
from dermalens.models.views import GRID_SIDE, lesion_view
from tests.drawing import disc, lesion_of, painted

MASK = disc(100)
VIEW = lesion_view(MASK)
BLOTCHES = [(disc(25, x), "black") for x in (-50, 50)]
LESION = lesion_of(painted((MASK, "light_brown"), *BLOTCHES), MASK)
DERMOSCOPY = examine(LESION)
COLUMNS = np.tile(np.arange(GRID_SIDE) - GRID_SIDE // 2, GRID_SIDE)


def detect(name, whole, patches=None, auc=0.9, detector=None, lesion=LESION):
    calibration = Calibration(
        {}, 1, {}, {name: detector or Detector(1, 0, 0, 0.5)}, {name: Trust(auc, "model", 50)}
    )
    outputs = {"findings": np.array([[whole]])}
    if patches is not None:
        outputs["finding_patches"] = np.float32(patches)[None, :, None]
    return detect_findings(examine(lesion), lesion, VIEW, outputs, calibration)


@pytest.mark.parametrize(("auc", "value"), [(0.8, True), (0.55, None)])
def test_a_detector_near_to_chance_does_not_answer(auc, value):
    found = detect("regression", np.log(3), auc=auc).findings["regression"]
    assert (found.value, found.score) == (value, pytest.approx(0.75))


def test_only_the_candidates_that_score_are_drawn():
    found = detect("irregular_blotches", 1, 3 * np.sign(COLUMNS)).findings["irregular_blotches"]
    assert found.score == pytest.approx(1 / (1 + np.exp(-1)), abs=0.02)
    assert np.nonzero(found.region)[1].min() > LESION.outline.centre[0]


def test_a_finding_with_no_candidate_is_present_but_not_localised():
    found = detect("blue_white_veil", 3).findings["blue_white_veil"]
    assert (found.value, found.region) == (True, None)


def test_a_colour_follows_its_map_when_the_offset_moves():
    detection = detect("dark_brown_offset", 99)
    for name, share in detection.colours.shares.items():
        assert detection.findings[name].value == (share >= 0.04)
    assert detection.colours.shares["dark_brown"] > DERMOSCOPY.colours.shares["dark_brown"]


@pytest.mark.parametrize(("log_odds", "expected"), [(3, "red"), (-3, "dark_brown")])
def test_what_is_drawn_as_ulceration_is_not_named_brown(log_odds, expected):
    lesion = lesion_of(painted((MASK, "light_brown"), (disc(40), (105, 42, 38))), MASK)
    colours = detect("ulceration", log_odds, lesion=lesion).colours
    assert set(colours.present) == {"light_brown", expected}


@given(seed=st.integers(0, 999), shift=st.floats(-150, 150))
def test_pooling_is_the_sum_of_the_upsampled_map(seed, shift):
    values = np.random.default_rng(seed).random(GRID_SIDE**2, np.float32)
    grid = PatchGrid.from_view(LESION, tuple(np.add(VIEW, shift)))
    expected = grid.upsample(values)[LESION.body].sum()
    assert values @ grid.count_pixels(LESION.body) == pytest.approx(expected, rel=1e-4)


def test_irregular_spots_count_among_stolzs_structures():
    findings = detect("irregular_dots_globules", 3).findings
    assert findings["dots"].value or findings["globules"].value


def test_cue_weights_add_to_the_log_odds():
    detector = Detector(1, 0, 0, 0.5, {"colour.black": 2})
    found = detect("negative_network", 1, detector=detector).findings["negative_network"]
    expected = 1 + 2 * np.log(DERMOSCOPY.colours.shares["black"] + COLOUR_FLOOR)
    assert logit(found.score) == pytest.approx(expected, abs=1e-3)


def test_a_finding_with_no_candidate_rule_pools_the_lesion_and_not_the_skin():
    counts = PatchGrid.from_view(LESION, VIEW).count_pixels(LESION.body)
    found = detect("negative_network", 0, np.where(counts > 0, 2, -50)).findings["negative_network"]
    assert logit(found.score) == pytest.approx(2, abs=0.01)


def test_spots_on_an_ulcerated_lesion_are_not_localised():
    spots = [(disc(2, x + 0.5, y + 0.5), "dark_brown") for x in (-40, 0, 40) for y in (-30, 30)]
    lesion = lesion_of(painted((MASK, "light_brown"), *spots), MASK)
    names = ("irregular_dots_globules", "ulceration")
    detectors = dict.fromkeys(names, Detector(1, 0, 0, 0.5))
    calibration = Calibration({}, 1, {}, detectors, dict.fromkeys(names, Trust(0.9, "model", 50)))
    intact, ulcerated = (
        detect_findings(
            examine(lesion), lesion, VIEW, {"findings": np.array([[3, log_odds]])}, calibration
        ).findings[names[0]]
        for log_odds in (-3, 3)
    )
    assert intact.region.any()
    assert (ulcerated.value, ulcerated.region) == (True, None)

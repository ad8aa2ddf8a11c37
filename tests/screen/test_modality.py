import pytest

from dermalens.screen.modality import judge_modality


@pytest.mark.parametrize(
    ("scene_probability", "log_odds", "expected"),
    [
        (0.001, -6, ("dermoscopic", None)),
        (0.999, 6, ("clinical", None)),
        (0.3, -1, ("dermoscopic", "clinical")),
        (0.0, 0.5, ("dermoscopic", "clinical")),
        (0.2, 7, ("clinical", "dermoscopic")),
    ],
)
def test_a_disagreement_or_a_weak_opinion_leaves_both_kinds_open(
    scene_probability, log_odds, expected
):
    scenes = {"clinical": scene_probability, "dermoscopic": 1 - scene_probability}
    judgement = judge_modality(scenes, {"clinical": [log_odds]})
    assert (judgement.modality, judgement.alternative) == expected

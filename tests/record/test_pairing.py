import math

import pytest

import dermalens
from tools.synthetic import draw_lesion

NAEVUS = [-9, 9, -9, -9, -9, -9, -9, -9]
EITHER = [0, 2, -9, -9, -9, -9, -9, -9]
MELANOMA = [9, -9, -9, -9, -9, -9, -9, -9]


def analyse_as(modality, logits, **options):
    result = dermalens.analyse(draw_lesion(size=(384, 288), irregularity=0)[0], modality=modality)
    outputs = result.analysis.outputs
    outputs["logits"][0], outputs["novelty"][0], outputs["findings"][0] = logits, 0, -9
    return result.corrected(**options)


def test_the_clinical_photo_moves_the_combined_verdict():
    dermoscopic = analyse_as("dermoscopic", EITHER)
    lower, higher = (
        dermalens.Case.of(analyse_as("clinical", logits), dermoscopic).verdict()["melanoma"]
        for logits in (NAEVUS, MELANOMA)
    )
    assert lower < dermoscopic.analysis.verdict.melanoma < higher
    assert dermalens.Case.of(dermoscopic).verdict() is None


@pytest.mark.parametrize(
    ("clinical", "dermoscopic", "band"),
    [(NAEVUS, NAEVUS, "low"), (MELANOMA, NAEVUS, "high"), (NAEVUS, MELANOMA, "high")],
)
def test_a_pair_is_never_reassuring_against_either_photo(clinical, dermoscopic, band):
    pair = analyse_as("clinical", clinical), analyse_as("dermoscopic", dermoscopic)
    assert dermalens.Case.of(*pair).advice()["band"] == band


def test_prevalence_moves_the_combined_probabilities_and_not_the_advice():
    usual, rare = (
        dermalens.Case.of(
            *(analyse_as(kind, EITHER, prevalence=share) for kind in ("clinical", "dermoscopic"))
        )
        for share in (None, 0.02)
    )
    assert rare.verdict()["melanoma"] < usual.verdict()["melanoma"]
    assert rare.advice() == usual.advice()


def test_youth_lowers_the_probability_but_clears_nothing():
    limit = analyse_as("dermoscopic", EITHER).analysis.calibration.modalities["dermoscopic"]
    fitted, logits = limit.bands.high_melanoma, [-20.0] * 8
    odds = fitted / (1 - fitted) * 1.02
    logits[0], logits[1] = limit.temperature * (math.log(odds) - limit.bias[0] + limit.bias[1]), 0
    young = analyse_as("dermoscopic", logits, age_years=20).analysis
    assert young.verdict.melanoma < fitted
    assert (young.advice.band, young.advice.within_days) == ("high", 14)

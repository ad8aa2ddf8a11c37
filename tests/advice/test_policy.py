import pytest

import dermalens
from tests.advice.evidence import advise, get_codes, get_outcome

URGENT, SOON, EXAMINE = ("high", 14), ("intermediate", 14), ("intermediate", 28)
LOW, ROUTINE = ("low", None), ("high", 126)
BCC, KERATOSIS = {"BCC": 0.95}, {"BKL": 0.95}
SITES = [None, "trunk", "face", "nose", "palm_sole", "nail", "mucosa"]


@pytest.mark.parametrize(
    ("signs", "options", "expected"),
    [
        ("", {}, LOW),
        ("raised", {}, LOW),
        ("itch", {}, EXAMINE),
        ("changed", {"site": "nail"}, SOON),
        ("changed", {}, URGENT),  # an exception of Chaos and Clues
        *((sign, {}, SOON) for sign in ("bleeding", "new", "unlike_others", "not_healing")),
        ("crust_or_ulcer", {}, SOON),
        ("", {"duration_weeks": 8}, SOON),
        ("", {"duration_weeks": 500}, LOW),
        ("irregular_shape itch", {}, URGENT),
        ("irregular_colour", {"diameter_mm": 7}, URGENT),
        ("irregular_colour", {"diameter_mm": 6.9}, EXAMINE),
        ("asymmetric_shape", {"diameter_mm": 30}, EXAMINE),
        ("raised firm growing", {"site": "nail"}, URGENT),
        ("raised firm not_healing", {}, URGENT),
        ("previous_melanoma", {}, EXAMINE),
        ("family_melanoma new", {}, URGENT),
        ("immunosuppressed crust_or_ulcer", {}, URGENT),
    ],
)
def test_history_raises_the_advice_for_a_naevus(signs, options, expected):
    assert get_outcome(advise(signs=signs, **options)) == expected


@pytest.mark.parametrize("shares", [{}, BCC, {"SCC": 0.9}, {"AKIEC": 0.9}, KERATOSIS])
def test_raised_firm_and_bleeding_is_suspected_scc_whatever_the_photo(shares):
    advice = advise(shares, "raised firm bleeding")
    assert get_outcome(advice) == URGENT
    assert "suspected_scc" in get_codes(advice)


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("modality", ["dermoscopic", "clinical"])
@pytest.mark.parametrize(
    "clue",
    [
        *("blue_white_veil", "atypical_network", "atypical_vessels", "pseudopods"),
        *("scar_like_depigmentation", "negative_network", "polymorphous_vessels"),
    ],
)
def test_a_major_clue_refers_at_every_site(site, modality, clue):
    assert get_outcome(advise(clues=clue, site=site, photo={"modality": modality})) == URGENT


@pytest.mark.parametrize("site", SITES)
def test_a_minor_clue_rules_out_low_at_every_site(site):
    assert advise(clues="regression", site=site).within_days <= 28


@pytest.mark.parametrize("clue", ["hutchinson_sign", "irregular_nail_bands"])
def test_a_sign_of_nail_melanoma_refers_urgently(clue):
    assert get_outcome(advise(clues=clue, site="nail")) == URGENT


@pytest.mark.parametrize(
    ("clue", "days"),
    [("arborising_vessels", 126), ("leaf_like_areas", 126), ("ulceration", 28), ("keratin", 28)],
)
def test_a_clue_to_carcinoma_rules_out_low(clue, days):
    advice = advise(clues=clue)
    assert (advice.band != "low", advice.within_days) == (True, days)


def test_a_benign_structure_does_not_lower_the_advice():
    assert get_outcome(advise(clues="blue_white_veil lacunae comedo_like_openings")) == URGENT


@pytest.mark.parametrize(("age", "expected"), [(20, EXAMINE), (55, URGENT), (None, URGENT)])
def test_a_starburst_refers_in_an_older_adult(age, expected):
    assert get_outcome(advise(pattern="starburst", age_years=age)) == expected


def test_the_softwares_own_major_clue_rules_out_low_until_it_is_answered(low_result):
    outputs = low_result.analysis.outputs
    detectors = list(low_result.analysis.calibration.detectors)
    scores = outputs["findings"].copy()
    outputs["findings"][0, detectors.index("blue_white_veil")] = 9
    try:
        unanswered = low_result.corrected().analysis.advice
        rejected = low_result.corrected(findings={"blue_white_veil": False}).analysis.advice
    finally:
        outputs["findings"][:] = scores
    assert get_outcome(unanswered) == EXAMINE
    assert "blue-white veil" in unanswered.reasons[0].message
    assert get_outcome(rejected) == LOW


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        ({}, EXAMINE),
        ({"parallel_furrow": False}, EXAMINE),
        ({"parallel_furrow": True}, LOW),
        ({"parallel_ridge": False}, LOW),
        ({"parallel_ridge": True}, URGENT),
    ],
)
def test_low_on_a_sole_needs_ridge_or_furrow_answered(findings, expected):
    assert get_outcome(advise(site="palm_sole", findings=findings)) == expected


def test_melanoma_checklists_apply_only_to_melanocytic_lesions():
    clues = "atypical_vessels white red asymmetric_colour"
    assert get_outcome(advise(clues=clues)) == URGENT
    assert get_outcome(advise(BCC, clues=clues)) == ROUTINE
    assert get_outcome(advise(BCC, clues=f"{clues} melanocytic")) == URGENT
    assert get_outcome(advise(KERATOSIS, "growing")) == SOON


def test_a_size_that_the_software_measured_is_not_credited_to_the_clinician():
    measured = advise(signs="irregular_colour", photo={"diameter_mm": 9})
    entered = advise(signs="irregular_colour", diameter_mm=9)
    assert "measured in the photo" in measured.reasons[0].message
    assert not any("photo" in reason.message for reason in entered.reasons)


def test_no_reassuring_reason_stands_beside_a_red_flag():
    assert get_codes(advise(signs="bleeding")) == ["bleeding", "leading_diagnosis"]


@pytest.mark.parametrize(
    ("impression", "options", "expected"),
    [
        ("suspected_melanoma", {}, URGENT),
        ("suspected_scc", {"confident": True}, URGENT),
        ("suspected_other_cancer", {}, URGENT),
        ("suspected_bcc", {}, ROUTINE),
        ("suspected_bcc", {"site": "eyelid"}, URGENT),
        ("precursor", {}, ROUTINE),
        ("precursor", {"signs": "growing"}, URGENT),
        ("naevus", {"shares": {"MEL": 0.5}}, URGENT),
    ],
)
def test_an_impression_only_raises_the_advice(impression, options, expected):
    assert get_outcome(advise(impression=impression, **options)) == expected


def test_a_confident_benign_diagnosis_overrules_and_keeps_the_softwares_opinion():
    advice = advise({"MEL": 0.5}, impression="seborrhoeic_keratosis", confident=True)
    assert get_outcome(advice) == LOW
    assert advice.software == advise({"MEL": 0.5})


@pytest.mark.parametrize("image", [b"not a photo", b""])
@pytest.mark.parametrize(
    ("signs", "expected"),
    [("", None), ("raised", ("not_validated", None)), ("bleeding", SOON), ("growing itch", URGENT)],
)
def test_a_refusal_carries_the_advice_of_the_history(check_schema, image, signs, expected):
    with pytest.raises(dermalens.Refusal) as refused:
        dermalens.analyse(image, history=dict.fromkeys(signs.split(), True))
    check_schema(document := refused.value.to_dict())
    advice = document.get("advice")
    assert (advice and (advice["band"], advice["within_days"])) == expected


def test_a_cause_that_the_photo_and_the_impression_share_is_named_once():
    codes = get_codes(advise(BCC, site="nose", impression="suspected_bcc"))
    assert [code for code in codes if code.endswith("bcc_site")] == ["bcc_site"]

import pytest

from dermalens.advice.actions import Step
from dermalens.imaging.colour import SRGB_TO_LINEAR
from tests.advice.evidence import advise, get_codes, get_outcome


@pytest.mark.parametrize(
    ("shares", "step", "days"),
    [
        ({"MEL": 0.01}, Step.SAFETY_NET, None),
        ({"MEL": 0.05}, Step.EXAMINE, 28),
        ({"SCC": 0.2}, Step.EXAMINE, 28),
        ({"BCC": 0.2}, Step.EXAMINE, 126),
        ({"BCC": 0.9}, Step.REFER, 126),
        ({"BCC": 0.85, "MEL": 0.1}, Step.REFER, 28),
        ({"AKIEC": 0.9}, Step.TREAT, 126),
        ({"AKIEC": 0.7, "SCC": 0.15}, Step.TREAT, 28),
        ({"AKIEC": 0.6, "SCC": 0.35}, Step.REFER_URGENTLY, 14),
        ({"SCC": 0.7}, Step.REFER_URGENTLY, 14),
        ({"MEL": 0.4}, Step.REFER_URGENTLY, 14),
    ],
)
def test_each_prediction_has_its_step_and_deadline(shares, step, days):
    advice = advise(shares)
    assert (advice.step, advice.within_days) == (step, days)


@pytest.mark.parametrize(
    ("shares", "options", "days"),
    [
        ({"BCC": 0.9}, {"site": "trunk", "diameter_mm": 8}, 126),
        ({"BCC": 0.9}, {"diameter_mm": 25}, 14),
        ({"BCC": 0.9}, {"photo": {"diameter_mm": 25}}, 14),
        ({"BCC": 0.9}, {"site": "face"}, 28),
        *(({"BCC": 0.9}, {"site": site}, 14) for site in ("eyelid", "nose", "lip", "ear")),
        ({"BCC": 0.9}, {"signs": "bleeding"}, 14),
        ({"AKIEC": 0.9}, {"site": "nose"}, 126),
        ({"AKIEC": 0.9}, {"signs": "firm"}, 14),
    ],
)
def test_site_size_and_history_shorten_a_routine_deadline(shares, options, days):
    assert get_outcome(advise(shares, **options)) == ("high", days)


@pytest.mark.parametrize(
    "flaw", ["unfamiliar", "several_lesions", "uncertain_outline", "poor_photo"]
)
def test_a_flaw_that_could_hide_a_cancer_rules_out_low(flaw):
    assert get_outcome(advise(photo={"flaws": [flaw]})) == ("intermediate", 28)


DARK_SKIN = SRGB_TO_LINEAR[[110, 75, 55]]


@pytest.mark.parametrize(
    ("photo", "options", "gaps"),
    [
        ({"skin": DARK_SKIN}, {"age_years": 18}, []),
        ({}, {"site": "nail", "age_years": 0}, ["nail", "child"]),
        ({"modality": "clinical"}, {}, []),
        ({"modality": "clinical"}, {"site": "palm_sole"}, ["acral"]),
        ({"modality": "clinical", "skin": DARK_SKIN}, {}, ["dark_skin"]),
        ({"modality": "clinical", "is_validated": False}, {}, ["modality"]),
    ],
)
def test_what_the_data_does_not_cover_is_not_validated(photo, options, gaps):
    advice = advise(photo=photo, **options)
    assert [code for code in get_codes(advice) if "validated" in code] == [
        f"not_validated_{gap}" for gap in gaps
    ]
    assert advice.band == ("not_validated" if gaps else "low")


def test_the_text_names_the_deadline_the_leading_diagnosis_and_every_cause():
    advice = advise({"BCC": 0.9}, "bleeding immunosuppressed", site="nose")
    text = " ".join([advice.action, *(reason.message for reason in advice.reasons)])
    for phrase in ("two weeks", "most like a basal cell", "bleeding", "immunosuppression", "nose"):
        assert phrase in text
    assert "18 weeks" not in text


def test_no_doubt_of_a_low_score_stands_beside_an_urgent_verdict():
    advice = advise({"MEL": 0.6}, photo={"is_validated": False, "flaws": ["unfamiliar"]})
    assert get_codes(advice) == ["melanoma_high", "leading_diagnosis"]


def test_a_benign_diagnosis_is_not_named_alone_beside_a_high_band():
    advice = advise({"MEL": 0.4})
    assert advice.band == "high"
    assert advice.reasons[-1].message.endswith("a naevus, but it also sees features of cancer.")

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dermalens import vocabulary
from dermalens.options import Options
from dermalens.spelling import parse_code, parse_number


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("0,02", "mm_per_pixel", 0.02),
        ("0,020", "mm_per_pixel", 0.02),
        (" 0.02mm ", "mm_per_pixel", 0.02),
        ("20 µm/px", "mm_per_pixel", 0.02),
        ("2E-2 mm per pixel", "mm_per_pixel", 0.02),
        ("7%", "prevalence", 0.07),
        ("54 years", "age_years", 54),
        ("\uff15\uff14", "age_years", 54),
        ("1,2 cm", "diameter_mm", 12),
        ("14 days", "duration_weeks", pytest.approx(2)),
    ],
)
def test_parse_number_converts_to_the_unit_of_the_option(text, name, expected):
    assert parse_number(text, name) == expected


@pytest.mark.parametrize("text", ["", "1,234", "1.2.3", "5-6", "5 6", "nan", "5%", "6 m", "1_0"])
def test_parse_number_rejects_ambiguous_text(text):
    with pytest.raises(ValueError, match="diameter_mm must"):
        parse_number(text, "diameter_mm")


@settings(derandomize=True, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_parse_number_round_trips_floats(number):
    assert parse_number(repr(number)) == number


@pytest.mark.parametrize(
    "labels", [vocabulary.SITES, vocabulary.SIDES, vocabulary.HISTORY, vocabulary.IMPRESSIONS]
)
def test_parse_code_accepts_every_label_and_letter_case(labels):
    for code, label in labels.items():
        assert parse_code("x", label, labels) == parse_code("x", code.upper(), labels) == code


def test_options_store_one_spelling():
    typed = Options(site="Upper back", sex="F", history={"Bleeding": True}, prevalence="5%")
    assert typed == Options(site="trunk", sex="female", history={"bleeding": True}, prevalence=0.05)


def test_two_spellings_cannot_give_contradictory_answers():
    with pytest.raises(ValueError, match="one answer for itch"):
        Options(history={"itch": True, "Itchy": False})

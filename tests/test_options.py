import json
from dataclasses import asdict

import numpy as np
import pytest

from dermalens.options import Options


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("mm_per_pixel", wrong) for wrong in (0, -1, float("nan"), float("inf"), "0.1 kg", True)),
        ("prevalence", 1),
        ("age_years", -1),
        ("site", "hand"),
        ("modality", "x-ray"),
        ("segmenter", "magic"),
    ],
)
def test_an_error_names_the_option_and_what_it_got(name, value):
    with pytest.raises(ValueError, match=f"{name} must .*; got {value!r}"):
        Options(**{name: value})


def test_numpy_numbers_become_json_numbers():
    text = json.dumps(asdict(Options(mm_per_pixel=np.float32(0.5), age_years=np.int64(40))))
    assert json.loads(text)["age_years"] == 40


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"findings": {"veil": True}}, "a name in findings must be one of white, red"),
        ({"findings": {"border": 9}}, "border must be a whole number from 0 to 8; got 9"),
        ({"history": {"itch": "no"}}, "itch must be true or false; got 'no'"),
        ({"history": ["itch"]}, "history must map names to answers"),
        ({"point": (1, float("nan"))}, "point must have"),
        ({"outline": [(0, 0), (9, 9)]}, "outline must have 3 or more"),
        ({"strokes": [{"points": [(0, 0)], "radius": 0, "add": True}]}, "strokes must each have"),
    ],
)
def test_a_wrong_correction_is_named(wrong, message):
    with pytest.raises(ValueError, match=message):
        Options(**wrong)

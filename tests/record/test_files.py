import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dermalens
from dermalens.export.report import render_report
from dermalens.record.files import list_lesions, read_case
from dermalens.record.inputs import get_current_result
from dermalens.record.view import describe_visit
from tests.record.cases import FORMAT_1, read_format_1

MARKUP = "<script>alert(1)</script>"
UPGRADED_FIELDS = {"version", "urgency"}


def read_document(document):
    return read_case(json.dumps(document).encode())


def assert_contains(actual, expected):
    if isinstance(expected, dict):
        for key in expected.keys() - UPGRADED_FIELDS:
            assert_contains(actual[key], expected[key])
    elif isinstance(expected, list):
        assert len(actual) >= len(expected)
        for actual_item, expected_item in zip(actual, expected, strict=False):
            assert_contains(actual_item, expected_item)
    else:
        assert actual == expected


def test_a_case_of_format_1_opens_with_every_entry_and_its_results_as_they_were_made():
    opened = dermalens.open_case(FORMAT_1)
    assert_contains(opened.document, read_format_1())
    assert "Dermalens 0.1.0" in opened.report()
    assert opened.analyse().to_dict()["findings"]["regression"]["source"] == "clinician"


def test_one_file_of_format_1_always_gets_the_same_ids():
    assert read_case(FORMAT_1.read_bytes()) == read_case(FORMAT_1.read_bytes())


def test_a_result_that_format_1_left_outdated_is_not_current():
    case = read_document(read_format_1() | {"site": "nail"})
    [visit] = case["visits"]
    assert get_current_result(case, visit, visit["photos"][0]) is None


def test_an_impossible_date_is_refused_but_one_in_format_1_moves_to_the_notes():
    document = read_format_1()
    document["visits"][0]["date"] = "2024-02-30"
    case = read_document(document)
    assert case["visits"][0]["date"] == ""
    assert "2024-02-30" in case["visits"][0]["notes"]
    case["visits"][0]["date"] = "2024-02-30"
    with pytest.raises(dermalens.Refusal, match="date"):
        read_document(case)


def test_each_other_lesion_of_the_patient_can_be_the_subject():
    case = read_case(FORMAT_1.read_bytes())
    case["other_lesions"] = [{"site": "face", "visits": [{"date": "2999-01-01"}]}]
    first, second = list_lesions(read_document(case))
    assert (second["site"], second["reference"]) == ("face", first["reference"])
    assert second["other_lesions"][0]["visits"] == first["visits"]


def test_a_file_of_countless_values_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(json, "loads", None)
    with pytest.raises(dermalens.Refusal) as refused:
        read_case(b"[" + b"{}," * 2_000_000 + b"{}]")
    assert refused.value.code == "too_large"


@pytest.mark.parametrize("version", [1, 2])
def test_any_one_value_replaced_gives_a_report_or_a_refusal(version):
    text = json.dumps(read_format_1() if version == 1 else read_case(FORMAT_1.read_bytes()))
    outcomes = []

    @given(st.data())
    def replace_one_value(data):
        document = part = json.loads(text)
        while True:
            keys = sorted(part) if isinstance(part, dict) else range(len(part))
            child = part[key := data.draw(st.sampled_from(keys))]
            if not (isinstance(child, dict | list) and child and data.draw(st.integers(0, 5))):
                break
            part = child
        part[key] = data.draw(st.sampled_from([None, -1, 1e300, "", MARKUP, [], {}, True]))
        try:
            case = read_document(document)
        except dermalens.Refusal:
            outcomes.append("refused")
        else:
            assert MARKUP not in render_report(describe_visit(case, case["visits"][-1]))
            outcomes.append("reported")

    replace_one_value()
    assert set(outcomes) == {"refused", "reported"}


def test_a_patients_referral_of_format_1_is_a_close_up_with_the_patients_answers():
    document = read_format_1()
    [visit] = document["visits"]
    visit["history"] = {"growing": True, "irregular_shape": True}
    visit["photos"][0] |= {"result": None, "options": {}}
    summary = dermalens.open_case(json.dumps(document).encode()).summary()
    assert "Clinical photo" in summary
    assert "positive on the patient's answers" in summary
    assert "positive, confirmed" not in summary

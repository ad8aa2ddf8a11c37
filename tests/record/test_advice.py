import json

import pytest

import dermalens
from dermalens.hosts.cli.main import main
from tests.record.cases import read_format_1


def open_with_old_advice(urgency, band, history=None):
    """A case as format 1 first stored it, with the index that then ranked its advice."""
    document = read_format_1()
    document["visits"] = [document["visits"][0] | {"history": history or {}, "diagnosis": ""}]
    document["visits"][0]["diameter_mm"] = None
    for photo in document["visits"][0]["photos"]:
        reasons = [{"code": "stored", "message": "As stored."}]
        old = {"band": band, "action": "Stored.", "reasons": reasons, "urgency": urgency}
        photo["result"]["advice"] = old
        photo["result"]["provenance"]["options"] |= {"history": history or {}, "diameter_mm": None}
    return dermalens.open_case(json.dumps(document).encode())


def get_stored_advice(case):
    return case.document["visits"][0]["photos"][0]["result"]["advice"]


def test_stored_indices_rank_by_their_deadlines():
    bands = ["low", "low", "not_validated", "intermediate", "intermediate", "high", "high"]
    cases = [open_with_old_advice(*pair) for pair in enumerate(bands)]
    for read_advice in (get_stored_advice, dermalens.Case.advice):
        ranked = sorted(map(read_advice, cases), key=lambda advice: advice["urgency"])
        assert [each["within_days"] for each in ranked] == [None, None, 126, 28, 28, 14, 14]
    assert {get_stored_advice(case)["action"] for case in cases} == {"Stored."}


def test_a_stored_routine_referral_does_not_outrank_its_bleeding():
    advice = open_with_old_advice(5, "high", {"bleeding": True}).advice()
    assert (advice["band"], advice["within_days"]) == ("high", 14)


@pytest.mark.parametrize(
    ("entries", "band"),
    [
        ({"impression": "suspected_melanoma"}, "high"),
        ({"diagnosis": "Melanoma", "plan": "Refer urgently"}, "high"),
        ({"diagnosis": "?SCC"}, "high"),
        ({"diagnosis": "Not melanoma"}, "low"),
    ],
)
def test_the_clinicians_assessment_raises_the_advice_and_heads_the_report(entries, band):
    case = open_with_old_advice(0, "low")
    case.document["visits"][0] |= entries
    assert case.advice()["band"] == band
    report = case.report()
    assert report.index("<h2>Clinician") < report.index('class="advice')
    assert ("Lower concern" in report + case.summary()) == (band == "low")


def test_withdrawing_a_confident_diagnosis_restores_the_softwares_advice(mole):
    signs = dict.fromkeys(("raised", "firm", "growing"), True)
    result = dermalens.analyse(mole, history=signs, impression="angioma", confident=True)
    case = dermalens.Case.of(result)
    assert case.advice()["within_days"] is None
    for text in (case.report(), case.summary(), json.dumps(case.fhir())):
        assert "own opinion" in text
        assert "within two weeks" in text
    case.document["visits"][0]["impression"] = None
    assert case.advice()["within_days"] == 14


def test_report_applies_its_options_to_a_case(tmp_path, result):
    dermalens.Case.of(result.corrected(history={"itch": True})).save(
        path := tmp_path / "a.dermalens"
    )
    stored, output = path.read_bytes(), tmp_path / "a.html"
    options = ["--history", "bleeding", "--history", "raised,firm", "--reference", "AB-1"]
    assert main(["report", str(path), "--out", str(output), *options]) == 0
    for phrase in ("suspected squamous cell carcinoma", "itch", "AB-1"):
        assert phrase in output.read_text("utf-8")
    assert path.read_bytes() == stored


def test_report_of_a_refused_photo_gives_the_advice_of_the_history(tmp_path, capsys):
    (path := tmp_path / "blank.png").write_bytes(b"not a photo")
    output = tmp_path / "a.html"
    assert (
        main(["report", str(path), "--out", str(output), "--history", "raised,firm,growing"]) == 1
    )
    assert "Refer urgently" in capsys.readouterr().out
    assert "Refer urgently" in output.read_text("utf-8")


@pytest.mark.parametrize(
    "flags", [["bleeding,no-bleeding"], ["bleeding", "--history", "no-bleeding"]]
)
def test_a_contradictory_history_is_an_error(capsys, flags):
    with pytest.raises(SystemExit):
        main(["report", "a.png", "--out", "a.html", "--history", *flags])
    assert "both bleeding and no-bleeding" in capsys.readouterr().err

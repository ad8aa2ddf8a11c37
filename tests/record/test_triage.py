import copy

import pytest

import dermalens
from dermalens.record.review import KEY_QUESTIONS
from dermalens.record.triage import triage_lesion
from dermalens.vocabulary import DIAGNOSES


@pytest.fixture(scope="module")
def triage(result):
    template = dermalens.Case.of(result).document

    def triage_with(code, step="safety_net", within_days=None, *, share=0.9, **entries):
        """Of a stored result that gives `code` this `share`, and has this one cause."""
        case = copy.deepcopy(template)
        [visit] = case["visits"]
        stored = visit["photos"][0]["result"]
        shares = dict.fromkeys(DIAGNOSES, 0) | {"NV": 1 - share} | {code: share}
        stored["classifier"] |= {"probabilities": shares, "melanoma": shares["MEL"]}
        cause = {"code": "leading_diagnosis", "message": "", "step": step}
        stored["advice"]["reasons"] = [cause | {"within_days": within_days}]
        visit |= entries
        return triage_lesion(case)

    return triage_with


def triage_refused(result, code, **entries):
    case = dermalens.Case.of(result.corrected(**entries)).document
    case["visits"][0]["photos"][0]["result"] = dermalens.Refusal(code, "Refused.").to_dict()
    return triage_lesion(case)


def test_rows_rank_by_deadline_and_then_melanoma_and_scc_before_bcc(triage, result):
    expected_order = [
        triage("NV", outcome="urgent_referral", impression="suspected_melanoma"),
        triage("MEL", "refer_urgently", 14, share=0.99),
        triage("SCC", "refer_urgently", 14, share=0.6),
        triage_refused(result, "blurred", history={"bleeding": True}),
        triage("BCC", "refer", 14, share=0.99),
        triage("NV", "examine_unvalidated", 28, share=0.99),
        triage_refused(result, "blurred"),
        triage("BCC", "refer", 126),
        triage("NV"),
    ]
    ranks = [each["rank"] for each in expected_order]
    assert ranks == sorted(set(ranks), reverse=True)


@pytest.mark.parametrize(
    ("plan", "is_raised"),
    [("Refer urgently", True), ("2WW", True), ("Non-urgent review", False), ("Not urgent", False)],
)
def test_an_urgent_plan_raises_its_row(triage, plan, is_raised):
    assert (triage("NV", plan=plan)["rank"] > triage("BCC", "refer", 28)["rank"]) == is_raised


def test_a_file_that_is_no_photo_is_set_aside_unless_its_history_worries(result):
    assert triage_refused(result, "unsupported_format")["is_not_a_photo"]
    worrying = triage_refused(result, "unsupported_format", history={"growing": True})
    assert (worrying["is_not_a_photo"], worrying["flags"]) == (False, ["Growing"])


def test_a_row_names_the_likelier_of_melanoma_and_scc(triage):
    assert triage("SCC", share=0.3)["suspicion"] == "Naevus 70%, squamous cell carcinoma 30%"


def test_the_audit_gets_the_softwares_band_under_a_clinicians_diagnosis(triage):
    row = triage("MEL", "refer_urgently", 14, impression="naevus", confident=True)
    assert (row["band"], row["software_band"], row["was_ever_low"]) == ("low", "high", False)


@pytest.mark.parametrize("question", sorted({q for group in KEY_QUESTIONS.values() for q in group}))
def test_each_key_question_sets_a_deadline_of_two_weeks(question):
    assert dermalens.advise(history={question: True})["within_days"] == 14

"""No derived value is shown once its inputs have changed."""

import copy
import datetime
import json

import pytest
from PIL import Image

import dermalens
from dermalens.export.pictures import data_url
from dermalens.record.review import review_lesion
from dermalens.schema.record import CROSS_LESION_FIELDS
from tests.record.cases import append_visit
from tools.revisit import revisit


@pytest.fixture(scope="module")
def document(result):
    return dermalens.Case.of(result, date=datetime.date(2020, 1, 1)).document


@pytest.fixture
def case(document):
    return dermalens.Case(copy.deepcopy(document))


def get_result(case, visit=-1):
    return case.document["visits"][visit]["photos"][0]["result"]


def make_low(case):
    """Whatever the networks say of the drawn lesion."""
    reason = {"code": "leading_diagnosis", "message": "A naevus.", "step": "safety_net"}
    get_result(case)["advice"] |= {"band": "low", "reasons": [reason | {"within_days": None}]}
    assert case.advice()["band"] == "low"


def test_an_edited_document_is_analysed_again_before_it_is_saved(case, tmp_path):
    make_low(case)
    case.document["site"] = "nail"
    case.save(path := tmp_path / "a.dermalens")
    stored = json.loads(path.read_bytes())["visits"][0]["photos"][0]["result"]
    assert stored["provenance"]["options"]["site"] == "nail"
    assert "Lower concern" not in case.report() + case.summary()


def test_an_edit_that_is_no_input_keeps_the_result(case):
    make_low(case)
    case.document.update(reference="AB-1", side="left")
    case.document["visits"][0] |= {"plan": "Review", "impression": "naevus"}
    assert case.advice()["band"] == "low"


def test_a_replaced_image_is_analysed_again(case, mole):
    case.document["visits"][0]["photos"][0]["image"] = data_url(mole.resize((400, 300)), "JPEG")
    case.advice()
    assert get_result(case)["image"]["width"] == 400


def test_an_outdated_result_without_its_photo_cannot_reassure(case):
    make_low(case)
    case.document["visits"][0]["photos"][0]["image"] = None
    case.document["visits"][0]["age_years"] = 70
    assert case.advice()["band"] == "not_validated"
    assert "made for other entries" in case.summary()
    assert "melanoma" not in case.summary().partition("Photo not analysed")[2]


def test_an_outdated_result_without_its_photo_keeps_its_deadline(case):
    reason = {"code": "melanoma_high", "message": "Melanoma.", "step": "refer_urgently"}
    get_result(case)["advice"]["reasons"] = [reason | {"within_days": 14}]
    case.document["visits"][0]["photos"][0]["image"] = None
    case.document["site"] = "trunk"
    assert (case.advice()["band"], case.advice()["within_days"]) == ("high", 14)


def test_removing_a_middle_visit_compares_its_neighbours(case, drawn):
    grown = data_url(Image.fromarray(revisit(*drawn, growth=1.4)), "JPEG")
    append_visit(case, "2021-01-01", grown)
    append_visit(case, "2022-01-01", grown)
    assert "Its area has grown" not in case.summary()
    del case.document["visits"][1]
    assert "Its area has grown" in case.summary()
    del case.document["visits"][0]
    assert "has grown" not in case.summary()
    assert case.document["visits"][0]["change"] is None


def test_a_later_visit_remembers_the_age_and_the_risk_factors(case):
    case.document["visits"][0] |= {"age_years": 9, "history": {"immunosuppressed": True}}
    append_visit(case, "2021-07-02")
    summary = case.summary()
    options = get_result(case)["provenance"]["options"]
    assert (options["age_years"], options["history"]) == (10.5, {"immunosuppressed": True})
    assert "10.5 years (from an earlier entry)" in summary
    assert case.document["visits"][1]["age_years"] is None


@pytest.mark.parametrize("photos", [[], [{"image": None}]])
def test_a_worrying_history_without_a_photo_gets_advice(case, photos):
    history = dict.fromkeys(("raised", "firm", "growing"), True)
    case.document["visits"][0] |= {"photos": photos, "history": history}
    assert case.advice()["within_days"] == 14
    review = review_lesion(case.document, image_ids=[], models={})
    assert review["triage"]["headline"].startswith("Refer urgently, within two weeks")
    assert "Refer urgently" in case.report()


def test_only_the_photo_whose_inputs_changed_is_due(case):
    append_visit(case, "2021-01-01")
    case.advice()
    case.document["visits"][1]["history"] = {"itch": True}
    image_ids = [visit["photos"][0]["id"] for visit in case.document["visits"]]
    photos = review_lesion(case.document, image_ids=image_ids, models={})["photos"]
    assert [photos[each]["task"]["is_due"] for each in image_ids] == [False, True]
    assert photos[image_ids[1]]["verdict"] is None


def test_the_declared_fields_of_other_lesions_are_enough_for_a_review(case):
    visit = {"date": "2019-01-01", "age_years": 9, "history": {"immunosuppressed": True}}
    case.document["other_lesions"] = [
        {"visits": [{name: visit[name] for name in CROSS_LESION_FIELDS}]}
    ]
    (review,) = review_lesion(case.document, image_ids=[], models={})["visits"].values()
    assert review["carried_age_years"] == 10
    assert review["carried_history"] == {"immunosuppressed": True}

"""Change over all of a lesion's visits."""

import copy
import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import dermalens
from dermalens.advice.change import advise_on_change
from dermalens.advice.policy import advise_on_visit, find_photo_growth_causes
from dermalens.export.change_pictures import render_frame
from dermalens.export.copies import get_source
from dermalens.export.pictures import data_url
from dermalens.options import Options
from dermalens.record.advice import compute_visit_advice
from dermalens.record.review import review_lesion
from tests.advice.evidence import advise
from tests.record.cases import append_visit
from tools.revisit import revisit
from tools.synthetic import draw_lesion

STEP = 1.1
DATES = ("2020-07-01", "2021-01-01", "2021-07-01")


@pytest.fixture(scope="module")
def slow_grower():
    image, mask = draw_lesion(size=(512, 384), radius_share=0.18, irregularity=0.4, seed=2)
    case = dermalens.Case.of(dermalens.analyse(image, age_years=40), date=datetime.date(2020, 1, 1))
    for index, date in enumerate(DATES, 1):
        later = revisit(image, np.asarray(mask) > 0, growth=STEP**index, degrees=50 * index)
        append_visit(case, date, data_url(Image.fromarray(later), "JPEG"))
    case.advice()
    return case


@pytest.fixture
def document(slow_grower):
    return copy.deepcopy(slow_grower.document)


def list_codes(document):
    return [cause.code for cause in compute_visit_advice(document, document["visits"][-1]).reasons]


def test_small_steps_are_caught_against_the_baseline(slow_grower, document):
    last = document["visits"][-1]
    assert last["change"]["area_ratio"] == pytest.approx(STEP, abs=0.04)
    assert last["baseline_change"]["area_ratio"] == pytest.approx(STEP**3, abs=0.05)
    assert slow_grower.advice()["within_days"] == 14
    assert "grown_since_baseline" in list_codes(document)
    assert "growing" not in list_codes(document)
    assert "Since the baseline, 2020-01-01: Area +3" in slow_grower.summary()


def test_steps_add_up_where_the_baseline_cannot_be_measured(document):
    for visit in document["visits"]:
        visit["baseline_change"] = None
    assert "grown_since_baseline" in list_codes(document)


def test_the_review_gives_each_size_and_the_yearly_rate(document):
    review = review_lesion(document, image_ids=[], models={})
    assert [each["area_ratio"] for each in review["sizes"]] == pytest.approx(
        STEP ** np.arange(4), abs=0.05
    )
    rate = review["visits"][document["visits"][-1]["id"]]["growth_rate"]
    assert float(rate.partition("changed by ")[2].partition("%")[0]) == pytest.approx(
        33 / 1.5, abs=3
    )
    assert "At 41, it is uncommon" in rate


def test_the_series_keeps_an_asymmetric_interval(document):
    document["visits"][-1]["baseline_change"]["area_interval"] = [1.2, 1.9]
    sizes = review_lesion(document, image_ids=[], models={})["sizes"]
    assert sizes[-1]["area_interval"] == pytest.approx([1.2, 1.9])


def test_the_frames_show_the_same_skin_at_the_same_position(document):
    frames = review_lesion(document, image_ids=[], models={})["frames"]
    assert [each["alignment"] for each in frames] == ["scale"] * 4
    first, last = (
        np.asarray(
            render_frame(
                get_source(document["visits"][index]["photos"][0]), frames[index]["matrix"]
            ).convert("L")
        )
        for index in (0, -1)
    )
    assert np.corrcoef(first[:60, :60].ravel(), last[:60, :60].ravel())[0, 1] > 0.5
    level = (first[:60].mean() + first[290:350, 290:350].mean()) / 2
    assert ((last < level) & (last > 15)).sum() / (
        (first < level) & (last > 15)
    ).sum() == pytest.approx(STEP**3, abs=0.1)


def test_a_visit_without_a_photo_is_passed_over(document):
    case = dermalens.Case(document)
    document["visits"].insert(-1, {"date": "2021-03-01", "photos": []})
    assert "Since the last comparable photo, 2021-01-01: Area +" in case.summary()


def test_an_older_photo_can_be_backdated_into_a_reopened_case(document, tmp_path):
    older = document["visits"][0]["photos"][0]["image"]
    del document["visits"][:-1]
    dermalens.Case(document).save(path := tmp_path / "case.dermalens")
    append_visit(case := dermalens.open_case(path), "2019-01-01", older)
    assert "has grown by 3" in case.summary(0)


@given(
    age_years=st.none() | st.integers(1, 95),
    history=st.dictionaries(
        st.sampled_from(["raised", "firm", "immunosuppressed", "itch", "growing"]), st.booleans()
    ),
    shares=st.sampled_from([{}, {"AKIEC": 0.8}, {"BCC": 0.6, "AKIEC": 0.3}, {"BKL": 0.9}]),
    impression=st.sampled_from([None, "precursor", "suspected_bcc"]),
)
def test_measured_growth_is_at_least_as_urgent_as_the_answer_growing(
    age_years, history, impression, shares
):
    entries = {"age_years": age_years, "impression": impression}
    stored = advise(shares, history=history, **entries).reasons
    options = Options(history=history, **entries)
    causes = [*stored, *advise_on_change(area_ratio=1.49).reasons]
    causes += find_photo_growth_causes(
        options,
        {"NV": 0.1, "AKIEC": 0} | shares,
        [each.code for each in stored],
        is_dermoscopic=True,
        diameter_mm=None,
    )
    answered = advise(shares, "growing", history=history, **entries)
    assert advise_on_visit(options, causes).urgency >= answered.urgency


def test_growth_refers_an_adult_urgently_as_the_answer_growing_does(slow_grower):
    assert slow_grower.advice()["band"] == "high"

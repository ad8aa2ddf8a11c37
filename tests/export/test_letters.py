import datetime
import html
import re

import pytest

import dermalens
from dermalens.export.calendar import format_calendar
from dermalens.export.letters import (
    EXPLANATIONS,
    REPLIES,
    compose_letter,
    render_letter_html,
    render_letter_text,
)
from dermalens.record.view import describe_visit
from dermalens.vocabulary import OUTCOMES

MARKUP = "<script>alert(1)</script>"
VERDICT_WORDS = re.compile("concern|classifier|Dermalens advised|melanoma|%", re.IGNORECASE)


@pytest.fixture(scope="module")
def render_letter(result):
    corrected = result.corrected(history={"growing": True}, findings={"regression": True})
    case = dermalens.Case.of(corrected, reference=MARKUP).document
    location = {"view": "back", "x": 0.4, "y": 0.2, "description": "Upper back, left side"}
    case.update(location=location, recall_date="2030-01-02")

    def render_both(kind, outcome):
        case["visits"][0].update(outcome=outcome, plan="Excise with a margin")
        view = describe_visit(case, case["visits"][0])
        letter = compose_letter(view, kind)
        page = render_letter_html(view, letter)
        assert MARKUP not in page
        words = html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", "", page, flags=re.DOTALL))
        return words, render_letter_text(view, letter)

    return render_both


def test_a_referral_gives_the_request_the_exact_site_and_the_findings(render_letter):
    for text in render_letter("referral", "urgent_referral"):
        for phrase in ("urgently", "Upper back, left side", "growing", "Regression", MARKUP):
            assert phrase in text


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_a_leaflet_and_a_reply_give_the_decision_and_never_the_verdict(render_letter, outcome):
    for kind, openings in (("leaflet", EXPLANATIONS), ("reply", REPLIES)):
        for text in render_letter(kind, outcome):
            assert openings[outcome] in text
            assert "Excise with a margin" in text
            assert "2030-01-02" in text
            assert not VERDICT_WORDS.search(text)


def test_a_calendar_keeps_a_title_as_text_and_folds_it_between_characters():
    recall = {"id": "a1", "title": "Ñ" * 60 + ";,\r\nEND:VEVENT", "date": "2030-01-02"}
    text = format_calendar([recall], datetime.datetime(2027, 1, 2, 3, tzinfo=datetime.UTC))
    assert max(len(line.encode()) for line in text.split("\r\n")) <= 75
    assert text.replace("\r\n ", "").split("\r\n")[3:9] == [
        *("BEGIN:VEVENT", "UID:dermalens-recall-a1", "DTSTAMP:20270102T030000Z"),
        "DTSTART;VALUE=DATE:20300102",
        "SUMMARY:" + "Ñ" * 60 + r"\;\, END:VEVENT",
        "BEGIN:VALARM",
    ]

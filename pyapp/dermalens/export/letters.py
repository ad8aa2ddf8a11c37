"""The letters of a visit: to the specialist, to the referrer, and to the patient."""

from dataclasses import dataclass, field
from typing import Literal

from dermalens.export.html import render
from dermalens.export.report import format_advice
from dermalens.record.view import CAUTION, Line, PhotoView, VisitView

type LetterKind = Literal["referral", "reply", "leaflet"]

MAX_PICTURE_COUNT = 3  # in one row of the page
REQUESTS = {
    "urgent_referral": "Please see this patient urgently, within two weeks, for a "
    "suspected skin cancer.",
    "routine_referral": "Please see this patient routinely for the skin lesion below.",
}
REPLIES = {
    "urgent_referral": "The lesion needs an urgent appointment, within two weeks.",
    "routine_referral": "The lesion needs a routine appointment.",
    "biopsy": "The lesion needs a biopsy or an excision.",
    "treat": "The lesion can be treated without a biopsy.",
    "review": "The lesion should be reviewed.",
    "discharge": "No further appointment is needed for this lesion.",
    "retake": "The photos are not enough for an opinion. Please send new ones.",
}
EXPLANATIONS = {
    "urgent_referral": "We have asked a skin specialist to see you within two weeks. If you have "
    "heard nothing in a week, please contact us.",
    "routine_referral": "We have asked a skin specialist to see you. If you have heard nothing in "
    "a month, please contact us.",
    "biopsy": "We plan to remove all or part of it, so that a laboratory can examine it. If you "
    "have no result six weeks after that, please contact us.",
    "treat": "We plan to treat it. Please come back if it has not cleared when the treatment ends.",
    "review": "We would like to look at it again.",
    "discharge": "We have not planned another appointment for it.",
    "retake": "The photos were not clear enough. Please send new ones, or ask for an appointment.",
}
WARNING_SIGNS = (
    "It grows, or changes in shape or colour.",
    "It bleeds, crusts or does not heal within four weeks.",
    "It becomes raised, firm, painful or itchy.",
    "You find a new mark, or one that looks unlike your others.",
)


@dataclass(frozen=True)
class Letter:
    title: str
    opening: str
    sections: dict[str, list[Line]]
    photos: list[PhotoView] = field(default_factory=list)
    signs: tuple[str, ...] = ()
    footer: str = ""


def _list_assessment(view: VisitView) -> list[Line]:
    impression = [Line("Clinical impression", view.impression)] if view.impression else []
    lines = (line for line in view.assessment if line.title != "Outcome")  # the opening gives it
    return [*impression, *lines]


def _list_examination(view: VisitView) -> list[Line]:
    lines = [line for photo in view.photos for line in photo.clinician_lines]
    return [
        *view.history,
        *lines,
        *view.change_lines,
        *[Line("Notes", view.notes)] * bool(view.notes),
    ]


def _list_pictures(view: VisitView) -> list[PhotoView]:
    return [photo for photo in view.photos if photo.image][:MAX_PICTURE_COUNT]


def compose_letter(view: VisitView, kind: LetterKind) -> Letter:
    """Each opens with the clinician's decision. The software's opinion never reaches a patient."""
    outcome = view.outcome or ""
    if kind == "leaflet":
        entries = {"Plan": "The plan", "Recall": "Your next check is due on"}
        lines = [Line(entries[title], text) for title, text in view.assessment if title in entries]
        opening = EXPLANATIONS.get(outcome, "Your clinician has not recorded a decision yet.")
        return Letter(
            "About the mark on your skin",
            opening,
            {"What happens next": lines},
            signs=WARNING_SIGNS,
        )
    sections = {
        "Assessment": _list_assessment(view),
        "History and examination": _list_examination(view),
    }
    if kind == "reply":
        opening = "Thank you for your referral. " + REPLIES.get(
            outcome, "No decision is recorded yet."
        )
        return Letter("Reply to a skin lesion referral", opening, sections, _list_pictures(view))
    software = view.advice.software or view.advice
    sections["Decision support"] = [Line("Dermalens advised", format_advice(software))]
    opening = REQUESTS.get(outcome, "Please see this patient for the skin lesion below.")
    return Letter("Skin lesion referral", opening, sections, _list_pictures(view), footer=CAUTION)


def render_letter_html(view: VisitView, letter: Letter) -> str:
    return render("letter.html.jinja", view=view, letter=letter)


def render_letter_text(view: VisitView, letter: Letter) -> str:
    label = " | ".join(filter(None, (view.reference, view.site, view.date)))
    paragraphs = [f"{letter.title}\n{label}", letter.opening]
    for title, lines in letter.sections.items():
        paragraphs += ["\n".join([title, *(f"{a}: {b}" for a, b in lines)])] * bool(lines)
    if letter.signs:
        heading = "Contact us at once if you notice any of these:"
        paragraphs.append("\n".join([heading, *(f"- {sign}" for sign in letter.signs)]))
    return "\n\n".join(filter(None, (*paragraphs, letter.footer)))

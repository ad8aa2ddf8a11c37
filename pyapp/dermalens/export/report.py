"""One visit of a case as a printable page, and as text for the patient's record."""

from dermalens import vocabulary
from dermalens.advice.actions import Advice
from dermalens.record.view import CAUTION, Line, VisitView


def format_advice(advice: Advice) -> str:
    reasons = (cause.message for cause in advice.reasons)
    return " ".join([f"{vocabulary.BANDS[advice.band]}.", advice.action, *reasons])


def render_report(view: VisitView) -> str:
    from dermalens.export.html import render  # noqa: PLC0415 (only HTML needs Jinja)

    return render("visit.html.jinja", view=view, bands=vocabulary.BANDS, caution=CAUTION)


def render_summary(view: VisitView) -> str:
    software = view.advice.software
    lines = [
        Line("Skin lesion", " | ".join(filter(None, (view.reference, view.site, view.date)))),
        Line("Clinical impression", view.impression),
        *view.assessment,
        Line("Advice", format_advice(view.advice)),
        Line("The software's own opinion", format_advice(software) if software else ""),
        *view.history,
    ]
    texts = [f"{title}: {text}" for title, text in lines if text]
    for photo in view.photos:
        details = [f"{title}: {text}" for title, text in (*photo.lines, *photo.checklists)]
        texts += [photo.caption, *(f"- {detail}" for detail in (*details, *photo.warnings))]
    closing = (*view.follow_up, Line("Notes", view.notes))
    return "\n".join([*texts, *(f"{title}: {text}" for title, text in closing if text), CAUTION])

"""One visit in words. The printed report, the copied summary and FHIR all render this view."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from dermalens import vocabulary
from dermalens.advice.actions import Advice
from dermalens.record.advice import compute_visit_advice
from dermalens.record.entries import (
    compute_carried_age,
    get_carried_history,
    get_previous_visit,
    get_visit_options,
    sort_visits,
)
from dermalens.record.growth import describe_changes, describe_growth_rate
from dermalens.record.inputs import get_current_change, get_current_result
from dermalens.record.verdicts import describe_missing_result, review_verdict
from dermalens.record.wording import format_checklist, format_site
from dermalens.schema.change import ChangeDocument
from dermalens.schema.record import CaseFile, PhotoRecord, VisitRecord
from dermalens.schema.result import Analysed

CAUTION = "Dermalens is not a certified medical device, and a low score does not rule out cancer."
EARLIER_VISIT_COUNT = 3  # whose diagnoses and plans are repeated


class Line(NamedTuple):
    title: str
    text: str


@dataclass(frozen=True)
class PhotoView:
    title: str
    caption: str
    image: str | None
    result: Analysed | None
    lines: list[Line]
    checklists: list[Line]
    warnings: list[str]

    @property
    def clinician_lines(self) -> list[Line]:
        return [line for line in self.lines if line.title.endswith("by the clinician")]


@dataclass(frozen=True)
class VisitView:
    reference: str
    site: str
    date: str
    impression: str
    outcome: str | None
    assessment: list[Line]
    """The clinician's."""
    advice: Advice
    history: list[Line]
    notes: str
    photos: list[PhotoView]
    previous_photo: PhotoView | None
    change: ChangeDocument | None
    change_lines: list[Line]
    """What was measured since earlier visits."""
    follow_up: list[Line]
    """The same, and then the earlier diagnoses and plans."""


def _list_lines(texts: dict[str, str | list[str] | None]) -> list[Line]:
    """Without the empty ones."""
    return [
        Line(title, text if isinstance(text, str) else "; ".join(text))
        for title, text in texts.items()
        if text
    ]


def get_label(code: str | None) -> str:
    return vocabulary.LABELS.get(code or "", code or "")


def _describe_assessment(case: CaseFile, visit: VisitRecord) -> list[Line]:
    histology, signature = case["histology"], visit["signature"]
    found = (
        [get_label(histology["diagnosis"]) or "Awaited", histology["report"]] if histology else []
    )
    signed = (
        f"{signature['name']}, {signature['date']}. {signature['advice']['action']}"
        if signature
        else None
    )
    return _list_lines(
        {
            "Diagnosis": visit["diagnosis"],
            "Plan": visit["plan"],
            "Outcome": get_label(visit["outcome"]),
            "Recall": case["recall_date"],
            "Histology": [*filter(None, found)],
            "Signed": signed,
        }
    )


def _describe_history(case: CaseFile, visit: VisitRecord) -> list[Line]:
    options, carried = get_visit_options(case, visit), get_carried_history(case, visit)

    def attribute(name: str, text: str, *, is_carried: bool = False) -> str:
        if is_carried:
            return f"{text} (from an earlier entry)"
        return f"{text} (patient's answer)" if visit["given_by"].get(name) == "patient" else text

    def list_answers(names: list[str]) -> list[str]:
        return [attribute(n, get_label(n).lower(), is_carried=n in carried) for n in names]

    def format_measure(name: str, unit: str, *, is_carried: bool = False) -> str:
        value = getattr(options, name)
        return "" if value is None else attribute(name, f"{value:g} {unit}", is_carried=is_carried)

    is_age_carried = compute_carried_age(case, visit) is not None
    age = format_measure("age_years", "years", is_carried=is_age_carried)
    return _list_lines(
        {
            "Patient": [*filter(None, (age, case["sex"]))],
            "Measured on the patient": format_measure("diameter_mm", "mm"),
            "Duration": format_measure("duration_weeks", "weeks"),
            "Yes": list_answers([name for name, yes in options.history.items() if yes]),
            "No": list_answers([name for name, yes in options.history.items() if not yes]),
            "Not sure": list_answers([n for n in visit["unsure"] if n not in options.history]),
        }
    )


def _list_findings(result: Analysed, source: str, *, is_present: bool) -> list[str]:
    return [
        get_label(name) + (f" {found['grade']}" if found.get("grade") else "")
        for name, found in (result["findings"] or {}).items()
        if (found["source"], found["present"]) == (source, is_present)
    ]


def _describe_result(case: CaseFile, visit: VisitRecord, result: Analysed) -> list[Line]:
    verdict, pattern = review_verdict(case, visit, result), result["pattern"]
    texts, probabilities = verdict["texts"], verdict["classifier"]["probabilities"]
    likeliest = sorted(probabilities, key=lambda code: -probabilities[code])[:2]
    diameter_mm = result["lesion"]["diameter_mm"]
    pattern_text = None
    if pattern and pattern["name"]:
        author = "clinician" if pattern["source"] == "clinician" else "software"
        pattern_text = f"{get_label(pattern['name']).lower()} ({author})"
    classifier_title = "Classifier" + ", on both kinds of photo" * verdict["is_combined"]
    return _list_lines(
        {
            classifier_title: f"any skin cancer or precursor {texts['malignant']}; melanoma "
            f"{texts['MEL']}; at a prevalence of {texts['prevalence']}",
            "Likeliest": [f"{get_label(code).lower()} {texts[code]}" for code in likeliest],
            "Diameter in the photo": "no scale" if diameter_mm is None else f"{diameter_mm:.1f} mm",
            "Pattern": pattern_text,
            "Present, set by the clinician": _list_findings(result, "clinician", is_present=True),
            "Absent, set by the clinician": _list_findings(result, "clinician", is_present=False),
            "Found by software, not confirmed": _list_findings(
                result, "automatic", is_present=True
            ),
        }
    )


def _describe_unanalysed(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> PhotoView:
    findings = photo["options"].get("findings", {})
    lines: dict[str, str | list[str] | None] = {
        "Present, set by the clinician": [get_label(name) for name in findings if findings[name]],
        "Absent, set by the clinician": [get_label(n) for n in findings if findings[n] == 0],
    }
    title = "Overview photo" if photo["role"] == "overview" else "Photo not analysed"
    warnings = [*filter(None, [describe_missing_result(case, visit, photo)])]
    return PhotoView(title, title, photo["image"], None, _list_lines(lines), [], warnings)


def _describe_photo(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> PhotoView:
    result = get_current_result(case, visit, photo)
    if result is None or result["status"] != "ok":
        return _describe_unanalysed(case, visit, photo)
    title = f"{result['image']['modality'].capitalize()} photo"
    is_corrected = photo["options"].get("outline") or photo["options"].get("strokes")
    checklists = [each for each in result["checklists"].values() if each["applies"]]
    return PhotoView(
        title=title,
        caption=f"{title}, outlined by {'the clinician' if is_corrected else 'software'}",
        image=photo["image"],
        result=result,
        lines=_describe_result(case, visit, result),
        checklists=[Line(each["title"], format_checklist(each, visit)) for each in checklists],
        warnings=[note["message"] for note in result["warnings"]],
    )


def _describe_previous_photo(case: CaseFile, visit: VisitRecord) -> PhotoView | None:
    if (previous := get_previous_visit(case, visit)) is None:
        return None
    views = [_describe_photo(case, previous, photo) for photo in previous["photos"]]
    best = min(views, key=lambda view: view.result is None, default=None)
    return best and replace(best, caption=f"The visit of {previous['date'] or 'unknown date'}")


def _list_change_lines(case: CaseFile, visit: VisitRecord) -> list[Line]:
    return _list_lines(
        {**describe_changes(case, visit), "Growth": describe_growth_rate(case, visit)}
    )


def _describe_follow_up(case: CaseFile, visit: VisitRecord) -> list[Line]:
    visits = sort_visits(case)
    if not (earlier := visits[: [each["id"] for each in visits].index(visit["id"])]):
        return []
    lines = _list_change_lines(case, visit)
    for each in reversed(earlier[-EARLIER_VISIT_COUNT:]):
        title = each["date"] or "An undated visit"
        lines += _list_lines({title: [*filter(None, (each["diagnosis"], each["plan"]))]})
    return lines


def describe_visit(case: CaseFile, visit: VisitRecord) -> VisitView:
    return VisitView(
        reference=case["reference"],
        site=", ".join(filter(None, (case["name"], format_site(case)))),
        date=visit["date"],
        impression=get_label(visit["impression"]),
        outcome=visit["outcome"],
        assessment=_describe_assessment(case, visit),
        advice=compute_visit_advice(case, visit),
        history=_describe_history(case, visit),
        notes=visit["notes"],
        photos=[_describe_photo(case, visit, photo) for photo in visit["photos"]],
        previous_photo=_describe_previous_photo(case, visit),
        change=get_current_change(case, visit),
        change_lines=_list_change_lines(case, visit),
        follow_up=_describe_follow_up(case, visit),
    )

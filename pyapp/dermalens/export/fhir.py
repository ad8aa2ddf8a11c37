"""Visits of one patient as a FHIR R4 Bundle. It names nobody but by the entered reference."""

import uuid
from collections.abc import Sequence

from dermalens import vocabulary
from dermalens.export.report import render_summary
from dermalens.record.entries import get_visit_options
from dermalens.record.verdicts import review_verdict
from dermalens.record.view import VisitView, describe_visit, get_label
from dermalens.schema.record import CaseFile, VisitRecord
from dermalens.schema.result import Analysed, Classifier
from dermalens.types import Json
from dermalens.version import __version__

CODE_SYSTEM = "urn:uuid:7d0c1f0e-5b53-4c0b-9a56-3f6de2a1c9b4"  # no standard has codes for these
UCUM = "http://unitsofmeasure.org"
IMAGING_STUDY = {
    "system": "http://loinc.org",
    "code": "18748-4",
    "display": "Diagnostic imaging study",
}
ASKED_UNKNOWN = {
    "coding": [
        {
            "system": "http://terminology.hl7.org/CodeSystem/data-absent-reason",
            "code": "asked-unknown",
        }
    ]
}
DERMATOSCOPY = {
    "system": "http://snomed.info/sct",
    "code": "1237125003",
    "display": "Dermatoscopy of skin",
}


class _Bundle:
    """Collects resources, and the codes of our own that they use."""

    def __init__(self, case: CaseFile) -> None:
        self.entries: list[Json] = []
        self.codes: dict[str, str] = {}
        self.about: Json = {}
        self.when: Json = {}
        self.site: Json = {}
        if reference := case["reference"].strip():
            system = {"system": uri} if (uri := case["patient"]["reference_system"]) else {}
            self.about = {
                "subject": {"type": "Patient", "identifier": {**system, "value": reference}}
            }

    def begin_visit(self, view: VisitView) -> None:
        self.when = {"effectiveDateTime": view.date} if view.date else {}
        self.site = {"bodySite": {"text": view.site}} if view.site else {}

    def add(self, kind: str, **content: object) -> Json:
        url = uuid.uuid4().urn
        self.entries.append({"fullUrl": url, "resource": {"resourceType": kind, **content}})
        return {"reference": url}

    def concept(self, code: str, display: str) -> Json:
        self.codes[code] = display
        return {"coding": [{"system": CODE_SYSTEM, "code": code, "display": display}]}

    def observe(self, code: str, display: str, **content: object) -> Json:
        fixed = {"status": "preliminary", "code": self.concept(code, display)}
        return self.add("Observation", **fixed, **self.about, **self.when, **self.site, **content)


def _quantity(value: float, unit: str) -> Json:
    return {"value": value, "unit": unit, "system": UCUM, "code": unit}


def _observe_result(
    bundle: _Bundle, result: Analysed, verdict: Classifier, origin: Json
) -> list[Json]:
    """`origin` is the reference to the photo, which tells these from another photo's."""
    made = result["provenance"]
    versions = {"software": made["version"], **made["models"]}
    device = bundle.add(
        "Device",
        deviceName=[{"name": "Dermalens", "type": "model-name"}],
        version=[{"type": {"text": part}, "value": value} for part, value in versions.items()],
    )
    how: Json = {
        "derivedFrom": [origin],
        "method": {"coding": [DERMATOSCOPY]} if result["findings"] else {"text": "Clinical photo"},
    }
    lesion = result["lesion"]
    measures = {
        ("malignant", "Probability of any skin cancer or precursor"): (verdict["malignant"], "1"),
        ("melanoma", "Probability of melanoma"): (verdict["melanoma"], "1"),
        ("prevalence", "Prevalence that the probabilities assume"): (verdict["prevalence"], "1"),
        ("diameter", "Greatest diameter of the lesion"): (lesion["diameter_mm"], "mm"),
        ("area", "Area of the lesion"): (lesion["area_mm2"], "mm2"),
    }
    observations = [
        bundle.observe(*name, valueQuantity=_quantity(value, unit), device=device, **how)
        for name, (value, unit) in measures.items()
        if value is not None
    ]
    for name, checklist in result["checklists"].items():
        least, most = (_quantity(end, "{score}") for end in checklist["score"])
        score: Json = (
            {"valueQuantity": least}
            if least == most
            else {"valueRange": {"low": least, "high": most}}
        )
        if checklist["applies"]:
            observations.append(
                bundle.observe(name, checklist["title"], **score, device=device, **how)
            )
    for name, found in (result["findings"] or {}).items():
        if found["present"] is None or name not in vocabulary.FINDINGS:
            continue
        value = (
            {"valueInteger": found["grade"]}
            if "grade" in found
            else {"valueBoolean": found["present"]}
        )
        by_hand = found["source"] == "clinician"
        source = {"note": [{"text": "Set by a clinician"}]} if by_hand else {"device": device}
        observations.append(bundle.observe(name, vocabulary.LABELS[name], **value, **source, **how))
    return observations


def _name_author(visit: VisitRecord, name: str) -> Json:
    is_patients = visit["given_by"].get(name) == "patient"
    return {"performer": [{"type": "Patient", "display": "The patient"}]} if is_patients else {}


def _observe_entries(bundle: _Bundle, case: CaseFile, visit: VisitRecord) -> list[Json]:
    options = get_visit_options(case, visit)
    answers: dict[str, Json] = {
        name: {"dataAbsentReason": ASKED_UNKNOWN} for name in visit["unsure"]
    }
    answers |= {name: {"valueBoolean": answer} for name, answer in options.history.items()}
    observations = [
        bundle.observe(name, vocabulary.HISTORY[name], **value, **_name_author(visit, name))
        for name, value in answers.items()
    ]
    measures = {
        ("age", "Age of the patient"): (options.age_years, "a"),
        ("measured_diameter", "Diameter measured on the patient"): (options.diameter_mm, "mm"),
        ("duration", "Duration of the lesion"): (options.duration_weeks, "wk"),
    }
    observations += [
        bundle.observe(*name, valueQuantity=_quantity(value, unit))
        for name, (value, unit) in measures.items()
        if value is not None
    ]
    codes = {
        ("sex", "Sex of the patient"): options.sex,
        ("impression", "Clinical impression"): options.impression,
    }
    return observations + [
        bundle.observe(*name, valueCodeableConcept=bundle.concept(code, get_label(code)))
        for name, code in codes.items()
        if code
    ]


def _add_report(bundle: _Bundle, case: CaseFile, visit: VisitRecord, *, with_media: bool) -> None:
    bundle.begin_visit(view := describe_visit(case, visit))
    advice, media = view.advice, []
    observations = _observe_entries(bundle, case, visit)
    for number, (record, photo) in enumerate(zip(visit["photos"], view.photos, strict=True), 1):
        identifier = {"system": CODE_SYSTEM, "value": record["id"]}
        origin: Json = {
            "type": "Media",
            "identifier": identifier,
            "display": f"{photo.title}, number {number}",
        }
        if with_media and photo.image:
            content = {"contentType": "image/jpeg", "data": photo.image.partition(",")[2]}
            details = {
                "identifier": [identifier],
                "content": content,
                **bundle.about,
                **bundle.site,
            }
            origin |= bundle.add("Media", status="completed", **details)
            media.append({"link": origin})
        if photo.result:
            verdict = review_verdict(case, visit, photo.result)["classifier"]
            observations += _observe_result(bundle, photo.result, verdict, origin)
    if view.change and (ratio := view.change["area_ratio"]):
        title = "Area over that at the last visit"
        observations.append(
            bundle.observe("area_ratio", title, valueQuantity=_quantity(ratio, "1"))
        )
    if advice.within_days:
        title, days = "Longest advised wait", _quantity(advice.within_days, "d")
        observations.append(bundle.observe("within_days", title, valueQuantity=days))
    bands = [bundle.concept(advice.band, vocabulary.BANDS[advice.band])]
    lists = {"result": observations, "media": media, "conclusionCode": bands}
    bundle.add(
        "DiagnosticReport",
        status="preliminary",
        code={"coding": [IMAGING_STUDY]},
        conclusion=render_summary(view),
        **bundle.about,
        **bundle.when,
        **{name: each for name, each in lists.items() if each},  # FHIR forbids an empty list
    )


def create_bundle(visits: Sequence[tuple[CaseFile, VisitRecord]], *, with_media: bool) -> Json:
    """With a DiagnosticReport for each of `visits`, before every other resource."""
    bundle = _Bundle(visits[0][0])
    for case, visit in visits:
        _add_report(bundle, case, visit, with_media=with_media)
    bundle.entries.sort(key=lambda entry: entry["resource"]["resourceType"] != "DiagnosticReport")
    if bundle.codes:
        concepts = [{"code": code, "display": display} for code, display in bundle.codes.items()]
        bundle.add(
            "CodeSystem",
            url=CODE_SYSTEM,
            version=__version__,
            name="Dermalens",
            status="active",
            caseSensitive=True,
            content="fragment",
            concept=concepts,
        )
    return {"resourceType": "Bundle", "type": "collection", "entry": bundle.entries}

"""Findings and checklists as JSON."""

from collections.abc import Mapping

from dermalens.findings.swatches import REGION_SWATCHES
from dermalens.models.calibration import Trust
from dermalens.rules import stolz
from dermalens.rules.assessment import Assessment
from dermalens.rules.checklist import Span, total
from dermalens.rules.scoring import Scored
from dermalens.schema.findings import Checklist, FindingDocument, Origin, Scores
from dermalens.types import Finding
from dermalens.vocabulary import COLOURS, GRADES, STRUCTURES


def _span(span: Span) -> list[float]:
    return [round(span.least, 2), round(span.most, 2)]


def _origin(finding: Finding, trust: Trust | None) -> Origin:
    return {
        "score": None if finding.score is None else round(finding.score, 4),
        "source": finding.source,
        "trust": {"auc": trust.auc, "labels": trust.labels, "positives": trust.positives}
        if trust
        else None,
    }


def _finding(name: str, finding: Finding, trust: Trust | None) -> FindingDocument:
    present = None if finding.value is None else bool(finding.value)
    document = FindingDocument(present=present, **_origin(finding, trust))  # type: ignore[typeddict-item]
    if name in GRADES:
        document["grade"] = finding.value
    if present and name in REGION_SWATCHES:
        document["localised"] = finding.region is not None
    return document


def _checklist(scored: Scored) -> Checklist:
    tally = scored.tally
    return {
        "title": scored.title,
        "applies": scored.why_not is None,
        "why_not": scored.why_not,
        "items": [
            {"label": i.label, "count": _span(i.count), "points": i.points, "asks": list(i.asks)}
            for i in tally.items
        ],
        "score": _span(total(tally.items)),
        "rule": tally.rule,
        "positive": None if scored.why_not else tally.positive.truth,
        "confirmed": scored.confirmed,
    }


def assessment_document(assessment: Assessment, trust: Mapping[str, Trust]) -> Scores:
    findings, (pattern, pattern_finding) = assessment.findings, assessment.pattern
    checklists = {name: _checklist(scored) for name, scored in assessment.checklists.items()}
    if not findings:
        return {"abcd": None, "findings": None, "pattern": None, "checklists": checklists}
    letters = assessment.checklists["stolz"].tally.items
    tds = round(total(letters).least, 1)
    checklists["stolz"] |= {
        "counts": {
            name: item.count.least for name, item in zip(stolz.WEIGHTS, letters, strict=True)
        },
        "weights": dict(stolz.WEIGHTS),
        "limits": [stolz.SUSPICIOUS_FROM, stolz.HIGHLY_SUSPICIOUS_ABOVE],
        "level": stolz.level(tds),
    }
    return {
        "abcd": {
            "asymmetry": findings["asymmetry"].value or 0,
            "border": findings["border"].value or 0,
            "colours": [name for name in COLOURS if findings[name].value],
            "structures": [n for n in STRUCTURES if findings[n].value] or ["structureless"],
            "tds": tds,
        },
        "findings": {n: _finding(n, finding, trust.get(n)) for n, finding in findings.items()},
        "pattern": {"name": pattern, **_origin(pattern_finding, trust.get(pattern or ""))},
        "checklists": checklists,
    }

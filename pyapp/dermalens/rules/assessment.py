"""Merges the findings of the software and the clinician, and scores the checklists."""

from dataclasses import dataclass

from dermalens.findings.colours import Colours
from dermalens.findings.corrections import corrected, global_pattern
from dermalens.findings.detectors import Detection, add_default_structure, detect_by_rule
from dermalens.findings.measurement import Measured
from dermalens.rules.checklist import Facts
from dermalens.rules.scoring import Scored, score_all
from dermalens.types import Finding

RIDGED_SITES = ("palm_sole", "nail")
LINE_FINDINGS = ("streaks", "irregular_streaks")
"""At `RIDGED_SITES` the software cannot tell these from the lines of the skin or the nail."""


@dataclass(frozen=True, eq=False)
class Assessment:
    """What software and clinician have named, and what the checklists make of it."""

    findings: dict[str, Finding]
    pattern: tuple[str | None, Finding]
    checklists: dict[str, Scored]
    colours: Colours | None
    """The map that the software's colours are read from. A clinical photo has none."""


def assess_findings(measured: Measured, detection: Detection | None = None) -> Assessment:
    """With no `detection`, it rests on rules alone, and need not wait for the classifier."""
    options, automatic, findings = measured.options, {}, {}
    if measured.dermoscopy:
        detection = detection or detect_by_rule(measured.dermoscopy)
        excluded = LINE_FINDINGS if options.site in RIDGED_SITES else ()
        automatic = {n: each for n, each in detection.findings.items() if n not in excluded}
        findings = add_default_structure(corrected(automatic, options.findings))
    diameter = options.diameter_mm or measured.diameter_mm

    def collect_facts(*sources: str) -> Facts:
        values = {n: f.value or 0 for n, f in findings.items() if f.source in sources}
        return Facts({**values, **options.history}, options.region, diameter, options.age_years)

    checklists = score_all(
        measured.located.modality,
        collect_facts("automatic", "clinician"),
        confirmed=collect_facts("clinician"),
    )
    pattern = global_pattern(automatic, options.findings, options.pattern)
    return Assessment(findings, pattern, checklists, detection.colours if detection else None)

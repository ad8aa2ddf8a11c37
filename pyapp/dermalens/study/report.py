"""An evaluation as one self-contained HTML page."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from dermalens.export.html import render
from dermalens.schema.result import Provenance
from dermalens.study.cases import Case
from dermalens.study.figures import Subgroup
from dermalens.study.plots import plots

WORST_SHOWN = 8
TABLES = {
    "Verdict": {
        "melanoma_auc": "Melanoma AUC",
        "melanoma_auc_with_refusals": "The same, refusals ranked highest",
        "cancer_auc": "Skin cancer AUC",
        "specificity_at_85.7": "Specificity at 85.7% melanoma sensitivity",
        "balanced_accuracy": "Balanced accuracy, seven classes",
        "melanoma_calibration_error": "Calibration error, melanoma",
        "cancer_calibration_error": "Calibration error, skin cancer",
    },
    "Advice: anything but low is a positive test for skin cancer": {
        "sensitivity": "Sensitivity",
        "specificity": "Specificity",
        "positive_predictive_value": "Positive predictive value",
        "negative_predictive_value": "Negative predictive value",
        "melanomas_in_low": "Melanomas in low",
        "naevi_in_low": "Naevi in low",
    },
    "Gate, outline and ABCD": {
        "refused": "Refused",
        "modality_right": "Kind of photo right",
        "jaccard": "Jaccard",
        "thresholded_jaccard": "Thresholded Jaccard",
        "border_error": "Border error",
        "precision": "Precision",
        "recall": "Recall",
        "f_measure": "F-measure",
        "tds_auc": "Total dermoscopy score, melanoma against naevus, AUC",
    },
}


def _worst(cases: Sequence[Case]) -> dict[str, list[Case]]:
    answered = [case for case in cases if case.classifier]
    by_risk = sorted(answered, key=lambda case: case.score("malignant"))
    overlaps = [(case.overlap.jaccard, case) for case in answered if case.overlap]
    rankings = {
        "Cancers with the lowest scores": [case for case in by_risk if case.truth.is_cancer],
        "Other lesions with the highest": [c for c in reversed(by_risk) if not c.truth.is_cancer],
        "Poorest outlines": [case for _, case in sorted(overlaps, key=lambda pair: pair[0])],
        "Refused": [case for case in cases if case.refusal],
    }
    return {title: ranked[:WORST_SHOWN] for title, ranked in rankings.items() if ranked}


def report(
    cases: Sequence[Case],
    summaries: Mapping[str, Subgroup],
    *,
    omissions: Mapping[str, Sequence[str]],
    provenance: Provenance,
    thumbnail: Callable[[Case], bytes | None],
) -> str:
    """`thumbnail` gives a case's photo as a small JPEG."""
    return render(
        "evaluation.html.jinja",
        summaries=summaries,
        tables=TABLES,
        plots=plots(cases),
        bands=Counter((case.truth.diagnosis, case.band) for case in cases),
        diagnoses=sorted({case.truth.diagnosis for case in cases}),
        refusals=Counter(case.refusal for case in cases if case.refusal),
        worst=_worst(cases),
        thumbnail=thumbnail,
        omissions=omissions,
        provenance=provenance,
    )

"""The tables of the model card, from analysed `val` images."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from sklearn.metrics import roc_auc_score

from dermalens.models.calibration import Calibration
from dermalens.record.pairing import combine_verdicts
from dermalens.schema.result import Analysed
from dermalens.study import measures
from dermalens.study.cases import Case
from dermalens.study.figures import subgroups, summarise
from dermalens.types import Json
from dermalens.vocabulary import LABELS

FEWEST_CASES = 15  # under it, a cell holds a dash
WORST_SOURCE_MELANOMAS = 30


@dataclass(frozen=True)
class Outcome:
    case: Case
    lesion: str
    document: Json | None
    """The result without its outline and evidence. None for a refusal."""
    with_patient: Case
    """The same photo, with the age, sex and site that the data gives."""


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def format_share(flags: Sequence[bool]) -> str:
    return (
        f"{np.mean(flags):.1%} ({sum(flags)} of {len(flags)})"
        if len(flags) >= FEWEST_CASES
        else "-"
    )


def _format_band_share(cases: Sequence[Case], band: str, keep: Callable[[Case], bool]) -> str:
    return format_share([case.band == band for case in cases if keep(case)])


def format_in_low(cases: Sequence[Case], diagnosis: str) -> str:
    return _format_band_share(cases, "low", lambda case: case.truth.diagnosis == diagnosis)


def format_auc(cases: Sequence[Case], name: str = "melanoma") -> str:
    figure = measures.area_under_roc(cases, name)
    return "-" if figure is None else "{:.3f} ({:.2f} to {:.2f})".format(*vars(figure).values())


def select_modality(cases: Iterable[Case], modality: str) -> list[Case]:
    return [case for case in cases if case.truth.modality == modality]


def group_dermoscopy(cases: Sequence[Case]) -> dict[str, list[Case]]:
    """By source, with the highest share of melanomas in `low` first."""
    groups = subgroups(
        select_modality(cases, "dermoscopic"), [["isic2016", "isic2017", "isic2018"]]
    )
    sources = {
        name.removeprefix("Source: ").removesuffix(" dermoscopic"): members
        for name, members in groups.items()
        if name.startswith("Source: ") and count_melanomas(members) >= measures.FEWEST_CANCERS
    }
    return dict(sorted(sources.items(), key=lambda pair: -compute_miss_rate(pair[1])))


def count_melanomas(cases: Sequence[Case]) -> int:
    return sum(case.truth.diagnosis == "MEL" for case in cases)


def compute_miss_rate(cases: Sequence[Case]) -> float:
    return float(np.mean([case.band == "low" for case in cases if case.truth.diagnosis == "MEL"]))


def format_sources(groups: dict[str, list[Case]]) -> str:
    header = ("Images", "Melanomas in `low`", "Naevi in `low`", "Melanoma AUC", "Refused")
    rows = (
        (
            name,
            format_in_low(cases, "MEL"),
            format_in_low(cases, "NV"),
            format_auc(cases),
            format_share([case.band == "refused" for case in cases]),
        )
        for name, cases in groups.items()
    )
    return format_table(header, rows)


def _format_figure(name: str, template: str) -> Callable[[list[Case]], str]:
    def format_cases(cases: list[Case]) -> str:
        figure = summarise(cases).figures[name]
        return "-" if figure is None else template.format(figure.value)

    return format_cases


def _has_reason(outcome: Outcome, code: str) -> bool:
    reasons = outcome.document["advice"]["reasons"] if outcome.document else []
    return [reason["code"] for reason in reasons if reason["within_days"]] == [code]


def format_modalities(outcomes: list[Outcome]) -> str:
    rows: dict[str, Callable[[list[Case]], str]] = {
        "Melanomas and SCCs in `high`": lambda cases: _format_band_share(
            cases, "high", lambda case: case.truth.diagnosis in {"MEL", "SCC"}
        ),
        "Benign lesions in `high`": lambda cases: _format_band_share(
            cases, "high", lambda case: not case.truth.is_cancer
        ),
        "Skin cancers in `low`": lambda cases: _format_band_share(
            cases, "low", lambda case: case.truth.is_cancer
        ),
        "Skin cancer AUC": lambda cases: format_auc(cases, "malignant"),
        "Kind of photo judged right": lambda cases: format_share(
            [case.modality == case.truth.modality for case in cases if case.modality]
        ),
        "Specificity at 85.7% melanoma sensitivity": _format_figure(
            "specificity_at_85.7", "{:.1%}"
        ),
        "Balanced accuracy, seven classes": _format_figure("balanced_accuracy", "{:.3f}"),
        "Calibration error for melanoma": _format_figure("melanoma_calibration_error", "{:.3f}"),
        "Stolz's score, melanoma against naevus: AUC": _format_figure("tds_auc", "{:.3f}"),
    }
    kinds = [
        [o for o in outcomes if o.case.truth.modality == m] for m in ("dermoscopic", "clinical")
    ]
    table = [(name, *(row([o.case for o in kind]) for kind in kinds)) for name, row in rows.items()]
    informed = [[outcome.with_patient for outcome in kind] for kind in kinds]
    table += [
        ("With age, sex and site: melanoma AUC", *map(format_auc, informed)),
        ("With them: melanomas in `low`", *(format_in_low(each, "MEL") for each in informed)),
        ("With them: naevi in `low`", *(format_in_low(each, "NV") for each in informed)),
    ]
    for diagnosis, name in (("NV", "Naevi"), ("MEL", "Melanomas")):
        cells = (
            format_share(
                [
                    _has_reason(o, "unanswered_clue")
                    for o in kind
                    if o.case.truth.diagnosis == diagnosis
                ]
            )
            for kind in kinds
        )
        table.append((f"{name} kept out of `low` only by the software's own major clue", *cells))
    return format_table(("", "Dermoscopic", "Clinical"), table)


def format_pairs(outcomes: list[Outcome]) -> str:
    lesions: dict[str, dict[str, Json]] = {}
    diagnoses = {outcome.lesion: outcome.case.truth for outcome in outcomes}
    for outcome in outcomes:
        if outcome.lesion and outcome.document:
            lesions.setdefault(outcome.lesion, {})[outcome.case.truth.modality] = outcome.document
    verdicts = {
        lesion: (
            photos["clinical"]["classifier"],
            photos["dermoscopic"]["classifier"],
            dict(both.classifier),
        )
        for lesion, photos in lesions.items()
        if len(photos) == 2 and (both := combine_verdicts(cast(list[Analysed], [*photos.values()])))
    }
    if len(verdicts) < FEWEST_CASES:
        return "Too few lesions have both kinds of photo."
    truths = {
        "melanoma": [diagnoses[lesion].diagnosis == "MEL" for lesion in verdicts],
        "malignant": [diagnoses[lesion].is_cancer for lesion in verdicts],
    }
    rows = (
        (
            title,
            *(
                f"{roc_auc_score(truths[name], [v[i][name] for v in verdicts.values()]):.3f}"
                for i in range(3)
            ),
        )
        for name, title in (("melanoma", "Melanoma AUC"), ("malignant", "Skin cancer AUC"))
    )
    return format_table((f"{len(verdicts)} lesions", "Clinical", "Dermoscopic", "Combined"), rows)


def format_outlines(cases: Sequence[Case]) -> str:
    rows = []
    for name, prefixes in (
        ("HAM10000", ("ham10000",)),
        ("ISIC 2016 and 2017", ("isic2016", "isic2017")),
    ):
        scores = np.array(
            [c.overlap.jaccard for c in cases if c.overlap and c.truth.source.startswith(prefixes)]
        )
        if len(scores):
            thresholded = scores * (scores >= measures.FAILED_OUTLINE)
            rows.append((name, len(scores), f"{scores.mean():.3f}", f"{thresholded.mean():.3f}"))
    return format_table(
        ("Outlines", "Images", "Mean Jaccard index", "With those under 0.65 as 0"), rows
    )


def format_detectors(calibration: Calibration) -> str:
    rows = []
    for labels, title in (("expert", "ISIC 2018 experts"), ("model", "Model-labelled")):
        cells = (
            f"{LABELS.get(name, name.replace('_', ' ')).lower()} {trust.auc:.2f}"
            for name, trust in calibration.trust.items()
            if trust.labels == labels
        )
        rows.append((title, "; ".join(cells)))
    return format_table(("Labels", "Cross-validated AUC on `train`"), rows)

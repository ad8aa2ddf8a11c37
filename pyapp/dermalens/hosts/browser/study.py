"""The workbench, for the page. The worker installs scikit-learn before it imports this."""

import warnings
from collections.abc import Sequence
from typing import TypedDict

from dermalens.export.feature_table import format_feature_table
from dermalens.hosts.browser.bridge import Blob, BlobContent, Worker, reject_invalid_arguments
from dermalens.hosts.browser.sources import read_bytes
from dermalens.study.matching import Names
from dermalens.study.settings import Settings
from dermalens.study.tables import read_table
from dermalens.study.truth import Truth, read_truth
from dermalens.study.workbench.comparison import Comparison
from dermalens.study.workbench.results import build_results
from dermalens.study.workbench.samples import join_tables

# threadpoolctl calls a part of Pyodide that is deprecated, and says so in the user's console.
warnings.filterwarnings("ignore", module="threadpoolctl")


class StudySettings(TypedDict):
    """The fields of `Settings`."""

    target: str
    features: list[str]
    patient: list[str]
    balancer: str
    selectors: list[str]
    keep: int
    classifiers: list[str]
    validation: str
    folds: int


class PhotoMatches(TypedDict):
    labelled: list[str]
    unlabelled: list[str]


class StudyResults(TypedDict):
    report: str
    """HTML."""
    model: BlobContent
    """ONNX."""


async def _read_labels(labels: Blob) -> list[Truth]:
    return read_truth(read_table(await read_bytes(labels)))


async def match_photos(_: Worker, *, labels: Blob, paths: list[str]) -> PhotoMatches:
    """Which of the photos the labels name, so that no time is spent on the others."""
    with reject_invalid_arguments():
        files, truths = Names(paths), await _read_labels(labels)
        if not (found := {*files.match_all(truth.image for truth in truths).values()}):
            raise ValueError(f"no row of the labels, such as {truths[0].image}, names an image")
    return PhotoMatches(labelled=sorted(found), unlabelled=sorted({*paths} - found))


async def write_feature_table(_: Worker, *, rows: list[dict[str, str]]) -> BlobContent:
    """The rows of `measure_features`, as CSV."""
    return format_feature_table(rows)


async def cross_validate(
    worker: Worker,
    *,
    table: Blob,
    labels: Blob,
    settings: StudySettings,
    unlabelled: Sequence[str] = (),
) -> StudyResults:
    """`table` has the features. `unlabelled` are unmeasured photos, for the report to list."""
    with reject_invalid_arguments():
        chosen, features = Settings(**settings), read_table(await read_bytes(table))
        dataset = join_tables(features, await _read_labels(labels), chosen)
        dataset.left_out.unlabelled.extend(unlabelled)
        comparison = Comparison(dataset.samples, chosen)
        fold_count = len(comparison.folds)
        for index, fold in enumerate(comparison.folds):
            await worker.report({"kind": "fold", "done": index, "total": fold_count})
            comparison.score_fold(fold)
        await worker.report({"kind": "fold", "done": fold_count, "total": fold_count})
        results = build_results(comparison.rank_trials(), dataset, chosen)
    return StudyResults(report=results.report_html, model=results.model_onnx)

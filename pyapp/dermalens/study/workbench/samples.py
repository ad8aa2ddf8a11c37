"""Joins a table of features to a table of diagnoses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dermalens.literature import catalogue
from dermalens.options import PATIENT, patient_features
from dermalens.study.matching import Names, find_unlabelled
from dermalens.study.segmenter_column import read_segmenter
from dermalens.study.settings import Settings
from dermalens.study.truth import Truth
from dermalens.study.workbench.duplicates import find_near_duplicates, merge_groups
from dermalens.types import Mask, Points

FEWEST_GROUPS = 5  # of each class


@dataclass(frozen=True, eq=False)
class Samples:
    names: list[str]
    rows: Points
    """NaN where a value is missing."""
    labels: Mask
    groups: NDArray[np.str_]

    def __getitem__(self, chosen: NDArray[np.intp]) -> Samples:
        return Samples(self.names, self.rows[chosen], self.labels[chosen], self.groups[chosen])

    def count_groups(self) -> tuple[int, int]:
        """How many groups have a positive row, and how many a negative one."""
        return len(np.unique(self.groups[self.labels])), len(np.unique(self.groups[~self.labels]))


@dataclass(frozen=True)
class LeftOut:
    unmatched: list[str]
    """Labelled, but not among the features."""
    unmeasured: list[str]
    """Labelled, but refused or failed."""
    unlabelled: list[str]
    """Measured, but in no row of the labels."""
    unspecified: list[str]
    """Labelled as a cancer of unknown kind, where the target is melanoma."""


@dataclass(frozen=True, eq=False)
class Dataset:
    samples: Samples
    left_out: LeftOut
    segmenter: str
    """The one that outlined the lesions."""
    unidentified_count: int
    """Images whose lesion or patient the labels do not name."""
    near_duplicates: list[str] | None
    """Those of them that were grouped with another. None if too few features vary to tell."""


def _number(cell: str, file: str, column: str) -> float:
    try:
        value = float(cell.replace(",", ".")) if cell.strip() else None
        if value is None or math.isfinite(value):
            return math.nan if value is None else value
    except ValueError:
        pass
    raise ValueError(f"{column} of {file} must be a number or empty; got {cell!r}")


def _records(table: Sequence[Sequence[str]]) -> tuple[list[str], list[list[str]]]:
    """The header, without units, and the rows below it."""
    rows = [[cell.strip() for cell in row] for row in table if any(map(str.strip, row))]
    for position, row in enumerate(rows):
        header = [cell.partition(" [")[0].lower() for cell in row]
        if {"file", "status"} <= {*header}:
            return header, [
                [*cells, *[""] * (len(header) - len(cells))] for cells in rows[position + 1 :]
            ]
    raise ValueError(
        "the features need the columns file and status, as `dermalens features` writes"
    )


def _check_classes(samples: Samples, target: str) -> None:
    positive, negative = samples.count_groups()
    if min(positive, negative) < FEWEST_GROUPS:
        raise ValueError(
            f"at least {FEWEST_GROUPS} lesions with {target}, and as many without, are needed; "
            f"the labels and the images have {positive} and {negative} in common"
        )


def _find_columns(header: list[str], features: Sequence[str]) -> list[int]:
    """`features` names methods or single columns."""
    return [i for i, name in enumerate(header) if {name, name.partition(".")[0]} & {*features}]


def _compute_patient_columns(truths: list[Truth], facts: Sequence[str]) -> dict[str, Points]:
    rows = [patient_features(truth.age_years, truth.sex, truth.site) for truth in truths]
    columns = {}
    for fact in dict.fromkeys(facts):
        for name in (name for name in rows[0] if name.startswith(f"{PATIENT}.{fact}")):
            columns[name] = np.array([row[name] for row in rows], float)
            if np.isnan(columns[name]).all():
                raise ValueError(
                    f"{fact} was chosen as a feature, but the labels give it for no image; "
                    f"add a column named {fact}, or leave {fact} out"
                )
    return columns


def _get_label(truth: Truth, target: str) -> bool | None:
    return truth.is_cancer if target == "cancer" else truth.is_melanoma


def choose_target(truths: Sequence[Truth]) -> str:
    """Melanoma, unless the labels only tell malignant from benign."""
    answers = {truth.is_melanoma for truth in truths}
    return "cancer" if None in answers and True not in answers else "melanoma"


def join_tables(
    table: Sequence[Sequence[str]],
    truths: Sequence[Truth],
    settings: Settings,
    *,
    other_ids: Sequence[str] = (),
) -> Dataset:
    """`other_ids` are those of labelled images that are not in `truths`, as in another split."""
    header, records = _records(table)
    known = {part for name in header for part in (name, name.partition(".")[0])}
    measured = _find_columns(header, [*catalogue.names("features"), *settings.features])
    if lacking := sorted({*settings.features} - known) or ([] if measured else ["any feature"]):
        raise ValueError(f"the table of features has no column for {', '.join(lacking)}")
    file, status = header.index("file"), header.index("status")
    by_file = {record[file].removeprefix("'"): record for record in records}
    file_by_id = Names(by_file).match_all(truth.image for truth in truths)
    matched = {file_by_id[truth.image]: truth for truth in truths if truth.image in file_by_id}
    unmatched = [truth.image for truth in truths if truth.image not in file_by_id]
    usable = {name: t for name, t in matched.items() if by_file[name][status].lower() == "ok"}
    unmeasured = [truth.image for name, truth in matched.items() if name not in usable]
    unlabelled = find_unlabelled(table, [*(truth.image for truth in truths), *other_ids])
    label_by_file = {name: _get_label(truth, settings.target) for name, truth in usable.items()}
    unspecified = [t.image for name, t in usable.items() if label_by_file[name] is None]
    if unspecified and not any(label_by_file.values()):
        raise ValueError(
            "the labels say malignant without naming melanoma; set the target to cancer"
        )
    usable = {name: truth for name, truth in usable.items() if label_by_file[name] is not None}
    left_out = LeftOut(unmatched, unmeasured, unlabelled, unspecified)

    rows = [[_number(by_file[name][i], name, header[i]) for i in measured] for name in usable]
    labelled = list(usable.values())
    labels = [label_by_file[name] for name in usable]
    samples = Samples(
        [header[column] for column in measured],
        np.array(rows, float),
        np.array(labels, bool),
        np.array([truth.group for truth in labelled], str),
    )
    _check_classes(samples, settings.target)

    is_identified = np.array([truth.group != truth.image for truth in labelled])
    groups, near_duplicates = _group_near_duplicates(samples, is_identified, [*usable])
    columns = _find_columns(samples.names, settings.features or samples.names)
    patient = _compute_patient_columns(labelled, settings.patient)
    samples = Samples(
        [*(samples.names[column] for column in columns), *patient],
        np.column_stack([samples.rows[:, columns], *patient.values()]),
        samples.labels,
        groups,
    )
    _check_classes(samples, settings.target)
    return Dataset(
        samples, left_out, read_segmenter(table), int((~is_identified).sum()), near_duplicates
    )


def _group_near_duplicates(
    samples: Samples, is_identified: Mask, files: list[str]
) -> tuple[NDArray[np.str_], list[str] | None]:
    """It uses every measured feature, whichever of them the classifiers are given."""
    if is_identified.all():
        return samples.groups, []
    if (pairs := find_near_duplicates(samples.rows)) is None:
        return samples.groups, None
    merged = [files[index] for index in np.unique(pairs) if not is_identified[index]]
    return merge_groups(samples.groups, pairs, is_identified), merged

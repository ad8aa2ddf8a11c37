"""Labels of findings: the experts' in `index.csv`, and the model-labelled ones beside this file.

A photo has one or two readings. What two readings disagree on is left out, or settled by the
diagnosis if it is a sign of melanoma.
"""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from dermalens import vocabulary
from dermalens.findings.detectors import AXIS_DETECTORS
from dermalens.types import Points
from training.dataset import Example

MODEL_LABELLED = Path(__file__).with_name("model_labelled.csv")
EXPERT_COLUMNS = {
    "network": "pigment_network",
    "negative_network": "negative_network",
    "streaks": "streaks",
    "globules": "globules",
    "milia_like_cysts": "milia_like_cyst",
}
EXPERT_PARENTS = {
    **dict.fromkeys(("atypical_network", "reticular"), "network"),
    **dict.fromkeys(("irregular_dots_globules", "dots", "globular"), "globules"),
    "irregular_streaks": "streaks",
}
"""For a model-labelled finding, the structure of the experts that it is nearest to."""
MELANOMA_SIGNS = (*vocabulary.SEVEN_POINT_CRITERIA, *AXIS_DETECTORS)
IN_BOTH_READINGS = (
    *(*vocabulary.COLOURS, *MELANOMA_SIGNS, *vocabulary.PATTERNS),
    *("hypopigmentation", "dots"),
)
IN_SECOND_READING = (
    *("arborising_vessels", "ovoid_nests", "ulceration", "keratin"),
    *("comedo_like_openings", "lacunae", "central_white_patch"),
)
_NOT_ON_ORDINARY_NAEVI = ("parallel", "arborising_vessels", "ulceration", "keratin", "lacunae")
EXCLUDED_BY = {
    "network": _NOT_ON_ORDINARY_NAEVI,
    **dict.fromkeys(
        ("negative_network", "streaks", "globules"), (*_NOT_ON_ORDINARY_NAEVI, "homogeneous")
    ),
}
"""Labels that serve as negatives, because the experts saw no acral lesions and no carcinomas."""
EXCLUDED_DIAGNOSES = ("BCC", "SCC", "VASC")
"""Negatives too, for the same structures of melanocytic lesions."""
MONET_ABSENT, MONET_PRESENT = 0.1, 0.5  # scores between these are left out

Labels = dict[str, dict[str, int]]
"""By finding, then by image."""


def _read_votes() -> dict[str, dict[str, set[bool]]]:
    """By image, then by finding: what its readings say."""
    votes: dict[str, dict[str, set[bool]]] = defaultdict(lambda: defaultdict(set))
    with MODEL_LABELLED.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            axes = AXIS_DETECTORS[: int(row["asymmetry"])]
            seen = {*row["present"].split(), row["pattern"], *axes}
            for name in IN_BOTH_READINGS + (IN_SECOND_READING if row["reading"] == "2" else ()):
                votes[row["image_id"]][name].add(name in seen)
    return votes


def _label_vessels(votes: dict[str, set[bool]], monet_score: str) -> bool | None:
    """Present if a reading names a kind of vessel. Otherwise by MONET, or absent without red."""
    if any(True in votes[name] for name in ("atypical_vessels", "arborising_vessels")):
        return True
    if monet_score:
        score = float(monet_score)
        return None if MONET_ABSENT < score < MONET_PRESENT else score > MONET_ABSENT
    return None if True in votes["red"] else False


def read_labels(data: Path) -> Labels:
    labels: Labels = defaultdict(dict)
    votes = _read_votes()
    with (data / "index.csv").open(encoding="utf-8-sig", newline="") as index:
        for row in csv.DictReader(index):
            image = row["image_id"]
            for name, column in EXPERT_COLUMNS.items():
                if row.get(column):
                    labels[name][image] = int(row[column])
            if image not in votes:
                continue
            for name, answers in votes[image].items():
                if len(answers) == 1:
                    labels[name][image] = int(True in answers)
                elif name in MELANOMA_SIGNS:
                    labels[name][image] = int(row["diagnosis"] == "MEL")
            if (seen := _label_vessels(votes[image], row.get("monet_vessels", ""))) is not None:
                labels["vessels"][image] = int(seen)
    return dict(labels)


def infer_negatives(name: str, truth: dict[str, Points], examples: list[Example]) -> Points:
    """`truth[name]`, with 0 in place of NaN where another label or the diagnosis excludes it."""
    if name not in EXCLUDED_BY:
        return truth[name]
    excluding = [truth[other] == 1 for other in EXCLUDED_BY[name] if other in truth]
    excluding.append(np.isin([each.diagnosis for each in examples], EXCLUDED_DIAGNOSES))
    return np.where(np.isnan(truth[name]) & np.any(excluding, 0), 0, truth[name])

"""How well the findings on `val` agree with experts and diagnoses, and how stable ABCD is.

python -m bench.findings DATA
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import dermalens
from dermalens.advice.clues import SOFTWARE_MAJOR_CLUES
from dermalens.hosts.native.processes import map_with_progress
from dermalens.types import Json
from training.dataset import Example, read_examples
from training.labels import EXPERT_COLUMNS, read_labels

SAMPLE_SIZES = {"NV": 120, "MEL": 80, "BCC": 30, "SCC": 20, "VASC": 20}
TYPICAL_DIAGNOSES = {
    "arborising_vessels": ("BCC",),
    "ulceration": ("BCC", "SCC"),
    "keratin": ("SCC",),
    "lacunae": ("VASC",),
}
TURNS = (Image.Transpose.ROTATE_90, Image.Transpose.FLIP_LEFT_RIGHT)
TURNED_EVERY = 2

Results = dict[Example, Json]


def _analyse(example: Example, turn: Image.Transpose | None) -> Json | None:
    image = Image.fromarray(example.image())
    try:
        turned = image if turn is None else image.transpose(turn)
        return dermalens.analyse(turned, modality="dermoscopic").to_dict()
    except dermalens.Refusal:
        return None


def _analyse_all(examples: list[Example], turn: Image.Transpose | None = None) -> Results:
    answers = map_with_progress(partial(_analyse, turn=turn), examples, jobs=None)
    return {example: result for example, result in zip(examples, answers, strict=True) if result}


def _format_share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({np.mean(outcomes):.0%})"


def _print_expert_agreement(data: Path, val: list[Example]) -> None:
    labels = read_labels(data)
    results = _analyse_all([example for example in val if example.name in labels["network"]])
    for name in EXPERT_COLUMNS:
        truth = [labels[name][example.name] for example in results]
        found = [result["findings"][name] for result in results.values()]
        area = roc_auc_score(truth, [each["score"] for each in found])
        accuracy = balanced_accuracy_score(truth, [bool(each["present"]) for each in found])
        print(f"{name}: {sum(truth)} of {len(truth)}, AUC {area:.2f}, balanced {accuracy:.2f}")


def _print_by_diagnosis(results: Results) -> None:
    def select(*diagnoses: str) -> list[Json]:
        return [result for example, result in results.items() if example.diagnosis in diagnoses]

    def format_presence(names: tuple[str, ...], among: list[Json]) -> str:
        return _format_share([any(r["findings"][n]["present"] for n in names) for r in among])

    naevi, melanomas = ([result["abcd"]["tds"] for result in select(d)] for d in ("NV", "MEL"))
    area = roc_auc_score([0] * len(naevi) + [1] * len(melanomas), naevi + melanomas)
    print(f"ABCD total: AUC {area:.2f}; medians {np.median(naevi):.1f}, {np.median(melanomas):.1f}")
    for diagnosis in ("NV", "MEL"):
        print(
            f"A major clue in {diagnosis}:",
            format_presence(SOFTWARE_MAJOR_CLUES, select(diagnosis)),
        )
    for name, diagnoses in TYPICAL_DIAGNOSES.items():
        typical, melanocytic = select(*diagnoses), select("NV", "MEL")
        print(f"{name}: {format_presence((name,), typical)} of {' and '.join(diagnoses)},", end=" ")
        print(f"{format_presence((name,), melanocytic)} of NV and MEL")


def _print_stability(results: Results) -> None:
    examples, changes = list(results)[::TURNED_EVERY], []
    for index, turn in enumerate(TURNS):
        for example, turned in _analyse_all(examples[index :: len(TURNS)], turn).items():
            changes.append(round(abs(turned["abcd"]["tds"] - results[example]["abcd"]["tds"]), 1))
    print("A turn or a mirror moves ABCD by over 0.5:", _format_share([c > 0.5 for c in changes]))


def sample_by_diagnosis(examples: list[Example], sizes: dict[str, int]) -> list[Example]:
    pool = [each for each in examples if each.modality == "dermoscopic"]
    shuffled = [pool[index] for index in np.random.default_rng(0).permutation(len(pool))]
    return [
        example
        for diagnosis, size in sizes.items()
        for example in [each for each in shuffled if each.diagnosis == diagnosis][:size]
    ]


def main(data: Path) -> None:
    val = read_examples(data, "val")
    _print_expert_agreement(data, val)
    results = _analyse_all(sample_by_diagnosis(val, SAMPLE_SIZES))
    _print_by_diagnosis(results)
    _print_stability(results)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

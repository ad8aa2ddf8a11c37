"""Measures the networks on `val`, and rewrites the figures of the model card and of the README."""

import argparse
import re
from functools import partial
from pathlib import Path

import numpy as np

from dermalens.hosts.cli.evaluation import Labelled, create_case
from dermalens.hosts.library import photos
from dermalens.hosts.native import runtime
from dermalens.hosts.native.processes import map_with_progress
from dermalens.study.cases import Case
from dermalens.study.figures import subgroups
from dermalens.study.tables import read_table
from dermalens.study.truth import Truth, read_truth
from dermalens.types import Refusal
from training import figures, stress
from training.dataset import Example, read_examples
from training.figures import Outcome

DOCUMENTS = (runtime.SHIPPED_MODELS / "MODEL_CARD.md", Path(__file__).parent.parent / "README.md")
STRESSED_IMAGE_COUNT, SPOILT_IMAGE_COUNT = 200, 60
KEPT_PARTS = ("advice", "classifier", "image", "provenance")


def _analyse_example(pair: tuple[Example, Truth], models: Path | None) -> Outcome:
    example, truth = pair
    labelled = Labelled(truth, example.image_path, example.mask_path)
    try:
        result = photos.analyse(example.image_path, models=models)
    except Refusal as refusal:
        case = create_case(labelled, refusal)
        return Outcome(case, example.lesion, None, case)
    informed = result.corrected(age_years=truth.age_years, sex=truth.sex, site=truth.site)
    document = {part: value for part, value in result.to_dict().items() if part in KEPT_PARTS}
    with_patient = create_case(Labelled(truth, example.image_path, None), informed)
    return Outcome(create_case(labelled, result), example.lesion, document, with_patient)


def analyse_examples(data: Path, examples: list[Example], models: Path | None) -> list[Outcome]:
    truths = {
        truth.image: truth for truth in read_truth(read_table((data / "index.csv").read_bytes()))
    }
    pairs = [(example, truths[example.name]) for example in examples]
    return list(map_with_progress(partial(_analyse_example, models=models), pairs, jobs=None))


def _format_headline(cases: list[Case]) -> str:
    sources = figures.group_dermoscopy(cases)
    worst = next(
        n for n in sources if figures.count_melanomas(sources[n]) >= figures.WORST_SOURCE_MELANOMAS
    )
    groups = {
        f"The worst source, `{worst}`": sources[worst],
        "All dermoscopy": figures.select_modality(cases, "dermoscopic"),
        "Clinical photos": figures.select_modality(cases, "clinical"),
    }
    return figures.format_sources(groups)


def format_accuracy(outcomes: list[Outcome]) -> dict[str, str]:
    cases = [outcome.case for outcome in outcomes]
    others = {
        name: members
        for name, members in subgroups(cases, []).items()
        if name.startswith(("Skin tone", "Site: palms"))
        or (name.endswith(" clinical") and "Source" in name)
    }
    return {
        "headline": _format_headline(cases),
        "sources": figures.format_sources(figures.group_dermoscopy(cases) | others),
        "modalities": figures.format_modalities(outcomes),
        "pairs": figures.format_pairs(outcomes),
        "outlines": figures.format_outlines(cases),
        "detectors": figures.format_detectors(runtime.get_host(None).calibration),
    }


def measure_robustness(examples: list[Example], negative_directories: list[Path]) -> dict[str, str]:
    drawn = [examples[index] for index in np.random.default_rng(0).permutation(len(examples))]
    artefacts = stress.measure_artefacts(drawn[:STRESSED_IMAGE_COUNT], None)
    gate = stress.measure_gate(drawn[:SPOILT_IMAGE_COUNT], negative_directories, None)
    artefact_rows = (
        ("Band changed", *(f"{changed:.1%}" for changed, _ in artefacts.values())),
        ("Melanoma AUC", *(f"{area:.3f}" for _, area in artefacts.values())),
    )
    gate_rows = [
        (title, *(f"{bands.count(band)} of {len(bands)}" for bands in gate.values()))
        for title, band in (("Refused", "refused"), ("In `low`", "low"))
    ]
    return {
        "artefacts": figures.format_table(("", *map(str.capitalize, artefacts)), artefact_rows),
        "gate": figures.format_table(("", *map(str.capitalize, gate)), gate_rows),
    }


def write_sections(sections: dict[str, str]) -> None:
    """Each replaces what stands between `<!-- figures: NAME -->` and `<!-- end -->`."""
    for path in DOCUMENTS:
        text = re.sub(
            r"(<!-- figures: (\w+) -->\n)(.*?)(?=<!-- end -->)",
            lambda match: f"{match[1]}\n{sections.get(match[2], match[3].strip())}\n\n",
            path.read_text("utf-8"),
            flags=re.DOTALL,
        )
        path.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.card", description=__doc__)
    add = parser.add_argument
    add("data", type=Path)
    add(
        "--left-out",
        nargs=2,
        action="append",
        default=[],
        metavar=("SOURCE", "MODELS"),
        help="networks that were trained and calibrated without this source",
    )
    add("--negatives", type=Path, nargs="*", default=[], help="not those of training")
    arguments = parser.parse_args()
    data, examples = arguments.data, read_examples(arguments.data, "val")
    everything = [*examples, *read_examples(data, "fit"), *read_examples(data, "calibration")]
    left_out = {}
    for source, models in arguments.left_out:
        unseen = [example for example in everything if example.source == source]
        left_out[f"A source left out of training, `{source}`"] = [
            outcome.case for outcome in analyse_examples(data, unseen, Path(models))
        ]
    if left_out:
        write_sections({"left_out": figures.format_sources(left_out)})
    write_sections(format_accuracy(analyse_examples(data, examples, None)))
    write_sections(measure_robustness(examples, arguments.negatives))


if __name__ == "__main__":
    main()

"""`dermalens evaluate`: a directory of images and a table of diagnoses in; a report out."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from dermalens import pipeline
from dermalens.export import pictures
from dermalens.export.document import provenance
from dermalens.hosts.cli import outputs
from dermalens.hosts.cli.pairing import Labelled, pair_rows
from dermalens.hosts.library import photos
from dermalens.hosts.native import runtime
from dermalens.hosts.native.processes import map_with_progress
from dermalens.hosts.native.tables import read_table
from dermalens.options import Options
from dermalens.segment.overlap import Overlap
from dermalens.study.cases import Case
from dermalens.study.figures import subgroups, summarise
from dermalens.study.masks import decode_mask
from dermalens.study.report import report
from dermalens.study.truth import read_image_ids, read_truth
from dermalens.types import Mask, Refusal

__all__ = ["Labelled", "create_case", "evaluate"]

OUTPUT_NAMES = (outputs.FIGURES_NAME, "cases.json", "report.html")
THUMBNAIL = (384, 384)
FOUND_COLOUR, REFERENCE_COLOUR = (0, 240, 255), (255, 212, 0)


@dataclass(frozen=True)
class Outcome:
    case: Case | None
    """None if the photo could not be analysed."""
    error: str | None = None
    """What failed: the photo, or only its mask."""


def _read_mask(path: Path, size: tuple[int, int]) -> Mask:
    return decode_mask(path.read_bytes(), size)


def _evaluate_photo(labelled: Labelled, options: Options, models: Path | None) -> Outcome:
    result: photos.Result | Refusal
    try:
        result = photos.analyse_with(labelled.image, options, models)
    except Refusal as refusal:
        result = refusal
    except Exception as error:  # noqa: BLE001 (one bad file never stops the rest)
        return Outcome(None, f"{labelled.image}: {type(error).__name__}: {error}")
    try:
        return Outcome(create_case(labelled, result))
    except (OSError, ValueError) as error:
        case = create_case(replace(labelled, mask=None), result)
        return Outcome(case, f"{labelled.mask}: {error}")


def _create_crash_outcome(labelled: Labelled) -> Outcome:
    return Outcome(None, f"{labelled.image}: its process died, perhaps out of memory")


def create_case(labelled: Labelled, result: photos.Result | Refusal) -> Case:
    if isinstance(result, Refusal):
        overlap = Overlap() if labelled.mask else None
        return Case(labelled.truth, "refused", result.code, overlap=overlap)
    document, overlap = result.to_dict(), None
    if labelled.mask:
        found = result.mask()
        overlap = Overlap.between(np.asarray(found) > 0, _read_mask(labelled.mask, found.size))
    return Case(
        labelled.truth,
        document["advice"]["band"],
        modality=document["image"]["modality"],
        classifier=document["classifier"],
        tds=document["abcd"] and document["abcd"]["tds"],
        overlap=overlap,
    )


def _draw_thumbnail(labelled: Labelled, options: Options, models: Path | None) -> bytes | None:
    try:
        data = photos.read_file(labelled.image)
        photo = pictures.preview(data)
    except Refusal:
        return None
    photo.thumbnail(THUMBNAIL)
    masks = {}
    if labelled.mask:
        with suppress(OSError, ValueError):  # `_evaluate_photo` has reported it
            masks[REFERENCE_COLOUR] = _read_mask(labelled.mask, photo.size)
    with suppress(Refusal):
        located = runtime.run_synchronously(
            pipeline.locate(data, options, runtime.get_host(models))
        )
        masks[FOUND_COLOUR] = np.asarray(pictures.lesion_mask(located).resize(photo.size)) > 127
    for colour, mask in masks.items():
        photo.paste(
            colour, mask=Image.fromarray(mask & ~ndimage.binary_erosion(mask, iterations=2))
        )
    return pictures.encoded(photo, "JPEG", quality=85)


def evaluate(
    directory: Path,
    *,
    truth: Path,
    masks: Path | None,
    split: str | None,
    pools: Sequence[Sequence[str]],
    out: Path,
    options: Options,
    models: Path | None,
    jobs: int | None,
    overwrite: bool = False,
) -> int:
    """Writes `report.html`, `figures.json` and `cases.json`, and returns the exit status."""
    made_with = provenance(options, runtime.get_host(models).calibration)
    outputs.check_output_directory(out)
    table = read_table(truth)
    truths = read_truth(table, split=split)
    pairing = pair_rows(truths, directory, masks, all_ids=read_image_ids(table))
    pairs = {pair.truth: pair for pair in pairing.pairs}
    files = [path for pair in pairing.pairs for path in (pair.image, pair.mask) if path]
    outputs.check_inputs_preserved([out / name for name in OUTPUT_NAMES], [truth, *files])
    digest = outputs.compute_digest((made_with, pools, [*map(asdict, pairs)]), files)
    if not overwrite:
        outputs.check_same_study(out, OUTPUT_NAMES, digest)

    task = partial(_evaluate_photo, options=options, models=models)
    outcomes = [*map_with_progress(task, pairing.pairs, jobs=jobs, on_crash=_create_crash_outcome)]
    errors = [outcome.error for outcome in outcomes if outcome.error]
    for error in errors:
        print(error, file=sys.stderr)
    if not (cases := [outcome.case for outcome in outcomes if outcome.case]):
        return 1
    summaries = {name: summarise(members) for name, members in subgroups(cases, pools).items()}
    omissions = {
        "rows_without_photo": pairing.rows_without_photo,
        "photos_without_row": pairing.photos_without_row,
        "errors": errors,
    }
    figures = {
        "provenance": made_with,
        outputs.DIGEST_KEY: digest,
        "subgroups": {name: asdict(summary) for name, summary in summaries.items()},
        **omissions,
    }
    html = report(
        cases,
        summaries,
        omissions=omissions,
        provenance=made_with,
        thumbnail=lambda case: _draw_thumbnail(pairs[case.truth], options, models),
    )
    texts = (json.dumps(figures, indent=1), json.dumps([*map(asdict, cases)]), html)
    contents = (text.encode(errors="backslashreplace") for text in texts)
    paths = (out / name for name in OUTPUT_NAMES)
    outputs.write_outputs(dict(zip(paths, contents, strict=True)), overwrite=True)
    overall = summaries["All"]
    print(f"{overall.images} images, {overall.cancers} cancers, {overall.melanomas} melanomas")
    print(f"The report is {out / 'report.html'}")
    return 1 if errors else 0

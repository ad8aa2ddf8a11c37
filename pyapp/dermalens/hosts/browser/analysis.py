"""The default analysis, for the page and for `createAnalyser`."""

from dataclasses import replace
from typing import TypedDict

from dermalens import pipeline
from dermalens.advice.judgement import Analysis
from dermalens.advice.policy import advise_on_refusal
from dermalens.export import pictures
from dermalens.export.copies import encode_copy, encode_thumbnail
from dermalens.export.document import measurements_document, result_document
from dermalens.findings.measurement import Measured, measure_lesion
from dermalens.hosts.browser.bridge import Blob, BlobContent, Worker, parse_options
from dermalens.hosts.browser.photos import PhotoSource, read_photo
from dermalens.options import Options
from dermalens.record import review
from dermalens.rules.assessment import assess_findings
from dermalens.schema.options import OptionsDocument
from dermalens.schema.progress import Layers, Stage
from dermalens.schema.record import CaseFile, Original
from dermalens.schema.result import Result
from dermalens.schema.review import LesionReview
from dermalens.types import Refusal

CACHE_SIZE = 2  # a visit's clinical and dermoscopic photo

_cache: dict[str, Analysis] = {}
"""Only makes corrections faster: a worker that has lost it gives the same answers."""


class Outcome(TypedDict):
    result: Result
    layers: Layers


class PhotoCopy(TypedDict):
    jpeg: BlobContent
    original: Original


def _encode_layers(layers: dict[str, pictures.Layer]) -> Layers:
    return {
        name: {"url": pictures.data_url(each.image), "box": [*each.box], "legend": {**each.legend}}
        for name, each in layers.items()
    }


async def _analyse(worker: Worker, photo: PhotoSource, options: Options, key: str) -> Outcome:
    earlier = _cache.get(key)

    async def report(progress: Stage | Measured) -> None:
        if isinstance(progress, str):
            await worker.report({"kind": "stage", "stage": progress})
        elif key and earlier is None:
            assessment = assess_findings(progress)
            layers = _encode_layers(pictures.draw_finding_layers(progress, assessment))
            so_far = measurements_document(progress, assessment, host.calibration)
            await worker.report({"kind": "measured", "measurements": so_far, "layers": layers})

    host = replace(worker.host, report=report)
    if earlier:
        analysis = await pipeline.revise(earlier, options, host)
    else:
        with advise_on_refusal(options):
            source = await read_photo(photo)
        analysis = await pipeline.analyse(source, options, host)
    layers: Layers = {}
    if key:
        drawn = pictures.draw_finding_layers(analysis.measured, analysis.assessment)
        layers = _encode_layers(drawn | pictures.draw_heat_layers(analysis))
        _cache.pop(key, None)
        _cache[key] = analysis
        for oldest in list(_cache)[:-CACHE_SIZE]:
            del _cache[oldest]
    return Outcome(result=result_document(analysis), layers=layers)


async def analyse_photo(
    worker: Worker, *, photo: PhotoSource, options: OptionsDocument, cache_key: str = ""
) -> Outcome:
    """A photo with a `cache_key` gets layers, and its corrections rerun only what they change."""
    try:
        return await _analyse(worker, photo, parse_options(options), cache_key)
    except Refusal as refusal:
        return Outcome(result=refusal.to_document(), layers={})


async def review_lesion(worker: Worker, *, case: CaseFile, image_ids: list[str]) -> LesionReview:
    """`case` needs no images. `image_ids` are the photos for which the page has one."""
    return review.review_lesion(case, image_ids=image_ids, models=worker.host.calibration.models)


async def find_flaws(worker: Worker, *, photo: Blob) -> list[str]:
    """For a patient: the codes of the warnings. The classifier is not run."""
    options = Options(modality="clinical")  # which skips the findings too
    located = await pipeline.locate(await read_photo(photo), options, worker.host)
    return [note.code for note in measure_lesion(located, options).warnings]


async def copy_photo(_: Worker, *, photo: Blob) -> PhotoCopy | None:
    """A JPEG of the photo as it is analysed, without metadata. Null if it cannot be decoded."""
    try:
        jpeg, original = encode_copy(await read_photo(photo))
    except Refusal:
        return None
    return PhotoCopy(jpeg=jpeg, original=original)


async def create_thumbnail(_: Worker, *, photo: PhotoSource) -> str:
    """A `data:` URL of a small square JPEG, or nothing if the file cannot be decoded."""
    try:
        return encode_thumbnail(await read_photo(photo))
    except Refusal:
        return ""


async def clear_cache(_: Worker) -> None:
    _cache.clear()

"""One method, run on one photo."""

import inspect
from dataclasses import asdict, dataclass, replace

import numpy as np
from PIL import Image
from scipy import ndimage

from dermalens import pipeline
from dermalens.findings.measurement import Measured, measure_lesion
from dermalens.intake.decode import decode_image
from dermalens.intake.photo import DETAIL_SIDE, WORKING_SIDE, Picture, Source, open_picture
from dermalens.literature import catalogue
from dermalens.literature.feature_rows import read, specimen_of
from dermalens.literature.features.reading import COUNT, RATIO, SHARE, Reading, in_unit, ratio
from dermalens.literature.features.specimen import LUMA
from dermalens.literature.findings.readings import describe_assessed
from dermalens.literature.opinion import MODELS, Opinion, opinion_of
from dermalens.literature.preprocess.registry import PREPROCESSORS
from dermalens.literature.preprocess.threshold import separability
from dermalens.literature.segmenters import run_segmenter
from dermalens.options import Options, check_choice
from dermalens.segment.location import Located
from dermalens.segment.outline import RIVAL_SHARE, choose_lesion, trace
from dermalens.segment.overlap import Overlap
from dermalens.types import Photo, Pixels, Plane, Refusal

REFERENCES = {
    "white": "a photo of a white or grey surface, from the same camera and of the same size",
    "chart": "a photo of a 24-patch ColorChecker, cropped to its patches",
}
"""By the name of a preprocessor's second parameter."""
ASSESSED_METHODS = ("stolz-asymmetry", "stolz-colours", "stolz-structures")


@dataclass(frozen=True, eq=False)
class Applied:
    method: str
    reading: Reading
    backdrop: Pixels
    """What the reading's picture and lines are laid over."""
    opinion: Opinion | None = None


def reference_needed(name: str) -> str | None:
    """A key of `REFERENCES`, if the method needs a second photo."""
    parameters = inspect.signature(PREPROCESSORS[name]).parameters if name in PREPROCESSORS else ()
    return next((kind for kind in REFERENCES if kind in parameters), None)


def _open_reference(source: Source) -> Picture:
    """Unlike a lesion's photo, a reference may be greyscale: only its shading is used."""
    try:
        return open_picture(source)
    except Refusal as refusal:
        if refusal.code != "greyscale" or not isinstance(source, bytes | Image.Image | np.ndarray):
            raise ValueError(f"the reference cannot be used: {refusal.message}") from refusal
    if isinstance(source, bytes):
        decoded = decode_image(source, None, long_side=DETAIL_SIDE)
        image, size = decoded.image, decoded.original_size
    else:
        image = Image.fromarray(source) if isinstance(source, np.ndarray) else source
        size = image.size
    grey = np.asarray(image.convert("F"))
    scaled = grey / max(float(grey.max()), 1e-6)  # the same for 8 and 16 bits
    return replace(open_picture(np.dstack([scaled] * 3)), original_size=size)


def _reference(kind: str, source: Source | None, photo: Photo) -> Pixels:
    if source is None:
        raise ValueError(f"this method needs a reference: {REFERENCES[kind]}")
    picture = _open_reference(source)
    if kind == "white" and picture.original_size != photo.original_size:
        sizes = ("{} x {}".format(*each.original_size) for each in (photo, picture))
        raise ValueError("the reference must be {} pixels, like the photo; got {}".format(*sizes))
    region = photo.region if kind == "white" else (0, 0, *picture.original_size)
    return picture.view(region, long_side=WORKING_SIDE).pixels


def _preprocessed(name: str, measured: Measured, reference: Source | None) -> Applied:
    method, located = PREPROCESSORS[name], measured.located
    extra: dict[str, Pixels | Plane] = {}
    if "skin" in inspect.signature(method).parameters:
        extra["skin"] = measured.skin
    if kind := reference_needed(name):
        extra[kind] = _reference(kind, reference, located.photo)
    output = method(located.photo.pixels, **extra)
    if output.ndim == 2:
        output = np.dstack([np.rint(np.clip(output, 0, 1) * 255).astype(np.uint8)] * 3)
    result: Pixels = np.asarray(output, np.uint8)
    grey = result @ LUMA
    lesion, skin = (
        grey[located.visible & side] for side in (located.outline.mask, ~located.outline.mask)
    )
    ratios = {
        "lesion_to_skin_contrast": ratio(
            skin.mean() - lesion.mean(), np.sqrt((skin.var() + lesion.var()) / 2)
        )
        if skin.size
        else None,
        "skin_unevenness": ratio(skin.std(), skin.mean()) if skin.size else None,
    }
    separation = in_unit(SHARE, {"otsu_separability": separability(grey[located.visible])})
    return Applied(name, Reading(in_unit(RATIO, ratios) + separation), result)


def _segmented(name: str, located: Located) -> Applied:
    """Every lesion that the segmenter finds is drawn; the chosen one is measured."""
    photo, default = located.photo, located.outline.mask
    found = default if name == "network" else run_segmenter(name, photo.pixels, located.visible)
    chosen = choose_lesion(found)[0]
    regions, _ = ndimage.label(found & ~chosen)
    areas = np.bincount(regions.ravel())[1:]
    rivals = [regions == label + 1 for label in np.flatnonzero(areas >= RIVAL_SHARE * chosen.sum())]
    borders = [trace(mask).points for mask in (chosen, *rivals) if mask.any()]
    overlap = {
        f"{k}_against_network": v for k, v in asdict(Overlap.between(chosen, default)).items()
    }
    quantities = in_unit("px²", {"area": chosen.sum() * photo.scale.prod()})
    quantities += in_unit(COUNT, {"lesions": len(borders)}) + in_unit(RATIO, overlap)
    return Applied(
        name, Reading(quantities, lines=[np.vstack([b, b[:1]]) for b in borders]), photo.pixels
    )


def _of_opinion(name: str, opinion: Opinion, measured: Measured) -> Applied:
    reading = Reading(in_unit(SHARE, {f"{opinion.target}_score": opinion.score}))
    return Applied(name, reading, measured.lesion.pixels, opinion)


def _of_reading(name: str, reading: Reading, measured: Measured) -> Applied:
    if reading.picture is None:
        border = measured.lesion.outline.points
        reading = replace(reading, lines=[np.vstack([border, border[:1]]), *reading.lines])
    return Applied(name, reading, measured.lesion.pixels)


async def _apply_assessed(
    name: str, source: Source, options: Options, host: pipeline.Host
) -> Applied:
    """As the default analysis reads it. A clinical photo has only the pixel rules."""
    analysis = await pipeline.analyse(source, options, host)
    measured, specimen = analysis.measured, specimen_of(analysis.measured)
    if measured.dermoscopy is None:
        return _of_reading(name, await read(name, specimen, host.infer), measured)
    readings = describe_assessed(specimen, measured.dermoscopy, analysis.assessment)
    return _of_reading(name, readings[name], measured)


async def apply_model(model: str, source: Source, options: Options, host: pipeline.Host) -> Applied:
    """`model` is whatever the host knows a user's ONNX file by."""
    measured = measure_lesion(await pipeline.locate(source, options, host), options)
    opinion = await opinion_of(model, measured, host)
    return _of_opinion(opinion.title, opinion, measured)


async def apply(
    name: str,
    source: Source,
    options: Options,
    host: pipeline.Host,
    reference: Source | None = None,
) -> Applied:
    """Raises `Refusal` for a picture that the default analysis would refuse."""
    check_choice("method", name, catalogue.names(*catalogue.FOR_PHOTOS))
    kind = catalogue.FAMILY_OF[name].kind
    if kind == "segmenters":
        return _segmented(
            name, await pipeline.locate(source, replace(options, segmenter="network"), host)
        )
    if name in ASSESSED_METHODS:
        return await _apply_assessed(name, source, options, host)
    measured = measure_lesion(await pipeline.locate(source, options, host), options)
    if kind == "preprocessors":
        return _preprocessed(name, measured, reference)
    if kind == "models":
        return _of_opinion(name, await MODELS[name](measured, host), measured)
    return _of_reading(name, await read(name, specimen_of(measured), host.infer), measured)

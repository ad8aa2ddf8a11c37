"""The Python API."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from dermalens import pipeline
from dermalens.advice.judgement import Analysis
from dermalens.advice.policy import advise_on_refusal, advise_on_visit
from dermalens.export import pictures
from dermalens.export.document import result_document
from dermalens.hosts.native import runtime
from dermalens.intake.limits import MAX_BYTES, check_byte_count
from dermalens.intake.photo import Kept, Source
from dermalens.literature import catalogue
from dermalens.literature.opinion import About, Opinion, opinion_of
from dermalens.options import Options, Point, Stroke
from dermalens.types import Json, Modality

FilePath = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """One analysed photo."""

    analysis: Analysis
    """Every intermediate image and number, in working pixels. Its fields may change."""
    opinion: Opinion | None = None
    models: Path | None = None
    feature_model: FilePath | None = None

    def corrected(self, **changes: Any) -> Result:
        """The result under other options of `analyse`, with only what they change run again.

        `findings` and `history` are added to those given before; None withdraws one.
        """
        options = self.analysis.measured.options
        for name in {"findings", "history"} & changes.keys():
            changes[name] = {**getattr(options, name), **changes[name]}
        host = runtime.get_host(self.models)
        analysis = runtime.run_synchronously(
            pipeline.revise(self.analysis, replace(options, **changes), host)
        )
        return _result(analysis, self.models, self.feature_model)

    def to_dict(self) -> Json:
        """The JSON that `result.schema.json` describes."""
        opinion = {"feature_model": asdict(self.opinion)} if self.opinion else {}
        return result_document(self.analysis) | opinion

    def mask(self) -> Image.Image:
        """255 inside the lesion and 0 outside, at the size of the upright original."""
        return pictures.lesion_mask(self.analysis.measured.located)

    def layers(self) -> dict[str, pictures.Layer]:
        """RGBA overlays: `hair`, `heat` and, for dermoscopy, `colours`, `structures`, findings."""
        return pictures.all_layers(self.analysis)

    def __repr__(self) -> str:
        band, verdict = self.analysis.advice.band, self.analysis.verdict
        return (
            f"<Result {band}: melanoma {verdict.melanoma:.3f}, malignant {verdict.malignant:.3f}>"
        )


def read_file(path: FilePath) -> bytes:
    """Refuses an oversized file before reading it. An endless stream is cut past the limit."""
    if size := Path(path).stat().st_size:
        check_byte_count(size)
    with Path(path).open("rb") as file:
        return file.read(MAX_BYTES + 1)


def source_of(image: FilePath | Source) -> Source:
    if isinstance(image, str | os.PathLike):
        return read_file(image)
    if isinstance(image, bytes | Image.Image | np.ndarray | Kept):
        return image
    kind = type(image).__name__
    raise TypeError(f"image must be a path, bytes, a Pillow image or an array; got {kind}")


def model_name(model: FilePath) -> str:
    """A shipped model's name as it is, and a file's absolute path."""
    shipped = catalogue.names("models")
    if model in shipped:
        return str(model)
    if not Path(model).is_file():
        raise ValueError(f"feature_model must be {', '.join(shipped)} or an ONNX file; got {model}")
    return str(Path(model).resolve())


def resolve_models_directory(models: FilePath | None) -> Path | None:
    return None if models is None else Path(models).resolve()


def describe_feature_model(model: FilePath, options: Options, models: Path | None) -> About:
    """Raises ValueError unless it is a model of features that suits `options.segmenter`."""
    name = model_name(model)
    about = About.from_json(runtime.run_synchronously(runtime.get_host(models).describe(name)))
    if name in catalogue.names("models"):
        about = replace(about, segmenter=Options().segmenter)
    about.check_segmenter(options.segmenter)
    return about


def _result(analysis: Analysis, models: Path | None, feature_model: FilePath | None) -> Result:
    if feature_model is None:
        return Result(analysis, models=models)
    describe_feature_model(feature_model, analysis.measured.options, models)
    asking = opinion_of(model_name(feature_model), analysis.measured, runtime.get_host(models))
    return Result(analysis, runtime.run_synchronously(asking), models, feature_model)


def analyse_with(
    image: FilePath | Source,
    options: Options,
    models: Path | None,
    feature_model: FilePath | None = None,
) -> Result:
    with advise_on_refusal(options):
        source = source_of(image)
    analysis = runtime.run_synchronously(
        pipeline.analyse(source, options, runtime.get_host(models))
    )
    return _result(analysis, models, feature_model)


def analyse(
    image: FilePath | Source,
    *,
    mm_per_pixel: float | None = None,
    modality: Modality | None = None,
    site: str | None = None,
    age_years: float | None = None,
    sex: str | None = None,
    prevalence: float | None = None,
    segmenter: str = "network",
    history: Mapping[str, bool] | None = None,
    diameter_mm: float | None = None,
    duration_weeks: float | None = None,
    impression: str | None = None,
    confident: bool = False,
    findings: Mapping[str, int] | None = None,
    pattern: str | None = None,
    point: Point | None = None,
    outline: Sequence[Point] | None = None,
    strokes: Sequence[Stroke] = (),
    models: FilePath | None = None,
    feature_model: FilePath | None = None,
) -> Result:
    """Outlines, measures, scores and classifies one photo of a skin lesion.

    `image` is a path, a file's bytes, a Pillow image or an RGB array. `models` is a folder of
    retrained networks. `feature_model` is a shipped model's name or a file from `dermalens train`,
    whose answer is added to the result. `dermalens.options.Options` explains the other arguments.

    Raises `Refusal` if the picture is not a readable photo of a lesion.
    """
    options = Options(
        mm_per_pixel=mm_per_pixel,
        modality=modality,
        site=site,
        age_years=age_years,
        sex=sex,
        prevalence=prevalence,
        segmenter=segmenter,
        history=history or {},
        diameter_mm=diameter_mm,
        duration_weeks=duration_weeks,
        impression=impression,
        confident=confident,
        findings=findings or {},
        pattern=pattern,
        point=point,
        outline=outline,
        strokes=strokes,
    )
    return analyse_with(image, options, resolve_models_directory(models), feature_model)


def advise(**options: Any) -> Json:
    """The advice for a lesion of which there is no photo. It takes the options of `analyse`."""
    return dict(advise_on_visit(Options(**options)).to_dict())

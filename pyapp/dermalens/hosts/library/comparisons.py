"""The Python API for follow-up."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PIL import Image

from dermalens.export.change import build_change_document
from dermalens.export.change_pictures import render_change_pictures
from dermalens.export.moles import build_moles_document, render_moles_pictures
from dermalens.followup import visits
from dermalens.hosts.library.photos import FilePath, Result, resolve_models_directory, source_of
from dermalens.hosts.native import runtime
from dermalens.intake.photo import Source
from dermalens.options import Options
from dermalens.types import Json


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two photos, compared."""

    document: Json
    pictures: Callable[[], dict[str, Image.Image]]
    """`before` and `after`; for one lesion, also their `blend` and the change `map`."""

    def to_dict(self) -> Json:
        return self.document

    def __repr__(self) -> str:
        return f"<Comparison: {self.document['summary']}>"


def _get_source(photo: FilePath | Source | Result) -> Source:
    if isinstance(photo, Result):
        return photo.analysis.measured.located.screened.source
    return source_of(photo)


def _prepare_input(
    photo: FilePath | Source | Result, mm_per_pixel: float | None
) -> visits.LesionInput:
    if not isinstance(photo, Result):
        return source_of(photo), Options(mm_per_pixel=mm_per_pixel)
    measured = photo.analysis.measured
    if mm_per_pixel is None:
        return measured
    return replace(measured, options=replace(measured.options, mm_per_pixel=mm_per_pixel))


def compare(
    before: FilePath | Source | Result,
    after: FilePath | Source | Result,
    *,
    mm_per_pixel: tuple[float, float] | None = None,
    overview: bool = False,
    models: FilePath | None = None,
) -> Comparison:
    """What has changed between two photos of a lesion. A `Result` is not analysed again.

    It brings its scale and corrections. With `overview`, the photos show a part of the body, and
    their moles are matched. Raises `Refusal` if either cannot be read.
    """
    if overview:
        found = visits.compare_overviews((_get_source(before), _get_source(after)))
        return Comparison(dict(build_moles_document(found)), partial(render_moles_pictures, found))
    earlier, later = map(_prepare_input, (before, after), mm_per_pixel or (None, None), strict=True)
    host = runtime.get_host(resolve_models_directory(models))
    change = runtime.run_synchronously(visits.compare_lesions(earlier, later, host))
    return Comparison(dict(build_change_document(change)), partial(render_change_pictures, change))

"""The Python API for the catalogue's methods."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from PIL import Image

from dermalens import pipeline
from dermalens.export.applied import applied_document, applied_picture
from dermalens.findings.measurement import measure_lesion
from dermalens.hosts.library.photos import FilePath, resolve_models_directory, source_of
from dermalens.hosts.native import runtime
from dermalens.intake.photo import Source
from dermalens.literature import apply as applying
from dermalens.literature import catalogue
from dermalens.literature.feature_rows import feature_row, specimen_of
from dermalens.literature.features.reading import Quantity
from dermalens.options import Options, check_choice
from dermalens.types import Json


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """What one method made of one photo."""

    applied: applying.Applied

    @property
    def values(self) -> dict[str, float | None]:
        return {quantity.name: quantity.value for quantity in self.applied.reading.quantities}

    def to_dict(self) -> Json:
        return applied_document(self.applied)

    def picture(self) -> Image.Image:
        return applied_picture(self.applied)

    def __repr__(self) -> str:
        return f"<Answer of {self.applied.method}: {self.values}>"


def _host(models: FilePath | None) -> pipeline.Host:
    return runtime.get_host(resolve_models_directory(models))


def apply(
    method: str,
    image: FilePath | Source,
    *,
    reference: FilePath | Source | None = None,
    models: FilePath | None = None,
    **options: Any,
) -> Answer:
    """Runs one preprocessor, segmenter, feature or model. `options` are those of `analyse`.

    `reference` is the second photo that `flat-field` and `colour-checker` need.
    """
    second = None if reference is None else source_of(reference)
    work = applying.apply(method, source_of(image), Options(**options), _host(models), second)
    return Answer(runtime.run_synchronously(work))


def measure(
    image: FilePath | Source,
    methods: Iterable[str] | None = None,
    *,
    models: FilePath | None = None,
    **options: Any,
) -> list[Quantity]:
    """The features of `methods`; by default, all but `embedding`. `options` are `analyse`'s."""
    chosen, host = Options(**options), _host(models)
    names = catalogue.HAND_MADE_FEATURES if methods is None else list(methods)
    for name in names:
        check_choice("method", name, catalogue.names("features"))
    located = runtime.run_synchronously(pipeline.locate(source_of(image), chosen, host))
    return runtime.run_synchronously(
        feature_row(specimen_of(measure_lesion(located, chosen)), host.infer, names)
    )

"""The catalogue's methods, for the page's Methods view and its study of a folder."""

from typing import Literal, NotRequired, TypedDict, cast

from dermalens import pipeline
from dermalens.export.applied import (
    LabelledQuantity,
    LabelledReason,
    LegendEntry,
    applied_document,
    applied_picture,
)
from dermalens.export.feature_table import features_row, format_refused_row
from dermalens.export.pictures import data_url
from dermalens.findings.measurement import measure_lesion
from dermalens.hosts.browser.bridge import Blob, Worker, parse_options, reject_invalid_arguments
from dermalens.hosts.browser.photos import PhotoSource, read_photo
from dermalens.literature import apply as applying
from dermalens.literature import catalogue
from dermalens.literature.feature_rows import feature_row, specimen_of
from dermalens.options import Options
from dermalens.schema.options import OptionsDocument
from dermalens.schema.result import FeatureModel, Refused
from dermalens.types import Refusal

OWN_MODEL = "own"
"""The name by which the page runs the ONNX file that the user chose."""


type FeatureSet = Literal["hand-made", "embedding"]


class Applied(TypedDict):
    """What one method made of one photo."""

    status: Literal["ok"]
    method: str
    quantities: list[LabelledQuantity]
    legend: list[LegendEntry]
    reasons: list[LabelledReason]
    """Those of `feature_model`, in words."""
    feature_model: FeatureModel | None


class Application(TypedDict):
    result: Applied | Refused
    picture: NotRequired[str]
    """A PNG, as a `data:` URL. A refusal has none."""


async def apply_method(
    worker: Worker,
    *,
    method: str,
    photo: PhotoSource,
    options: OptionsDocument,
    reference: Blob | None = None,
) -> Application:
    try:
        source, chosen = await read_photo(photo), parse_options(options)
        with reject_invalid_arguments():
            if method == OWN_MODEL:
                applied = await applying.apply_model(method, source, chosen, worker.host)
            else:
                second = None if reference is None else await read_photo(reference)
                applied = await applying.apply(method, source, chosen, worker.host, second)
    except Refusal as refusal:
        return Application(result=refusal.to_document())
    document = cast(Applied, applied_document(applied))
    return Application(result=document, picture=data_url(applied_picture(applied)))


async def measure_features(
    worker: Worker, *, photo: Blob, name: str, feature_set: FeatureSet
) -> dict[str, str]:
    """The row that `dermalens features` would write."""
    host, options = worker.host, Options()
    methods = [catalogue.EMBEDDING] if feature_set == "embedding" else catalogue.HAND_MADE_FEATURES
    try:
        located = await pipeline.locate(await read_photo(photo), options, host)
    except Refusal as refusal:
        return format_refused_row(name, refusal.message)
    specimen = specimen_of(measure_lesion(located, options))
    with reject_invalid_arguments():
        return features_row(name, await feature_row(specimen, host.infer, methods))

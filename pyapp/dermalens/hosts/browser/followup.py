"""Follow-up, for the page."""

from typing import TypedDict

from PIL import Image

from dermalens.export.change import build_change_document
from dermalens.export.change_pictures import build_legend, render_change_pictures, render_frame
from dermalens.export.moles import MOLE_SWATCHES, build_moles_document, render_moles_pictures
from dermalens.export.pictures import data_url
from dermalens.export.scales import build_scale_proposals
from dermalens.followup import visits
from dermalens.hosts.browser.bridge import Worker, parse_options
from dermalens.hosts.browser.photos import PhotoSource, read_photo
from dermalens.schema.change import ChangeDocument, MolesDocument, ScaleProposal
from dermalens.schema.options import OptionsDocument


class Pictures(TypedDict):
    urls: dict[str, str]
    legend: dict[str, str]


class LesionComparison(TypedDict):
    change: ChangeDocument
    pictures: Pictures | None


class OverviewComparison(TypedDict):
    moles: MolesDocument
    pictures: Pictures


def _encode_pictures(images: dict[str, Image.Image], legend: dict[str, str]) -> Pictures:
    return Pictures(urls={name: data_url(images[name], "JPEG") for name in images}, legend=legend)


async def compare_lesions(
    worker: Worker,
    *,
    before: PhotoSource,
    before_options: OptionsDocument,
    after: PhotoSource,
    after_options: OptionsDocument,
    with_pictures: bool = True,
) -> LesionComparison:
    earlier = (await read_photo(before), parse_options(before_options))
    later = (await read_photo(after), parse_options(after_options))
    change = await visits.compare_lesions(earlier, later, worker.host)
    pictures = (
        _encode_pictures(render_change_pictures(change), build_legend(change))
        if with_pictures
        else None
    )
    return LesionComparison(change=build_change_document(change), pictures=pictures)


async def render_aligned_photo(_: Worker, *, photo: PhotoSource, matrix: list[float]) -> str:
    """A `data:` URL of the square that a review's `Frame` names."""
    return data_url(render_frame(await read_photo(photo), matrix), "JPEG")


async def find_scales(
    _: Worker, *, photo: PhotoSource, lesion_centre: list[float]
) -> list[ScaleProposal]:
    """The ruler, coin or sticker that the photo shows, if any."""
    return build_scale_proposals(await read_photo(photo), lesion_centre)


async def compare_overviews(
    _: Worker, *, before: PhotoSource, after: PhotoSource
) -> OverviewComparison:
    found = visits.compare_overviews((await read_photo(before), await read_photo(after)))
    pictures = _encode_pictures(render_moles_pictures(found), MOLE_SWATCHES)
    return OverviewComparison(moles=build_moles_document(found), pictures=pictures)

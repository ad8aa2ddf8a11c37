"""From two files to their comparison."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dermalens import pipeline
from dermalens.findings.measurement import Measured, measure_lesion
from dermalens.followup.change import Change, measure_change
from dermalens.intake.photo import Source, open_picture
from dermalens.options import Options
from dermalens.types import Refusal

if TYPE_CHECKING:
    from dermalens.followup.mole_matching import MoleMap

PHOTO_NAMES = ("Earlier", "Later")

type LesionInput = Measured | tuple[Source, Options]
"""A photo that has been measured already, or one with its options."""


@contextmanager
def _prefix_refusal(photo_name: str) -> Generator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{photo_name} photo: {refusal.message}") from refusal


async def _measure_photo(photo: LesionInput, photo_name: str, host: pipeline.Host) -> Measured:
    if isinstance(photo, Measured):
        return photo
    source, options = photo
    with _prefix_refusal(photo_name):
        return measure_lesion(await pipeline.locate(source, options, host), options)


async def compare_lesions(before: LesionInput, after: LesionInput, host: pipeline.Host) -> Change:
    earlier = await _measure_photo(before, PHOTO_NAMES[0], host)
    return measure_change(earlier, await _measure_photo(after, PHOTO_NAMES[1], host))


def compare_overviews(sources: tuple[Source, Source]) -> MoleMap:
    from dermalens.followup import mole_matching, moles  # noqa: PLC0415 (needs SciPy's solvers)

    found = []
    for photo_name, source in zip(PHOTO_NAMES, sources, strict=True):
        with _prefix_refusal(photo_name):
            picture = open_picture(source, long_side=moles.OVERVIEW_SIDE)
            found.append(moles.find_moles(picture.whole(moles.OVERVIEW_SIDE)))
    return mole_matching.match_moles(*found)

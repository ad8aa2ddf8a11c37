"""The comparison of two overviews as JSON, and as pictures."""

from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from dermalens.export.evidence import rounded_points
from dermalens.followup.transform import to_points
from dermalens.schema.change import MolesDocument
from dermalens.types import SCHEMA_VERSION
from dermalens.version import __version__

if TYPE_CHECKING:
    from dermalens.followup.mole_matching import MoleMap
    from dermalens.followup.moles import Moles

MOLE_SWATCHES = {"Matched": "#3df0ff", "New or gone": "#ff3d6e", "Not seen before": "#ffe600"}


def _list_positions(moles: Moles, chosen: list[int]) -> list[list[float]]:
    return rounded_points(moles.photo.to_original(to_points(moles.centres[chosen])))


def build_moles_document(found: MoleMap) -> MolesDocument:
    before, after = found.before, found.after
    earlier, later = ([pair[side] for pair in found.pairs] for side in (0, 1))
    summary = (
        f"Moles matched: {len(earlier)}. New: {len(found.new)}. Gone: {len(found.gone)}. "
        f"On skin not seen before: {len(found.unseen)}. Small or pale lesions may be missed."
    )
    return {
        "schema": SCHEMA_VERSION,
        "status": "ok",
        "same_area": found.matched,
        "summary": summary if found.matched else "The moles of these photos could not be matched.",
        "pairs": [
            [*pair]
            for pair in zip(
                _list_positions(before, earlier), _list_positions(after, later), strict=True
            )
        ],
        "new": _list_positions(after, found.new),
        "gone": _list_positions(before, found.gone),
        "unseen": _list_positions(after, found.unseen),
        "version": __version__,
    }


def _draw_rings(moles: Moles, groups: list[list[int]]) -> Image.Image:
    picture = Image.fromarray(moles.photo.pixels)
    pen = ImageDraw.Draw(picture)
    for rank, (swatch, group) in enumerate(zip(MOLE_SWATCHES.values(), groups, strict=False)):
        for index in group:
            centre, radius = moles.centres[index], moles.radii[index] + (14 if rank else 7)
            pen.circle((centre.real, centre.imag), radius, outline=swatch, width=4 if rank else 2)
    return picture


def render_moles_pictures(found: MoleMap) -> dict[str, Image.Image]:
    return {
        "before": _draw_rings(found.before, [[row for row, _ in found.pairs], found.gone]),
        "after": _draw_rings(
            found.after, [[col for _, col in found.pairs], found.new, found.unseen]
        ),
    }

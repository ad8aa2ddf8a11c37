"""`dermalens compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, Token

from dermalens.hosts.cli import outputs, parameters
from dermalens.spelling import parse_number

PICTURE_NAMES = ("before", "after", "blend", "map")


def _convert_scales(_: type, tokens: Sequence[Token]) -> tuple[float, ...]:
    return tuple(parse_number(token.value, "mm_per_pixel") for token in tokens)


def compare_photos(
    before: Path,
    after: Path,
    /,
    *,
    out: Annotated[Path, Parameter(help="For change.json and pictures", metavar="DIR")],
    overwrite: parameters.Overwrite = False,
    mm_per_pixel: Annotated[
        tuple[float, float] | None,
        Parameter(converter=_convert_scales, help="The scale of each photo", metavar="X Y"),
    ] = None,
    overview: Annotated[bool, Parameter(help="Match the moles on a part of the body")] = False,
    models: parameters.Models = None,
) -> int:
    """Measure what has changed between two photos. Exits with 1 if either is refused."""
    from dermalens.export.pictures import encoded
    from dermalens.hosts.library.comparisons import compare
    from dermalens.types import Refusal

    json_path = out / "change.json"
    picture_paths = {name: out / f"change.{name}.png" for name in PICTURE_NAMES}
    outputs.check_output_directory(out)
    outputs.check_inputs_preserved([json_path, *picture_paths.values()], [before, after])
    try:
        change = compare(before, after, mm_per_pixel=mm_per_pixel, overview=overview, models=models)
        document, pictures = change.to_dict(), change.pictures()
    except Refusal as refusal:
        unknown = {"same_lesion": None, "area_ratio": None, "summary": refusal.message}
        document, pictures = refusal.to_dict() | unknown, {}
    contents = {
        path: encoded(pictures[name], "PNG") if name in pictures else None
        for name, path in picture_paths.items()
    }
    outputs.write_outputs(
        {json_path: outputs.encode_json(document)} | contents, overwrite=overwrite
    )
    print(document["summary"])
    return int(document["status"] == "refused")

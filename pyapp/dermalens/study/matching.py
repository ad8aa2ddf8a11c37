"""Finds the file that a table's id means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from dermalens.intake.suffixes import has_photo_suffix, remove_photo_suffix

VARIANT_PATTERN = re.compile(r"_(segmentation|downsampled|lesion|mask)$")


def _split_path(path: str) -> list[str]:
    normalised = unicodedata.normalize("NFC", path.replace("\\", "/").casefold())
    return [part for part in normalised.split("/") if part not in {"", "."}] or [""]


def _get_stem(path: str) -> str:
    return remove_photo_suffix(_split_path(path)[-1])


def _have_compatible_directories(first: str, second: str) -> bool:
    """Whether the shorter list of parent directories is the end of the longer one."""
    parents = (reversed(_split_path(path)[:-1]) for path in (first, second))
    return all(a == b for a, b in zip(*parents, strict=False))


class Names:
    """Ids match in any letter case, with or without their directories and suffix.

    An id that names a directory never matches a file in a directory of another name. So give
    paths with their directories: a bare file name matches an id in any directory.
    """

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths_by_stem: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._paths_by_stem[VARIANT_PATTERN.sub("", _get_stem(path))].append(path)

    def find_all(self, name: str) -> list[str]:
        """The files that match best."""
        stem, parts = _get_stem(name), _split_path(name)

        def rank_path(path: str) -> tuple[int, bool, bool, bool]:
            path_parts = _split_path(path)
            return (
                min(len(path_parts), len(parts)),
                _get_stem(path) == stem,
                has_photo_suffix(name) and path_parts[-1] == parts[-1],
                has_photo_suffix(name) and f"/{path}".endswith(f"/{name}"),
            )

        ranks = {
            path: rank_path(path)
            for path in self._paths_by_stem.get(VARIANT_PATTERN.sub("", stem), [])
            if _have_compatible_directories(path, name)
        }
        best_rank = max(ranks.values(), default=None)
        return [path for path, rank in ranks.items() if rank == best_rank]

    def find(self, name: str) -> str | None:
        """Raises ValueError if several files match equally well."""
        if len(matches := self.find_all(name)) > 1:
            raise ValueError(f"{name} could be {' or '.join(matches[:5])}")
        return next(iter(matches), None)

    def match_all(self, names: Iterable[str]) -> dict[str, str]:
        """The file of each id that has one. Raises ValueError if two ids match the same file."""
        name_by_path: dict[str, str] = {}
        for name in names:
            if (path := self.find(name)) and name_by_path.setdefault(path, name) != name:
                raise ValueError(f"{name_by_path[path]} and {name} both match the file {path}")
        return {name: path for path, name in name_by_path.items()}


def find_unlabelled(features: Sequence[Sequence[str]], image_ids: Iterable[str]) -> list[str]:
    """The measured files in a table of features that none of `image_ids` matches."""
    rows = ([cell.strip() for cell in row] for row in features)
    header = next((keys for row in rows if "status" in (keys := [*map(str.lower, row)])), [])
    records = (dict(zip(header, cells, strict=False)) for cells in rows)
    files = [row["file"].removeprefix("'") for row in records if row.get("status") == "ok"]
    names = Names(files)
    labelled = {path for image_id in image_ids for path in names.find_all(image_id)}
    return [file for file in files if file not in labelled]

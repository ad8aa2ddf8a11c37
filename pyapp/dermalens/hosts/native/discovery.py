"""Finds the files of a batch, and accounts for each one that it skips."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from dermalens.hosts.native.files import TEMPORARY_PREFIX

SYSTEM_NAMES = frozenset(
    {"thumbs.db", "desktop.ini", "__macosx", ".ds_store", ".git", ".thumbnails", "@eadir"}
)
SYSTEM_PREFIXES = ("._", TEMPORARY_PREFIX)
SUMMARY_NAME = "summary.csv"
OUTPUT_PATTERN = re.compile(r"(?P<stem>.+?)(\.json|(\.mask)?\.png)", re.DOTALL)
MAX_RESULT_BYTES = 10_000_000


@dataclass
class Inputs:
    names: dict[Path, Path] = field(default_factory=dict)
    """Each file, and its name below the output directory."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """Each file or directory that was left out, and the reason."""


def _walk_directory(
    directory: Path, skipped: dict[Path, str], ancestors: frozenset[Path] = frozenset()
) -> Iterator[Path]:
    """In name order, through symbolic links.

    What cannot be listed or followed is yielded itself, so that reading it reports the error.
    """
    real_path = directory.resolve()
    if any(ancestor.is_relative_to(real_path) for ancestor in ancestors):
        skipped[directory] = "link to a directory that contains it"
        return
    try:
        entries = sorted(directory.iterdir(), key=lambda entry: (entry.is_dir(), entry.name))
    except OSError:
        yield directory
        return
    for entry in entries:
        if entry.name.lower() in SYSTEM_NAMES or entry.name.startswith(SYSTEM_PREFIXES):
            skipped[entry] = "system file"
        elif entry.is_dir():
            yield from _walk_directory(entry, skipped, ancestors | {real_path})
        elif entry.exists() and not entry.is_file():
            skipped[entry] = "not a regular file"
        else:
            yield entry


def read_result(path: Path) -> dict[str, object] | None:
    """The JSON that `analyse` or `apply` wrote, or None for any other file."""
    try:
        is_small = path.is_file() and path.stat().st_size <= MAX_RESULT_BYTES
        document = json.loads(path.read_bytes()) if is_small else None
    except OSError, ValueError, RecursionError:
        return None
    is_result = isinstance(document, dict) and document.get("status") in ("ok", "refused")
    return document if is_result else None


def is_batch_output(path: Path, output_directory: Path) -> bool:
    """Whether `analyse` or `apply` wrote it there. A picture is known by the JSON beside it."""
    match = OUTPUT_PATTERN.fullmatch(path.name)
    if not (path.parent.resolve().is_relative_to(output_directory.resolve())):
        return False
    if path.name == SUMMARY_NAME:
        return True
    return match is not None and read_result(path.with_name(f"{match['stem']}.json")) is not None


def find_inputs(
    paths: Sequence[Path], is_output: Callable[[Path], bool] = lambda _: False
) -> Inputs:
    """A file is named by its path below the directory that was given.

    If two would then share a name, even in another letter case, all are named by their path below
    their common directory. A file that is given by name is never skipped.
    """
    inputs = Inputs()
    names = inputs.names
    for path in map(make_absolute, paths):
        if not path.is_dir():
            names.setdefault(path, Path(path.name))
            continue
        for file in _walk_directory(path, inputs.skipped):
            if is_output(file):
                inputs.skipped[file] = "earlier output"
            else:
                names.setdefault(file, file.relative_to(path) if file != path else Path(path.name))
    if len({normalize("NFC", str(name)).casefold() for name in names.values()}) < len(names):
        common_directory = os.path.commonpath(list(names))
        inputs.names = {file: file.relative_to(common_directory) for file in names}
    inputs.skipped = {path: reason for path, reason in inputs.skipped.items() if path not in names}
    return inputs


def make_absolute(path: Path) -> Path:
    """Keeps a link's own name. Only the file system knows what `..` after a link means."""
    absolute = path.absolute()
    if ".." not in absolute.parts:
        return absolute
    return absolute.resolve() if absolute.name == ".." else absolute.parent.resolve() / path.name

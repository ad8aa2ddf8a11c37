"""Keeps a command from replacing its own inputs, or results of other inputs or options."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from dermalens.hosts.native.files import write_bytes

MAX_LISTED_NAMES = 10
FIGURES_NAME, DIGEST_KEY = "figures.json", "inputs_sha256"


def format_names(names: Iterable[object]) -> str:
    texts = [str(name) for name in names]
    omitted_count = len(texts) - MAX_LISTED_NAMES
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return ", ".join(texts[:MAX_LISTED_NAMES]) + suffix


class OutputConflictError(ValueError):
    """Existing files would be replaced by different content."""

    def __init__(self, *paths: Path | str) -> None:
        super().__init__(*paths)

    def __str__(self) -> str:
        return (
            f"--out already holds {format_names(self.args)}, with other content. "
            "Nothing was replaced. Choose another --out, or add --overwrite"
        )


def _get_file_id(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def check_inputs_preserved(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    """Compares files, not names, so links count too. `--overwrite` does not lift this check."""
    input_by_id = {_get_file_id(path): path for path in inputs if path is not None}
    for output in outputs:
        if (file_id := _get_file_id(output)) and file_id in input_by_id:
            raise ValueError(f"--out would replace the input {input_by_id[file_id]}")


def check_output_directory(directory: Path) -> None:
    existing = next(path for path in (directory, *directory.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise ValueError(f"--out needs a directory at {existing}, which is a file")


def check_no_conflicts(outputs: Mapping[Path, bytes | None]) -> None:
    """Each file must be absent or already have that content. None stands for no file."""
    if conflicts := [
        path for path, content in outputs.items() if path.is_file() and path.read_bytes() != content
    ]:
        raise OutputConflictError(*conflicts)


def write_outputs(outputs: Mapping[Path, bytes | None], *, overwrite: bool) -> None:
    """Removes the files whose content is None.

    The first file describes the others. They are removed before it changes and written after it,
    so that an interruption never leaves files of two results side by side.
    """
    if not overwrite:
        check_no_conflicts(outputs)
    for path, content in list(outputs.items())[1:]:
        if content is None or (overwrite and path.is_file() and path.read_bytes() != content):
            _invalidate_file(path, keep_entry=content is not None)
    for path, content in outputs.items():
        if content is not None and not (path.is_file() and path.read_bytes() == content):
            write_bytes(path, content)


def _invalidate_file(path: Path, *, keep_entry: bool) -> None:
    """An emptied file keeps its permissions, and any link to it."""
    if keep_entry:
        write_bytes(path, b"")
    else:
        path.unlink(missing_ok=True)


def encode_json(document: object) -> bytes:
    return (json.dumps(document, allow_nan=False) + "\n").encode()


def compute_digest(settings: object, files: Iterable[Path] = ()) -> str:
    """SHA-256 of JSON-serialisable settings, and of the content of each readable file."""
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for path in files:
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            digest.update(b"unreadable")
    return digest.hexdigest()


def check_same_study(directory: Path, names: Iterable[str], digest: str) -> None:
    """A study's files may be written again only from the inputs that `figures.json` records."""
    if existing := [directory / name for name in names if (directory / name).exists()]:
        try:
            stored_digest = json.loads((directory / FIGURES_NAME).read_bytes())[DIGEST_KEY]
        except OSError, ValueError, LookupError, TypeError:
            stored_digest = None
        if stored_digest != digest:
            raise OutputConflictError(*existing)

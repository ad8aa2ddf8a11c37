"""Writes files whole or not at all."""

import errno
import os
import stat
import uuid
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

TEMPORARY_PREFIX = ".dermalens-"


def _create_with_permissions_of(temporary_path: Path, status: os.stat_result) -> None:
    """Restricts access before any content is written."""
    temporary_path.touch(stat.S_IRUSR | stat.S_IWUSR, exist_ok=False)
    mode = stat.S_IMODE(status.st_mode)
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # only root may give a file away
            os.chown(temporary_path, status.st_uid, -1)
        try:
            os.chown(temporary_path, -1, status.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG  # those rights were another group's
    temporary_path.chmod(mode)


@contextmanager
def write_atomically(path: Path) -> Generator[Path]:
    """Yields a temporary file, which replaces `path` only once it is complete.

    A symbolic link is written through, and an existing file keeps its permissions. A device or a
    pipe, which cannot be replaced, is yielded itself.
    """
    if path.exists() and not path.is_file():
        yield path
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = target.with_name(f"{TEMPORARY_PREFIX}{uuid.uuid4().hex}.part")
    try:
        if target.exists():
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "The file is read-only", str(path))
            _create_with_permissions_of(temporary_path, target.stat())
        yield temporary_path
        with temporary_path.open("r+b") as written:
            os.fsync(written.fileno())
        temporary_path.replace(target)
    finally:
        temporary_path.unlink(missing_ok=True)


@contextmanager
def open_table(path: Path) -> Generator[TextIO]:
    with (
        write_atomically(path) as temporary_path,
        temporary_path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as table,
    ):
        yield table


def write_bytes(path: Path, data: bytes) -> None:
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(data)

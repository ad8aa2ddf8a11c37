"""Makes the browser's trimmed Python whole again, on demand.

The site first loads only the modules that an analysis imports. The rest of each wheel, and of
the standard library, is in an archive that is fetched when something first imports from it.
"""

import io
import json
import site
import sys
import zipfile
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from dermalens.hosts.deferred_imports import defer_unused_imports

SITE = Path(site.getsitepackages()[0])


class RemainderFinder:
    """The last finder on `sys.meta_path`: it is asked only for what is not there yet."""

    def __init__(self, download: Callable[[str], Any]) -> None:
        self._download = download
        listing = json.loads((SITE / "remainders.json").read_bytes())
        self._archives = {module: name for name, modules in listing.items() for module in modules}
        self._unpacked: set[str] = set()

    def find_spec(
        self, name: str, _path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        if (archive := self._archives.get(name)) is None:
            return None
        if archive not in self._unpacked:
            zipfile.ZipFile(io.BytesIO(self._download(archive).to_bytes())).extractall(SITE)
            self._unpacked.add(archive)
            PathFinder.invalidate_caches()
        return PathFinder.find_spec(name, [str(SITE.joinpath(*name.split(".")[:-1]))])


def install(download: Callable[[str], Any]) -> None:
    """`download` returns a remainder's bytes as a JavaScript buffer, without yielding."""
    sys.meta_path.append(RemainderFinder(download))
    defer_unused_imports()

"""Shortens the start of the page and of the command line, by deferring imports until first use."""

import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

# `scipy.ndimage` and `PIL.ImageDraw` import these for functions that are not used here.
DEFERRED = frozenset(
    {
        *("numpy.f2py", "numpy.testing", "numpy.polynomial", "numpy.fft", "numpy.ctypeslib"),
        *("numpy.random", "numpy.ma", "pydoc", "PIL.ImageFont", "PIL.ImageText"),
        *(f"scipy._external.array_api_compat.numpy.{part}" for part in ("fft", "linalg")),
        "scipy.special",  # with OpenBLAS
    }
)


class DeferringFinder:
    """The first finder on `sys.meta_path`. A deferred module runs only once it is used."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in DEFERRED else None
        if spec and spec.loader:
            spec.loader = importlib.util.LazyLoader(spec.loader)
        return spec


def defer_unused_imports() -> None:
    if not any(isinstance(finder, DeferringFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, DeferringFinder())

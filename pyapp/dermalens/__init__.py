"""Dermalens outlines, measures, scores and classifies a photo of a skin lesion.

    result = dermalens.analyse("mole.jpg")
    result.to_dict()

It is not a certified medical device, and a low score does not rule out cancer.
"""

from typing import TYPE_CHECKING

from dermalens.version import __version__

if TYPE_CHECKING:
    from dermalens.hosts.library.batches import analyse_many
    from dermalens.hosts.library.cases import Case, open_case
    from dermalens.hosts.library.comparisons import compare
    from dermalens.hosts.library.methods import apply, measure
    from dermalens.hosts.library.photos import Result, advise, analyse
    from dermalens.study.catalogue import list_methods
    from dermalens.types import Refusal

__all__ = [
    "Case",
    "Refusal",
    "Result",
    "__version__",
    "advise",
    "analyse",
    "analyse_many",
    "apply",
    "compare",
    "list_methods",
    "measure",
    "open_case",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imports on first use: `--help` needs no NumPy, and a browser has no `onnxruntime`."""
        match name:
            case "advise" | "analyse" | "Result":
                from dermalens.hosts.library import photos as module
            case "analyse_many":
                from dermalens.hosts.library import batches as module
            case "compare":
                from dermalens.hosts.library import comparisons as module
            case "Case" | "open_case":
                from dermalens.hosts.library import cases as module
            case "apply" | "measure":
                from dermalens.hosts.library import methods as module
            case "list_methods":
                from dermalens.study import catalogue as module
            case "Refusal":
                from dermalens import types as module
            case _:
                raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(module, name)


def __dir__() -> list[str]:
    return __all__

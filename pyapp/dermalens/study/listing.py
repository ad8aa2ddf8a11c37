"""The description of any method, from its docstring."""

from collections.abc import Callable, Mapping

from dermalens.literature.listing import FUNCTIONS, describe_function
from dermalens.study.catalogue import FAMILY_OF
from dermalens.types import Json


def _import_workbench_functions() -> Mapping[str, Callable[..., object]]:
    from dermalens.study.workbench import registry  # noqa: PLC0415 (it needs the `study` extra)

    return {
        **registry.BALANCERS,
        **registry.SELECTORS,
        **registry.CLASSIFIERS,
        **registry.VALIDATIONS,
    }


def describe_method(name: str) -> Json:
    function = FUNCTIONS.get(name) or _import_workbench_functions()[name]
    return describe_function(name, FAMILY_OF[name], function)

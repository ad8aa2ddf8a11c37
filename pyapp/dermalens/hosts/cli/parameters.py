"""The options that several commands share, and how their text is converted."""

from collections.abc import Collection, Generator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token, validators

from dermalens import vocabulary
from dermalens.options import MODALITIES, SEGMENTERS, SEXES, SITES, Options
from dermalens.spelling import normalise_key, parse_code, parse_number

NEGATION_PREFIX = "no_"


def create_number_parameter(name: str, description: str) -> Parameter:
    def convert(_: type, tokens: Sequence[Token]) -> float:
        return parse_number(tokens[-1].value, name)

    return Parameter(converter=convert, help=description, metavar="NUMBER")


def create_code_parameter(name: str, allowed: Collection[str], description: str) -> Parameter:
    def convert(_: type, tokens: Sequence[Token]) -> str:
        return parse_code(name, tokens[-1].value, allowed)

    return Parameter(converter=convert, help=f"{description}: {', '.join(allowed)}", metavar="NAME")


def split_names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def create_list_parameter(description: str) -> Parameter:
    """Names separated by commas. Repeats of the option add to the list."""

    def convert(_: type, tokens: Sequence[Token]) -> tuple[str, ...]:
        return tuple(name for token in tokens for name in split_names(token.value))

    return Parameter(converter=convert, help=description, metavar="A,B", show_default=",".join)


def parse_history(items: Sequence[str]) -> dict[str, bool]:
    history: dict[str, bool] = {}
    for item in items:
        is_negated = (key := normalise_key(item)).startswith(NEGATION_PREFIX)
        spelling = key.removeprefix(NEGATION_PREFIX) if is_negated else item
        name = parse_code("a name in --history", spelling, vocabulary.HISTORY)
        if history.setdefault(name, not is_negated) == is_negated:
            raise ValueError(f"--history got both {name} and no-{name}")
    return history


Paths = Annotated[list[Path], Parameter(name="PATH", help="Photos, and directories of photos")]
Models = Annotated[Path | None, Parameter(help="A directory of retrained networks", metavar="DIR")]
Jobs = Annotated[
    int | None,
    Parameter(validator=validators.Number(gte=1), help="Processes; by default one for each core"),
]
Overwrite = Annotated[bool, Parameter(help="Replace results of other inputs or options")]
TruthTable = Annotated[Path, Parameter(help="A table of diagnoses", metavar="CSV")]
Split = Annotated[str | None, Parameter(help="Only the rows with this value in the column split")]
Segmenter = Annotated[str, create_code_parameter("segmenter", SEGMENTERS, "Outlines the lesion")]


@Parameter(name="*", group="Photo")
@dataclass(frozen=True, kw_only=True)
class CameraOptions:
    mm_per_pixel: Annotated[
        float | None, create_number_parameter("mm_per_pixel", "Without it, no millimetres")
    ] = None
    modality: Annotated[
        str | None, create_code_parameter("modality", MODALITIES, "Overrules the detected kind")
    ] = None


@Parameter(name="*", group="Patient")
@dataclass(frozen=True, kw_only=True)
class PatientOptions:
    site: Annotated[str | None, create_code_parameter("site", SITES, "Body site")] = None
    age_years: Annotated[float | None, create_number_parameter("age_years", "Age")] = None
    sex: Annotated[str | None, create_code_parameter("sex", SEXES, "Sex")] = None


@Parameter(name="*", group="Visit")
@dataclass(frozen=True, kw_only=True)
class VisitOptions:
    history: Annotated[
        tuple[str, ...],
        create_list_parameter(f"As in growing,no-itch: {', '.join(vocabulary.HISTORY)}"),
        Parameter(show_default=False),
    ] = ()
    diameter_mm: Annotated[
        float | None, create_number_parameter("diameter_mm", "As measured on the patient")
    ] = None
    duration_weeks: Annotated[
        float | None,
        create_number_parameter("duration_weeks", "How long the lesion has been there"),
    ] = None
    impression: Annotated[
        str | None, create_code_parameter("impression", vocabulary.IMPRESSIONS, "The clinician's")
    ] = None
    confident: Annotated[
        bool, Parameter(help="Let a benign --impression overrule the software")
    ] = False
    prevalence: Annotated[
        float | None, create_number_parameter("prevalence", "The share of cancers in your clinic")
    ] = None


def create_options(
    *groups: CameraOptions | PatientOptions | VisitOptions | None, segmenter: str = "network"
) -> Options:
    values: dict[str, Any] = {"segmenter": segmenter}
    for group in filter(None, groups):
        values |= asdict(group)
    values["history"] = parse_history(values.get("history", ()))
    return Options(**values)


def check_any_path_exists(paths: Sequence[Path]) -> None:
    if not any(path.exists() for path in paths):
        raise ValueError(f"no such file or directory: {', '.join(map(str, paths))}")


@contextmanager
def require_extra(name: str) -> Generator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ValueError(f"this needs {error.name}: install the `{name}` extra") from error

"""The Python API for a batch."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any

from dermalens.hosts.library import photos
from dermalens.hosts.library.photos import FilePath, Result
from dermalens.hosts.native.processes import QUEUED_PER_JOB, in_order
from dermalens.intake.photo import Source
from dermalens.options import Options
from dermalens.types import Refusal

Outcome = Result | Refusal | OSError


def _outcome(
    options: Options, models: Path | None, feature_model: str | None, image: FilePath | Source
) -> Outcome:
    try:
        return photos.analyse_with(photos.source_of(image), options, models, feature_model)
    except (Refusal, OSError) as error:
        return error


def analyse_many(
    images: Iterable[FilePath | Source],
    *,
    executor: Executor | None = None,
    ahead: int | None = None,
    models: FilePath | None = None,
    feature_model: FilePath | None = None,
    **options: Any,
) -> Iterator[Outcome]:
    """For each image in turn its `Result`, its `Refusal`, or the `OSError` of reading its file.

    `executor` is any of `concurrent.futures`' kind, and is left running. It is given `ahead`
    images at a time, by default four for each core here. The other arguments are `analyse`'s.
    """
    if isinstance(images, str | bytes | os.PathLike):
        raise TypeError("images must be a list of images, or another iterable; got a single one")
    model = None if feature_model is None else photos.model_name(feature_model)
    work = partial(_outcome, Options(**options), photos.resolve_models_directory(models), model)
    if executor is None:
        return map(work, images)
    return in_order(executor, work, images, ahead=ahead or QUEUED_PER_JOB * (os.cpu_count() or 1))

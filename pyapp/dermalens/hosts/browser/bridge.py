"""The core's side of the web worker.

An entry point is a coroutine of this package that takes a `Worker` and typed keyword arguments.
Arguments and replies cross as JSON, with each blob replaced by its index in a list beside it.
"""

import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Annotated, Any

import numpy as np

from dermalens.literature.segmenters import run_segmenter
from dermalens.models.calibration import Calibration
from dermalens.models.request import Outputs, Request
from dermalens.options import Options
from dermalens.pipeline import Host
from dermalens.schema.options import OptionsDocument
from dermalens.schema.progress import Progress
from dermalens.schema.values import Constraint
from dermalens.types import Refusal

BLOB_KEY = "$blob"

JavaScript = Any
"""A proxy of a JavaScript object."""
type Blob = Annotated[JavaScript, Constraint(tsType="globalThis.Blob")]
type BlobContent = Annotated[bytes, Constraint(tsType="globalThis.Blob")]
"""In a reply. The page gets a Blob."""


class InvalidArgumentError(Exception):
    """The caller's fault, so the workers keep running."""


@dataclass(frozen=True)
class Worker:
    host: Host
    report: Callable[[Progress], Awaitable[None]]
    """Raises if the caller has cancelled."""


def to_js(value: object) -> JavaScript:
    from pyodide import ffi  # noqa: PLC0415 (so that CPython can import the entry points)

    return ffi.to_js(value)


@contextmanager
def reject_invalid_arguments() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InvalidArgumentError(error) from error


def parse_options(document: OptionsDocument) -> Options:
    known = [field.name for field in fields(Options)]
    given: dict[str, Any] = {**document}
    if unknown := sorted(given.keys() - known):
        raise InvalidArgumentError(f"options are {', '.join(known)}; got {', '.join(unknown)}")
    with reject_invalid_arguments():
        return Options(**given)


async def _read_outputs(running: Awaitable[JavaScript]) -> Outputs:
    return {
        tensor.name: np.frombuffer(tensor.data.to_bytes(), np.float32).reshape(tuple(tensor.dims))
        for tensor in await running
    }


async def invoke(
    entry_point: Callable[..., Awaitable[object]], page: JavaScript, text: str, blobs: JavaScript
) -> JavaScript:
    """`page` is the `Bridge` of `workers/python.ts`. Returns the reply's JSON, then its blobs."""
    contents: list[bytes] = []

    def infer(request: Request) -> Awaitable[Outputs]:
        data, shape = to_js(request.tensor.ravel()), to_js(list(request.tensor.shape))
        return _read_outputs(page.run(request.model, data, shape))

    async def report(progress: Progress) -> None:
        await page.report(json.dumps(progress))

    def decode_blob(value: dict[str, Any]) -> object:
        return blobs[value[BLOB_KEY]] if BLOB_KEY in value else value

    def encode_blob(content: bytes) -> object:
        contents.append(content)
        return {BLOB_KEY: len(contents) - 1}

    host = Host(Calibration.from_json(page.calibration), infer, page.describe, run_segmenter)
    reply: dict[str, object]
    try:
        arguments = json.loads(text, object_hook=decode_blob)
        reply = {"value": await entry_point(Worker(host, report), **arguments)}
    except Refusal as refusal:
        reply = {"refused": refusal.to_dict()}
    except InvalidArgumentError as error:
        reply = {"invalid_argument": str(error)}
    return to_js([json.dumps(reply, allow_nan=False, default=encode_blob), *contents])

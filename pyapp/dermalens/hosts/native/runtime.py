"""Runs the networks with ONNX Runtime in this process."""

import hashlib
import multiprocessing
import os
from collections.abc import Awaitable
from concurrent.futures import Future
from functools import cache, lru_cache, partial
from pathlib import Path
from threading import Thread
from typing import get_args

# Read when the library loads, so it has to be set first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

from dermalens.literature.segmenters import run_segmenter
from dermalens.models.calibration import Calibration
from dermalens.models.request import METADATA_KEY, Network, Outputs, Request
from dermalens.pipeline import Host

onnxruntime.disable_telemetry_events()


SHIPPED_MODELS = Path(__file__).parents[2] / "models"
SMALL_MODELS = SHIPPED_MODELS / "small"
MAX_THREAD_COUNT = 4  # the classifier's matrices are too small to gain from more


def _choose_thread_count() -> int:
    """`OMP_NUM_THREADS` sets it. A child process takes one: its siblings have the other cores."""
    if (requested := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(requested), 1)
    if multiprocessing.parent_process():
        return 1
    return min(os.process_cpu_count() or 1, MAX_THREAD_COUNT)


@lru_cache(maxsize=32)
def _session(path: Path, _modified: int) -> onnxruntime.InferenceSession:
    """A file that is written again, as `dermalens train` does, is loaded again."""
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = _choose_thread_count()
    settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if path.stem == "classifier":  # optimising its graph delays the start, and saves no time
        settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    settings.log_severity_level = 3  # errors
    try:
        return onnxruntime.InferenceSession(path, settings, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no base class of their own
        raise ValueError(f"{path} cannot be loaded as an ONNX model") from error


def _model_path(folder: Path, model: str) -> Path:
    if model in get_args(Network):
        return folder / f"{model}.onnx"
    return Path(model) if Path(model).is_absolute() else SMALL_MODELS / f"{model}.onnx"


def _open(folder: Path, model: str) -> onnxruntime.InferenceSession:
    path = _model_path(folder, model)
    return _session(path, path.stat().st_mtime_ns)


def _run_model(folder: Path, request: Request) -> Outputs:
    session = _open(folder, request.model)
    names = [output.name for output in session.get_outputs()]
    outputs = session.run(names, {session.get_inputs()[0].name: request.tensor})
    return dict(zip(names, outputs, strict=True))


async def _wait_for_outputs(running: Future[Outputs]) -> Outputs:
    return running.result()


def infer(folder: Path, request: Request) -> Awaitable[Outputs]:
    """Starts the model on a thread of its own, so that the caller can measure meanwhile.

    An executor would refuse the work once the program's main thread has ended.
    """
    running: Future[Outputs] = Future()

    def run_request() -> None:
        try:
            running.set_result(_run_model(folder, request))
        except Exception as error:  # noqa: BLE001 (the caller raises it)
            running.set_exception(error)

    Thread(target=run_request).start()
    return _wait_for_outputs(running)


async def describe(folder: Path, model: str) -> str:
    return str(_open(folder, model).get_modelmeta().custom_metadata_map.get(METADATA_KEY, ""))


def create_host(calibration: Calibration, folder: Path) -> Host:
    return Host(calibration, partial(infer, folder), partial(describe, folder), run_segmenter)


@cache
def get_host(models: Path | None) -> Host:
    """Runs the networks in the folder, or the shipped ones. They load on first use."""
    folder = models or SHIPPED_MODELS
    calibration = Calibration.from_json((folder / "calibration.json").read_text("utf-8"))
    for name, expected in calibration.models.items():
        with (folder / f"{name}.onnx").open("rb") as model:
            if hashlib.file_digest(model, "sha256").hexdigest() != expected:
                raise ValueError(f"{model.name} is not the file that calibration.json was made for")
    return create_host(calibration, folder)


def run_synchronously[Value](work: Awaitable[Value]) -> Value:
    """Runs a coroutine that never has to wait. It needs no event loop, so it works inside one."""
    steps = work.__await__()
    try:
        next(steps)
    except StopIteration as done:
        value: Value = done.value
        return value
    steps.close()
    raise RuntimeError("The analysis waited for something that this host cannot give.")

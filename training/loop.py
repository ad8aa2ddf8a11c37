"""The optimisation loop of every network, on a GPU where there is one. It resumes by itself."""

import math
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.data import DataLoader

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HAS_BFLOAT16 = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))

WARM_UP_SHARE = 0.04  # of the schedule
FINAL_RATE_SHARE = 0.02  # of the peak learning rate
WEIGHT_DECAY = 0.05
UNTIMED_STEP_COUNT = 2  # the first steps compile the blocks and start the loader
AVERAGE_STEP_INTERVAL = 4
REPORT_COUNT = 10
CHECKPOINT_INTERVAL_SECONDS = 300

DrawBatch = Callable[[Generator], Sequence[NDArray[Any]]]


@dataclass(frozen=True)
class Schedule:
    """The learning rate follows the clock, so a run ends on time on any hardware."""

    seconds: float
    batch_size: int
    weights_path: Path
    """The averaged weights are written here at the end. Checkpoints lie beside it."""
    rate_scale: float = 1.0
    """Of every learning rate. Under 1 for a run that continues from trained weights."""
    loader_count: int = max((os.cpu_count() or 1) - 2, 1)

    @property
    def checkpoint_path(self) -> Path:
        return self.weights_path.with_suffix(".checkpoint")


def enable_autocast() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16)


def compile_blocks(blocks: Sequence[nn.Module]) -> None:
    """Blocks of one shape share one compiled graph, which takes seconds instead of minutes."""
    if DEVICE == "cuda":
        for block in blocks:
            block.compile(dynamic=False)


def load_weights(network: nn.Module, path: Path) -> None:
    """Ignores what only training needed, such as the projections of distillation."""
    saved = torch.load(path, map_location="cpu")
    network.load_state_dict({name: saved[name] for name in network.state_dict()})
    network.eval()


@dataclass(frozen=True)
class _SeededBatches:
    """Batch n is drawn with seed n, so a resumed run continues the same sequence."""

    draw_batch: DrawBatch

    def __getitem__(self, step: int) -> Sequence[NDArray[Any]]:
        return self.draw_batch(np.random.default_rng(step))


def _iterate_batches(draw: DrawBatch, first_step: int, loader_count: int) -> Iterator[list[Tensor]]:
    loader = DataLoader(
        _SeededBatches(draw),
        batch_size=None,
        sampler=range(first_step, 2**31),
        num_workers=loader_count,
        pin_memory=DEVICE == "cuda",
        multiprocessing_context="fork",
    )
    for batch in loader:
        yield [tensor.to(DEVICE, non_blocking=True) for tensor in batch]


def _create_optimiser(
    network: nn.Module, get_peak_rate: Callable[[str], float]
) -> torch.optim.AdamW:
    groups = defaultdict(list)
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            is_weight_matrix = parameter.ndim > 1 and name.endswith("weight")
            groups[get_peak_rate(name), WEIGHT_DECAY * is_weight_matrix].append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "peak_rate": peak_rate, "weight_decay": decay}
            for (peak_rate, decay), parameters in groups.items()
        ],
        betas=(0.9, 0.98),
        fused=True,
    )


def _compute_rate_share(progress: float) -> float:
    """A linear warm-up, and then a cosine decay."""
    decay = FINAL_RATE_SHARE + (1 - FINAL_RATE_SHARE) * math.cos(progress * math.pi / 2) ** 2
    return min(progress / WARM_UP_SHARE, 1) * decay


def _save_atomically(state: object, path: Path) -> None:
    torch.save(state, partial_path := path.with_suffix(".part"))
    partial_path.replace(path)


def train_network(
    network: nn.Module,
    schedule: Schedule,
    *,
    get_peak_rate: Callable[[str], float],
    draw_batch: DrawBatch,
    compute_loss: Callable[..., Tensor],
    average_share: float,
) -> None:
    """Runs AdamW, and saves the weights' moving average over `average_share` of the schedule.

    `get_peak_rate` takes a parameter's name. `compute_loss` takes a batch's arrays as tensors.
    """
    optimiser = _create_optimiser(network.to(DEVICE).train(), get_peak_rate)
    state = network.state_dict()
    current = {name: value for name, value in state.items() if value.is_floating_point()}
    average = {name: value.clone() for name, value in current.items()}
    first_step, progress = 0, 0.0
    if schedule.checkpoint_path.exists():
        saved = torch.load(schedule.checkpoint_path, map_location=DEVICE)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        average, first_step, progress = saved["average"], saved["step"], saved["progress"]

    batches = _iterate_batches(draw_batch, first_step, schedule.loader_count)
    averaged_progress, losses = progress, []
    step_time = checkpoint_time = time.monotonic()
    for step, batch in enumerate(batches, first_step + 1):
        for group in optimiser.param_groups:
            group["lr"] = group["peak_rate"] * schedule.rate_scale * _compute_rate_share(progress)
        loss = compute_loss(*batch)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.detach())

        previous_progress, previous_time, step_time = progress, step_time, time.monotonic()
        if step > first_step + UNTIMED_STEP_COUNT:
            progress += (step_time - previous_time) / schedule.seconds
        if progress > averaged_progress and (step % AVERAGE_STEP_INTERVAL == 0 or progress >= 1):
            weight = min((progress - averaged_progress) / min(average_share, progress / 3), 1)
            torch._foreach_lerp_(list(average.values()), list(current.values()), weight)
            averaged_progress = progress
        if int(progress * REPORT_COUNT) > int(previous_progress * REPORT_COUNT):
            print(f"{progress:.0%}  step {step}  loss {torch.stack(losses).mean():.4f}", flush=True)
            losses.clear()
        if progress >= 1:
            break
        if step_time - checkpoint_time > CHECKPOINT_INTERVAL_SECONDS:
            saved = {"network": state, "optimiser": optimiser.state_dict(), "average": average}
            _save_atomically(saved | {"step": step, "progress": progress}, schedule.checkpoint_path)
            checkpoint_time = time.monotonic()
    _save_atomically(state | average, schedule.weights_path)
    schedule.checkpoint_path.unlink(missing_ok=True)

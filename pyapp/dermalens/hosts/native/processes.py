"""Spreads a function over processes, in order and in bounded memory."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor

from tqdm import tqdm

QUEUED_PER_JOB = 4
ITEMS_PER_PROCESS = 4  # starting a process costs about as much as analysing this many images


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _pool(jobs: int) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")  # ONNX Runtime does not survive a fork
    return ProcessPoolExecutor(jobs, context, _leave_interrupts_to_the_parent)


def in_order[Item, Value](
    executor: Executor, work: Callable[[Item], Value], items: Iterable[Item], *, ahead: int
) -> Iterator[Value]:
    """`Executor.map`, but with no more than `ahead` items taken and not yet given back."""
    waiting: deque[Future[Value]] = deque()
    try:
        for item in items:
            waiting.append(executor.submit(work, item))
            if len(waiting) >= ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _until_broken[Item, Value](
    work: Callable[[Item], Value], items: deque[Item], jobs: int
) -> Iterator[Value]:
    """An item leaves the queue only once it has its value."""
    with _pool(jobs) as pool:
        for value in in_order(pool, work, list(items), ahead=QUEUED_PER_JOB * jobs):
            yield value
            items.popleft()


def _in_processes[Item, Value](
    work: Callable[[Item], Value],
    items: deque[Item],
    jobs: int,
    on_crash: Callable[[Item], Value] | None,
) -> Iterator[Value]:
    while items:
        try:
            yield from _until_broken(work, items, jobs)
        except BrokenExecutor:
            if on_crash is None:
                raise
            # Any of those in hand may have done it. Alone, each shows whether it did.
            suspects = deque(items.popleft() for _ in range(min(QUEUED_PER_JOB * jobs, len(items))))
            while suspects:
                try:
                    yield from _until_broken(work, suspects, 1)
                except BrokenExecutor:
                    yield on_crash(suspects.popleft())


def map_with_progress[Item, Value](
    work: Callable[[Item], Value],
    items: Sequence[Item],
    *,
    jobs: int | None,
    on_crash: Callable[[Item], Value] | None = None,
    executor: Executor | None = None,
) -> Iterator[Value]:
    """On the executor or, with `jobs` left out, on one process a core if there is enough to do."""
    if not items:
        return iter(())
    jobs = min(jobs or min(os.cpu_count() or 1, len(items) // ITEMS_PER_PROCESS), len(items))
    if executor:
        values = in_order(executor, work, items, ahead=QUEUED_PER_JOB * jobs)
    else:
        values = _in_processes(work, deque(items), jobs, on_crash) if jobs > 1 else map(work, items)
    return iter(
        tqdm(values, total=len(items), unit="image", disable=len(items) < 2, mininterval=0.5)
    )

"""Takes every file of a batch through one function, and counts how they ended."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tqdm import tqdm

from dermalens.export.summary import failure_row
from dermalens.hosts.cli.outputs import OutputConflictError, format_names
from dermalens.hosts.native.discovery import Inputs
from dermalens.hosts.native.processes import map_with_progress
from dermalens.types import Json

CONFLICT = "conflict"

Task = Callable[[Path, Path], Json]
"""From a file and its name to a row with `file`, `status` and, unless that is `ok`, `message`."""


def report_skipped(inputs: Inputs) -> None:
    paths_by_reason = defaultdict(list)
    for path, reason in inputs.skipped.items():
        paths_by_reason[reason].append(path)
    for reason, paths in paths_by_reason.items():
        print(f"Skipped {len(paths)} ({reason}): {format_names(paths)}", file=sys.stderr)


def _run_task(task: Task, named_file: tuple[Path, Path]) -> Json:
    try:
        return task(*named_file)
    except OutputConflictError as error:
        return failure_row(named_file[1].as_posix(), str(error)) | {CONFLICT: error.args[0]}
    except Exception as error:  # noqa: BLE001 (one bad file never stops the rest)
        return failure_row(named_file[1].as_posix(), f"{type(error).__name__}: {error}")


def _create_crash_row(named_file: tuple[Path, Path]) -> Json:
    return failure_row(named_file[1].as_posix(), "Its process died, perhaps out of memory.")


@dataclass
class BatchRunner:
    inputs: Inputs
    jobs: int | None
    executor: Executor | None = None
    _status_counts: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        report_skipped(self.inputs)
        if not self.inputs.names:
            raise ValueError("there are no files to read in the directories given")

    def _map_task(self, task: Task, names: Mapping[Path, Path]) -> Iterator[Json]:
        return map_with_progress(
            partial(_run_task, task),
            list(names.items()),
            jobs=self.jobs,
            on_crash=_create_crash_row,
            executor=self.executor,
        )

    def record_row(self, row: Json) -> Json:
        row.pop(CONFLICT, None)
        self._status_counts[row["status"]] += 1
        if row["status"] != "ok":
            tqdm.write(f"{row['file']}: {row['status']}: {row['message']}", sys.stderr)
        return row

    def iterate_rows(self, task: Task, names: Mapping[Path, Path]) -> Iterator[Json]:
        return map(self.record_row, self._map_task(task, names))

    def run_all(self, task: Task, get_outputs: Callable[[Path], Sequence[Path]]) -> list[Json]:
        """A row for each input, in order. `get_outputs` gives the files written for a name.

        Inputs whose outputs exist go first, so that a conflict stops the batch before it has added
        anything to another batch's results.
        """
        names = self.inputs.names
        repeated = {
            file: name
            for file, name in names.items()
            if any(path.exists() for path in get_outputs(name))
        }
        rows = dict(zip(repeated, self._map_task(task, repeated), strict=True))
        if conflicts := [row[CONFLICT] for row in rows.values() if CONFLICT in row]:
            raise OutputConflictError(*conflicts)
        for row in rows.values():
            self.record_row(row)
        remaining = {file: name for file, name in names.items() if file not in repeated}
        rows |= zip(remaining, self.iterate_rows(task, remaining), strict=True)
        return [rows[file] for file in names]

    def print_totals(self) -> int:
        """Returns the exit status."""
        counts = self._status_counts
        print(f"{counts['ok']} analysed, {counts['refused']} refused, {counts['failed']} failed")
        return 1 if counts["failed"] else 0

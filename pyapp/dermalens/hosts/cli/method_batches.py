"""`dermalens features`: a row of the catalogue's features for each file."""

import csv
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path

from dermalens.export.document import provenance
from dermalens.export.feature_table import features_row
from dermalens.export.summary import as_text
from dermalens.hosts.cli import outputs
from dermalens.hosts.cli.batch_runner import BatchRunner
from dermalens.hosts.cli.summary_file import escape_surrogates
from dermalens.hosts.library.methods import measure
from dermalens.hosts.native import runtime
from dermalens.hosts.native.checkpoint import Checkpoint
from dermalens.hosts.native.discovery import Inputs, find_inputs, is_batch_output
from dermalens.hosts.native.files import open_table
from dermalens.hosts.native.tables import read_table
from dermalens.intake.suffixes import has_photo_suffix
from dermalens.options import Options
from dermalens.study.segmenter_column import create_segmenter_cells
from dermalens.types import Json, Refusal

LEADING_COLUMNS = ["file", "status", "message"]


def _measure_file(
    file: Path, name: Path, *, methods: Sequence[str] | None, options: Options, models: Path | None
) -> Json:
    try:
        quantities = measure(file, methods, models=models, **asdict(options))
    except Refusal as refusal:
        return {"file": as_text(name.as_posix()), "status": "refused", "message": refusal.message}
    return features_row(name.as_posix(), quantities) | create_segmenter_cells(options.segmenter)


def _read_stored_table(path: Path) -> list[list[str]] | None:
    """None unless the file is a table of features."""
    try:
        table = read_table(path) if path.is_file() else []
    except ValueError:
        return None
    return table if table and table[0][: len(LEADING_COLUMNS)] == LEADING_COLUMNS else None


def _get_measured_rows(table: list[list[str]]) -> dict[str, list[str]]:
    return {cells[0]: cells for cells in table[1:] if cells[1:2] == ["ok"]}


def _is_contained_in(table: list[list[str]], rows: Iterable[Json]) -> bool:
    """Whether `rows` repeat every measurement that the stored table has."""
    stored_rows = _get_measured_rows(table)
    for row in rows:
        cells = stored_rows.pop(escape_surrogates(row["file"]), [])
        stored = zip(table[0][1:], cells[1:], strict=False)
        if any(row.get(column, "") != cell for column, cell in stored):
            return False
    return not stored_rows


def _find_checked_inputs(
    paths: list[Path], out: Path, stored: list[list[str]] | None, *, overwrite: bool
) -> Inputs:
    if out.is_dir() or has_photo_suffix(out.name):
        raise ValueError(f"--out must name a CSV file, such as features.csv; got {out}")
    outputs.check_output_directory(out.parent)

    def is_output(path: Path) -> bool:
        is_stored_table = stored is not None and path.resolve() == out.resolve()
        return is_stored_table or is_batch_output(path, out.parent)

    inputs = find_inputs(paths, is_output)
    outputs.check_inputs_preserved([out], inputs.names)
    if not overwrite and out.is_file() and out.stat().st_size:
        names = {escape_surrogates(as_text(name.as_posix())) for name in inputs.names.values()}
        if stored is None or _get_measured_rows(stored).keys() - names:
            raise outputs.OutputConflictError(out)
    return inputs


def tabulate_features(
    paths: list[Path],
    *,
    out: Path,
    methods: Sequence[str] | None,
    options: Options,
    models: Path | None,
    jobs: int | None,
    overwrite: bool = False,
) -> int:
    """Returns the exit status."""
    settings = (provenance(options, runtime.get_host(models).calibration), methods)
    stored = _read_stored_table(out)
    runner = BatchRunner(_find_checked_inputs(paths, out, stored, overwrite=overwrite), jobs)
    names = runner.inputs.names
    keys = {f: outputs.compute_digest((settings, str(name)), [f]) for f, name in names.items()}
    task = partial(_measure_file, methods=methods, options=options, models=models)
    with closing(Checkpoint(out)) as checkpoint:
        pending = {}
        for file, key in keys.items():
            if (row := checkpoint.get_row(key)) and row["status"] != "failed":
                runner.record_row(row)
            else:
                pending[file] = names[file]
        for file, row in zip(pending, runner.iterate_rows(task, pending), strict=True):
            checkpoint.save_row(keys[file], row)

        def iterate_rows() -> Iterable[Json]:
            return map(checkpoint.get_row, keys.values())

        if stored and not overwrite and not _is_contained_in(stored, iterate_rows()):
            raise outputs.OutputConflictError(out)
        columns = dict.fromkeys(LEADING_COLUMNS)
        for row in iterate_rows():
            columns |= dict.fromkeys(row)
        with open_table(out) as table:
            writer = csv.DictWriter(table, list(columns))
            writer.writeheader()
            writer.writerows(iterate_rows())
    checkpoint.delete()
    return runner.print_totals()

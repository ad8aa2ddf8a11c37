"""`summary.csv`, to which each batch adds its rows."""

import csv
from collections.abc import Iterable
from pathlib import Path

from dermalens.export.summary import COLUMNS
from dermalens.hosts.cli.outputs import OutputConflictError
from dermalens.hosts.native.files import open_table
from dermalens.hosts.native.tables import read_table
from dermalens.types import Json


def escape_surrogates(name: str) -> str:
    """A file name that is not valid UTF-8, as a table stores it."""
    return name.encode(errors="backslashreplace").decode()


def read_summary(path: Path, *, overwrite: bool) -> dict[str, Json]:
    """The existing rows by file name, with any columns that the user has added."""
    try:
        header, *records = read_table(path) or [[]]
    except FileNotFoundError:
        return {}
    except ValueError:
        header, records = [], []
    rows = [dict(zip(header, cells, strict=False)) for cells in records if any(cells)]
    row_by_file = {row.get("file", ""): row for row in rows}
    if {"file", "status", "band"} <= set(header) and len(row_by_file) == len(rows):
        return row_by_file
    if overwrite:
        return {}
    raise OutputConflictError(path)


def update_summary(path: Path, rows: Iterable[Json], *, overwrite: bool) -> None:
    """A failure replaces no result, because the result's files are still there."""
    merged = read_summary(path, overwrite=overwrite)
    for row in rows:
        stored = merged.setdefault(escape_surrogates(row["file"]), {})
        if row["status"] != "failed" or stored.get("status", "failed") == "failed":
            stored |= dict.fromkeys(COLUMNS) | row
    columns = dict.fromkeys([*COLUMNS, *(name for row in merged.values() for name in row)])
    with open_table(path) as table:
        writer = csv.DictWriter(table, list(columns))
        writer.writeheader()
        writer.writerows(merged.values())

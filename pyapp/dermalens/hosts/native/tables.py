"""Reads a CSV file from disk."""

from pathlib import Path

from dermalens.study import tables


def read_table(path: Path) -> list[list[str]]:
    with path.open("rb") as file:
        data = file.read(tables.MAX_TABLE_BYTES + 1)
    try:
        return tables.read_table(data)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error

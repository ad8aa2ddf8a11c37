"""Reads a CSV file as a spreadsheet or a person saved it. Both hosts use this reader."""

import csv
import io
from collections import Counter

import chardet

DELIMITERS = ",;\t|"
SAMPLE_LINE_COUNT = 200
MAX_TABLE_BYTES = 500_000_000
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx or .ods, and .xls
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
"""One legacy code page only: a few accented names are too little text to tell several apart."""


def _score_delimiter(lines: list[str], delimiter: str) -> tuple[int, int]:
    """The number of rows that share the commonest column count above 1, and that count."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
    return max(((row_count, width) for width, row_count in widths.items()), default=(0, 0))


def read_table(data: bytes) -> list[list[str]]:
    """Every row, blank ones included, so that an index gives a spreadsheet's row number."""
    if len(data) > MAX_TABLE_BYTES:
        raise ValueError(f"a table must be at most {MAX_TABLE_BYTES // 10**6} MB")
    if data.startswith(WORKBOOK_SIGNATURES):
        raise ValueError("the table is a spreadsheet workbook; save it as CSV UTF-8")
    detected = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    try:
        lines = io.StringIO(data.decode(detected["encoding"] or "utf-8"), newline="").readlines()
        sample = lines[:SAMPLE_LINE_COUNT]
        delimiter = max(DELIMITERS, key=lambda each: _score_delimiter(sample, each))
    except (UnicodeError, csv.Error) as error:
        raise ValueError(f"the table is not CSV text; save it as CSV UTF-8 ({error})") from error
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise ValueError(
            f"row {len(rows) + 1} of the table has a misplaced quotation mark: {error}"
        ) from error
    return rows

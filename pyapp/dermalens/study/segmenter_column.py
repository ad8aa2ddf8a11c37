"""Records in a table of features which segmenter outlined its lesions.

The column is numeric and named like a feature's, and only a segmenter other than the default has
one, so that programs that read the table need no special case.
"""

import re
from collections.abc import Sequence

DEFAULT_SEGMENTER = "network"
COLUMN_PATTERN = re.compile(r"segmenter\.([\w-]+)( \[flag\])?")


def create_segmenter_cells(segmenter: str) -> dict[str, str]:
    return {} if segmenter == DEFAULT_SEGMENTER else {f"segmenter.{segmenter} [flag]": "1"}


def read_segmenter(table: Sequence[Sequence[str]]) -> str:
    """Raises ValueError if the measured rows come from several segmenters."""
    rows = ([cell.strip().lower() for cell in row] for row in table)
    header = next((row for row in rows if "status" in row), [])
    matches = {column: match[1] for column in header if (match := COLUMN_PATTERN.fullmatch(column))}
    segmenters = set()
    for cells in rows if matches else ():
        if (row := dict(zip(header, cells, strict=False))).get("status") == "ok":
            flagged = {name for column, name in matches.items() if row.get(column)}
            segmenters |= flagged or {DEFAULT_SEGMENTER}
    if len(segmenters) > 1:
        raise ValueError(
            f"the features must come from one segmenter; got {', '.join(sorted(segmenters))}"
        )
    return next(iter(segmenters), DEFAULT_SEGMENTER)

"""Lesions' features as the rows of a CSV file, with the units in the header."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from dermalens.export.summary import as_text
from dermalens.literature.features.reading import Quantity


def features_row(file: str, quantities: Iterable[Quantity]) -> dict[str, str]:
    cells = {
        f"{each.name} [{each.unit}]": "" if each.value is None else f"{each.value:.6g}"
        for each in quantities
    }
    return {"file": as_text(file), "status": "ok", **cells}


def format_refused_row(file: str, message: str) -> dict[str, str]:
    return {"file": as_text(file), "status": "refused", "message": message}


def format_feature_table(rows: Sequence[Mapping[str, str]]) -> bytes:
    columns = dict.fromkeys(("file", "status", "message", *(key for row in rows for key in row)))
    writer = csv.DictWriter(text := io.StringIO(), list(columns))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()

"""Joins the rows of a table that share a group, a patient or a lesion."""

from collections.abc import Mapping, Sequence

from scipy.cluster.hierarchy import DisjointSet

from dermalens.spelling import normalise_key

GROUP_COLUMNS = ("group", "patient_id", "patient", "lesion_id", "lesion")
"""In the order in which they name a group."""
MISSING_IDS = frozenset({"", "na", "n_a", "nan", "none", "null", "unknown"})


def find_groups(rows: Sequence[Mapping[str, str]]) -> list[str | None]:
    """Each row's group, or None if it has no identifier. Letter case is ignored.

    Rows that share any identifier are joined, so a lesion stays whole where only some of its rows
    name the patient.
    """
    keys_by_row = [
        [
            (column, row[column].casefold())
            for column in GROUP_COLUMNS
            if normalise_key(row.get(column, "")) not in MISSING_IDS
        ]
        for row in rows
    ]
    linked = DisjointSet(key for keys in keys_by_row for key in keys)
    for keys in keys_by_row:
        for key in keys[1:]:
            linked.merge(keys[0], key)
    name_by_root: dict[object, str] = {}
    return [
        name_by_root.setdefault(linked[keys[0]], row[keys[0][0]]) if keys else None
        for row, keys in zip(rows, keys_by_row, strict=True)
    ]

"""Reads the index of the labelled images."""

import csv
from pathlib import Path

import numpy as np


def read_rows(data: Path, split: str, modality: str) -> list[dict[str, str]]:
    """In an order that is shuffled with a fixed seed."""
    with (data / "index.csv").open(encoding="utf-8-sig", newline="") as index:
        rows = [
            row
            for row in csv.DictReader(index)
            if (row["split"], row["modality"]) == (split, modality)
        ]
    return [rows[index] for index in np.random.default_rng(0).permutation(len(rows))]

"""Keeps a batch's finished rows on disk, so that an interrupted batch resumes."""

import json
import sqlite3
from pathlib import Path
from typing import Any

from dermalens.hosts.native.files import TEMPORARY_PREFIX


class Checkpoint:
    """A hidden SQLite file beside `output_path`, which maps keys to JSON rows."""

    def __init__(self, output_path: Path) -> None:
        self._path = output_path.with_name(f"{TEMPORARY_PREFIX}{output_path.name}.checkpoint")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch(0o600)
        self._database = sqlite3.connect(self._path, autocommit=True)
        self._database.execute("CREATE TABLE IF NOT EXISTS rows (key TEXT PRIMARY KEY, row TEXT)")

    def get_row(self, key: str) -> Any:
        """None if there is no such row."""
        found = self._database.execute("SELECT row FROM rows WHERE key = ?", (key,)).fetchone()
        return found and json.loads(found[0])

    def save_row(self, key: str, row: object) -> None:
        self._database.execute("REPLACE INTO rows VALUES (?, ?)", (key, json.dumps(row)))

    def close(self) -> None:
        self._database.close()

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)

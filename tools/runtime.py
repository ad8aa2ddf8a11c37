"""Derives the browser's trimmed Python from the official interpreter and wheels."""

import shutil
from pathlib import Path

from tools.shell import CACHE, CORE, ROOT, fingerprint, run, say

SCRIPTS = ROOT / "tools" / "pyodide"
SAMPLE_FORMATS = ("jpg", "png", "webp", "bmp", "tiff")


def trimmed_python(wheels: list[Path]) -> Path:
    """A folder with `stdlib.zip`, `packages.zip`, a `rest-*.zip` for each source, and samples."""
    core = [*CORE.rglob("*.py"), *CORE.glob("*/templates/*"), *CORE.glob("schema/*.json")]
    inputs = [*core, *SCRIPTS.glob("*.*"), ROOT / "tools" / "synthetic.py", *wheels]
    folder = CACHE / "python" / fingerprint([*inputs, ROOT / "package-lock.json"])
    if not folder.exists():
        say("Trimming and compiling Python for the browser")
        shutil.rmtree(folder.parent, ignore_errors=True)
        work = folder.with_name("unfinished")
        work.mkdir(parents=True)
        shutil.copy(SCRIPTS / "rehearsal.py", work)
        run("python", "-m", "tools.synthetic", *(work / f"sample.{end}" for end in SAMPLE_FORMATS))
        run("node", SCRIPTS / "split.mjs", CORE, work, *wheels)
        work.rename(folder)
    return folder

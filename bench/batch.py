"""Times `dermalens analyse` on one image, and with two jobs on many, and watches its memory."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bench.photos import FOLDER, small_photos

ROUNDS = 5
COMMAND = (sys.executable, "-m", "dermalens", "analyse")


def _megabytes(parent: psutil.Process) -> float:
    with suppress(psutil.Error):
        family = [parent, *parent.children(recursive=True)]
        return float(sum(process.memory_info().rss for process in family) / 1e6)
    return 0


def _run(count: int, folder: Path) -> tuple[float, float]:
    """Images a second, start included, and the peak of all its processes together."""
    for number, photo in zip(range(count), cycle(small_photos())):
        (folder / f"{number}.jpg").symlink_to(photo)
    command = [*COMMAND, folder, "--out", folder / "out"]
    started, peak = time.perf_counter(), 0.0
    process = psutil.Popen([*command, "--jobs", "2"], stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, _megabytes(process))
        time.sleep(0.2)
    if process.returncode:
        raise RuntimeError(f"dermalens ended with status {process.returncode}")
    return count / (time.perf_counter() - started), peak


def _time_process(photo: Path) -> float:
    """Milliseconds, from the start of the process to its end."""
    with TemporaryDirectory() as output_directory:
        started = time.perf_counter()
        subprocess.run(
            [*COMMAND, photo, "--out", output_directory], check=True, capture_output=True
        )
        return 1000 * (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[100, 1_000])
    counts, native = parser.parse_args().counts, json.loads((FOLDER / "native.json").read_bytes())
    single = statistics.median(map(_time_process, small_photos()[:ROUNDS]))
    print(f"One image: {single:.0f} ms, {single / native['analysis']:.1f} times a warm analysis")
    textbook_rate = 1000 / native["textbook"]
    for count in counts:
        with TemporaryDirectory() as folder:
            rate, peak = _run(count, Path(folder))
        print(
            f"{count} images: {rate:.1f} a second, {rate / textbook_rate:.2f} times the "
            f"textbook's; {peak:.0f} MB"
        )


if __name__ == "__main__":
    main()

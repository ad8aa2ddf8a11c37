"""Every check, test and benchmark."""

from collections.abc import Mapping

from tools.shell import run, say

CHECKS = (
    ("ruff", "check"),
    ("ruff", "format", "--check"),
    ("biome", "ci"),
    ("lint-imports",),
    ("mypy",),
    ("tsc", "--project", "."),
    ("pytest", "-q", "--numprocesses", "2"),
    ("vitest", "run", "--config", "tests/state/vitest.config.ts"),
    ("playwright", "test", "--config", "tests/web"),
)
BENCHMARKS = (
    ("python", "-m", "bench.photos"),
    ("python", "-m", "bench.native"),
    ("node", "bench/starts.mjs"),
    ("node", "bench/warm.mjs"),
    ("node", "bench/records.mjs"),
    ("node", "bench/scaling.mjs"),
    ("node", "bench/memory.mjs", "huge.jpg", "500"),
    ("node", "bench/memory.mjs", "huge.heic", "1"),
    ("python", "-m", "bench.batch"),
)


def _run_each(commands: tuple[tuple[str, ...], ...], browser: Mapping[str, str]) -> None:
    for command in commands:
        say(" ".join(command))
        run(*command, extra_env=browser)


def run_all(browser: Mapping[str, str]) -> None:
    _run_each(CHECKS, browser)


def run_benchmarks(browser: Mapping[str, str]) -> None:
    _run_each(BENCHMARKS, browser)

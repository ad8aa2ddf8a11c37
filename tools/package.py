"""Writes the wheel and the npm tarball."""

import shutil
from pathlib import Path

from tools.shell import CACHE, CORE, DIST, ROOT, run, say

PACKAGES = ROOT / "packages"


def _write_wheel(folder: Path) -> None:
    """With the site, but without the networks' second copy: `dermalens serve` makes those."""
    site, left_out = CORE / "site", shutil.ignore_patterns("outline-*", "classifier-*", "types")
    try:
        shutil.copytree(DIST, site, ignore=left_out)
        run("python", "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ".")
    finally:
        shutil.rmtree(site, ignore_errors=True)


def write_packages(folder: Path = PACKAGES) -> None:
    say("Writing packages/")
    shutil.rmtree(folder, ignore_errors=True)
    _write_wheel(folder)
    declarations = ("--noEmit", "false", "--declaration", "--emitDeclarationOnly")
    run("tsc", "--project", ".", *declarations, "--rootDir", ".", "--outDir", CACHE / "types")
    shutil.rmtree(DIST / "types", ignore_errors=True)
    screens = ("clinician", "components", "offline", "patient", "research", "state", "viewer")
    public = shutil.ignore_patterns(*screens, "workers", "tools", "bench")
    shutil.copytree(CACHE / "types", DIST / "types", ignore=public)
    run("npm", "pack", "--loglevel=error", "--pack-destination", folder)

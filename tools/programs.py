"""Finds the browsers and other programs that the tests use, or installs them."""

import os
import platform
import shutil

from tools.shell import run, say

SETTING = "DERMALENS_CHROMIUM"
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
OPTIONAL = {
    "age": "age",
    "dciodvfy": "dicom3tools",
    "firefox-esr": "firefox-esr",
    "nginx": "nginx-light",
    "WebKitWebDriver": "webkit2gtk-driver",
    "xauth": "xauth",
    "xvfb-run": "xvfb",
}
"""Debian's package of each. A test that lacks its program fails in CI, and is skipped elsewhere."""


def _chromium() -> str | None:
    return os.environ.get(SETTING) or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


def _is_root_on_debian() -> bool:
    """Ubuntu's browsers of the same names are only pointers to snaps."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    return platform.freedesktop_os_release()["ID"] == "debian"


def environment() -> dict[str, str]:
    """What tells Playwright which browser to use. Empty means its own."""
    missing = [package for program, package in OPTIONAL.items() if not shutil.which(program)]
    missing += [] if _chromium() else ["chromium"]
    if missing and _is_root_on_debian():
        say(f"Installing {', '.join(missing)}")
        run("apt-get", "update", "-qq")
        quietly = {"DEBIAN_FRONTEND": "noninteractive", "RUNLEVEL": "1"}  # 1 starts no service
        run("apt-get", "install", "-qq", "--no-install-recommends", *missing, extra_env=quietly)
    elif not _chromium():
        run("playwright", "install", "chromium")
    path = _chromium()
    return {SETTING: path} if path else {}

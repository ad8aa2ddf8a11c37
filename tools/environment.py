"""Makes `.venv` and `node_modules`, and keeps them in step with the files that describe them."""

import subprocess
import sysconfig
import tomllib
import venv

from tools.shell import (
    CACHE,
    MODULES,
    ROOT,
    VENV,
    VENV_PROGRAMS,
    BuildError,
    find,
    fingerprint,
    run,
    say,
)

MIN_NODE_VERSION = 26
PROJECT_FILE, PYTHON_VERSION_FILE = ROOT / "pyproject.toml", ROOT / ".python-version"
PINNED_PYTHON = PYTHON_VERSION_FILE.read_text("utf-8").strip()
NATIVE_HOST_PACKAGES = ("cryptography", "onnxruntime", "pillow-heif", "pyrage")
"""Building and serving the site import none of these, so any supported Python can do both."""
PIP_INSTALL = ("-m", "pip", "install", "--quiet")


def _set_up_node() -> None:
    node = find("node")
    version = node and subprocess.check_output([node, "--version"], text=True).strip()
    if not version or int(version[1:].split(".")[0]) < MIN_NODE_VERSION:
        raise BuildError(f"Node {MIN_NODE_VERSION} or later is needed; found {version or 'none'}.")
    stamp = MODULES / f".installed-{fingerprint([ROOT / 'package-lock.json'])}"
    if not stamp.exists():
        say("Installing the npm packages")
        run("npm", "ci", "--ignore-scripts", "--include=dev", "--loglevel=error")
        stamp.touch()


def _has_environment(*versions: str) -> bool:
    """Whether `.venv` exists, and has one of these minor versions of Python."""
    configuration = VENV / "pyvenv.cfg"
    text = configuration.read_text("utf-8") if configuration.exists() else ""
    return any(f"version = {version}." in text for version in versions)


def _create_pinned_environment() -> None:
    """With the Python of `.python-version`, which uv finds on this machine or else downloads."""
    venv.create(uv_environment := CACHE / "uv", clear=True, with_pip=True)
    uv_python = str(uv_environment / VENV_PROGRAMS.name / "python")
    run(uv_python, *PIP_INSTALL, "uv")
    uv_run = ("-m", "uv", "run", "--isolated", "--no-project", "--python", PINNED_PYTHON)
    run(uv_python, *uv_run, "python", "-m", "venv", "--clear", VENV)


def _install_for_site() -> None:
    if not _has_environment(PINNED_PYTHON, sysconfig.get_python_version()):
        venv.create(VENV, clear=True, with_pip=True)
    requirements = tomllib.loads(PROJECT_FILE.read_text("utf-8"))["project"]["dependencies"]
    needed = [each for each in requirements if not each.startswith(NATIVE_HOST_PACKAGES)]
    run("python", *PIP_INSTALL, *needed)
    run("python", *PIP_INSTALL, "--no-deps", "--editable", ".")


def _install_for_development() -> None:
    if not _has_environment(PINNED_PYTHON):
        _create_pinned_environment()
    run("python", *PIP_INSTALL, "--editable", ".[dev]")
    run("python", *PIP_INSTALL, "--no-deps", "--group", "stubs")


def _set_up_python(*, for_development: bool) -> None:
    key = fingerprint([PROJECT_FILE, PYTHON_VERSION_FILE])
    stamp = VENV / f".installed-{key}{'-dev' if for_development else ''}"
    if not any(VENV.glob(f"{stamp.name}*")):
        say("Installing the Python packages")
        (_install_for_development if for_development else _install_for_site)()
        stamp.touch()


def set_up(*, for_development: bool) -> None:
    _set_up_node()
    _set_up_python(for_development=for_development)

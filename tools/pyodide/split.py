"""Splits Python and the wheels into what an analysis imports, compiled, and the remainders.

It runs inside stock Pyodide, rehearses an analysis, and reads the answer from `sys.modules`.
"""

import importlib
import importlib.util
import json
import marshal
import re
import shutil
import site
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

BUILD = Path("/build")
SITE = Path(site.getsitepackages()[0])
STANDARD_LIBRARY = next(Path("/lib").glob("python*.zip"))
UNCHECKED_HASH = (1).to_bytes(4, "little") + bytes(8)  # PEP 552: a .pyc that needs no source
UNUSED = re.compile(
    r"/$|/tests/|^pydicom/data/\w+_files/|linux-gnu\.so$|^skimage/data/[^_]"
)  # folders, and native code
CORE_FILES = (".py", ".jinja", ".css", ".json")
Files = dict[str, bytes]


async def rehearse() -> None:
    """Takes every format through the browser's entry points, with stand-ins for the networks."""
    importlib.import_module("dermalens.hosts.browser.lazy_imports").defer_unused_imports()
    sys.path.insert(0, str(BUILD))
    await importlib.import_module("rehearsal").rehearse(BUILD)


def read_zip(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not UNUSED.search(name)}


def write_zip(name: str, files: Files, compression: int) -> None:
    with zipfile.ZipFile(BUILD / name, "w") as archive:
        for path in sorted(files):
            archive.writestr(zipfile.ZipInfo(path), files[path], compression)


def compiled(files: Files) -> Files:
    def bytecode(path: str) -> bytes:
        code = compile(files[path], path, "exec", dont_inherit=True, optimize=2)
        return importlib.util.MAGIC_NUMBER + UNCHECKED_HASH + marshal.dumps(code)

    sources = [path for path in files if path.endswith(".py")]
    others = {path: content for path, content in files.items() if not path.endswith(".py")}
    return others | {f"{path}c": bytecode(path) for path in sources}


def module_names(paths: Iterable[str]) -> list[str]:
    modules = [path.split(".")[0] for path in paths if path.endswith((".py", ".so"))]
    return sorted(module.removesuffix("/__init__").replace("/", ".") for module in modules)


def imported_files() -> set[str]:
    # Asked in a way that does not wake a lazily loaded module.
    modules = [module for module in sys.modules.values() if issubclass(type(module), ModuleType)]
    namespaces = [object.__getattribute__(module, "__dict__") for module in modules]
    paths = {namespace.get("__file__") or "" for namespace in namespaces}
    return {path.removeprefix(f"{SITE}/").removeprefix(f"{STANDARD_LIBRARY}/") for path in paths}


async def main() -> None:
    wheels = {path.name.split("-")[0]: path for path in sorted(Path("/tmp").glob("*.whl"))}
    for path in wheels.values():
        if "wasm32" in path.name:  # no other is imported by an analysis
            shutil.unpack_archive(path, SITE, "zip")
    shutil.copytree("/core", SITE / "dermalens", ignore=shutil.ignore_patterns("*.onnx", "*.pyc"))
    await rehearse()
    used = imported_files()

    standard = read_zip(STANDARD_LIBRARY)
    sources = {"python": standard} | {name: read_zip(path) for name, path in wheels.items()}
    core = [path for path in (SITE / "dermalens").rglob("*") if path.suffix in CORE_FILES]
    sources["dermalens"] = {str(path.relative_to(SITE)): path.read_bytes() for path in core}
    first: Files = {}
    remainders = {}
    for name, files in sources.items():
        rest = {path: content for path, content in files.items() if path not in used}
        write_zip(f"rest-{name}.zip", rest, zipfile.ZIP_DEFLATED)
        remainders[name] = module_names(rest)
        first |= {path: content for path, content in files.items() if path in used}

    packages = {path: content for path, content in first.items() if path not in standard}
    packages["remainders.json"] = json.dumps(remainders).encode()
    write_zip("packages.zip", compiled(packages), zipfile.ZIP_STORED)
    library = {path: content for path, content in first.items() if path in standard}
    write_zip("stdlib.zip", compiled(library), zipfile.ZIP_STORED)

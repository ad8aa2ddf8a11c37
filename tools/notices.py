"""The third-party notices of the built site, from the licence files of what went into it."""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tools.shell import CACHE, MODULES, ROOT
from tools.wheels import download_pinned_wheels

LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE$|ThirdPartyNotices)", re.IGNORECASE)
LICENCE_SOURCES = ROOT / "tools" / "licence-sources.txt"
type Notice = tuple[str, str]


def _from_npm() -> Iterator[Notice]:
    for name in json.loads((CACHE / "bundled.json").read_bytes()):
        package = json.loads((MODULES / name / "package.json").read_bytes())
        files = [path for path in (MODULES / name).iterdir() if LICENCE_FILE.match(path.name)]
        texts = [path.read_text("utf-8") for path in files] or ["See the list above."]
        yield f"{name} {package['version']} ({package['license']})", "\n".join(texts)


def _from_wheel(wheel: Path) -> Iterator[Notice]:
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if LICENCE_FILE.search(Path(name).name) and not name.endswith(("/", ".py")):
                yield name, archive.read(name).decode(errors="replace")


def text(wheels: list[Path]) -> str:
    notices = [("Dermalens", (ROOT / "LICENSE").read_text("utf-8")), *_from_npm()]
    wheels = wheels + download_pinned_wheels(LICENCE_SOURCES)
    notices += [notice for wheel in wheels for notice in _from_wheel(wheel)]
    rule = "=" * 80
    sections = [f"{rule}\n{title}\n{rule}\n\n{licence.strip()}\n" for title, licence in notices]
    return "\n".join([(ROOT / "tools" / "notices.txt").read_text("utf-8"), *sections])

"""What describes a finished site: its hashes, its bill of materials and its service worker."""

import hashlib
import json
import re
from base64 import b64encode
from pathlib import Path

from tools.shell import CACHE, DIST, MODULES, ROOT, run

EDITABLE = "config.json"  # the deployer's
NOT_FOR_THE_PAGE = re.compile(r"dermalens\.js|embed\.js|.*\.schema\.json|THIRD_PARTY.*|sbom\.json")
REMAINDERS = {
    "base": ("python", "dermalens", "fastjsonschema", "jinja2", "markupsafe"),
    "clinic": ("numpy", "pillow", "pydicom"),
}
"""What saving and sharing import on first use: on any page, and on a clinician's."""
PARTS = {
    "base": re.compile(rf"assets/rest-({'|'.join(REMAINDERS['base'])})-.*"),
    "clinic": re.compile(rf"assets/(classifier|rest-({'|'.join(REMAINDERS['clinic'])}))-.*"),
    "onDemand": re.compile(r"assets/(.*\.whl|(rest|libheif|avif_dec|magick|transcoder)-.*)"),
}


def _integrity(path: Path) -> str:
    return f"sha384-{b64encode(hashlib.sha384(path.read_bytes()).digest()).decode()}"


def _hashes() -> dict[str, str]:
    files = {path.relative_to(DIST).as_posix(): path for path in DIST.rglob("*") if path.is_file()}
    return {name: _integrity(files[name]) for name in sorted(files) if name != EDITABLE}


def _component(
    kind: str, name: str, file: Path | None = None, **facts: object
) -> dict[str, object]:
    digest = file and hashlib.sha256(file.read_bytes()).hexdigest()
    hashes = {"hashes": [{"alg": "SHA-256", "content": digest}]} if digest else {}
    return {"type": kind, "name": name, **facts, **hashes}


def _bill_of_materials(wheels: list[Path], models: Path) -> dict[str, object]:
    """CycloneDX 1.6, of all that the site ships."""
    components = []
    for name in json.loads((CACHE / "bundled.json").read_bytes()):
        package = json.loads((MODULES / name / "package.json").read_bytes())
        version, licences = package["version"], [{"expression": package["license"]}]
        purl = f"pkg:npm/{name.replace('@', '%40')}@{version}"
        components.append(
            _component("library", name, version=version, purl=purl, licenses=licences)
        )
    for wheel in wheels:
        name, version = wheel.name.split("-")[:2]
        purl = f"pkg:pypi/{name.replace('_', '-')}@{version}"
        components.append(_component("library", name, wheel, version=version, purl=purl))
    python = json.loads((MODULES / "pyodide" / "pyodide-lock.json").read_bytes())["info"]["python"]
    components.append(_component("platform", "cpython", version=python))
    components += [
        _component("machine-learning-model", path.stem, path)
        for path in sorted(models.rglob("*.onnx"))
    ]
    version = json.loads((ROOT / "package.json").read_bytes())["version"]
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {"component": _component("application", "dermalens", version=version)},
        "components": components,
    }


def _write_service_worker() -> None:
    release: dict[str, dict[str, str]] = {"base": {}, "clinic": {}, "onDemand": {}}
    for name, integrity in _hashes().items():
        if not NOT_FOR_THE_PAGE.fullmatch(name):
            part = next((part for part, names in PARTS.items() if names.fullmatch(name)), "base")
            release[part][name] = integrity
    run("node", ROOT / "tools" / "service.mjs", json.dumps(release))


def describe_release(wheels: list[Path], models: Path) -> None:
    (DIST / "sbom.json").write_text(
        json.dumps(_bill_of_materials(wheels, models), indent=2), "utf-8"
    )
    _write_service_worker()
    (DIST / "integrity.json").write_text(json.dumps(_hashes(), indent=2), "utf-8")

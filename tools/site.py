"""Writes `dist/`: the page, the embedding module, the runtimes and the networks."""

import gzip
import hashlib
import json
import os
import shutil
from base64 import b64encode
from pathlib import Path

from tools import notices
from tools.release import REMAINDERS, describe_release
from tools.runtime import trimmed_python
from tools.shell import CACHE, CORE, DIST, MODULES, ROOT, BuildError, run, say
from tools.wheels import SOURCES, SPLIT, STUDY, download_pinned_wheels, get_wheels, locked_wheels

WEB = ROOT / "web"
GENERATED = WEB / "src" / "generated"
SCHEMAS = CORE / "schema"


def _publish(source: Path, *, compress: bool) -> dict[str, str | int]:
    """Copies a file under a name that changes with its content, so that it can be cached for good.

    The workers gunzip for themselves: then every server sends it small, whatever it knows of
    types and encodings, and gzip's checksum catches a damaged download.
    """
    content = source.read_bytes()
    name = (
        f"{source.stem}-{hashlib.sha256(content).hexdigest()[:12]}.{'bin' if compress else 'zip'}"
    )
    kept = CACHE / "assets" / name
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.with_suffix(".part").write_bytes(
            gzip.compress(content, mtime=0) if compress else content
        )
        kept.with_suffix(".part").replace(kept)
    shutil.copy(kept, DIST / "assets" / name)
    return {"file": name, "bytes": kept.stat().st_size, "size": len(content)}


def _publish_libheif() -> str:
    """It is under the LGPL, so it stays a file of its own, which a deployer can replace."""
    package = MODULES / "libheif-js"
    name = f"libheif-{json.loads((package / 'package.json').read_bytes())['version']}.js"
    shutil.copy(package / "libheif-wasm" / "libheif-bundle.mjs", DIST / "assets" / name)
    return name


def _read_calibration(models: Path) -> str:
    try:
        text = (models / "calibration.json").read_text("utf-8")
        for name, expected in json.loads(text)["models"].items():
            if hashlib.sha256((models / f"{name}.onnx").read_bytes()).hexdigest() != expected:
                raise BuildError(f"{name}.onnx is not the file that calibration.json was made for.")
    except OSError as error:
        raise BuildError(f"{models} is not a folder of networks: {error}") from error
    return text


def _write_manifest(python: Path, models: Path, study: list[Path]) -> None:
    first = {
        "interpreter": MODULES / "pyodide" / "pyodide.asm.wasm",
        "stdlib": python / "stdlib.zip",
        "packages": python / "packages.zip",
        "onnxruntime": MODULES / "onnxruntime-web" / "dist" / "ort-wasm-simd-threaded.wasm",
        "outline": models / "outline.onnx",
        "classifier": models / "classifier.onnx",
    }
    lock = json.loads((MODULES / "pyodide" / "pyodide-lock.json").read_bytes())
    manifest = {
        "calibration": _read_calibration(models),
        "assets": {name: _publish(path, compress=True) for name, path in first.items()},
        "small": {
            path.stem: _publish(path, compress=True)
            for path in sorted((CORE / "models" / "small").glob("*.onnx"))
        },
        "avif": _publish(MODULES / "@jsquash/avif/codec/dec/avif_dec.wasm", compress=True),
        "imagemagick": _publish(
            MODULES / "@imagemagick/magick-wasm/dist/x86/magick.wasm", compress=True
        ),
        "lcms": _publish(MODULES / "lcms-wasm/dist/lcms.wasm", compress=True),
        "libheif": _publish_libheif(),
        "study": [Path(shutil.copy(wheel, DIST / "assets")).name for wheel in study],
        "remainders": {
            path.stem.removeprefix("rest-"): _publish(path, compress=False)
            for path in sorted(python.glob("rest-*.zip"))
        },
        "remaindersByPart": REMAINDERS,
        "pyodide": lock["info"],
    }
    GENERATED.mkdir(exist_ok=True)
    (GENERATED / "manifest.json").write_text(json.dumps(manifest), "utf-8")


def _allow_report_styles() -> None:
    """A report carries its own style, which the page's policy admits by its hash."""
    hashes = []
    for sheet in sorted(CORE.glob("*/templates/*.css")):
        style = sheet.read_text("utf-8").removesuffix("\n").encode()
        hashes.append(f"'sha256-{b64encode(hashlib.sha256(style).digest()).decode()}'")
    page = DIST / "index.html"
    page.write_text(page.read_text("utf-8").replace("REPORT_STYLES", " ".join(hashes)), "utf-8")


def build(models: Path | None) -> None:
    models = (models or CORE / "models").resolve()
    if not (models / "MODEL_CARD.md").exists():
        raise BuildError(f"{models} needs a MODEL_CARD.md that gives its weights' data and terms.")
    locked = get_wheels(locked_wheels(SPLIT + STUDY), os.environ.get("DERMALENS_WHEELS") or None)
    split, study = locked[: len(SPLIT)] + download_pinned_wheels(SOURCES), locked[len(SPLIT) :]
    python = trimmed_python(split)

    say("Writing dist/")
    shutil.rmtree(DIST, ignore_errors=True)
    shutil.copytree(WEB / "static", DIST)
    (DIST / "assets").mkdir()
    _write_manifest(python, models, study)
    _allow_report_styles()
    run("python", "-m", "tools.describe", GENERATED)
    shutil.copy(python / "sample.jpg", DIST / "synthetic-example.jpg")
    for schema in SCHEMAS.glob("*.schema.json"):
        shutil.copy(schema, DIST)
    run("node", ROOT / "tools" / "bundle.mjs", models / "MODEL_CARD.md")
    (DIST / "THIRD_PARTY_NOTICES.txt").write_text(notices.text(split + study), "utf-8")
    describe_release(split + study, models)

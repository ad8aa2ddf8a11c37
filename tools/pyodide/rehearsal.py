"""An analysis of each sample file inside Pyodide, so that all that it imports gets imported."""

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from js import Blob
from pyodide.ffi import to_js

from dermalens.hosts.browser import analysis, bridge
from dermalens.models.views import DIAGNOSES, GRID_SIDE, OUTLINE_SIDE, SCENES
from dermalens.record.defaults import complete_case
from dermalens.vocabulary import LABELS

SIDE = OUTLINE_SIDE // 4
DISC = SIDE / 4 - np.hypot(*(np.indices((SIDE, SIDE)) - SIDE / 2))
ANSWERS = {
    "outline": {"lesion": np.array([DISC, DISC]), "scene": np.eye(len(SCENES))[[0, 0]]},
    "classifier": {
        "logits": np.zeros((1, len(DIAGNOSES))),
        "patches": np.zeros((1, GRID_SIDE**2, len(DIAGNOSES))),
        "novelty": np.zeros(1),
        "clinical": np.full(1, -9),
        "findings": np.zeros((1, len(LABELS))),
        "finding_patches": np.zeros((1, GRID_SIDE**2, len(LABELS))),
    },
}
CORRECTIONS = {"strokes": [{"points": [[9, 9], [99, 99]], "radius": 9, "add": True}]}


async def _run(model: str, *_: object) -> Any:
    return [
        SimpleNamespace(name=name, dims=value.shape, data=to_js(value.astype(np.float32).ravel()))
        for name, value in ANSWERS[model].items()
    ]


async def _report(_: str) -> None:
    return


async def _call(entry_point: Any, blob: Any = None, **arguments: object) -> Any:
    calibration = Path("/core/models/calibration.json").read_text("utf-8")
    page = SimpleNamespace(calibration=calibration, run=_run, report=_report, describe=None)
    reply = await bridge.invoke(entry_point, page, json.dumps(arguments), [blob])
    return json.loads(reply[0])["value"]


async def rehearse(directory: Path) -> None:
    photo = {bridge.BLOB_KEY: 0}
    for sample in directory.glob("sample.*"):
        blob = Blob.new(to_js([sample.read_bytes()]))
        for options in ({}, CORRECTIONS):
            outcome = await _call(
                analysis.analyse_photo, blob, photo=photo, options=options, cache_key=sample.name
            )
            if (result := outcome["result"])["status"] != "ok":
                raise RuntimeError(f"The core does not work in Pyodide. {sample.name}: {result}")
        await _call(analysis.copy_photo, blob, photo=photo)
        await _call(analysis.create_thumbnail, blob, photo=photo)
        case = {"visits": [{"date": "2020-01-01", "photos": [{"result": result}]}]}
        complete_case(case, id_seed="")
        await _call(analysis.review_lesion, case=case, image_ids=[])

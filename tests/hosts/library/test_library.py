import asyncio
import hashlib
import math
import pickle
import shutil

import pytest

import dermalens
from dermalens.hosts.native.runtime import SHIPPED_MODELS


def test_a_result_fits_the_schema(result, check_schema):
    document = result.to_dict()
    check_schema(document)
    assert sum(document["classifier"]["probabilities"].values()) == pytest.approx(1, abs=1e-4)
    assert document["image"]["modality"] == "dermoscopic"


def test_a_path_is_hashed_as_its_bytes(mole, tmp_path):
    mole.save(path := tmp_path / "grain de beauté 痣.JPG")
    image = dermalens.analyse(str(path)).to_dict()["image"]
    assert image["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()


def test_millimetres_come_only_with_a_scale(mole, result):
    assert result.to_dict()["lesion"]["diameter_mm"] is None
    lesion = dermalens.analyse(mole, mm_per_pixel=0.02).to_dict()["lesion"]
    longest = max(math.dist(a, b) for a in lesion["outline"] for b in lesion["outline"])
    assert lesion["diameter_mm"] == pytest.approx(longest * 0.02, abs=0.02)


def test_a_clinical_photo_gets_no_dermoscopy_rules(mole, check_schema):
    document = dermalens.analyse(mole, modality="clinical").to_dict()
    check_schema(document)
    assert (document["abcd"], document["findings"]) == (None, None)
    assert list(document["checklists"]) == ["abcde", "nice"]


def test_a_prevalence_moves_the_probabilities_and_never_the_advice(mole, result):
    rare, usual = dermalens.analyse(mole, prevalence=0.001).to_dict(), result.to_dict()
    assert rare["classifier"]["malignant"] < usual["classifier"]["malignant"]
    assert rare["advice"] == usual["advice"]


def test_it_works_inside_a_running_event_loop(mole, result):
    async def notebook_cell():
        return dermalens.analyse(mole).to_dict()

    assert asyncio.run(notebook_cell()) == result.to_dict()


def test_a_refusal_can_cross_between_processes():
    refusal = pickle.loads(pickle.dumps(dermalens.Refusal("blank", "Try again.")))
    assert (refusal.code, str(refusal)) == ("blank", "Try again.")


def test_networks_are_not_run_with_the_calibration_of_others(mole, tmp_path):
    shutil.copy(SHIPPED_MODELS / "calibration.json", tmp_path)
    for name in ("outline", "classifier"):
        (tmp_path / f"{name}.onnx").write_bytes(b"retrained")
    with pytest.raises(ValueError, match="was made for"):
        dermalens.analyse(mole, models=tmp_path)

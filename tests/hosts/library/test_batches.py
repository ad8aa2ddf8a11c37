import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from itertools import repeat

import pytest

import dermalens

PROCESSES = partial(ProcessPoolExecutor, 2, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("pool", [nullcontext, ThreadPoolExecutor, PROCESSES])
def test_each_image_gets_its_own_outcome_in_order(pool, mole, tmp_path):
    images = [b"no image", mole, tmp_path / "gone.jpg"]
    options = {"mm_per_pixel": 0.02, "history": {"bleeding": True}}
    with pool() as executor:
        refused, result, missing = dermalens.analyse_many(images, executor=executor, **options)
    assert refused.code == "unsupported_format"
    assert refused.advice["band"] != "low"
    assert result.to_dict() == dermalens.analyse(mole, **options).to_dict()
    assert isinstance(missing, FileNotFoundError)


def test_only_a_few_images_are_taken_ahead():
    images = repeat(b"", 100)
    with ThreadPoolExecutor() as executor:
        next(dermalens.analyse_many(images, executor=executor, ahead=3))
    assert len(list(images)) == 97


def test_a_wrong_call_is_raised_at_once():
    with pytest.raises(ValueError, match="mm_per_pixel"):
        dermalens.analyse_many([], mm_per_pixel=-1)
    with pytest.raises(TypeError, match="single"):
        dermalens.analyse_many("mole.jpg")

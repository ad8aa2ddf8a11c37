import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dermalens.hosts.native import runtime
from dermalens.literature import catalogue
from dermalens.literature.feature_rows import feature_row
from dermalens.segment.outline import choose_lesion
from tests.drawing import painted, specimen_of
from tools.synthetic import draw_lesion


def row_of(pixels, mask):
    infer, methods = runtime.get_host(None).infer, catalogue.HAND_MADE_FEATURES
    return runtime.run_synchronously(feature_row(specimen_of(pixels, mask), infer, methods))


@pytest.fixture(scope="module")
def lesion():
    image, mask = draw_lesion(size=(384, 288), seed=4, hairs=0)
    return np.asarray(image), choose_lesion(mask)[0]


@pytest.fixture(scope="module")
def row(lesion):
    return row_of(*lesion)


def test_every_feature_has_one_name_a_unit_and_a_value(row):
    assert len({quantity.name for quantity in row}) == len(row)
    assert all(quantity.unit and quantity.name == quantity.name.lower() for quantity in row)
    unknown = {quantity.name for quantity in row if quantity.value is None}
    assert {name for name in unknown if not name.endswith(("_offset", "_grey"))} == {
        "size.diameter_mm",
        "size.area_mm2",
        "veil-shape.veil_circularity",
        "veil-shape.veil_ellipticity",
    }


def test_a_quarter_turn_changes_little(lesion, row):
    pixels, mask = (np.rot90(each).copy() for each in lesion)
    pixels[-1, -1] = lesion[0][-1, -1]
    pairs = [(a, b) for a, b in zip(row, row_of(pixels, mask), strict=True) if a.value is not None]
    moved = [a.name for a, b in pairs if b.value != pytest.approx(a.value, rel=0.15, abs=0.03)]
    assert len(moved) < 0.03 * len(row), moved


@settings(max_examples=12)
@given(st.integers(1, 60), st.integers(1, 80), st.booleans(), st.sampled_from([0, 255, None]))
@example(1, 1, False, 0)
@example(1, 80, True, None)
@example(60, 80, True, 255)
def test_any_block_of_any_grey_gives_the_same_names_and_finite_numbers(
    row, height, width, corner, grey
):
    noise = np.random.default_rng(height).integers(0, 256, (60, 80, 3), np.uint8)
    pixels = noise if grey is None else painted(skin=(grey,) * 3)[:60, :80]
    mask = np.zeros((60, 80), bool)
    top, left = (0, 0) if corner else ((60 - height) // 2, (80 - width) // 2)
    mask[top : top + height, left : left + width] = True
    odd = row_of(pixels, mask)
    assert [quantity.name for quantity in odd] == [quantity.name for quantity in row]
    assert [q.name for q in odd if q.value is not None and not math.isfinite(q.value)] == []


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("liu.area_best", 0.1285),
        ("liu.melanin_across", 5.5204),
        ("liu.erythema_best", 1.4352),
        ("schmid-saugeon.shape_across", 0.9149),
        ("schmid-saugeon.texture_best", 0.6691),
        ("schmid-saugeon.colour_across", 0.3467),
    ],
)
def test_a_quantity_that_saved_models_use_keeps_its_value(row, name, published):
    assert {each.name: each.value for each in row}[name] == pytest.approx(published, rel=1e-3)

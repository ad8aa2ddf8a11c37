import json
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import dermalens
from dermalens import pipeline
from dermalens.followup.border import RAY_COUNT, create_border
from dermalens.followup.flow import Flow
from dermalens.followup.scale import Scale
from dermalens.followup.size import estimate_size
from dermalens.followup.skin_models import measure_lag_per_growth
from dermalens.followup.transform import Affine
from dermalens.hosts.cli.main import main
from dermalens.segment.outline import trace
from tools.revisit import revisit
from tools.synthetic import draw_lesion

LIGHT = (0.85, 0.9, 0.8)


@pytest.fixture(scope="module")
def first():
    image, mask = draw_lesion(size=(512, 384), radius_share=0.2, irregularity=0.7, seed=2)
    return image, np.asarray(mask) > 0


@pytest.mark.parametrize(
    ("growth", "zoom", "degrees"), [(1, 1.25, 70), (1, 0.85, -160), (1.2, 1, 0), (1.2, 0.9, 115)]
)
def test_growth_is_read_and_zoom_is_not_growth(first, growth, zoom, degrees):
    later = revisit(*first, growth=growth, zoom=zoom, degrees=degrees, light=LIGHT)
    change = dermalens.compare(first[0], later).to_dict()
    assert (change["same_lesion"], change["scale_from"]) == (True, "skin")
    assert change["area_ratio"] == pytest.approx(growth, abs=0.05)
    assert change["turn_degrees"] == pytest.approx(degrees, abs=2)
    assert (change["advice"] is not None) == (growth > 1)
    assert change["area_interval"][0] < growth < change["area_interval"][1]


@pytest.mark.parametrize("redrawn_index", [0, 1])
def test_a_redrawn_outline_does_not_move_the_growth_and_results_are_reused(first, redrawn_index):
    photos = first[0], revisit(*first, growth=1.2, mode="spread", degrees=40, light=LIGHT)
    results = [dermalens.analyse(photo) for photo in photos]
    outline = np.array(results[redrawn_index].to_dict()["lesion"]["outline"])
    wider = outline + 0.12 * (outline - outline.mean(0))
    results[redrawn_index] = results[redrawn_index].corrected(outline=wider.tolist())
    with patch.object(pipeline, "locate", side_effect=AssertionError("analysed again")):
        assert dermalens.compare(*results).to_dict()["area_ratio"] == pytest.approx(1.2, abs=0.05)


def test_an_enlarged_crop_is_measured_and_its_transform_counts_the_originals_pixels(first):
    crop = first[0].resize((800, 600), box=(96, 72, 416, 312))
    change = dermalens.compare(first[0], crop).to_dict()
    assert change["area_ratio"] == pytest.approx(1, abs=0.03)
    assert np.reshape(change["transform"], (2, 3)) @ (256, 192, 1) == pytest.approx(
        (400, 300), abs=2
    )
    assert change["transform"][0] == pytest.approx(2.5, abs=0.03)


def test_an_unchanged_pair_has_no_sign(first):
    assert dermalens.compare(first[0], first[0]).to_dict()["summary"].startswith("Area 0% (95% ")


def test_uneven_growth_is_named_and_drawn_on_its_side(first):
    comparison = dermalens.compare(
        first[0], revisit(*first, growth=1.2, mode="one_side", degrees=90)
    )
    change = comparison.to_dict()
    assert change["uneven_growth_hour"] in {2, 3, 4}
    assert "grown unevenly" in change["summary"]
    picture = np.asarray(comparison.pictures()["map"]).astype(int)
    _, columns = np.nonzero(picture[..., 0] - picture[..., 1] > 80)
    assert np.median(columns) > 0.6 * picture.shape[1]


def test_growth_inside_an_outline_that_takes_in_skin_is_measured():
    image, mask = draw_lesion(size=(512, 384), radius_share=0.1, irregularity=0.3, seed=2)
    later = revisit(image, np.asarray(mask) > 0, growth=1.3)
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    outline = np.column_stack([256 + 110 * np.cos(angles), 192 + 110 * np.sin(angles)]).tolist()
    change = dermalens.compare(dermalens.analyse(image, outline=outline), later).to_dict()
    assert change["area_ratio"] == pytest.approx(1.3, abs=0.06)


@pytest.mark.parametrize("outline_factor", [0.6, 1.5])
@pytest.mark.parametrize("mode", ["stretch", "spread"])
def test_growth_does_not_depend_on_a_wrong_outline(first, mode, outline_factor):
    result = dermalens.analyse(first[0])
    outline = np.array(result.to_dict()["lesion"]["outline"])
    wrong = outline.mean(0) + outline_factor * (outline - outline.mean(0))
    later = revisit(*first, growth=1.25, mode=mode, degrees=200, light=LIGHT)
    change = dermalens.compare(result.corrected(outline=wrong.tolist()), later).to_dict()
    assert change["area_ratio"] == pytest.approx(1.25, abs=0.05)


def test_pigment_that_spreads_over_still_texture_is_growth(first):
    later = revisit(*first, growth=1.3, mode="pigment", degrees=100, light=LIGHT)
    assert dermalens.compare(first[0], later).to_dict()["area_ratio"] == pytest.approx(
        1.3, abs=0.08
    )


@pytest.mark.parametrize("growth", [1, 1.2])
def test_a_large_lesion_is_measured_against_a_narrow_strip_of_skin(growth):
    image, mask = draw_lesion(size=(512, 384), radius_share=0.38, irregularity=0.3, seed=3)
    later = revisit(image, np.asarray(mask) > 0, growth=growth, degrees=20, light=LIGHT)
    change = dermalens.compare(image, later).to_dict()
    assert change["area_ratio"] == pytest.approx(growth, abs=0.05)


def test_a_lesion_that_has_shrunk_is_measured(first):
    change = dermalens.compare(revisit(*first, growth=1.4, degrees=50), first[0]).to_dict()
    assert change["area_ratio"] == pytest.approx(1 / 1.4, abs=0.04)
    assert [cause["code"] for cause in change["advice"]["reasons"]] == ["shrunk"]


def test_a_pale_rim_counts_as_growth(first):
    image, mask = first
    wider = ndimage.distance_transform_edt(~mask) < 14
    rim = ndimage.gaussian_filter((wider & ~ndimage.binary_erosion(mask)).astype(float), 1.5)
    later = (image * (1 - rim[..., None] * (0.2, 0.3, 0.36))).astype(np.uint8)
    expected = wider.sum() / mask.sum()
    assert dermalens.compare(image, later).to_dict()["area_ratio"] == pytest.approx(
        expected, abs=0.1
    )


def test_a_lesion_that_fills_the_photo_is_never_under_the_limit_after_growing():
    image, mask = draw_lesion(size=(512, 384), radius_share=0.45, irregularity=0.3, seed=3)
    change = dermalens.compare(
        image, revisit(image, np.asarray(mask) > 0, growth=1.4, zoom=1.1)
    ).to_dict()
    assert change["area_ratio"] is None or change["area_ratio"] > 1.15


def test_another_lesion_is_not_sized_and_does_not_reassure(first):
    other, _ = draw_lesion(size=(512, 384), radius_share=0.2, irregularity=0.1, seed=9)
    change = dermalens.compare(first[0], other).to_dict()
    assert (change["same_lesion"], change["area_ratio"]) == (False, None)
    assert change["advice"]["band"] == "intermediate"


def test_without_the_same_skin_only_calibration_gives_a_size(first):
    image, mask = first
    elsewhere, _ = draw_lesion(size=(512, 384), radius_share=0.05, seed=7, hairs=0)
    near = ndimage.gaussian_filter(ndimage.maximum_filter(mask, 9).astype(float), 2)[..., None]
    later = (near * image + (1 - near) * elsewhere).astype(np.uint8)
    change = dermalens.compare(image, later).to_dict()
    assert (change["same_lesion"], change["area_ratio"]) == (True, None)
    assert "not measured" in change["summary"]
    alike, wider = (
        dermalens.compare(image, later, mm_per_pixel=(0.05, scale)).to_dict()
        for scale in (0.05, 0.055)
    )
    assert wider["scale_from"] == "calibration"
    assert wider["area_ratio"] / alike["area_ratio"] == pytest.approx(1.1**2, abs=0.05)


def test_a_new_colour_is_named():
    image, mask = draw_lesion(size=(512, 384), radius_share=0.25, irregularity=0)
    later = np.array(image)
    later[
        (np.hypot(*(np.indices((384, 512)) - [[[180]], [[235]]])) < 38) & (np.asarray(mask) > 0)
    ] = (92, 104, 130)
    change = dermalens.compare(image, later).to_dict()
    assert (change["same_lesion"], change["new_colours"]) == (True, ["blue_grey"])


def test_new_globules_are_named():
    image, _ = draw_lesion(size=(512, 384), radius_share=0.3, irregularity=0, hairs=0)
    smooth = ndimage.gaussian_filter(np.asarray(image, float), (3, 3, 0))
    earlier = smooth + 0.3 * (np.asarray(image) - smooth)
    spots = np.zeros((384, 512))
    spots[160:225:16, 270:320:16] = 1
    later = earlier * (1 - 0.5 * (ndimage.distance_transform_edt(spots == 0) < 3.2))[..., None]
    results = (
        dermalens.analyse(each.astype(np.uint8), modality="dermoscopic")
        for each in (earlier, later)
    )
    change = dermalens.compare(*results).to_dict()
    assert {"dots", "globules"} & set(change["new_structures"])
    assert "gained structure" in change["summary"]


def test_the_command_writes_the_change_or_says_which_photo_it_refused(first, tmp_path):
    first[0].save(before := tmp_path / "a.png")
    Image.fromarray(revisit(*first, degrees=30)).save(after := tmp_path / "b.png")
    call, out = (
        ["compare", str(before), str(after), "--out", str(tmp_path)],
        tmp_path / "change.json",
    )
    assert main(call) == 0
    assert json.loads(out.read_text())["same_lesion"] is True
    assert len(list(tmp_path.glob("change.*.png"))) == 4
    after.write_bytes(b"")
    with pytest.raises(SystemExit, match="2"):
        main(call)
    assert main([*call, "--overwrite"]) == 1
    assert json.loads(out.read_text())["same_lesion"] is None
    assert json.loads(out.read_text())["refusal"]["message"].startswith("Later photo: ")
    assert not list(tmp_path.glob("change.*.png"))


def test_a_steady_figure_needs_skin_whose_movement_would_show_growth(first):
    border, identity = create_border(trace(first[1])), Affine(1)
    precise, noisy = (
        estimate_size(border, border, identity, Scale(identity, 0, "skin", noise), outline_ratio=1)
        for noise in (0.002, 0.05)
    )
    assert precise.area_ratio == pytest.approx(1)
    assert (noisy.area_ratio, noisy.obstacle) == (None, "imprecise")


@pytest.mark.parametrize(("underestimate", "expected"), [(0, pytest.approx(1.1)), (0.7, None)])
def test_growth_that_displaced_skin_may_hide_is_not_under_the_limit(first, underestimate, expected):
    border = create_border(trace(first[1]))
    grown = replace(border, ratios=border.ratios * 1.1**0.5)
    scale = Scale(Affine(1), 0.045, "skin", underestimate=underestimate)
    assert estimate_size(grown, grown, Affine(1), scale, outline_ratio=1).area_ratio == expected


@pytest.mark.parametrize(("visible_share", "expected"), [(0.7, None), (0.4, "half_hidden_border")])
def test_a_steady_figure_needs_half_of_the_border_in_view(first, visible_share, expected):
    is_visible = np.arange(RAY_COUNT) < visible_share * RAY_COUNT
    border = replace(create_border(trace(first[1])), is_visible=is_visible)
    size = estimate_size(border, border, Affine(1), Scale(Affine(1), 0, "skin"), outline_ratio=1)
    assert size.obstacle == expected


def test_skin_on_one_side_shows_less_growth_than_skin_all_round(first):
    border, shape = create_border(trace(first[1])), (77, 102)
    lags = []
    for column_count in (102, 50):
        is_shared = np.broadcast_to(np.arange(shape[1]) < column_count, shape)
        flow = Flow(np.zeros(shape, complex), is_shared.astype(np.float32), is_shared, 5)
        lags.append(measure_lag_per_growth(flow, border))
    assert lags[1] == pytest.approx(lags[0] / 2, rel=0.3)


def test_a_much_larger_later_outline_is_never_reported_as_steady(first):
    result = dermalens.analyse(first[0])
    outline = np.array(result.to_dict()["lesion"]["outline"])
    wider = result.corrected(outline=(outline + 0.4 * (outline - outline.mean(0))).tolist())
    change = dermalens.compare(result, wider).to_dict()
    assert change["area_ratio"] is None
    assert "two outlines differ in size" in change["summary"]

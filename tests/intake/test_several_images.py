"""Files that hold less or more than one whole photo."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import dermalens
from dermalens.intake.photo import open_picture
from tests.drawing import as_dicom, jaccard, saved
from tools.synthetic import draw_lesion

NAEVUS, OTHER = (draw_lesion(size=(384, 288), irregularity=each, hairs=0) for each in (0, 1))


def get_refusal_code(source):
    with pytest.raises(dermalens.Refusal) as refused:
        open_picture(source)
    return refused.value.code


@pytest.mark.parametrize("gutter", ["white", "black", (60, 60, 66)])
@pytest.mark.parametrize("corner", [(400, 8), (8, 304)])
def test_a_second_panel_is_reported_and_can_be_picked(gutter, corner):
    figure = Image.new("RGB", (corner[0] + 392, corner[1] + 296), gutter)
    figure.paste(NAEVUS[0], (8, 8))
    figure.paste(OTHER[0], corner)
    result = dermalens.analyse(figure)
    assert "several_lesions" in [reason.code for reason in result.analysis.advice.reasons]
    picked = result.corrected(point=(corner[0] + 192, corner[1] + 144))
    assert jaccard(picked.mask().crop((*corner, corner[0] + 384, corner[1] + 288)), OTHER[1]) > 0.8


@pytest.mark.parametrize(("gap", "other_x"), [(16, 0), (16, 400), (0, 384)])
def test_the_panel_most_likely_to_show_a_cancer_is_analysed(gap, other_x):
    photos = [NAEVUS[0], OTHER[0].point(lambda level: 0.9 * level)]
    alone = [dermalens.analyse(each).analysis.verdict.malignant for each in photos]
    figure = Image.new("RGB", (768 + gap, 288), "white")
    figure.paste(photos[0], (384 + gap - other_x, 0))
    figure.paste(photos[1], (other_x, 0))
    analysis = dermalens.analyse(figure).analysis
    assert analysis.verdict.malignant == pytest.approx(max(alone), rel=0.01)
    assert "several_lesions" in [note.code for note in analysis.measured.warnings]


def test_a_drawn_outline_chooses_its_panel():
    figure = Image.new("RGB", (784, 288), "white")
    figure.paste(NAEVUS[0], (0, 0))
    figure.paste(NAEVUS[0], (400, 0))
    outline = [(530, 80), (650, 80), (650, 200), (530, 200)]
    assert dermalens.analyse(figure, outline=outline).mask().getbbox()[0] > 400


def test_a_small_second_panel_is_reported():
    figure = Image.new("RGB", (540, 288), "black")
    figure.paste(NAEVUS[0], (0, 0))
    figure.paste(OTHER[0].resize((136, 102)), (400, 0))
    warnings = dermalens.analyse(figure).analysis.measured.warnings
    assert "several_lesions" in [note.code for note in warnings]


def test_a_crosshair_is_no_seam():
    photo = NAEVUS[0].copy()
    ImageDraw.Draw(photo).line((192, 0, 192, 288), (60, 60, 60), width=2)
    assert open_picture(photo).photo().other_panels == ()


@pytest.mark.parametrize("background", [(28, 28, 30), (238, 238, 240), (20, 90, 80)])
@pytest.mark.parametrize("file_format", ["PNG", "JPEG"])
def test_a_screenshot_is_cut_to_its_photo(background, file_format):
    screen = Image.new("RGB", (384, 820), background)
    screen.paste(NAEVUS[0], (0, 270))
    for top in (10, 50, 780):
        ImageDraw.Draw(screen).text((14, top), "Today 09:12   Share  Edit", "grey", font_size=18)
    photo = open_picture(saved(screen, file_format, quality=90)).photo()
    assert photo.region == pytest.approx((0, 270, 384, 558), abs=0 if file_format == "PNG" else 6)
    assert photo.other_panels == ()


def test_screenshot_with_toolbars_and_wallpaper_keeps_the_full_detail_of_its_photo():
    screen = Image.new("RGB", (1080, 2340), (7, 94, 84))
    screen.paste((236, 229, 221), (0, 230, 1080, 2150))
    screen.paste(NAEVUS[0], (300, 800))
    photo = open_picture(saved(screen, "PNG", compress_level=1)).photo()
    assert np.array_equal(photo.pixels, NAEVUS[0])


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
@pytest.mark.parametrize("subsampling", [0, 2])
def test_a_jpeg_that_ends_early_with_an_end_marker_is_damaged(share, subsampling):
    data = saved(OTHER[0], "JPEG", quality=90, subsampling=subsampling)
    assert get_refusal_code(data[: int(share * len(data))] + b"\xff\xd9") == "damaged_file"


@pytest.mark.parametrize("file_format", ["TIFF", "PNG", "WEBP"])
def test_a_file_of_two_images_is_refused(file_format):
    data = saved(NAEVUS[0].copy(), file_format, save_all=True, append_images=[OTHER[0].copy()])
    assert get_refusal_code(data) == "several_images"


def test_a_dicom_file_of_two_frames_is_refused():
    pixels = np.stack([NAEVUS[0], OTHER[0]]).tobytes()
    assert (
        get_refusal_code(as_dicom(NAEVUS[0], NumberOfFrames=2, PixelData=pixels))
        == "several_images"
    )


def test_a_thumbnail_is_not_a_second_image():
    data = saved(
        NAEVUS[0].copy(), "TIFF", save_all=True, append_images=[NAEVUS[0].resize((160, 120))]
    )
    assert np.array_equal(open_picture(data).photo().pixels, NAEVUS[0])

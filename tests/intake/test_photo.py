import numpy as np
import pytest
from PIL import Image

from dermalens.intake.photo import open_picture
from tests.drawing import RADIUS, SKIN, disc, painted, saved

PIXELS = painted((disc(60), "dark_brown"))


def test_transparent_pixels_are_neither_skin_nor_black():
    rgba = np.dstack([PIXELS, np.full(RADIUS.shape, 255, np.uint8)])
    rgba[RADIUS > 210] = 0
    photo = open_picture(saved(rgba, "PNG")).photo()
    assert not photo.opaque[0, 0]
    assert tuple(photo.pixels[0, 0]) == SKIN


@pytest.mark.parametrize("shade", ["black", "white"])
def test_points_map_back_to_the_original_across_bars(shade):
    screenshot = Image.new("RGB", (1000, 576), shade)
    screenshot.paste(Image.fromarray(PIXELS).resize((768, 576)), (100, 0))
    screenshot.paste("grey", (920, 10, 990, 60))  # a button on the bar
    corners = open_picture(screenshot).photo().to_original(np.array([[0, 0], [384, 288]]))
    assert corners.tolist() == [[100, 0], [868, 576]]


@pytest.mark.parametrize(
    ("mode", "file_format"), [("P", "PNG"), ("CMYK", "JPEG"), ("CMYK", "TIFF")]
)
def test_other_colour_modes_keep_their_colours(mode, file_format):
    image = Image.fromarray(PIXELS)
    data = saved(image.quantize() if mode == "P" else image.convert(mode), file_format)
    assert np.abs(open_picture(data).photo().pixels - PIXELS.astype(float)).mean() < 1


def test_burnt_out_skin_is_not_a_bar():
    pixels = painted((disc(90), "dark_brown"), skin=(255, 252, 250))
    assert open_picture(pixels).photo().region == (0, 0, 384, 288)


@pytest.mark.parametrize("array", [PIXELS.transpose(2, 0, 1), PIXELS * 1.0, PIXELS.astype(int)])
def test_an_ambiguous_array_is_an_error(array):
    with pytest.raises(ValueError, match="An array must"):
        open_picture(array)

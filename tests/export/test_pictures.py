import dataclasses

import numpy as np
import pytest
from PIL import Image

from dermalens.export import pictures
from dermalens.segment.outline import trace
from tests.drawing import disc, jaccard, painted, photo_of, saved


@pytest.mark.parametrize("scale", [1, 5])
def test_the_mask_is_neither_shifted_nor_swollen(result, scale):
    photo, lesion = photo_of(painted(), scale), disc(40, x=60, y=-30)
    located = dataclasses.replace(
        result.analysis.measured.located, photo=photo, outline=trace(lesion)
    )
    mask = np.asarray(pictures.lesion_mask(located))
    assert set(np.unique(mask)) == {0, 255}
    assert jaccard(mask, np.kron(lesion, np.ones((scale, scale)))) > 0.98


def test_the_colour_layer_lies_on_the_lesion(result):
    layer = result.layers()["colours"]
    left, top, right, bottom = map(round, layer.box)
    cover = Image.new("L", result.mask().size)
    cover.paste(layer.image.getchannel("A").resize((right - left, bottom - top)), (left, top))
    assert np.asarray(result.mask())[np.asarray(cover) > 127].all()
    assert jaccard(cover, result.mask()) > 0.7


def test_a_preview_is_upright_and_carries_no_exif(mole):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "The photographer"})
    preview = pictures.preview(saved(mole, "JPEG", exif=exif))
    assert preview.size == mole.size[::-1]
    assert b"photographer" not in pictures.encoded(preview, "JPEG")

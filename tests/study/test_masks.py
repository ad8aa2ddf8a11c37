import numpy as np
import pytest
from PIL import Image

from dermalens.export.pictures import encoded
from dermalens.study.masks import decode_mask

EXPECTED = np.pad(np.ones((10, 20), bool), 10)


@pytest.mark.parametrize(
    "pixels",
    [
        EXPECTED,
        EXPECTED.astype(np.uint8),
        np.where(EXPECTED, 65535, 300).astype(np.uint16),
        EXPECTED[..., None] * np.uint8([0, 0, 1]),
        EXPECTED[..., None] * np.uint8([0, 0, 0, 255]),
    ],
    ids=["1-bit", "labels", "16-bit", "blue", "black on transparent"],
)
def test_mask_encodings_agree(pixels):
    assert (decode_mask(encoded(Image.fromarray(pixels), "PNG"), (40, 30)) == EXPECTED).all()


@pytest.mark.parametrize(
    ("pixels", "message"), [(EXPECTED.T, "proportions"), (EXPECTED < 0, "empty")]
)
def test_unusable_mask_is_an_error(pixels, message):
    with pytest.raises(ValueError, match=message):
        decode_mask(encoded(Image.fromarray(pixels), "PNG"), (40, 30))

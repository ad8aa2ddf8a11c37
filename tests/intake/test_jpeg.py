import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dermalens.intake.photo import open_picture
from dermalens.types import Refusal
from tests.drawing import saved
from tools.synthetic import draw_lesion

PHOTO = draw_lesion(size=(200, 150))[0]
END_MARKER = b"\xff\xd9"
FILES = [
    saved(PHOTO, "JPEG", quality=90),
    saved(PHOTO, "JPEG", quality=90, progressive=True),
    saved(PHOTO, "JPEG", quality=90, restart_marker_rows=1, subsampling=0),
    saved(PHOTO.convert("CMYK"), "JPEG", quality=90),
]


@pytest.mark.parametrize("index", range(len(FILES)))
@pytest.mark.parametrize("ending", [b"", b"\xff" * 9, bytes(500), END_MARKER + b"trailer"])
def test_complete_scan_needs_no_end_marker(index, ending):
    data = FILES[index]
    expected = open_picture(data).image
    assert np.array_equal(open_picture(data.removesuffix(END_MARKER) + ending).image, expected)


@given(
    st.sampled_from(FILES),
    st.floats(0.1, 0.98),
    st.sampled_from([b"", END_MARKER, bytes(30_000), b"\xff" * 999, b"\xff" * 999 + END_MARKER]),
)
def test_truncated_file_is_refused_whatever_follows(data, share, ending):
    with pytest.raises(Refusal, match="cut short"):
        open_picture(data[: round(share * len(data))] + ending)


def test_mid_grey_corner_is_not_truncation():
    image = PHOTO.copy()
    image.paste((128, 128, 128), (0, 96, 200, 150))
    assert open_picture(saved(image, "JPEG")).original_size == image.size

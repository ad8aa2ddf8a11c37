import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dermalens.intake.suffixes import PHOTO_SUFFIXES
from dermalens.study.matching import Names


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("patientA/IMG_0001.jpg", "patientA/IMG_0001.jpg"),
        ("C:\\Photos\\PATIENTA\\img_0001", "patientA/IMG_0001.jpg"),
        ("./IMG_0001", "patientA/IMG_0001.jpg"),
        ("patientB/IMG_0001.jpg", None),
        ("ISIC_1", "ISIC_1_segmentation.png"),
        ("Jose\u0301", "Jos\u00e9.HEIC"),
        ("b.png", "b.png"),
    ],
)
def test_find_matches_directories_and_spellings(name, expected):
    paths = ["patientA/IMG_0001.jpg", "ISIC_1_segmentation.png", "Jos\u00e9.HEIC", "b.png", "b.jpg"]
    assert Names(paths).find(name) == expected


def test_ambiguous_id_is_an_error():
    with pytest.raises(ValueError, match=r"x could be a/x\.jpg or b/x\.jpg"):
        Names(["a/x.jpg", "b/x.jpg"]).find("x")


def test_two_ids_cannot_share_a_file():
    with pytest.raises(ValueError, match="a/x and b/x both match"):
        Names(["x.jpg"]).match_all(["a/x", "b/x"])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.sets(st.tuples(*[st.text("abé. 1", min_size=1, max_size=3).map("p{}q".format)] * 2)),
    st.sampled_from(PHOTO_SUFFIXES),
)
def test_each_id_finds_its_own_file_or_none(pairs, suffix):
    ids = sorted("/".join(pair) for pair in pairs)
    present = {name: f"root/{name}{suffix}" for name in ids[::2]}
    assert Names(present.values()).match_all(ids) == present

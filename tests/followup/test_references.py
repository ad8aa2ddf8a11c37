import pytest
from PIL import Image, ImageDraw

from dermalens.export.scales import build_scale_proposals
from tools.synthetic import draw_lesion

CENTRE = (600, 450)


@pytest.fixture(scope="module")
def photo():
    return draw_lesion(size=(1200, 900), radius_share=0.12, irregularity=0, seed=1)[0]


def test_a_round_lesion_and_hairs_offer_no_scale(photo):
    assert build_scale_proposals(photo, CENTRE) == []


@pytest.mark.parametrize(("pitch", "degrees", "millimetres"), [(55, 25, 1), (26, 100, 0.5)])
def test_a_ruler_gives_its_pitch(photo, pitch, degrees, millimetres):
    marks = Image.new("L", photo.size)
    for index in range(9):
        x = 380 + index * pitch
        ImageDraw.Draw(marks).rectangle((x, 740, x + 3, 790 if index % 5 == 0 else 770), fill=230)
    marked = photo.copy()
    marked.paste("black", mask=marks.rotate(degrees, Image.Resampling.BICUBIC))
    [ruler] = build_scale_proposals(marked, CENTRE)
    assert (ruler["kind"], ruler["millimetres"]) == ("ruler", millimetres)
    assert ruler["pixels"] == pytest.approx(pitch, rel=0.01)


@pytest.mark.parametrize("colour", ["#2060c0", "#b8b8b8", "#a05a28"])
def test_a_tilted_disc_gives_its_longest_diameter(photo, colour):
    marked = photo.copy()
    ImageDraw.Draw(marked).ellipse((850, 200, 1049, 369), fill=colour)
    [disc] = build_scale_proposals(marked, CENTRE)
    assert (disc["kind"], disc["pixels"]) == ("disc", pytest.approx(200, rel=0.015))

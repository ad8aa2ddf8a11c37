import pytest

from tests.drawing import PAINTS, X, disc, painted, reading_of

LESION = disc(100)


def half(method, paint):
    return reading_of(method, painted((LESION, "light_brown"), (LESION & (X > 0), paint)), LESION)


@pytest.mark.parametrize("method", ["seidenari-palette", "barata-mixtures", "stolz-colours"])
@pytest.mark.parametrize("colour", ["red", "dark_brown", "blue_grey", "black"])
def test_each_colour_gets_its_name(method, colour):
    named = half(method, (200, 80, 100) if colour == "red" else colour)  # as cameras render blood
    assert (named[colour], named["light_brown"]) == pytest.approx((0.5, 0.5), abs=0.06)


@pytest.mark.parametrize(
    ("method", "paint", "name"),
    [
        ("sboner", "dark_brown", "dark_brown"),
        ("sboner", "red", "reddish"),
        ("sboner", "blue_grey", "whitish_veil"),
        ("ogorzalek", "white", "white"),
        ("ogorzalek", "black", "black"),
        ("ogorzalek", "blue_grey", "blue_grey"),
        ("dark-areas", (20, 15, 15), "absolute_share"),
        ("dark-areas", "dark_brown", "relative_share"),
        ("grey-areas", (100, 100, 110), "grey_share"),
        ("fuzzy-blues", (40, 45, 80), "dark_blue"),
        ("fuzzy-blues", (130, 150, 190), "light_blue"),
        ("fuzzy-blues", (160, 120, 170), "lavender"),
        ("celebi-veil", "blue_grey", "veil_share"),
        ("patch-veil", "blue_grey", "veil_share"),
        ("region-veil", "blue_grey", "veil_share"),
        ("chen-histograms", (80, 75, 95), "melanoma_colours"),
    ],
)
def test_half_a_lesion_in_a_colour_is_detected_and_tan_is_not(method, paint, name):
    assert half(method, PAINTS.get(paint, paint))[name] == pytest.approx(0.5, abs=0.06)
    assert half(method, "light_brown")[name] < 0.02

import io
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import dermalens
from dermalens import vocabulary
from dermalens.export.applied import build_legend, label_quantities
from dermalens.literature import catalogue
from dermalens.literature.apply import Applied
from dermalens.literature.features.reading import Quantity
from dermalens.literature.labels import format_label, format_value
from dermalens.literature.listing import FUNCTIONS
from dermalens.study.listing import describe_method
from tests.drawing import disc, painted, reading_of


def test_options_accept_every_segmenter_of_the_catalogue():
    assert catalogue.names("segmenters") == vocabulary.SEGMENTERS


def test_every_name_has_a_function_one_sentence_and_a_citation():
    assert tuple(FUNCTIONS) == catalogue.names(*catalogue.FOR_PHOTOS)
    for description in map(describe_method, FUNCTIONS):
        assert description["summary"].endswith(".")
        assert "et al." not in description["summary"]
        assert re.search(r"“.+”\. .+, 20\d\d\.|Dermalens's own", description["citation"])


def test_the_default_analysis_imports_no_method():
    program = "import sys, dermalens; dermalens.analyse; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "dermalens.pipeline" in modules
    assert [name for name in modules if name.endswith(".registry") and "dermalens" in name] == []


@pytest.mark.parametrize("name", catalogue.HAND_MADE_FEATURES)
def test_whatever_a_feature_draws_is_in_its_legend_and_its_labels_differ(name):
    reading = reading_of(name, painted((disc(30), "dark_brown"), (disc(12, 9), "black")), disc(30))
    applied = Applied(name, reading, painted())
    labels = [entry["label"] for entry in build_legend(applied)]
    assert all(labels)
    assert labels or reading.picture is None
    assert bool(catalogue.METHODS[name].lines) == bool(len(reading.lines))
    assert len({each["label"] for each in label_quantities(applied)}) == len(reading.quantities)


@pytest.mark.parametrize(
    ("method", "quantity", "expected"),
    [
        ("kmeans-colours", Quantity("share_1", 0.149, "share"), "Colour 1 = 14.9%"),
        (
            "grey-areas",
            Quantity("grey_grey", 50.62, "levels"),
            "Grey areas: mean brightness = 50.6 of 255",
        ),
        ("size", Quantity("area", 12345.6, "px²"), "Area = 12,346 px²"),
        ("size", Quantity("diameter_mm", None, "mm"), "Diameter, to scale = none"),
        ("pellacani", Quantity("score", 1, "points"), "Score = 1 point"),
    ],
)
def test_a_quantity_reads_without_repeating_its_unit(method, quantity, expected):
    assert f"{format_label(method, quantity.name)} = {format_value(quantity)}" == expected


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_flat_field_takes_a_greyscale_reference_like_a_colour_one(mole, drawn, dtype):
    width, height = drawn[0].size
    grey = np.tile(np.linspace(90, 150, width).astype(np.uint8), (height, 1))
    Image.fromarray(grey.astype(dtype) * (np.iinfo(dtype).max // 255)).save(
        file := io.BytesIO(), "PNG"
    )
    from_grey, from_colour = (
        dermalens.apply("flat-field", mole, reference=reference).values
        for reference in (file.getvalue(), np.dstack([grey] * 3))
    )
    assert from_grey == pytest.approx(from_colour, rel=0.02)

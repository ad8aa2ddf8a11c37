import dataclasses

import numpy as np
import pytest
from skimage.color import rgb2luv
from skimage.feature import graycomatrix, graycoprops

from dermalens.hosts.native import runtime
from dermalens.literature.features.border_descriptors import find_peripheries
from dermalens.literature.features.embedding import compute_embedding
from dermalens.models.request import Request
from tests.drawing import RADIUS, SHAPE, X, Y, disc, painted, reading_of, specimen_of


def test_region_ratios_agree_with_scikit_images_matrices():
    noise = np.random.default_rng(0).normal(0, np.where(RADIUS < 80, 24, 8), SHAPE)
    pixels = np.dstack([np.clip(130 + noise, 0, 255).astype(np.uint8)] * 3)
    specimen, contrasts = specimen_of(pixels, disc(80)), {}
    for name, region in find_peripheries(specimen).items():
        levels = np.where(region, specimen.grey // 8, 32).astype(np.uint8)
        counts = graycomatrix(levels, [1], np.arange(4) * np.pi / 4, 33, symmetric=True)
        contrasts[name] = graycoprops(counts[:32, :32].sum(3, keepdims=True), "contrast").item()
    reading = reading_of("glcm-regions", pixels, disc(80))
    outer, inner = contrasts["outer"], contrasts["inner"]
    assert reading["contrast_outer_over_inner"] == pytest.approx(outer / inner)
    assert reading["contrast_outer_minus_inner"] == pytest.approx(outer - inner)


def test_psnr_of_two_colours_follows_from_their_distance_in_cieluv():
    """Across the line between the halves, every pixel meets the other colour."""
    colours = np.array([(178, 126, 92), (92, 104, 130)], np.uint8)
    mask = (np.abs(X) < 100) & (np.abs(Y) < 60)
    pixels = painted((mask, tuple(colours[0])), (mask & (X > 0), tuple(colours[1])))
    squared_error = (np.diff(rgb2luv(colours)[:, 1:], axis=0) ** 2).sum()
    reading = reading_of("schmid-saugeon", pixels, mask)
    expected = 10 * np.log10(255**2 / squared_error)
    assert reading["colour_psnr_across"] == pytest.approx(expected, abs=0.7)
    assert reading["colour_psnr_best"] > expected + 15
    assert reading["shape_psnr_best"] == 60


def test_lius_360_sectors_see_the_melanin_gap_between_two_halves():
    pixels = painted((disc(104), (199, 120, 90)), (disc(104) & (X > 0), (99, 60, 45)))
    reading = reading_of("liu", pixels, disc(100))
    assert reading["melanin_360_best"] == pytest.approx(0, abs=0.1)
    assert reading["melanin_360_across"] == pytest.approx(100 * np.log10(200 / 100), rel=0.03)
    assert reading["area_360_across"] == pytest.approx(0, abs=0.01)


def embed_with_outputs(outputs):
    async def infer(_):
        return outputs

    request = Request("classifier", np.zeros((1, 2, 2, 3), np.uint8))
    specimen = dataclasses.replace(specimen_of(painted(), disc(9)), classifier_request=request)
    return runtime.run_synchronously(compute_embedding(specimen, infer))


def test_the_embedding_is_the_classifiers_output_in_order():
    reading = embed_with_outputs({"embedding": np.arange(1152.0)[None]})
    assert (reading["component_1"], reading["component_1152"]) == (0, 1151)


def test_a_classifier_without_the_output_is_named_as_the_cause():
    with pytest.raises(ValueError, match="has no output named embedding: export the classifier"):
        embed_with_outputs({"logits": np.zeros((1, 8))})

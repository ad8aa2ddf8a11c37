import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from skimage.filters import threshold_otsu
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA

from dermalens.literature import catalogue
from dermalens.literature.segment import dbscan
from dermalens.literature.segment.classical import cleared, segment
from dermalens.literature.segment.regions import quadtree
from dermalens.literature.segment.registry import SEGMENTERS
from dermalens.preprocess.frame import field_of_view
from dermalens.segment.outline import choose_lesion
from dermalens.segment.overlap import Overlap
from tests.drawing import RADIUS, SHAPE, disc, ellipse, jaccard, painted
from tools.synthetic import draw_lesion

CLASSICAL = [name for name in catalogue.names("segmenters") if name != "network"]
EVERYWHERE = np.ones(SHAPE, bool)


@pytest.mark.parametrize("name", CLASSICAL)
def test_it_finds_a_lesion_behind_hair_and_a_lens_frame(name):
    image, truth = draw_lesion(size=SHAPE[::-1], irregularity=0.3, radius_share=0.2, hairs=4)
    pixels = np.array(image)
    pixels[RADIUS > 190] = 6
    found = segment(SEGMENTERS[name], pixels, field_of_view(pixels))
    assert jaccard(choose_lesion(found)[0], truth) > 0.8


@pytest.mark.parametrize("name", CLASSICAL)
def test_flat_skin_and_a_narrow_photo_raise_nothing(name):
    assert segment(SEGMENTERS[name], painted(), EVERYWHERE).shape == SHAPE
    strip = painted((ellipse(60, 30), "dark_brown"))[96:193]
    found = segment(SEGMENTERS[name], strip, EVERYWHERE[96:193])
    assert jaccard(found, ellipse(60, 30)[96:193]) > 0.75


def two_lesions(seed):
    halves = [draw_lesion(size=(384, 384), radius_share=0.3, seed=seed + n)[0] for n in (0, 9)]
    photo = np.asarray(Image.fromarray(np.hstack(halves)).reduce(2))
    points = dbscan.dark_pixels(photo)
    return points ^ (np.random.default_rng(seed).random(points.shape) < 0.01)


@pytest.mark.parametrize("seed", range(3))
def test_bd_dbscan_finds_dbscans_lesions_with_a_seventh_of_its_queries(seed):
    points = two_lesions(seed)
    theirs = DBSCAN(dbscan.RADIUS, min_samples=dbscan.FEWEST_NEIGHBOURS).fit(np.argwhere(points))
    ours = dbscan.boundary_driven_dbscan(points)
    labels = ours.labels[points]
    assert labels.max() == theirs.labels_.max() + 1 >= 2
    for label in range(labels.max()):
        cluster = theirs.labels_ == label
        assert jaccard(labels == np.bincount(labels[cluster]).argmax(), cluster) > 0.99
    assert ours.queries <= points.sum() / 7


def test_a_frame_leaves_no_trace():
    pixels = painted((disc(60), "dark_brown"), (RADIUS > 170, "black"))
    skin = cleared(pixels, field_of_view(pixels))[~ndimage.binary_dilation(disc(64))[::2, ::2]]
    assert np.ptp(skin, axis=0).max() <= 3


def test_a_quadtree_is_coarse_where_the_picture_is_even():
    leaves = quadtree(painted((disc(70), "black")).astype(np.float32))
    areas = np.bincount(leaves.ravel())[leaves]
    assert areas[0, 0] == areas[144, 192] == 32**2
    assert np.median(areas[np.abs(RADIUS - 70) < 0.5]) == 4


def test_overlap_of_a_square_with_its_own_half():
    whole, half = np.arange(10) < 8, np.arange(10) < 4
    assert Overlap.between(half, whole) == Overlap(0.5, 0.5, 1, 0.5, pytest.approx(2 / 3))


def test_an_adaptive_level_follows_a_shadow_that_defeats_a_global_one():
    lesions = disc(40, -110) | disc(40, 110)
    light = np.linspace(0.35, 1, SHAPE[1])[:, None]
    pixels = (painted((lesions, (120, 80, 70))) * light).astype(np.uint8)[::2, ::2]
    adaptive, fixed = (SEGMENTERS[name](pixels) for name in ("adaptive-threshold", "otsu"))
    assert jaccard(adaptive, lesions[::2, ::2]) > 0.85
    assert jaccard(fixed, lesions[::2, ::2]) < 0.5


def test_the_first_component_is_thresholded_as_by_scikit_learn_and_scikit_image():
    pixels = np.asarray(draw_lesion(size=(192, 144), hairs=0)[0])
    analysis = PCA(1).fit(pixels.reshape(-1, 3))
    plane = ndimage.gaussian_filter(pixels @ np.abs(analysis.components_[0]), 1)
    assert jaccard(SEGMENTERS["pct-threshold"](pixels), plane < threshold_otsu(plane)) > 0.99

"""The baseline for speed: what a scikit-image tutorial would do with a lesion."""

import io

import numpy as np
from PIL import Image
from skimage import color, feature, filters, measure, restoration
from skimage.morphology import black_tophat, disk
from sklearn.cluster import KMeans


def textbook(jpeg: bytes) -> object:
    """Hair removal, threshold, shape, colours and texture, at full size and with no classifier."""
    pixels = np.asarray(Image.open(io.BytesIO(jpeg)))
    hair = black_tophat(color.rgb2gray(pixels), disk(3)) > 0.1
    clean = restoration.inpaint_biharmonic(pixels, hair, channel_axis=-1)
    grey = color.rgb2gray(clean)
    regions = measure.regionprops(measure.label(grey < filters.threshold_otsu(grey)))
    lesion = max(regions, key=lambda region: region.area)
    colours = KMeans(6, n_init=1, random_state=0).fit(clean[lesion.slice][lesion.image])
    pairs = feature.graycomatrix((grey[lesion.slice] * 255).astype(np.uint8), [1], [0])
    return lesion.perimeter, lesion.solidity, colours, feature.graycoprops(pairs)

"""A vote among the classical segmenters."""

import numpy as np
from scipy import ndimage

from dermalens.literature.segment import clustering, dbscan, regions, thresholding
from dermalens.segment.outline import choose_lesion
from dermalens.types import Mask, Pixels

VOTERS = (
    *(thresholding.gradient, thresholding.otsu, dbscan.bd_dbscan),
    *(clustering.kmeans, clustering.fuzzy_cmeans, clustering.median_cut),
    *(regions.region_growing, regions.chan_vese, regions.split_and_merge),
)
VOTE_SIGMA, VOTE_SHARE = 3.0, 0.3


def fusion(pixels: Pixels) -> Mask:
    """The pixels that three in ten of nine classical segmenters take in, smoothed.

    After Celebi et al.'s fusion of thresholds, 2009. A minority is enough,
    because dermatologists draw outside the pigment and most of these methods inside it.
    `adaptive-threshold` and `pct-threshold` do not vote.
    """
    masks = [choose_lesion(ndimage.binary_opening(voter(pixels)))[0] for voter in VOTERS]
    return np.asarray(ndimage.gaussian_filter(np.mean(masks, axis=0), VOTE_SIGMA) > VOTE_SHARE)

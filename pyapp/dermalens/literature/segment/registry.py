"""The function behind each classical segmenter's name."""

from collections.abc import Mapping

from dermalens.literature.segment import clustering, dbscan, fusion, regions, thresholding
from dermalens.literature.segment.classical import Segmenter

SEGMENTERS: Mapping[str, Segmenter] = {
    "gradient": thresholding.gradient,
    "bd-dbscan": dbscan.bd_dbscan,
    "otsu": thresholding.otsu,
    "adaptive-threshold": thresholding.threshold_adaptively,
    "pct-threshold": thresholding.threshold_first_component,
    "kmeans": clustering.kmeans,
    "fuzzy-cmeans": clustering.fuzzy_cmeans,
    "region-growing": regions.region_growing,
    "chan-vese": regions.chan_vese,
    "median-cut": clustering.median_cut,
    "split-merge": regions.split_and_merge,
    "fusion": fusion.fusion,
}

"""The `segment` of a `pipeline.Host`."""

from dermalens.types import Mask, Pixels


def run_segmenter(name: str, pixels: Pixels, visible: Mask) -> Mask:
    # The default analysis needs none of these modules, and the page does not download them for it.
    from dermalens.literature.segment import classical, registry  # noqa: PLC0415

    return classical.segment(registry.SEGMENTERS[name], pixels, visible)

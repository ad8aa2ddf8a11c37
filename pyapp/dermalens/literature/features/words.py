"""A lesion as a bag of visual words."""

import numpy as np

from dermalens.literature.features.patches import Patches
from dermalens.literature.features.reading import BITS, SHARE, Reading, entropy, in_unit, numbered
from dermalens.literature.features.specimen import Specimen
from dermalens.models.request import Infer, scores_of
from dermalens.types import Plane

WORD_SIDE = 12


def describe_patches(specimen: Specimen) -> tuple[Patches, Plane]:
    """For each patch: its mean colour and its spread in CIELAB, and its lines and holes."""
    patches, fine = Patches.over(specimen.mask, WORD_SIDE), specimen.texture.fine
    lab = patches.cut(np.moveaxis(specimen.lesion.lab, 0, -1))
    detail = patches.cut(np.dstack([np.maximum(fine.across, 0), np.maximum(-fine.along, 0)]))
    return patches, np.c_[lab.mean(1), np.log(lab.std(1) + 0.3), np.log(detail.mean(1) + 0.05)]


async def bag_of_features(specimen: Specimen, infer: Infer) -> Reading:
    """The share of the lesion's 12-pixel patches that is nearest to each of 48 visual words.

    Oliveira et al., Feature extraction. The words are k-means clusters of colour and fine detail,
    fitted to many lesions, darkest first.
    """
    patches, descriptors = describe_patches(specimen)
    distances = await scores_of(infer, "words", descriptors)
    words = distances.argmin(1)
    counts = np.bincount(words, minlength=distances.shape[1])
    return Reading(
        in_unit(BITS, {"entropy": entropy(counts)}) + numbered("word", SHARE, counts / len(words)),
        patches.paint(words.astype(np.float32) + 1),
    )

"""What the classifier's frozen blocks see in a lesion, as features for a user's own model."""

from dermalens.literature.features.reading import Reading, numbered
from dermalens.literature.features.specimen import Specimen
from dermalens.models.request import Infer

ACTIVATION = "activation"


async def compute_embedding(specimen: Specimen, infer: Infer) -> Reading:
    """The 1,152 numbers by which the classifier's pretrained network describes the lesion.

    They are the last frozen block's class token, and the mean and standard deviation of its
    patches. Those blocks were never trained on skin. No single number has a meaning of its own.
    """
    if specimen.classifier_request is None:
        raise ValueError("specimen.classifier_request must be set to compute the embedding")
    outputs = await infer(specimen.classifier_request)
    if "embedding" not in outputs:
        raise ValueError(
            "classifier.onnx has no output named embedding: export the classifier again with this "
            "version of Dermalens, or use the shipped models"
        )
    return Reading(numbered("component", ACTIVATION, outputs["embedding"][0]))

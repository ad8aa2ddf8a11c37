import pytest

import dermalens
from tools.synthetic import draw_lesion


@pytest.fixture(scope="session")
def low_result():
    """A drawn naevus, with the classifier's outputs replaced by those of a certain naevus."""
    image = draw_lesion(size=(600, 450), irregularity=0)[0]
    result = dermalens.analyse(image, modality="dermoscopic")
    outputs = result.analysis.outputs
    outputs["logits"][0] = [-9, 9, -9, -9, -9, -9, -9, -9]
    outputs["novelty"][0], outputs["findings"][0] = 0, -9
    return result.corrected()

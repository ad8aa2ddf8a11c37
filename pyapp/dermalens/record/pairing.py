"""One verdict from the clinical and the dermoscopic photos of a visit."""

import math
from dataclasses import dataclass
from statistics import fmean

from dermalens.advice.bands import Prediction
from dermalens.models.calibration import Bands
from dermalens.options import MODALITIES
from dermalens.schema.result import Analysed, Classifier
from dermalens.vocabulary import CANCERS, DIAGNOSES


@dataclass(frozen=True)
class CombinedVerdict:
    prediction: Prediction
    classifier: Classifier
    """Shaped like a result's `classifier`, and at the same prevalence as the dermoscopic one."""


def _normalise(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {code: weight / total for code, weight in weights.items()}


def combine_verdicts(results: list[Analysed]) -> CombinedVerdict | None:
    """None unless `results` hold both kinds of photo, analysed by the same networks."""
    usable = [each for each in results if "pairing" in each["classifier"]]
    kinds = [
        [each["classifier"] for each in usable if each["image"]["modality"] == modality]
        for modality in MODALITIES
    ]
    if not all(kinds) or len({each["provenance"]["models"]["classifier"] for each in usable}) > 1:
        return None
    shown = kinds[0][0]
    fitted_priors = shown["pairing"]["priors"]
    evidence = {
        code: math.exp(
            sum(fmean(each["pairing"]["logits"][code] for each in kind) for kind in kinds)
        )
        for code in DIAGNOSES
    }
    fitted, displayed = (
        _normalise({code: priors[code] * evidence[code] for code in DIAGNOSES})
        for priors in (fitted_priors, shown["priors"])
    )
    classifier: Classifier = {
        "probabilities": displayed,
        "melanoma": displayed["MEL"],
        "malignant": min(sum(displayed[code] for code in CANCERS), 1),
        "prevalence": shown["prevalence"],
        "priors": shown["priors"],
    }
    return CombinedVerdict(Prediction(fitted, Bands(**shown["pairing"]["limits"])), classifier)

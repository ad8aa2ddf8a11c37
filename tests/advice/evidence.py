"""Advice from made-up evidence, with no photo and no network."""

from dermalens.advice.bands import Prediction
from dermalens.advice.policy import PhotoEvidence, advise_on_photo
from dermalens.imaging.colour import SRGB_TO_LINEAR
from dermalens.models.calibration import Bands
from dermalens.options import Options
from dermalens.vocabulary import DIAGNOSES

LIMITS = Bands(low_melanoma=0.03, low_malignant=0.1, high_melanoma=0.3, high_malignant=0.6)


def advise(shares=None, signs="", clues="", photo=None, **options):
    """`shares` are probabilities, and a naevus has the rest. `signs` and `clues` list names."""
    probabilities = dict.fromkeys(DIAGNOSES, 0.0) | (shares or {})
    probabilities["NV"] += 1 - sum(probabilities.values())
    defaults = {
        "further_predictions": [],
        "modality": "dermoscopic",
        "is_validated": True,
        "flaws": [],
        "skin": SRGB_TO_LINEAR[[220, 180, 165]],
        "diameter_mm": None,
        "unanswered_findings": [],
    }
    evidence = PhotoEvidence(Prediction(probabilities, LIMITS), **defaults | (photo or {}))
    options["history"] = options.get("history", {}) | dict.fromkeys(signs.split(), True)
    options["findings"] = options.get("findings", {}) | dict.fromkeys(clues.split(), True)
    return advise_on_photo(Options(**options), evidence)


def get_outcome(advice):
    return advice.band, advice.within_days


def get_codes(advice):
    return [reason.code for reason in advice.reasons]

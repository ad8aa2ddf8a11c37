"""How diagnoses and lists read inside a sentence of advice."""

from collections.abc import Iterable

from dermalens.vocabulary import LABELS

DIAGNOSIS_PHRASES = {
    "MEL": "a melanoma",
    "NV": "a naevus",
    "BCC": "a basal cell carcinoma",
    "SCC": "a squamous cell carcinoma",
    "AKIEC": "an actinic keratosis or Bowen's disease",
    "BKL": "a seborrhoeic keratosis or a lentigo",
    "DF": "a dermatofibroma",
    "VASC": "a vascular lesion",
}


def join_labels(names: Iterable[str]) -> str:
    """The vocabulary's labels in lower case, separated by semicolons."""
    return "; ".join(LABELS[name][0].lower() + LABELS[name][1:] for name in names)

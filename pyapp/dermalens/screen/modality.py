"""The kind of photo, from the opinions of both networks."""

import math
from dataclasses import dataclass

from dermalens.models.request import Outputs
from dermalens.types import Modality

DOUBTFUL_PROBABILITY = 0.1  # of the other kind; from it, the more cautious advice is given
MAX_LOG_ODDS = 8.0  # so that one network's certainty cannot silence the other


@dataclass(frozen=True)
class ModalityJudgement:
    modality: Modality
    alternative: Modality | None = None
    """The other kind, where that cannot be ruled out."""


def judge_modality(scenes: dict[str, float], outputs: Outputs) -> ModalityJudgement:
    """Averages the log odds of the outline network and, once it has answered, the classifier."""
    opinions = [math.log((scenes["clinical"] + 1e-9) / (scenes["dermoscopic"] + 1e-9))]
    if "clinical" in outputs:  # a user's retrained classifier may predate this output
        opinions.append(float(outputs["clinical"][0]))
    log_odds = sum(max(-MAX_LOG_ODDS, min(each, MAX_LOG_ODDS)) for each in opinions) / len(opinions)
    is_disputed = min(opinions) < 0 < max(opinions)
    is_doubtful = is_disputed or 1 / (1 + math.exp(abs(log_odds))) > DOUBTFUL_PROBABILITY
    if log_odds > 0:
        return ModalityJudgement("clinical", "dermoscopic" if is_doubtful else None)
    return ModalityJudgement("dermoscopic", "clinical" if is_doubtful else None)

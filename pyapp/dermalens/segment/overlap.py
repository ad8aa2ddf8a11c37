"""How well one outline matches another."""

from dataclasses import dataclass

from dermalens.types import Mask


@dataclass(frozen=True)
class Overlap:
    """The defaults are those of an outline that was not found."""

    jaccard: float = 0
    border_error: float = 1
    """The area in one outline but not the other, over the reference's area."""
    precision: float = 0
    recall: float = 0
    f_measure: float = 0

    @classmethod
    def between(cls, found: Mask, reference: Mask) -> Overlap:
        shared, ours, theirs = (int(mask.sum()) for mask in (found & reference, found, reference))
        return cls(
            jaccard=shared / max(ours + theirs - shared, 1),
            border_error=(ours + theirs - 2 * shared) / max(theirs, 1),
            precision=shared / max(ours, 1),
            recall=shared / max(theirs, 1),
            f_measure=2 * shared / max(ours + theirs, 1),
        )

"""Works out every checklist that suits a photo, and says which do not apply to its lesion."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from dermalens.rules import dermoscopic, naked_eye
from dermalens.rules.checklist import Facts, Tally
from dermalens.rules.stolz import stolz
from dermalens.types import Modality
from dermalens.vocabulary import SITES

ORDINARY_SKIN = (None, "trunk", "limb", "scalp_neck")
ANY_SKIN = (*ORDINARY_SKIN, "face", "palm_sole")
ANYWHERE = (None, *SITES)


@dataclass(frozen=True)
class Rule:
    title: str
    work_out: Callable[[Facts], Tally]
    sites: Collection[str | None] = ORDINARY_SKIN
    melanocytic_only: bool = True

    def why_not(self, facts: Facts) -> str | None:
        if facts.site not in self.sites:
            if None not in self.sites:
                return "It applies only on palms and soles."
            return f"It does not apply at this site: {SITES[str(facts.site)].lower()}."
        if self.melanocytic_only and facts["melanocytic"].truth is False:
            return "It looks for melanoma, so it applies only to melanocytic lesions."
        return None

    def is_positive(self, facts: Facts) -> bool:
        """Whether it applies, and is positive whatever the unknown items turn out to be."""
        return not self.why_not(facts) and self.work_out(facts).positive.truth is True


NICE = Rule("Weighted seven-point (NICE)", naked_eye.nice, ANYWHERE, melanocytic_only=False)
NAKED_EYE_RULES = {
    "abcde": Rule("Naked-eye ABCDE", naked_eye.abcde, ANYWHERE, melanocytic_only=False),
    "nice": NICE,
}
DERMOSCOPIC_RULES = {
    "stolz": Rule("ABCD rule of dermoscopy", stolz),
    "seven_point_1998": Rule("Dermoscopic seven-point, 1998", dermoscopic.seven_point_1998),
    "seven_point_2011": Rule("Dermoscopic seven-point, 2011", dermoscopic.seven_point_2011),
    "menzies": Rule("Menzies method", dermoscopic.menzies),
    "three_point": Rule("Three-point", dermoscopic.three_point),
    "cash": Rule("CASH", dermoscopic.cash),
    "chaos_and_clues": Rule("Chaos and Clues", dermoscopic.chaos_and_clues, ANY_SKIN),
    "braaff": Rule("BRAAFF", dermoscopic.braaff, ["palm_sole"]),
}
RULES: dict[Modality, dict[str, Rule]] = {
    "dermoscopic": DERMOSCOPIC_RULES | NAKED_EYE_RULES,
    "clinical": NAKED_EYE_RULES,
}


@dataclass(frozen=True)
class Scored:
    title: str
    tally: Tally
    why_not: str | None
    confirmed: bool
    """It applies, and is positive on what a clinician has set, whatever the software found."""


def score_all(modality: Modality, facts: Facts, confirmed: Facts) -> dict[str, Scored]:
    def score(rule: Rule) -> Scored:
        why_not = rule.why_not(facts)
        by_clinician = not why_not and rule.is_positive(confirmed)
        return Scored(rule.title, rule.work_out(facts), why_not, by_clinician)

    return {name: score(rule) for name, rule in RULES[modality].items()}

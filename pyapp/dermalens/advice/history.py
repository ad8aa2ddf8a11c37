"""What the history and the naked eye call for. It holds whatever any photo shows."""

from collections.abc import Iterator

from dermalens.advice.actions import EIGHTEEN_WEEKS, FOUR_WEEKS, TWO_WEEKS, Cause, Step
from dermalens.advice.wording import join_labels
from dermalens.options import Options
from dermalens.rules.naked_eye import ABCDE_DIAMETER_MM
from dermalens.vocabulary import EVOLVING_SIGNS, RISK_FACTORS

ABCDE_SIGNS = ("asymmetric_shape", "irregular_shape", "irregular_colour", "itch")
"""Those of the naked-eye rule that `EVOLVING_SIGNS` does not already hold."""
NODULAR_SIGNS = ("growing", "new")  # with raised and firm, the EFG rule
SCC_SIGNS = ("bleeding", "not_healing", "crust_or_ulcer")
NEW_WITHIN_WEEKS = 26
LARGE_DIAMETER_MM = 20  # above it, a carcinoma is stage T2


def get_signs(options: Options, names: tuple[str, ...]) -> list[str]:
    """Those of `names` that were answered with yes. A short duration counts as `new`."""
    weeks = options.duration_weeks
    is_recent = weeks is not None and weeks <= NEW_WITHIN_WEEKS
    return [name for name in names if options.history.get(name) or (name == "new" and is_recent)]


def find_size_causes(diameter_mm: float | None, origin: str) -> Iterator[Cause]:
    """`origin` says how the diameter was measured, as in "on the patient"."""
    if diameter_mm is not None and diameter_mm >= ABCDE_DIAMETER_MM:
        days = FOUR_WEEKS if diameter_mm >= LARGE_DIAMETER_MM else EIGHTEEN_WEEKS
        message = f"It is {diameter_mm:.0f} mm across, as measured {origin}."
        yield Cause("diameter", message, Step.EXAMINE, days)


def _find_urgent_causes(options: Options) -> Iterator[Cause]:
    if len(get_signs(options, ("raised", "firm"))) == 2:
        if get_signs(options, NODULAR_SIGNS):
            message = (
                "A raised, firm lesion that is new or growing may be a nodular melanoma or a "
                "squamous cell carcinoma."
            )
            yield Cause("nodular", message, Step.REFER_URGENTLY, TWO_WEEKS)
        if get_signs(options, SCC_SIGNS):
            message = (
                "A raised, firm lesion that bleeds, ulcerates or does not heal is a suspected "
                "squamous cell carcinoma."
            )
            yield Cause("suspected_scc", message, Step.REFER_URGENTLY, TWO_WEEKS)
    if risks := get_signs(options, RISK_FACTORS):
        message = f"The patient is at higher risk of skin cancer: {join_labels(risks)}."
        if get_signs(options, EVOLVING_SIGNS):
            yield Cause("high_risk_patient", message, Step.REFER_URGENTLY, TWO_WEEKS)
        else:
            yield Cause("high_risk_patient", message, Step.EXAMINE, FOUR_WEEKS)


def find_history_causes(options: Options) -> Iterator[Cause]:
    yield from _find_urgent_causes(options)
    for name in get_signs(options, EVOLVING_SIGNS):
        yield Cause(name, f"History: {join_labels([name])}.", Step.EXAMINE, TWO_WEEKS)
    if signs := get_signs(options, ABCDE_SIGNS):
        message = f"The naked-eye ABCDE rule is positive: {join_labels(signs)}."
        yield Cause("abcde_positive", message, Step.EXAMINE, FOUR_WEEKS)
    yield from find_size_causes(options.diameter_mm, "on the patient")
    if options.history.get("raised"):
        yield Cause(
            "raised",
            "The lesion is raised, so do not monitor it. Unless you can name it with confidence, "
            "refer it urgently.",
        )

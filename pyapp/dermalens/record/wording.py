"""How the record's figures read, on the screen and in every export."""

from dermalens import vocabulary
from dermalens.advice.actions import DEADLINE_TEXTS, HEADLINES, Advice
from dermalens.schema.change import ChangeDocument
from dermalens.schema.findings import Checklist
from dermalens.schema.record import LesionRecord, VisitRecord


def format_probability(share: float) -> str:
    """Never 0% or 100%: the classifier cannot be that sure."""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{share:.0%}"


def format_headline(advice: Advice) -> str:
    deadline = f", within {DEADLINE_TEXTS[advice.within_days]}" if advice.within_days else ""
    return HEADLINES[advice.step] + deadline


def format_checklist(checklist: Checklist, visit: VisitRecord) -> str:
    least, most = checklist["score"]
    score = f"{least:g}" if least == most else f"{least:g} to {most:g}"
    outcomes = {True: "positive, not confirmed", False: "negative", None: "open"}
    outcome = "positive, confirmed" if checklist["confirmed"] else outcomes[checklist["positive"]]
    counted = (name for item in checklist["items"] if item["count"][0] for name in item["asks"])
    if checklist["confirmed"] and any(visit["given_by"].get(n) == "patient" for n in counted):
        outcome = "positive on the patient's answers"
    return f"{score}, {outcome}"


def format_site(lesion: LesionRecord) -> str:
    if location := lesion["location"]:
        return location["description"]
    return ", ".join(vocabulary.LABELS[code] for code in (lesion["site"], lesion["side"]) if code)


def format_ratio(ratio: float) -> str:
    """A ratio as a signed percentage: 1.2 is "+20%". What rounds to nothing has no sign."""
    return f"{ratio - 1:+.0%}" if round(100 * (ratio - 1)) else "0%"


def format_change_figures(change: ChangeDocument | None) -> dict[str, str]:
    """By label. Empty unless `change` is of one lesion."""
    if change is None or not change["same_lesion"]:
        return {}
    ratios = {"Area": change["area_ratio"], "Diameter": change["diameter_ratio"]}
    figures = {
        label: format_ratio(ratio) if ratio else "not measured" for label, ratio in ratios.items()
    }
    if (difference := change["shape_difference"]) is not None:
        figures["Shape: outlines that do not overlap at equal size"] = f"{difference:.0%}"
    for name, (before, after) in change["colours"].items():
        if max(before, after) >= 0.01:
            figures[vocabulary.COLOURS.get(name, name)] = f"{before:.0%} → {after:.0%}"
    return figures

"""Lays a clinician's findings over the software's, and keeps the whole consistent."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from operator import or_

from dermalens.types import Finding, Mask
from dermalens.vocabulary import ASYMMETRIES, COLOURS, FINDINGS, KIND_OF, PATTERNS

PARALLEL_KINDS = ("parallel_ridge", "parallel_furrow", "lattice")


def add_implications(given: Mapping[str, int]) -> dict[str, int]:
    """What follows from these values, where they do not say otherwise."""
    implied: dict[str, int] = {}
    for kind, general in KIND_OF.items():
        if given.get(kind):
            implied[general] = True
        if given.get(general) == 0:
            implied[kind] = False
    if given.get("asymmetry") == 0 or given.get("symmetric_pattern"):
        implied |= dict.fromkeys(ASYMMETRIES, False)
    if any(given.get(name) for name in ASYMMETRIES):
        implied["symmetric_pattern"] = False
    return implied | dict(given)


def _merge_regions(findings: Mapping[str, Finding], name: str) -> Mask | None:
    """A structure lies where it was found, and also wherever one of its kinds was."""
    names = [name, *(kind for kind, general in KIND_OF.items() if general == name)]
    regions = [r for n in names if findings[n].value and (r := findings[n].region) is not None]
    return reduce(or_, regions) if regions and name not in COLOURS else None


def corrected(automatic: Mapping[str, Finding], overrides: Mapping[str, int]) -> dict[str, Finding]:
    """Every name of `FINDINGS`. The software's miss of a structure does not rule out its kinds.

    Only the colour map, or a clinician, names a colour: the software's veil implies none.
    """
    findings = {name: automatic.get(name, Finding()) for name in FINDINGS}
    stated = add_implications(overrides)
    seen = {name: True for name in findings.keys() - stated if findings[name].value is True}
    for name, value in add_implications(seen).items():
        if name not in COLOURS:
            findings[name] = replace(findings[name], value=value, source="automatic")
    for name, value in stated.items():
        findings[name] = replace(findings[name], value=value, source="clinician")
    return {
        name: replace(each, region=_merge_regions(findings, name) if each.value else None)
        for name, each in findings.items()
    }


def global_pattern(
    automatic: Mapping[str, Finding], overrides: Mapping[str, int], chosen: str | None
) -> tuple[str | None, Finding]:
    """The clinician's choice, or else the pattern whose detector is surest."""
    if chosen is None and any(overrides.get(name) for name in PARALLEL_KINDS):
        chosen = "parallel"
    if chosen is not None:
        return chosen, replace(automatic.get(chosen, Finding()), value=True, source="clinician")
    answered = [name for name in PATTERNS if automatic.get(name, Finding()).value is not None]
    if not answered:
        return None, Finding()
    best = max(answered, key=lambda name: automatic[name].score or 0)
    return best, automatic[best]

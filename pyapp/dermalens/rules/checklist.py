"""Arithmetic on items that may be unknown. An unknown item is every value that it could have."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dermalens import vocabulary


@dataclass(frozen=True)
class Span:
    """The least and the most that a number can be. Truth is 0 or 1, and unknown is both."""

    least: float
    most: float

    def __add__(self, other: Span) -> Span:
        return Span(round(self.least + other.least, 6), round(self.most + other.most, 6))

    def __mul__(self, weight: float) -> Span:
        return Span(*sorted((self.least * weight, self.most * weight)))

    def __or__(self, other: Span) -> Span:
        return Span(max(self.least, other.least), max(self.most, other.most))

    def __and__(self, other: Span) -> Span:
        return Span(min(self.least, other.least), min(self.most, other.most))

    def __invert__(self) -> Span:
        return Span(1 - self.most, 1 - self.least)

    def reaches(self, limit: float) -> Span:
        return Span(int(self.least >= limit), int(self.most >= limit))

    @property
    def truth(self) -> bool | None:
        return bool(self.least) if self.least == self.most else None


NO, YES, UNKNOWN = Span(0, 0), Span(1, 1), Span(0, 1)


@dataclass(frozen=True)
class Item:
    label: str
    count: Span
    points: float = 1
    """For each one counted. With 0, the item is a condition and not a term of the sum."""
    asks: tuple[str, ...] = ()
    """The findings and history that it rests on."""


@dataclass(frozen=True)
class Facts:
    """What is known of a lesion."""

    values: Mapping[str, int] = field(default_factory=dict)
    """By the names of `vocabulary.FINDINGS` and `vocabulary.HISTORY`."""
    site: str | None = None
    diameter_mm: float | None = None
    age_years: float | None = None

    def __getitem__(self, name: str) -> Span:
        if name not in self.values:
            return Span(0, vocabulary.HIGHEST_GRADE.get(name, 1))
        return Span(int(self.values[name]), int(self.values[name]))

    def item(self, name: str, points: float = 1) -> Item:
        return Item(vocabulary.LABELS[name], self[name], points, (name,))

    def any_of(self, label: str, *names: str, points: float = 1) -> Item:
        return Item(label, sum((self[name] for name in names), NO).reaches(1), points, names)

    def count_of(self, label: str, *names: str, points: float = 1) -> Item:
        """From 1: every lesion has a colour, and one with no structure is structureless."""
        return Item(label, sum((self[name] for name in names), NO) | YES, points, names)

    def at_least_mm(self, limit: float) -> Span:
        size = self.diameter_mm
        return UNKNOWN if size is None else Span(size, size).reaches(limit)


def total(items: list[Item]) -> Span:
    return sum((item.count * item.points for item in items), NO)


@dataclass(frozen=True)
class Tally:
    """One checklist, worked out."""

    items: list[Item]
    positive: Span
    rule: str

    @classmethod
    def positive_from(cls, limit: float, items: list[Item]) -> Tally:
        return cls(items, total(items).reaches(limit), f"Positive from {limit:g}.")

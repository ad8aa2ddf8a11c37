"""Recall dates as an iCalendar file (RFC 5545)."""

import datetime
import re
from collections.abc import Iterator, Sequence
from typing import TypedDict

MAX_LINE_OCTETS = 75


class Recall(TypedDict):
    id: str
    """The lesion's, so that importing a later file updates its event."""
    title: str
    date: str


def _escape_text(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", " ", re.sub(r"([\\;,])", r"\\\1", text))


def _fold_line(line: str) -> Iterator[str]:
    """Never within a character's octets."""
    part = ""
    for character in line:
        if len((part + character).encode(errors="replace")) > MAX_LINE_OCTETS:
            yield part
            part = " "
        part += character
    yield part


def format_calendar(recalls: Sequence[Recall], now: datetime.datetime) -> str:
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Dermalens//Recalls//EN"]
    for recall in recalls:
        lines += [
            "BEGIN:VEVENT",
            f"UID:dermalens-recall-{recall['id']}",
            f"DTSTAMP:{now.astimezone(datetime.UTC):%Y%m%dT%H%M%SZ}",
            f"DTSTART;VALUE=DATE:{recall['date'].replace('-', '')}",
            f"SUMMARY:{_escape_text(recall['title'])}",
            *("BEGIN:VALARM", "ACTION:DISPLAY", "TRIGGER:PT9H"),  # 9 a.m. on the day
            f"DESCRIPTION:{_escape_text(recall['title'])}",
            *("END:VALARM", "END:VEVENT"),
        ]
    return "".join(f"{part}\r\n" for line in (*lines, "END:VCALENDAR") for part in _fold_line(line))

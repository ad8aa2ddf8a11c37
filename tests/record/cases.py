"""Cases for the tests of the record."""

import copy
import json
from pathlib import Path

FORMAT_1 = Path(__file__).with_name("format-1.dermalens")


def read_format_1():
    return json.loads(FORMAT_1.read_bytes())


def append_visit(case, date, image=None, **entries):
    """As a program adds one: with only the fields that it knows, and without a result."""
    photo = {"image": image or copy.copy(case.document["visits"][0]["photos"][0]["image"])}
    case.document["visits"].append({"date": date, "photos": [photo], **entries})

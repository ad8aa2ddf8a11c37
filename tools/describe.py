"""Writes what the page needs to know of methods and names. Its Python has no docstrings."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from dermalens import vocabulary
from dermalens.intake.suffixes import PHOTO_SUFFIXES
from dermalens.literature import catalogue
from dermalens.schema import locks, record
from dermalens.study.catalogue import list_methods
from dermalens.study.listing import describe_method
from dermalens.study.settings import Settings

if __name__ == "__main__":
    listing = {
        "methods": [describe_method(name) for name in catalogue.names(*catalogue.FOR_PHOTOS)],
        "names": list_methods(),
        "photoSuffixes": PHOTO_SUFFIXES,
        "settings": asdict(Settings()),
    }
    constants = vars(vocabulary) | vars(record) | vars(locks)
    words = {name: value for name, value in constants.items() if name.isupper()}
    for name, content in {"catalogue": listing, "vocabulary": words}.items():
        Path(sys.argv[1], f"{name}.json").write_text(json.dumps(content), "utf-8")

"""`dermalens methods`."""

import json
import textwrap
from typing import Annotated

from cyclopts import Parameter

from dermalens.hosts.cli import parameters
from dermalens.spelling import parse_code
from dermalens.study import catalogue


def list_methods(
    name: Annotated[str | None, Parameter(name="METHOD", help="Describe this one")] = None,
    /,
    *,
    as_json: Annotated[bool, Parameter(name="--json", help="Print JSON")] = False,
) -> int:
    """List the methods, or describe one."""
    if name is not None:
        method = parse_code("method", name, catalogue.FAMILY_OF)
        from dermalens.study.listing import describe_method

        with parameters.require_extra("study"):
            about = describe_method(method)
        paragraphs = [
            textwrap.fill(about[part]) for part in ("summary", "details", "citation", "function")
        ]
        print(json.dumps(about) if as_json else "\n\n".join(filter(None, paragraphs)))
    elif as_json:
        print(json.dumps(catalogue.list_methods()))
    else:
        for family in catalogue.FAMILIES:
            lines = textwrap.wrap(", ".join(family.names), break_on_hyphens=False)
            print(f"{family.title} ({family.kind})", *lines, sep="\n  ")
    return 0

"""Generates the JSON Schemas from Python's types: `python -m tools.schemas`.

They are committed, because the core validates with one of them and the site builds without
pydantic. A test fails if they are out of date. `bundle.mjs` turns the bridge's into TypeScript.
"""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict, get_type_hints

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from dermalens.hosts.browser import analysis, cases, followup, methods, study
from dermalens.schema.progress import Progress
from dermalens.schema.record import CaseFile
from dermalens.schema.result import Result
from tools.shell import CORE, ROOT

ENTRY_MODULES = (analysis, cases, followup, methods, study)
DRAFT_07 = "http://json-schema.org/draft-07/schema#"

create_typed_dict: Any = TypedDict  # a type checker allows only literal fields


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _generate_schema(root: object, title: str) -> dict[str, Any]:
    """The list is only there because a TypedDict at the root takes no configuration."""
    adapter = TypeAdapter[Any](list[root], config=ConfigDict(use_attribute_docstrings=True))  # type: ignore[valid-type]
    schema = adapter.json_schema(ref_template="#/definitions/{model}", schema_generator=_Generator)
    definitions = schema["$defs"]
    content = definitions.pop(schema["items"]["$ref"].rpartition("/")[2])
    return {"$schema": DRAFT_07, **content, "title": title, "definitions": definitions}


def _list_calls() -> Iterator[tuple[str, object]]:
    """Every public coroutine of `ENTRY_MODULES`, with its module, arguments and reply."""
    for module in ENTRY_MODULES:
        for name, function in inspect.getmembers(module, inspect.iscoroutinefunction):
            if name.startswith("_") or function.__module__ != module.__name__:
                continue
            hints = get_type_hints(function, include_extras=True)
            arguments = {
                key: hints[key] if each.default is each.empty else NotRequired[hints[key]]
                for key, each in inspect.signature(function).parameters.items()
                if each.kind is each.KEYWORD_ONLY
            }
            title = name.title().replace("_", "")
            fields = {
                "module": Literal[module.__name__],
                "arguments": create_typed_dict(f"{title}Arguments", arguments),
                "reply": hints["return"],
            }
            yield name, create_typed_dict(f"{title}Call", fields)


def generate_schemas() -> dict[Path, str]:
    calls = create_typed_dict("Calls", dict(_list_calls()))
    bridge = create_typed_dict("Bridge", {"calls": calls, "progress": Progress})
    schemas = {
        CORE / "schema" / "result.schema.json": _generate_schema(Result, "Result"),
        CORE / "schema" / "case.schema.json": _generate_schema(CaseFile, "CaseFile"),
        ROOT / "web" / "bridge.schema.json": _generate_schema(bridge, "Bridge"),
    }
    return {path: _format_schema(schema) for path, schema in schemas.items()}


def _format_schema(schema: dict[str, Any]) -> str:
    """A line for each definition, so that a diff names the types that changed."""
    head = json.dumps({key: schema[key] for key in schema if key != "definitions"})[:-1]
    lines = (f'"{name}": {json.dumps(each)}' for name, each in schema["definitions"].items())
    return f'{head}, "definitions": {{\n{",\n".join(lines)}\n}}}}\n'


if __name__ == "__main__":
    for schema_path, text in generate_schemas().items():
        schema_path.write_text(text, "utf-8")

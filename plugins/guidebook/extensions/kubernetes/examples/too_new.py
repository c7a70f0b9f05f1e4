"""Find kinds and fields that an example uses, but that exist only in the CRDs of a later version."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from guidebook.extensions.kubernetes.examples.manifests import Path
from guidebook.extensions.kubernetes.examples.schemas import Schema, kind_key
from guidebook.extensions.kubernetes.examples.versions import Later, Schemas
from guidebook.findings import Problem
from guidebook.reading.markdown.model import Example

CODE = "example-too-new"
_HEADER = re.compile(r"""((?:> )?[ \t]*+)(apiVersion|kind): *["']?([\w./-]+)""")
_DOCUMENT_END = re.compile(r"(?:> )?\s*(---|EOF\b)")


def kind_problems(example: Example, own: Schemas, later: Later) -> Iterator[Problem]:
    """Report kinds and API versions that exist only in later versions.

    This matches lines instead of parsing the YAML, so that it also works on excerpts.
    """
    for api_version, kind, line in _headers(example) if later and "apiVersion" in example.text else ():
        key = kind_key(api_version, kind)
        # Skip a version with no CRDs at all, since it may just keep them in another folder.
        if own.kinds and key not in own.kinds and (release := _first_with(later, key, ())):
            has_kind = any(each.endswith(f" {kind.lower()}") for each in own.kinds)
            yield _problem(f"{kind} {api_version}" if has_kind else kind, release, line)


def field_problems(
    manifest: dict[str, Any], own: Schemas, later: Later, line_of: Callable[[Path], int]
) -> dict[Path, Problem]:
    """Return a problem for each field that exists only in later versions, keyed by the field's path."""
    key = kind_key(manifest.get("apiVersion"), manifest.get("kind"))
    # If the kind itself is too new, some of its fields may be newer still.
    having = (each for each in (own, *(schemas for _, schemas in later)) if key in each.kinds)
    if not later or not own.kinds or not (first := next(having, None)):
        return {}
    kind, schema = first.kinds[key]
    return {
        path: _problem(
            f"{kind} {'.'.join(step for step in path if isinstance(step, str))}", release, line_of(path)
        )
        for path in _unknown_fields(manifest, schema, ())
        if (release := _first_with(later, key, path))
    }


def _problem(name: str, release: str, line: int) -> Problem:
    message = f"this version has no {name}"
    return Problem(
        CODE, message, line, f"; the next version that has it is {release}", subject=name, release=release
    )


def _headers(example: Example) -> Iterator[tuple[str, str, int]]:
    """Yield each manifest's API version and kind, with the line of the kind."""
    documents: list[list[tuple[int, str, str, int]]] = [[]]
    for number, line in enumerate(example.text.split("\n"), example.line):
        if found := _HEADER.match(line):
            documents[-1].append((len(found[1]), found[2], found[3], number))
        elif _DOCUMENT_END.match(line):
            documents.append([])
    for document in filter(None, documents):
        # Use only the least indented keys, since a nested `kind` refers to another object.
        top = min(indent for indent, *_ in document)
        keys = {key: (value, number) for indent, key, value, number in reversed(document) if indent == top}
        if len(keys) == 2:
            yield keys["apiVersion"][0], *keys["kind"]


def _unknown_fields(value: Any, schema: Schema, path: Path) -> Iterator[Path]:
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for step, child in children:
        if (inner := _inside(schema, step)) is not None:
            yield from _unknown_fields(child, inner, (*path, step))
        elif isinstance(value, dict) and schema.get("additionalProperties") is False:
            yield (*path, step)


def _inside(schema: Schema, step: str | int) -> Schema | None:
    """Return the schema of a field, of a map's value or of a list's item, if there is one."""
    inner = schema.get("items") or schema.get("properties", {}).get(step, schema.get("additionalProperties"))
    return inner if isinstance(inner, dict) else None


def _first_with(later: Later, key: str, path: Path) -> str:
    """Return the first version in `later` whose CRD has the field at `path`, or "" if there is none."""
    for name, schemas in later:
        schema = schemas.kinds[key][1] if key in schemas.kinds else None
        for step in path:
            schema = None if schema is None else _inside(schema, step)
        if schema is not None:
            return name
    return ""

"""Find which values a chart's templates read. The templates are searched as text, and never run."""

import re
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from guidebook.extensions.kubernetes.reference.model import Field
from guidebook.extensions.kubernetes.reference.value_changes import lineage

_USED_VALUE = re.compile(r"\.Values\.([\w.]*\w)")
_LOOKED_UP_VALUE = re.compile(r'(?:\bdig|\.Values(?:\.AsMap)?) "([\w-]++)"')
# Matches `with .Values.a` followed by `toYaml .`, and the `"value" .Values.a` of Bitnami's helper.
_COPIED_VALUE = re.compile(
    r"\.Values\.([\w.]++) *+-?\}\}[^{]{0,200}+\{\{-? *+toYaml \. " r'|"value" \$?\.Values\.([\w.]++)'
)
_COPYING = re.compile(r"\b(?:to(?:Yaml|Json|Toml|RawJson)|range)\b")
_VARIABLE = re.compile(r"(\$\w++) *+:?= *+\$?\.Values\.([\w.]++)")
# Matches `dig "port" 80 .Values.a`, and `index .Values.a "port"` or the like.
_KEY_OF_VALUE = re.compile(
    r'\bdig "(?P<dug>[\w-]++)" \S++ \$?\.Values\.(?P<map>[\w.]++)'
    r'|\b(?:index|get|hasKey) \$?\.Values\.(?P<indexed>[\w.]++) "(?P<key>[\w-]++)"'
)
_ACTION = re.compile(r"(?s)\{\{(?:(?!\{\{|\}\}).)*+\}\}")


class Reads(Struct, frozen=True):
    """The ways in which templates read values."""

    # The values that are read by their whole path, as in `.Values.image.tag`.
    paths: set[str]
    # The top-level keys that are looked up by a string, as in `index .Values "my-port"`.
    looked_up: set[str]
    # The keys that are read without their path, as in `.tag` inside `with`, or `$image.tag`.
    keys: set[str]
    # The values that are copied into a manifest as a whole, as by `toYaml`.
    copied: set[str]


def reads_in(templates: str) -> Reads:
    actions = _ACTION.findall(templates)
    by_key = (
        f"{each['map'] or each['indexed']}.{each['dug'] or each['key']}"
        for each in _KEY_OF_VALUE.finditer(templates)
    )
    return Reads(
        paths={*_USED_VALUE.findall(templates), *by_key},
        looked_up=set(_LOOKED_UP_VALUE.findall(templates)),
        keys=set(re.findall(r'[."]([\w-]++)', _USED_VALUE.sub("", " ".join(actions)))),
        copied={*map("".join, _COPIED_VALUE.findall(templates)), *_copied_in(actions)},
    )


def _copied_in(actions: list[str]) -> Iterator[str]:
    """Yield the values that an action such as `toYaml` or `range` gets, directly or through a variable."""
    variables: dict[str, str] = {}
    for action in actions:
        variables.update(_VARIABLE.findall(action) if "range" not in action else ())
        if _COPYING.search(action):
            yield from _USED_VALUE.findall(action)
            yield from filter(None, map(variables.get, re.findall(r"\$\w++(?![.,]| *+:=)", action)))


def read_by_key(fields: Iterable[Field], reads: Reads) -> Iterator[str]:
    """Yield the values that the templates may read by their last key, but never by their whole path."""
    named = _with_ancestors(reads.paths)
    return (each.path for each in fields if each.path not in named and _key(each) in reads.keys)


def passed_on(fields: Iterable[Field], reads: Reads, subcharts: Collection[str]) -> Iterator[str]:
    """Yield the nested values that no template reads by their key, and the values that go to a subchart."""
    named = _with_ancestors(reads.paths)
    for field in (each for each in fields if "." in each.path):
        top = field.path.partition(".")[0]
        # Subcharts get `global`, and `tags` switches them on and off.
        is_shared = top == "tags" or (top == "global" and field.real_default not in ('""', "[]", "{}"))
        is_used = top in named or top in reads.keys
        is_unnamed = field.path not in named and _key(field) not in reads.keys
        if top in subcharts or (subcharts and is_shared) or (is_unnamed and is_used):
            yield field.path


def _with_ancestors(paths: set[str]) -> set[str]:
    return {each for path in paths for each in lineage(path)}


def _key(field: Field) -> str:
    return field.path.rpartition(".")[2]

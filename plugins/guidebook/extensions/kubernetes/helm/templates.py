"""Find which values a chart's templates read. The templates are searched as text, and never run."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import filterfalse

from msgspec import Struct

from guidebook.extensions.kubernetes.helm.value_paths import with_plain_paths
from guidebook.extensions.kubernetes.reference.model import Field
from guidebook.extensions.kubernetes.reference.value_changes import lineage

_USED_VALUE = re.compile(r"\.Values\.([\w.]*\w)")
_LOOKED_UP_VALUE = re.compile(r'(?:\bdig|\.Values(?:\.AsMap)?) "([\w-]++)"')
_ANY_PATH = re.compile(r"\.Values\.([\w.-]*\w)")
# Matches an action that only tests or names a value. Any other may pass all of it to a function or a helper.
_COPIES_NOTHING = re.compile(
    r"(?s)\{\{-? *+(?:(?:else )?if\b.*|/\*.*"
    r"|(?:with +|\$\w++ *+:?= *+)++\$?[\w.-]++(?: *+\| *+default dict)? *+-?\}\})"
)
_COPYING = re.compile(r"\b(?:(?:mustT|t)o(?:Pretty|Raw)?(?:Yaml|Json|Toml)(?:Pretty)?|range)\b")
# Matches all the values at once, unless a key is looked up in them. A checksum of them copies nothing.
_ALL_VALUES = re.compile(r"(?<!index )(?<!get )(?<!hasKey )\$?\.Values(?:\.AsMap)?(?![\w.])")
_ACTION = re.compile(r"(?s)\{\{(?:(?!\{\{|\}\}).)*+\}\}")


class Reads(Struct, frozen=True):
    """The ways in which templates read values."""

    # The values whose whole path is known, as from `.Values.image.tag` or `index .Values.image "tag"`.
    paths: set[str]
    # The top-level keys that are looked up by a string, as in `index .Values "my-port"`.
    looked_up: set[str]
    # The keys that are read without their path, as in `.tag` inside `with`, or `$image.tag`.
    keys: set[str]
    # The values that may be copied into a manifest as a whole, as by `toYaml`. "" stands for all of them.
    copied: set[str]


def reads_in(templates: str) -> Reads:
    actions = _ACTION.findall(templates)
    plain = list(with_plain_paths(actions))
    text, copying = " ".join(plain), " ".join(filterfalse(_COPIES_NOTHING.fullmatch, plain))
    copies_all = any(
        _COPYING.search(each) and _ALL_VALUES.search(each) and "sum" not in each for each in plain
    )
    return Reads(
        paths={*_USED_VALUE.findall(templates), *_ANY_PATH.findall(text)} - {"AsMap"},
        looked_up=set(_LOOKED_UP_VALUE.findall(templates)),
        keys=set(re.findall(r'[."]([\w-]++)', _USED_VALUE.sub("", " ".join(actions)))),
        copied={*_ANY_PATH.findall(copying), *([""] if copies_all else [])},
    )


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

"""Find the charts below a folder."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from guidebook.extensions.kubernetes.helm.documents import path_of
from guidebook.extensions.kubernetes.helm.schema import Schema, load_schema, refused_values, without_values
from guidebook.extensions.kubernetes.helm.values import Values, values_in, with_schema
from guidebook.extensions.kubernetes.reference.model import Dependency, Field, Reference
from guidebook.extensions.kubernetes.reference.pages import guide_of
from guidebook.extensions.kubernetes.reference.schemas import shown
from guidebook.extensions.kubernetes.reference.value_changes import lineage
from guidebook.reading.model import Guide, Request, SourceVersion
from guidebook.reading.reader import Reader
from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import below, join
from guidebook.support.credentials import without_credentials
from guidebook.support.data import load_yaml
from guidebook.support.text import first_of, slug
from guidebook.support.values import mapping, sequence, text_of

_USED_VALUE = re.compile(r"\.Values\.([\w.]*\w)")
_LOOKED_UP_VALUE = re.compile(r'(?:\bdig|\.Values(?:\.AsMap)?) "([\w-]++)"')
# Matches a value that a template copies whole into a manifest, as in `toYaml .Values.resources`.
_COPIED_VALUE = re.compile(
    r"to(?:Yaml|Json) \$?\.Values\.([\w.]++)"
    r"|\.Values\.([\w.]++) *+(?:\| *+to(?:Yaml|Json)|-?\}\}[^{]{0,200}+\{\{-? *+toYaml \. )"
)
_ARCHIVE = re.compile(r"(?P<name>.+?)-(?P<version>v?\d+\.\d.*)\.tgz")
# Names of maps that accept any keys, whatever their default contains.
_OPEN_NAME = re.compile(r"(?i)(?:labels|annotations|resources|selector|affinity|context|envs?|^global)$")


def read(request: Request, version: str) -> SourceVersion:
    reader, root, tree = Reader(request), join(request.options.path), request.tree
    found: dict[str, Guide] = {}
    paths = [each for each in tree.files(root) if posixpath.basename(each) == "Chart.yaml"]
    # Process shallower charts first, so that a chart keeps its name and a subchart of that name is renamed.
    for path in sorted(paths, key=lambda path: path.count("/")):
        if reader.selection_rule(below(path, root), path) or private_reason(tree, path, [root]):
            continue
        folder = posixpath.dirname(path)
        values = join(folder, "values.yaml")
        has_values = tree.is_file(values) and not private_reason(tree, values, [root])
        read_values = (reader.load(values, values_in) if has_values else None) or Values()
        reference = _reference(reader, folder, mapping(reader.load(path, load_yaml)), read_values)
        if (earlier := found.get(reference.id)) and earlier.reference == reference:
            continue
        if earlier:
            place = below(folder, root).removesuffix(f"/charts/{posixpath.basename(folder)}")
            reference = replace(
                reference,
                id=slug(f"{place} {reference.id}".replace("/", " ")),
                name=f"{reference.name} ({place})",
            )
        found[reference.id] = guide_of(reference, values if has_values else path, request.languages[0])
    return reader.source(guides=list(found.values()), folders=())


def _schema(reader: Reader, path: str) -> Schema:
    schema, unresolved = (reader.load(path, load_schema) if reader.tree.is_file(path) else None) or ({}, [])
    if unresolved:
        message = (
            f"these references name nothing in this file, and are not followed: {first_of(unresolved, 3)}"
        )
        reader.report("unsupported-syntax", without_credentials(message), path, subject="$ref")
    return schema


def _dependencies(reader: Reader, folder: str, chart: dict[str, Any]) -> dict[str, Dependency]:
    """Return the subcharts that a chart declares, plus any undeclared ones in its `charts` folder."""

    def loaded(path: str) -> dict[str, Any]:
        is_public = reader.tree.is_file(path) and not private_reason(reader.tree, path, [folder])
        return mapping(reader.load(path, load_yaml)) if is_public else {}

    listed = chart.get("dependencies") or loaded(join(folder, "requirements.yaml")).get("dependencies")
    entries = list(map(mapping, sequence(listed)))
    names = {text_of(each.get("name")) for each in entries}
    for name in map(posixpath.basename, reader.tree.entries(join(folder, "charts"))):
        packed = _ARCHIVE.fullmatch(name)
        own = packed.groupdict() if packed else loaded(join(folder, "charts", name, "Chart.yaml"))
        if own and text_of(own.get("name")) not in names:
            entries.append({"name": own.get("name") or name, "version": own.get("version")})
    return {
        str(each.get("alias") or each.get("name")): Dependency(
            name=str(each.get("name")),
            version=text_of(each.get("version")) or "",
            condition=text_of(each.get("condition")) or "",
            tags=", ".join(sorted(map(str, sequence(each.get("tags"))))),
            repository=without_credentials(text_of(each.get("repository")) or "").rstrip("/"),
            imports=", ".join(map(shown, sequence(each.get("import-values")))),
        )
        for each in entries
    }


def _values_for_subcharts(chart: dict[str, Any], dependencies: dict[str, Dependency]) -> Iterator[str]:
    """Yield the values that enable a subchart or are imported from one. They need not be in values.yaml."""
    for each in dependencies.values():
        yield from filter(None, map(str.strip, each.condition.split(",")))
        yield from (f"tags.{tag}" for tag in each.tags.split(", ") if tag)
    for entry in map(mapping, sequence(chart.get("dependencies"))):
        yield from filter(
            None, (text_of(mapping(each).get("parent")) for each in sequence(entry.get("import-values")))
        )


def _reference(reader: Reader, folder: str, chart: dict[str, Any], values: Values) -> Reference:
    name, tree = text_of(chart.get("name")) or posixpath.basename(folder) or "chart", reader.tree
    schema = without_values(_schema(reader, join(folder, "values.schema.json")), values.hidden)
    fields = with_schema(values.fields, schema)
    templates = list(tree.files(join(folder, "templates")))
    tree.prefetch(templates)
    text = "\n".join(map(tree.text, templates))
    parents = {field.path.rpartition(".")[0] for field in fields}
    dependencies = _dependencies(reader, folder, chart)
    open_paths = {
        "global",
        *map(path_of, values.hidden),
        *_USED_VALUE.findall(text),
        *_LOOKED_UP_VALUE.findall(text),
        *dependencies,
        *_values_for_subcharts(chart, dependencies),
        *(posixpath.basename(each) for each in tree.entries(join(folder, "charts"))),
        *(each.path for each in fields if each.path not in parents or _OPEN_NAME.search(each.path)),
    }
    return Reference(
        id=slug(name) or "chart",
        name=name,
        description=text_of(chart.get("description")) or "",
        facts=(
            *((key, str(chart[key])) for key in ("version", "appVersion", "kubeVersion") if key in chart),
            *([("deprecated", "true")] if chart.get("deprecated") is True else []),
        ),
        fields=tuple(fields),
        schema=schema,
        hidden_paths=tuple(map(path_of, values.hidden)),
        refused_paths=tuple(sorted(set(map(path_of, refused_values(schema, values.data))))),
        dependencies=dependencies,
        is_library=chart.get("type") == "library",
        copied_paths=tuple(sorted({"".join(each) for each in _COPIED_VALUE.findall(text)})),
        unmentioned_paths=tuple(_unmentioned(fields, text, dependencies)),
        unlisted_paths=tuple(sorted(set(_USED_VALUE.findall(text)) - {each.path for each in fields})),
        open_paths=tuple(sorted(open_paths)),
    )


def _unmentioned(fields: Iterable[Field], templates: str, subcharts: dict[str, Dependency]) -> Iterator[str]:
    """Yield the nested values that no template reads by their key, and the values that go to a subchart."""
    read = {each for path in _USED_VALUE.findall(templates) for each in lineage(path)}
    # A template can also read a key without its full path, as in `.key` inside `with`, or `$image.key`.
    keys = set(re.findall(r'[."]([\w-]++)', _USED_VALUE.sub("", templates)))
    for field in (each for each in fields if "." in each.path):
        top, *_, key = field.path.split(".")
        # Subcharts get `global`, and `tags` switches them on and off.
        is_shared = top == "tags" or (top == "global" and field.real_default not in ('""', "[]", "{}"))
        is_passed_whole = (top in read or top in keys) and field.path not in read and key not in keys
        if top in subcharts or (subcharts and is_shared) or is_passed_whole:
            yield field.path

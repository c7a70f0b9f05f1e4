"""Find the charts below a folder."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from guidebook.extensions.kubernetes.go_yaml import path_of
from guidebook.extensions.kubernetes.helm.schema import Schema, load_schema, refused_values, without_values
from guidebook.extensions.kubernetes.helm.templates import passed_on, read_by_key, reads_in
from guidebook.extensions.kubernetes.helm.values import Values, values_in, with_schema
from guidebook.extensions.kubernetes.reference.model import Dependency, Reference
from guidebook.extensions.kubernetes.reference.pages import guide_of
from guidebook.extensions.kubernetes.reference.schemas import shown
from guidebook.reading.model import Guide, Request, SourceVersion
from guidebook.reading.reader import Reader
from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import below, join
from guidebook.support.credentials import without_credentials
from guidebook.support.data import load_yaml
from guidebook.support.text import first_of, slug
from guidebook.support.values import mapping, sequence, text_of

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
            condition=(text_of(each.get("condition")) or "").replace(", ", ","),
            tags=", ".join(sorted(map(str, sequence(each.get("tags"))))),
            repository=without_credentials(text_of(each.get("repository")) or "").rstrip("/"),
            imports=", ".join(map(shown, sequence(each.get("import-values")))),
        )
        for each in entries
    }


def _libraries(reader: Reader, folder: str, dependencies: dict[str, Dependency]) -> Iterator[str]:
    """Yield the templates folder of each library chart, whose helpers read this chart's values."""
    for each in dependencies.values():
        places = [join(folder, "charts", each.name)]
        if each.repository.startswith("file://"):
            places.append(join(folder, each.repository.removeprefix("file://")))
        for place in places:
            if re.search(r"""(?m)^type: *["']?library""", reader.tree.text(join(place, "Chart.yaml"))):
                yield join(place, "templates")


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
    dependencies = _dependencies(reader, folder, chart)
    # With `tpl`, a chart also runs its `files/` and its values' defaults as templates.
    places = [join(folder, "templates"), join(folder, "files"), *_libraries(reader, folder, dependencies)]
    templates = [path for each in places for path in tree.files(each)]
    tree.prefetch(templates)
    reads = reads_in("\n".join([*map(tree.text, templates), *(each.real_default or "" for each in fields)]))
    parents = {field.path.rpartition(".")[0] for field in fields}
    for_subcharts = set(_values_for_subcharts(chart, dependencies))
    open_paths = {
        "global",
        *map(path_of, values.hidden),
        *reads.paths,
        *reads.looked_up,
        *dependencies,
        *for_subcharts,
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
        copied_paths=tuple(sorted(reads.copied)),
        unmentioned_paths=tuple(passed_on(fields, reads, dependencies)),
        unlisted_paths=tuple(sorted((reads.paths | for_subcharts) - {each.path for each in fields})),
        read_keys=tuple(sorted(reads.keys)),
        paths_read_by_key=tuple(read_by_key(fields, reads)),
        open_paths=tuple(sorted(open_paths)),
    )

"""Find the charts below a folder."""

import posixpath
import re
from typing import Any

from guidebook.extensions.kubernetes.helm.values import values_in, with_schema
from guidebook.extensions.kubernetes.reference.model import Field, Reference
from guidebook.extensions.kubernetes.reference.pages import guide_of
from guidebook.reading.model import Request, SourceVersion
from guidebook.reading.reader import Reader
from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import below, join
from guidebook.support.data import load_json, load_yaml
from guidebook.support.text import slug
from guidebook.support.values import mapping, sequence, text_of

_USED_VALUE = re.compile(r"\.Values\.([\w.]*\w)")
# Names of maps that accept any keys, whatever their default contains.
_OPEN_NAME = re.compile(r"(?i)(?:labels|annotations|resources|selector|affinity|context|envs?|^global)$")


def read(request: Request, version: str) -> SourceVersion:
    reader, root, tree = Reader(request), join(request.options.path), request.tree
    guides = []
    for path in (each for each in tree.files(root) if posixpath.basename(each) == "Chart.yaml"):
        if reader.selection_rule(below(path, root), path) or private_reason(tree, path, [root]):
            continue
        folder, chart = posixpath.dirname(path), mapping(reader.load(path, load_yaml))
        values = join(folder, "values.yaml")
        has_values = tree.is_file(values) and not private_reason(tree, values, [root])
        fields = (reader.load(values, values_in) or []) if has_values else []
        if tree.is_file(schema := join(folder, "values.schema.json")):
            fields = with_schema(fields, mapping(reader.load(schema, load_json)))
        reference = _reference(reader, folder, chart, fields)
        guides.append(guide_of(reference, values if has_values else path, request.languages[0]))
    return reader.source(guides=guides, folders=())


def _reference(reader: Reader, folder: str, chart: dict[str, Any], fields: list[Field]) -> Reference:
    name, tree = text_of(chart.get("name")) or posixpath.basename(folder) or "chart", reader.tree
    templates = list(tree.files(join(folder, "templates")))
    tree.prefetch(templates)
    parents = {field.path.rpartition(".")[0] for field in fields}
    dependencies = map(mapping, sequence(chart.get("dependencies")))
    open_paths = {
        "global",
        *(used for path in templates for used in _USED_VALUE.findall(tree.text(path))),
        *(str(each.get("alias") or each.get("name")) for each in dependencies),
        *(posixpath.basename(each) for each in tree.entries(join(folder, "charts"))),
        *(each.path for each in fields if each.path not in parents or _OPEN_NAME.search(each.path)),
    }
    return Reference(
        id=slug(name) or "chart",
        name=name,
        description=text_of(chart.get("description")) or "",
        facts=tuple(
            (key, str(chart[key])) for key in ("version", "appVersion", "kubeVersion") if key in chart
        ),
        fields=tuple(fields),
        open_paths=tuple(sorted(open_paths)),
    )

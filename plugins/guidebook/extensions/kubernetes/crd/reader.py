"""Find the CRDs below a folder."""

import re
from collections import Counter

from msgspec.structs import replace

from guidebook.errors import TextError
from guidebook.extensions.kubernetes.crd.kinds import references_in
from guidebook.extensions.kubernetes.reference.model import Reference
from guidebook.extensions.kubernetes.reference.pages import guide_of
from guidebook.reading.model import Guide, Request, SourceVersion
from guidebook.reading.reader import Reader
from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import below, join
from guidebook.support.text import decode, slug

_IS_CRD = re.compile(r"""(?m)^(?:[ -]*kind: *["']?|.*"kind": *")CustomResourceDefinition\b""")


def read(request: Request, version: str) -> SourceVersion:
    reader, folder, tree = Reader(request), join(request.options.path), request.tree
    paths = [
        path
        for path in tree.files(folder)
        if path.lower().endswith((".yaml", ".yml", ".json"))
        and not (reader.selection_rule(below(path, folder), path) or private_reason(tree, path, [folder]))
    ]
    tree.prefetch(paths)
    texts = {path: text for path in paths if "CustomResourceDefinition" in (text := tree.text(path))}
    guides: dict[str, Guide] = {}
    # Read the current CRDs first, so that they take precedence over v1beta1 copies kept for old clusters.
    old = {path for path in texts if "/v1beta1/" in path or "apiextensions.k8s.io/v1beta1" in texts[path]}
    found = [
        (path, reference)
        for path in sorted(texts, key=lambda path: (path in old, path))
        if _IS_CRD.search(texts[path])
        for reference in _references(reader, path)
    ]
    groups = {(each.id, each.group) for _, each in found}
    shared = {name for name, count in Counter(name for name, _ in groups).items() if count > 1}
    for path, reference in found:
        # If two API groups define a kind with the same name, add the group to both page ids. If one of them
        # kept the short id, a newly added kind could take over the older kind's address.
        if reference.id in shared:
            reference = replace(reference, id=f"{reference.id}-{slug(reference.group.replace('.', '-'))}")
        if not (first := guides.get(reference.id)):
            guides[reference.id] = guide_of(reference, path, request.languages[0])
        elif first.reference != reference and path not in old:
            message = f"this {reference.name} is left out, because {first.path} defines it too"
            reader.report("address-conflict", message, path, subject=reference.id)
    return reader.source(guides=list(guides.values()), folders=())


def _references(reader: Reader, path: str) -> list[Reference]:
    try:
        text, cache = decode(reader.tree.read(path)), reader.request.cache
        return cache.call(list[Reference], references_in, text) if cache else references_in(text)
    except TextError as error:
        hint = "; a Helm template is not rendered" if "{{" in reader.tree.text(path) else ""
        reader.report("page-unreadable", f"this CRD is left out: {error.message}", path, error.line, hint)
        return []

"""Find the CRDs below a folder."""

import re

from msgspec.structs import replace

from guidebook.errors import TextError
from guidebook.formats.crd.kinds import subjects_in
from guidebook.formats.model import Guide, Request, SourceVersion
from guidebook.formats.reader import Reader
from guidebook.formats.reference.model import Subject
from guidebook.formats.reference.pages import guide_of
from guidebook.formats.withholding import private_reason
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
    # A project may keep copies for old clusters, which yield to the others.
    old = {path for path in texts if "/v1beta1/" in path or "apiextensions.k8s.io/v1beta1" in texts[path]}
    for path in sorted(texts, key=lambda path: (path in old, path)):
        for subject in _subjects(request, reader, path) if _IS_CRD.search(texts[path]) else ():
            first = guides.get(subject.id)
            if first and first.subject and _group(first.subject) != _group(subject):
                subject = replace(subject, id=f"{subject.id}-{slug(_group(subject).replace('.', '-'))}")
                first = guides.get(subject.id)
            if not first:
                guides[subject.id] = guide_of(subject, path, request.languages[0])
            elif first.subject != subject and path not in old:
                message = f"this {subject.name} is left out, because {first.path} defines it too"
                reader.report("address-conflict", message, path, subject=subject.id)
    return SourceVersion(
        tree=tree, options=request.options, guides=list(guides.values()), folders=(), findings=reader.findings
    )


def _group(subject: Subject) -> str:
    return subject.api_versions[0].partition("/")[0]


def _subjects(request: Request, reader: Reader, path: str) -> list[Subject]:
    try:
        text = decode(request.tree.read(path))
        return request.cache.call(list[Subject], subjects_in, text) if request.cache else subjects_in(text)
    except TextError as error:
        hint = "; a Helm template is not rendered" if "{{" in request.tree.text(path) else ""
        reader.report("page-unreadable", f"this CRD is left out: {error.message}", path, error.line, hint)
        return []

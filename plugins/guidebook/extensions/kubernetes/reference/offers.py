"""Find a repository's own CRDs and charts, to check examples against and to make reference pages from."""

import posixpath
import re
from collections import defaultdict

from guidebook.sources.tree import Tree

_FOREIGN = re.compile(
    r"(?i)(^|/)(vendor|third.?party|external|patches|tests?|test.?data|fixtures|e2e|examples?|templates)/"
)
# Folders that mostly contain other projects' tools, which developers install alongside this project.
_TOOLING = re.compile(r"(?i)(^|/)(hack|scripts|tools|dev|ci|deps|dependencies)/")
_CRD_FOLDER = re.compile(r"(?i)(^|/)crds?/")
# Matches likely CRD files: "crd" in the path, or controller-gen's `<group>_<plural>.yaml`.
_CRD_FILE = re.compile(r"(?i)(^|[/_.-])crds?[/_.-]|\.[a-z]+_[a-z0-9]+\.yaml$")
_CRD_KIND = re.compile(r"""(?m)^kind: *["']?CustomResourceDefinition""")
_TEMPLATE = re.compile(r"(?m)^[ \t]*\{\{")
_GROUP = re.compile(r"""\bgroup: *["']?([\w-]+(?:\.[\w-]+)+)""")
# The files in which Go code declares an API group for the generators of CRDs.
_API_FILE = re.compile(r"(^|/)apis?/(.*/)?(doc|groupversion_info|register)\.go$")
_DECLARED_GROUP = re.compile(r"\+groupName=([\w.-]+)")


def crd_patterns(tree: Tree) -> list[str]:
    """Return path patterns that match the project's own CRD files.

    If several folders have a CRD file with the same name, only the first of these files is used.
    """
    patterns: dict[str, str] = {}
    for path in _own_crds(tree):
        folder, name = posixpath.split(path)
        pattern = f"{folder}/*{posixpath.splitext(name)[1]}" if _CRD_FOLDER.search(path) else f"/{path}"
        patterns.setdefault(name, pattern)
    return list(dict.fromkeys(patterns.values()))


def reference_offers(tree: Tree) -> list[str]:
    """Return messages that suggest adding a `crd` or a `helm` source. Each names up to two folders to use."""
    names = defaultdict(set)
    for path in _own_crds(tree):
        names[posixpath.dirname(path)].add(posixpath.basename(path))
    first = next(iter(names.values()), set())
    crds = [folder for folder, own in names.items() if own is first or own.isdisjoint(first)]
    offers = []
    for name, what, folders in (("crd", "CRDs", crds), ("helm", "a chart", _own_charts(tree))):
        if paths := " or ".join(f"`path: {folder or '.'}`" for folder in folders[:2]):
            offers.append(f"for reference pages from {what}, add a source with `format: {name}` and {paths}")
    return offers


def _own_crds(tree: Tree) -> list[str]:
    """Return the CRD files whose API group the project's Go code declares.

    If there are none, return all CRD files except those of Kubernetes itself and of developer tools.
    """
    files = [path for path in tree.files("") if not _FOREIGN.search(path)]
    paths = [path for path in files if path.lower().endswith((".yaml", ".yml")) and _CRD_FILE.search(path)]
    code = list(filter(_API_FILE.search, files)) if paths else []
    tree.prefetch([*paths, *code])
    declared = {group for path in code for group in _DECLARED_GROUP.findall(tree.text(path))}
    texts = {path: tree.text(path) for path in sorted(paths, key=_rank)}
    crds = [path for path, text in texts.items() if _CRD_KIND.search(text) and not _TEMPLATE.search(text)]
    own = [path for path in crds if declared.intersection(_GROUP.findall(texts[path]))]
    # Treat CRDs in a `k8s.io` API group, such as volume snapshots, as copies from Kubernetes. They count as
    # the project's own only if its Go code declares that group.
    copies = {
        path for path in crds if any(each.endswith("k8s.io") for each in _GROUP.findall(texts[path])[:1])
    }
    return own or [path for path in crds if path not in copies and not _TOOLING.search(path)]


def _own_charts(tree: Tree) -> list[str]:
    """Return the folders of the charts, without subcharts and copies for other versions."""
    files = (path for path in tree.files("") if posixpath.basename(path) == "Chart.yaml")
    own = [path for path in files if not _FOREIGN.search(path) and not _TOOLING.search(path)]
    folders = dict.fromkeys(
        posixpath.dirname(path) for path in sorted(own, key=lambda path: (len(path), path))
    )
    by_name: dict[str, str] = {}
    for folder in folders:
        if not folder or posixpath.dirname(posixpath.dirname(folder)) not in folders:
            by_name.setdefault(posixpath.basename(folder), folder)
    return list(by_name.values())


def _rank(path: str) -> tuple[bool, bool, str]:
    """Sort Kubebuilder's folder first, and bundles of several CRDs last."""
    return not path.startswith("config/"), not _CRD_FOLDER.search(path), path

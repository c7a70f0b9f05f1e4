"""Find a repository's own CRDs and charts, to check examples against and to make reference pages from."""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache

from guidebook.errors import TextError
from guidebook.sources.tree import Tree
from guidebook.support.data import compose_yaml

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
    paths = _own_crds(tree)
    broken = _unparsable(tree, paths)
    for path in (each for each in paths if each not in broken):
        folder, name = posixpath.split(path)
        is_whole = _CRD_FOLDER.search(path) and folder not in map(posixpath.dirname, broken)
        pattern = f"{folder}/*{posixpath.splitext(name)[1]}" if is_whole else f"/{path}"
        patterns.setdefault(name, pattern)
    return list(dict.fromkeys(patterns.values()))


def reference_offers(tree: Tree) -> list[str]:
    """Return messages that suggest adding a `crd` or a `helm` source. Each names up to two folders to use."""
    names, own_crds = defaultdict(set), _own_crds(tree)
    for path in own_crds:
        names[posixpath.dirname(path)].add(posixpath.basename(path))
    first = next(iter(names.values()), set())
    crds = [folder for folder, own in names.items() if own is first or own.isdisjoint(first)]
    offers = [
        f"to check examples against {path}, repair its YAML and add it to `schemas`"
        for path in _unparsable(tree, own_crds)
    ]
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


def _unparsable(tree: Tree, paths: list[str]) -> list[str]:
    return [path for path in paths if not _is_yaml(tree.text(path))]


# Cached, since `init` asks twice, and a CRD can be megabytes long.
@lru_cache(maxsize=256)
def _is_yaml(text: str) -> bool:
    try:
        compose_yaml(text)
    except TextError:
        return False
    return True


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

"""Suggest reference sources for a repository that has CRDs or charts."""

import posixpath
import re
from collections import Counter

from guidebook.sources.tree import Tree

_FOREIGN = re.compile(r"(?:^|/)(?:vendor|third_party|patches|node_modules|tests?|testdata|examples?|\.\w+)/")
_SIGNS = (
    ("crd", "CRDs", re.compile(r"^(?>(?:.*?/)??crds?/)(?:.*/)?(?!kustom)[^/]+\.ya?ml$")),
    ("helm", "a chart", re.compile(r"(?:^|/)Chart\.yaml$")),
)
_CRD_PATH = re.compile(r"(?i)^(?=.*\.ya?ml$)(.*/)?crds?/")
_CRD_KIND = re.compile(r"(?m)^kind: *CustomResourceDefinition")
_NOT_DEPLOYED = re.compile(r"(^|/)(vendor|third_party|tests?|testdata|e2e|examples?|templates)/")


def crd_patterns(tree: Tree) -> list[str]:
    """Return patterns for the folders of CRDs. A folder that only repeats others' files is left out."""
    paths = [path for path in tree.files("") if _CRD_PATH.search(path) and not _NOT_DEPLOYED.search(path)]
    tree.prefetch(paths)
    patterns: dict[str, str] = {}
    for path in sorted(paths, key=lambda path: (not path.startswith("config/"), path)):
        text, (folder, name) = tree.text(path), posixpath.split(path)
        if _CRD_KIND.search(text) and not re.search(r"(?m)^[ \t]*\{\{", text):
            patterns.setdefault(name, f"{folder}/*{posixpath.splitext(name)[1]}")
    return list(dict.fromkeys(patterns.values()))


def reference_offers(tree: Tree) -> list[str]:
    paths = [path for path in tree.files("") if path.endswith("ml") and not _FOREIGN.search(path)]
    offers = []
    for name, what, sign in _SIGNS:
        folders = Counter(posixpath.dirname(path) for path in sorted(paths, key=len) if sign.search(path))
        for folder, _ in folders.most_common(1):
            options = f"`format: {name}` and `path: {folder or '.'}`"
            offers.append(f"for reference pages from {what}, add a source with {options}")
    return offers

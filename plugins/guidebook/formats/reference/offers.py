"""Suggest reference sources for a repository that has CRDs or charts."""

import posixpath
import re
from collections import Counter

from guidebook.sources.tree import Tree

_FOREIGN = re.compile(r"(?:^|/)(?:vendor|third_party|node_modules|tests?|testdata|examples?|\.\w+)/")
_SIGNS = (
    ("crd", "CRDs", re.compile(r"^(?>(?:.*?/)??crds?/)(?:.*/)?(?!kustom)[^/]+\.ya?ml$")),
    ("helm", "a chart", re.compile(r"(?:^|/)Chart\.yaml$")),
)


def reference_offers(tree: Tree) -> list[str]:
    paths = [path for path in tree.files("") if path.endswith("ml") and not _FOREIGN.search(path)]
    offers = []
    for name, what, sign in _SIGNS:
        folders = Counter(posixpath.dirname(path) for path in sorted(paths, key=len) if sign.search(path))
        for folder, _ in folders.most_common(1):
            options = f"`format: {name}` and `path: {folder or '.'}`"
            offers.append(f"for reference pages from {what}, add a source with {options}")
    return offers

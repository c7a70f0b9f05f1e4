"""Choose the options of a new source: its releases, its CRDs, and the ids of its pages."""

import posixpath
import re
from collections import Counter
from typing import Any

from guidebook.catalog.source_overlay import mounted_id
from guidebook.config.options import SourceOptions
from guidebook.formats.model import Guide
from guidebook.sources.tree import Tree, join

_CRD_PATH = re.compile(r"(?i)(^|/)crds?/.*\.ya?ml$")
_CRD_KIND = re.compile(r"(?m)^kind: *CustomResourceDefinition")
_FOREIGN = re.compile(r"(^|/)(vendor|third_party|tests?|testdata|e2e|examples?|templates)/")


def crd_patterns(tree: Tree) -> list[str]:
    """Return patterns for the folders of CRDs. A folder that only repeats others' files is left out."""
    paths = [path for path in tree.files("") if _CRD_PATH.search(path) and not _FOREIGN.search(path)]
    tree.prefetch(paths)
    patterns: dict[str, str] = {}
    for path in sorted(paths, key=lambda path: (not path.startswith("config/"), path)):
        text, (folder, name) = tree.text(path), posixpath.split(path)
        if _CRD_KIND.search(text) and not re.search(r"(?m)^\s*\{\{", text):
            patterns.setdefault(name, f"{folder}/*{posixpath.splitext(name)[1]}")
    return list(dict.fromkeys(patterns.values()))


def mounting(
    guides: list[Guide], copies: dict[str, Guide], taken: set[str], into: str | None, name: str
) -> dict[str, Any]:
    """Return the options that give each guide its copy's id, and no other guide an id that is `taken`."""
    mounts = Counter(filter(None, (_mount(page, guide.id) for page, guide in copies.items())))
    fitting = ((mount, count) for mount, count in mounts.most_common() if into in (None, mount[0]))
    (folder, prefix), count = next(fitting, (("", ""), 0))
    if count < max(2, len(copies) / 2):
        folders = Counter(map(posixpath.dirname, copies))
        folder, prefix = into if into is not None else next(iter(dict(folders.most_common())), name), ""
    options = SourceOptions("", into=folder, prefix=prefix)
    rename = {guide.id: page for page, guide in copies.items() if mounted_id(guide.id, options) != page}
    for guide in (each for each in guides if each not in copies.values()):
        if (page := mounted_id(guide.id, options)) in taken:
            rename[guide.id] = f"{page}-{name}"
    return {"into": folder, "prefix": prefix, "rename": dict(sorted(rename.items())), "replace": bool(copies)}


def _mount(page: str, guide: str) -> tuple[str, str] | None:
    """Return the `into` and `prefix` that turn a guide's id into this page's, if any do."""
    (page_folder, page_name), (folder, name) = posixpath.split(page), posixpath.split(guide)
    if not page_name.endswith(name) or not f"/{page_folder}".endswith(f"/{folder}".rstrip("/")):
        return None
    return join(page_folder.removesuffix(folder)), page_name.removesuffix(name)

"""Recognise pages that were written for Docusaurus, where the site itself is in another repository."""

import posixpath
import re

from guidebook.reading.other_generators import other_generator
from guidebook.reading.reader import Reader
from guidebook.support.file_names import is_markdown

_OWN_SYNTAX = re.compile(
    r"""(?m)^:::(?:note|tip|info|warning|caution|danger)\b"""
    r"""|^import .{1,200} from ["']@(?:theme|site|docusaurus)/"""
)
_FENCED = re.compile(r"(?ms)^(```+|~~~+).*?(?:^\1|\Z)")
_OWN_KEYS = frozenset(("sidebar_position", "sidebar_label", "sidebar_class_name", "displayed_sidebar"))
_SAMPLE = 200


def owns_pages(reader: Reader, folder: str) -> bool:
    """Whether the pages in a folder were written for Docusaurus.

    They were if the folder contains a `_category_` file, or if a third of the pages use Docusaurus's front
    matter keys or syntax.
    """
    tree = reader.tree
    files = list(tree.files(folder))
    # Answer no for a repository root that has a `docs` folder. The Docusaurus reader would read only `docs`,
    # and miss the other pages. Also answer no if the folder belongs to another site generator.
    if (not folder and tree.is_folder("docs")) or other_generator(tree, folder):
        return False
    if any(posixpath.basename(path).startswith("_category_.") for path in files):
        return True
    paths = list(filter(is_markdown, files))
    sample = paths[:: len(paths) // _SAMPLE + 1]
    tree.prefetch(sample)
    pages = map(reader.text, sample)
    own = sum(
        bool(_OWN_KEYS & each.meta.keys() or _OWN_SYNTAX.search(_FENCED.sub("", each.body))) for each in pages
    )
    return own > 0 and 3 * own >= len(sample)

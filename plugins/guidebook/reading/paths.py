"""Resolve the paths that authors write in their pages to files in the source."""

import posixpath
from collections.abc import Iterator

from guidebook.reading.model import Guide, LinkRules
from guidebook.sources.tree import below, is_below, join


def path_of(guide: Guide, include: str) -> str:
    """Return the path in the source of a file that a guide includes.

    `include` is the path as the guide writes it. If it is "", return the path of the guide itself.
    """
    for prefix, folder in {"/": "", **guide.source.links.prefixes}.items():
        if include.startswith(prefix):
            return join(folder, include.removeprefix(prefix))
    if not include:
        return guide.path
    paths = [join(posixpath.dirname(page), include) for page in (guide.path, guide.translation.twin) if page]
    return guide.source.tree.first_file(paths) or paths[0]


def through_mounts(rules: LinkRules, folder: str, written: str) -> Iterator[str]:
    """Yield the files that the path `written`, relative to `folder`, may refer to.

    The plain path comes first. The others follow Hugo's mounts, which make a folder appear at another path.
    """
    yield join(folder, written)
    seen_as = [join(target, below(folder, real)) for target, real in rules.mounts if is_below(folder, real)]
    for path in (join(each, written) for each in (*seen_as, folder)) if rules.mounts else ():
        yield from (
            join(real, below(path, target)) for target, real in rules.mounts if is_below(path, target)
        )

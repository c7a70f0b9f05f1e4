"""The `home` option, which makes a file such as the repository's README the first page of the guides."""

import posixpath
from itertools import count

from msgspec.structs import replace

from guidebook.reading.model import Guide, GuideRoute, TranslationHint, Withheld
from guidebook.reading.reader import Reader
from guidebook.reading.translation_names import translations_of
from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import join
from guidebook.support.file_names import is_markdown, without_suffix

_ID = "index"


def with_home(reader: Reader, guides: list[Guide]) -> list[Guide]:
    """Add the home page. The folder's own index page becomes the page `overview`."""
    homes = _read_home(reader)
    if not homes:
        return guides
    files = {reader.tree.locate(each.path) for each in homes}
    others = [each for each in guides if reader.tree.locate(each.path) not in files]
    # Drop the folder's index page if it is empty. Upstream's theme filled that page in, and here the home
    # page takes its place.
    empty = [each for each in others if not each.route.slug and not each.body.strip()]
    for index in empty:
        reader.withhold(index.path, Withheld("it has no text, and the source's `home` takes its place"))
    others = [each for each in others if each not in empty]
    taken = {name.partition("/")[0].lower() for each in others for name in (each.id, each.route.slug)}
    names = (f"overview-{number}" if number > 1 else "overview" for number in count(1))
    free = (name for name in names if name not in taken)
    displaced = sorted({each.id for each in others if each.id == _ID or not each.route.slug})
    new_ids = dict(zip(displaced, free, strict=False))
    return [*homes, *(_moved(each, new_ids[each.id]) if each.id in new_ids else each for each in others)]


def _read_home(reader: Reader) -> list[Guide]:
    """Read the home page and its translations. If the original is withheld, return none of them."""
    tree, original = reader.tree, join(reader.request.options.home)
    if not (is_markdown(original) and tree.is_file(original)):
        return []
    guides, folder = [], join(reader.request.options.path)
    paths = {reader.languages[0]: original} | translations_of(tree, original, folder, reader.languages)
    for language, path in paths.items():
        if reason := private_reason(tree, path):
            reader.withhold(path, Withheld(reason, is_draft=True))
        # Read the page under the temporary id `/index`, which no file can have. Withheld pages are tracked by
        # id, so under the id `index` this page could be confused with the folder's own index page.
        elif guide := reader.guide(f"/{_ID}", language, path):
            former_id = "" if path == original else without_suffix(posixpath.basename(path))
            hint = TranslationHint(former_id=former_id)
            guides.append(replace(guide, id=_ID, default_title="Home", translation=hint))
        if not guides:
            break
    return guides


def _moved(index: Guide, name: str) -> Guide:
    route = GuideRoute(index.route.slug or name, aliases=index.route.aliases)
    return replace(index, id=name, route=route, default_title="Overview")

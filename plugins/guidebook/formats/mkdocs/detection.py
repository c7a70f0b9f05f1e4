"""The options that publish a MkDocs site as MkDocs does."""

from guidebook.formats.mkdocs.reader import locate
from guidebook.formats.model import Detected
from guidebook.formats.reader import Reader, suffix_languages
from guidebook.values import mapping, sequence, text_of

# Upstream's own list can name any module, so only these are taken over from it.
_PLAIN_EXTENSIONS = (
    *("abbr", "def_list", "md_in_html", "nl2br", "sane_lists", "smarty"),
    *(
        f"pymdownx.{name}"
        for name in ("caret", "critic", "inlinehilite", "keys", "mark", "tasklist", "tilde")
    ),
)


def detect(reader: Reader, path: str) -> Detected | None:
    _, folder, config = locate(reader, path)
    if not config:
        return None
    options = {"languages": suffix_languages(reader.tree, folder)}
    listed = (
        name for each in sequence(config.get("markdown_extensions")) for name in mapping(each) or [each]
    )
    extensions = [name for name in listed if name in _PLAIN_EXTENSIONS]
    sources = {"guides": {"format": "mkdocs", "path": folder}}
    return Detected(sources, options, text_of(config.get("site_name")), markdown_extensions=extensions)

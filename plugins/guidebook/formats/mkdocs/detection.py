"""The options that publish a MkDocs site as MkDocs does."""

from guidebook.formats.mkdocs.config import locate
from guidebook.formats.model import Detected
from guidebook.formats.reader import Reader, suffix_languages
from guidebook.support.values import site_url_of, text_of


def detect(reader: Reader, path: str) -> Detected | None:
    site = locate(reader, path)
    if not site.config:
        return None
    is_found_from_pages = locate(reader, site.folder).file == site.file
    return Detected(
        {"guides": {"format": "mkdocs", "path": site.folder if is_found_from_pages else site.root}},
        {"languages": suffix_languages(reader.tree, site.folder)},
        text_of(site.config.get("site_name")),
        site_url_of(site.config.get("site_url")),
    )

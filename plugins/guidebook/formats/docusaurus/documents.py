"""Docusaurus's rules for a document's id and address, and the partials that it imports."""

import posixpath
import re
from functools import lru_cache

from msgspec.structs import replace

from guidebook import limits
from guidebook.formats.docusaurus.config import DocsPlugin
from guidebook.reading.front_matter import without_commented_block
from guidebook.reading.model import Guide, TranslationHint
from guidebook.reading.reader import Reader
from guidebook.sources.tree import join
from guidebook.support.file_names import is_markdown
from guidebook.support.values import text_of

# The lookbehind checks that `import` starts a word. A leading `\b` would do the same, but `re` searches much
# faster when a pattern starts with literal text.
_IMPORT = re.compile(r"""import(?<!\wimport)\s+(\w+)\b[^'";]{0,500}?\bfrom\s*['"]([^'"\n]+)['"]""")
_NUMBER_PREFIX = re.compile(r"(?!\d+[-_.]\d)(\d{1,18})\s*[-_.]+\s*([^-_.\s].*)")


@lru_cache(maxsize=4096)
def split_number(name: str) -> tuple[float | None, str]:
    match = _NUMBER_PREFIX.fullmatch(name)
    return (float(match[1]), match[2]) if match else (None, name)


def imports_of(text: str) -> dict[str, str]:
    """Map each imported name to its path, without the backslashes that Markdown editors put before `_`."""
    return {name: specifier.replace("\\_", "_") for name, specifier in _IMPORT.findall(text)}


def document_id(page_id: str, meta: dict[str, object]) -> str:
    """Return the id by which sidebars refer to a page."""
    return join(*_unnumbered(page_id, meta))


def read_document(
    reader: Reader, page_id: str, language: str, path: str, twin: str | None, plugin: DocsPlugin
) -> Guide | None:
    if not (guide := reader.guide(page_id, language, path)):
        return None
    meta = guide.meta if plugin.parses_numbers else guide.meta | {"parse_number_prefixes": False}
    folder, name = _unnumbered(page_id, meta)
    *parents, file_name = page_id.lower().split("/")
    is_index = file_name in ("index", "readme", *parents[-1:])
    if (slug := reader.slug_from(guide, "slug", folder)) is None:
        slug = folder if is_index else join(folder, name)
    is_numbered = guide.nav.weight is None and meta.get("parse_number_prefixes") is not False
    return replace(
        guide,
        body=without_commented_block(guide.body) if guide.first_line == 1 else guide.body,
        meta=meta,
        default_title=name,
        includes=partials_of(reader, guide.body, path, twin, plugin.root),
        route=replace(guide.route, slug=slug, is_index=is_index),
        nav=replace(guide.nav, weight=split_number(file_name)[0]) if is_numbered else guide.nav,
        translation=TranslationHint(twin=twin),
    )


def include_name(importer: str, specifier: str) -> str:
    """Return the key under which `Guide.includes` stores an imported file.

    `importer` is the key of the file that contains the import, or "" if that is the page itself.
    """
    if specifier.startswith(("@site/", "/")):
        return f"@site{specifier.removeprefix('@site')}"
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))


def _unnumbered(page_id: str, meta: dict[str, object]) -> tuple[str, str]:
    parts = page_id.split("/")
    if meta.get("parse_number_prefixes") is not False:
        parts = [split_number(part)[1] for part in parts]
    own = text_of(meta.get("id"))
    return "/".join(parts[:-1]), own if own and not re.search(r"[/\\]|^\.+$", own) else parts[-1]


def partials_of(reader: Reader, body: str, path: str, twin: str | None, root: str) -> dict[str, str]:
    includes: dict[str, str] = {}
    pending = [("", body)] if "import " in body else []
    while pending and len(includes) <= limits.PAGE_INCLUDES:
        importer, text = pending.pop()
        for specifier in imports_of(text).values():
            name = include_name(importer, specifier)
            if name.startswith("@site/"):
                candidates = [join(root, name.removeprefix("@site/"))]
            else:
                candidates = [join(posixpath.dirname(page), name) for page in (path, twin) if page]
            is_new_partial = is_markdown(name) and "!" not in name and name not in includes
            if is_new_partial and (file := reader.tree.first_file(candidates)):
                partial = reader.text(file)
                includes[name] = "\n" * (partial.first_line - 1) + partial.body
                pending.append((name, partial.body))
    return includes

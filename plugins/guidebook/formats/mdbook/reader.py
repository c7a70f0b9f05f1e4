"""Read an mdBook's settings and chapters. Files that `SUMMARY.md` does not list are not published."""

import posixpath
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from guidebook.errors import OptionError
from guidebook.findings import Finding, Origin
from guidebook.formats.mdbook.summary import Entry, all_entries, read_summary
from guidebook.reading.model import (
    SIDEBAR_THEME,
    ChapterHint,
    Detected,
    Guide,
    ImportedRule,
    LinkHint,
    LinkRules,
    Outline,
    Place,
    Request,
    SiteData,
    SourceVersion,
    Withheld,
)
from guidebook.reading.reader import Reader
from guidebook.sources.tree import below, join
from guidebook.support.data import load_toml
from guidebook.support.file_names import is_markdown, without_suffix
from guidebook.support.text import composed, slug
from guidebook.support.values import is_true, mapping, nested, site_url_of, text_of

_HONOURED_PREPROCESSORS = ("links", "index", "tabs", "tabulate", "mermaid", "katex", "alerts")


def detect(reader: Reader, path: str) -> Detected | None:
    root, folder, config = _locate(reader, path)
    if not all(map(reader.tree.is_file, (join(root, "book.toml"), join(folder, "SUMMARY.md")))):
        return None
    # An empty summary is a placeholder, which a preprocessor fills.
    if "](" not in reader.tree.text(join(folder, "SUMMARY.md")):
        return None
    book, html = mapping(config.get("book")), mapping(nested(config, "output", "html"))
    url = site_url_of(html.get("site-url")) or site_url_of(f"https://{html.get('cname') or ''}")
    options = {"languages": [text_of(book.get("language")) or "en"]}
    return Detected(
        {"book": {"format": "mdbook", "path": root}},
        options,
        text_of(book.get("title")),
        url,
        theme_features=SIDEBAR_THEME,
        unread_settings=_lost_features(reader, root, config),
    )


def _lost_features(reader: Reader, root: str, config: dict[str, Any]) -> list[str]:
    lost = []
    if translations := [each for each in reader.tree.files(join(root, "po")) if each.endswith(".po")]:
        lost.append(f"the gettext translations in po/ ({len(translations)}), which are lost")
    if "playground" in mapping(nested(config, "output", "html")):
        lost.append("output.html.playground: runnable examples become plain code")
    if is_true(nested(config, "output", "html", "smart-punctuation")):
        lost.append("output.html.smart-punctuation: quotes and dashes stay as they are typed")
    return lost


def read(request: Request, version: str) -> SourceVersion:
    reader = Reader(request)
    root, folder, config = _locate(reader, join(request.options.path))
    summary, file = join(folder, "SUMMARY.md"), join(root, "book.toml")
    if not request.tree.is_file(summary):
        raise OptionError(("sources", request.tree.source, "path"), f"the book has no {summary}")
    entries = reader.settings(summary, read_summary)
    guides: dict[str, Guide] = {}
    outline = Outline(complete=True)
    for entry in (each for each in all_entries(entries) if each.target and "://" not in each.target):
        path = join(folder, entry.target)
        if entry.target.startswith("..") or not is_markdown(path) or not request.tree.is_file(path):
            message = f'the summary lists "{entry.target}", which is no page'
            origin = Origin(request.tree.source, summary, entry.line)
            outline.wanted[without_suffix(entry.target)] = Finding(
                "broken-link", message, origin, subject=entry.target
            )
        elif why := reader.page_rule(entry.target, path):
            reader.withhold(path, why)
        elif (
            entry.target not in guides
            and path not in reader.withheld
            and (guide := _guide(reader, entry, path))
        ):
            guides[entry.target] = guide
    for path in filter(is_markdown, request.tree.files(folder)):
        if below(path, folder) not in guides and path not in reader.withheld:
            reader.withhold(path, Withheld("SUMMARY.md does not list it"))
    _add_entries(outline, entries, "", guides)
    preprocessors = mapping(config.get("preprocessor"))
    for name in (name for name in preprocessors if name not in _HONOURED_PREPROCESSORS):
        reader.ignore(f'the preprocessor "{name}"', file, f"preprocessor.{name}", "; write components for it")
    hidden_lines = mapping(nested(config, "output", "html", "code", "hidelines"))
    return reader.source(
        guides=list(guides.values()),
        folders=(folder,),
        outline_file=summary,
        outline=outline,
        links=LinkRules(roots=(folder,), static=(folder,), route="{page}", trailing_slash=False),
        site=SiteData(params={"": config}, data_folder=root or ".", file_roots=()),
        features={
            "maths": is_true(nested(config, "output", "html", "mathjax-support")) or "katex" in preprocessors,
            "hidelines": {name: str(prefix) for name, prefix in hidden_lines.items()},
        },
        redirects=_redirects(reader, file, config),
    )


def _locate(reader: Reader, path: str) -> tuple[str, str, dict[str, Any]]:
    """Return the book's root, its pages' folder and its settings. `path` may name either folder."""
    for root in dict.fromkeys((path, posixpath.dirname(path))):
        if reader.tree.is_file(file := join(root, "book.toml")):
            config = mapping(reader.settings(file, load_toml))
            folder = join(root, text_of(mapping(config.get("book")).get("src")) or "src")
            if path in (root, folder):
                return root, folder, config
    return path, path, {}


def _guide(reader: Reader, entry: Entry, path: str) -> Guide | None:
    if "/." in f"/{entry.target}":
        reader.report("page-unreadable", "the page is left out: it is a hidden file", path)
        return None
    if not (guide := reader.guide(composed(without_suffix(entry.target)), reader.languages[0], path)):
        return None
    route = guide.route if guide.route.is_index else replace(guide.route, slug=f"{guide.route.slug}.html")
    return replace(guide, route=route, default_title=entry.label)


def _add_entries(outline: Outline, entries: list[Entry], chapter: str, guides: Mapping[str, Guide]) -> None:
    for position, entry in enumerate(entries, 1):
        place, guide = Place(chapter, position, labels={"": entry.label}), guides.get(entry.target)
        if entry.children:
            name = join(chapter, slug(entry.label) or str(position))
            name += f"-{position}" if name in outline.chapters else ""
            outline.chapters[name] = ChapterHint(place, guide.id if guide else None)
            _add_entries(outline, entry.children, name, guides)
        elif guide:
            outline.places.setdefault(guide.id, place)
        elif "://" in entry.target:
            outline.links.append(LinkHint(place, entry.target))
        elif entry.target:
            outline.places.setdefault(without_suffix(entry.target), place)


def _redirects(reader: Reader, file: str, config: dict[str, Any]) -> list[ImportedRule]:
    rules = []
    for old, new in mapping(nested(config, "output", "html", "redirect")).items():
        if "#" in old:
            reader.ignore(f'the redirect of the anchor "{old}"', file, old)
            continue
        is_absolute = "://" in str(new) or str(new).startswith("/")
        target = str(new) if is_absolute else f"/{join(posixpath.dirname(old), str(new))}"
        origin = Origin(reader.tree.source, file, reader.line_with(file, old))
        rules.append(ImportedRule(f"/{old.lstrip('/')}", target, "301", origin))
    return rules

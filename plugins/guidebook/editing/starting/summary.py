"""The summary that `init` prints: what is published, what is not, and what to do next."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from textwrap import shorten

from guidebook.book import Book
from guidebook.checks.settings_files import settings_files
from guidebook.editing.starting.component_starters import Component
from guidebook.editing.starting.left_out import unread_front_matter
from guidebook.findings import SITE, Finding
from guidebook.reading.markdown.leftovers import API_HINT, LEFTOVER
from guidebook.reading.model import Detected
from guidebook.render.components.expansion import DROPPED, HIDDEN
from guidebook.sources.forge import is_remote
from guidebook.support.text import counted, first_of, one_line
from guidebook.support.values import grouped

_SHOWN = 8
# The most characters that are quoted from a finding's message.
_LONGEST = 160
_GENERATED = "with a part that only upstream's build makes; commit it there, or build it in a local source"
# For each finding code: how to describe the affected files, and the remedy.
_LOSSES = {
    "unsupported-syntax": "with syntax that is not read; `guidebook check --all` says what to change",
    "page-unreadable": "left out as unreadable; fix that upstream",
    "diagram-error": "with a diagram that cannot be drawn; fix it, or set `diagrams.fallback`",
    "missing-image": "with an image that is not found; fix its path or add it upstream",
    "broken-link": "with a dead link, which is shown as text; fix it upstream, or set `elsewhere`",
    "broken-anchor": "with a link to a heading that is not there; fix it upstream",
    "own-url": "with a link to a part of the old site that this one lacks; host it, and set `elsewhere`",
    "page-empty": "without text, as when a theme's layout made the page; write it anew, or `exclude` it",
    "page-unreachable": "that no navigation or link leads to; link to each from one of your own pages",
    "translation-orphan": "left out, as translations of no page; publish the original, or `exclude` them",
    "address-conflict": "with an address that another page has; give one a `slug`",
}


def account(
    book: Book,
    components: dict[str, Component],
    left_out: Iterable[tuple[int, str]] = (),
    unread: Iterable[str] = (),
) -> Iterator[str]:
    """Yield lines that describe what the site is missing, starting with what affects the most files."""
    folder = book.project.options.components_dir
    unknown = {name for name, each in components.items() if not each.is_built_in and not each.translation}
    losses = sorted([*left_out, *_losses(book.findings, unknown, folder)], key=lambda loss: -loss[0])
    yield from listed("What the site lacks, largest first:", [text for _, text in losses], most=12)
    if translated := [name for name, each in components.items() if each.translation]:
        yield from listed(f"Translated into {folder}/, for you to check:", [first_of(translated, 12)])
    ignored = [
        f"{each.origin.path}: {each.message}{each.hint}"
        for each in book.findings
        if each.code == "setting-ignored"
    ]
    yield from listed("Not honoured:", [*ignored, *unread, *unread_front_matter(book)], most=12)
    yield from listed(
        "Shown by a built-in template, though upstream has its own:",
        [
            f"{name}; compare a page with {each.definition}, and write {folder}/{name}.j2 if it differs"
            for name, each in components.items()
            if each.is_built_in and each.definition
        ],
    )
    yield from listed("Translations:", book.translations.notes)
    if book.findings:
        yield f"Accepted {counted(len(book.findings), 'finding')}; `guidebook check --all` lists them."


def notes(book: Book, detected: Detected, offers: list[str]) -> Iterator[str]:
    """Yield notes about the new site that are useful to know but require no action now."""
    yield from listed("Guessed, since code computes a part of it:", detected.guesses)
    if files := sorted({each.path for each in settings_files(book.catalog) if _is_local(book, each.source)}):
        yield f"When you delete the old generator, keep what the site reads: {first_of(files, 6)}."
    yield from listed("Optional:", offers)


def to_do(book: Book, detected: Detected) -> Iterator[str]:
    """List the steps that need a person's judgement."""
    project = book.project
    yield from detected.tasks
    if not detected.site_url:
        yield "set `site_url`, without which there is no sitemap"
    withheld = [
        each
        for each in book.findings
        if each.code in ("static-withheld", "redirect-unusable") and "trusted" in each.message
        # A marker such as `.nojekyll` or `.gitkeep` means nothing to readers.
        if not posixpath.basename(each.origin.path).startswith(".")
    ]
    if withheld:
        paths = first_of(list(dict.fromkeys(each.origin.path for each in withheld)), 3)
        yield f"set `trusted: true` on the source if it is yours, to publish the contents of {paths}"
    if project.options.host == "static" and any(each.code == "redirect-unusable" for each in book.findings):
        yield "set `host`, without which some redirects are left out"
    if detected.website and not detected.website.logo:
        yield "set the theme's `logo`, since init could not tell which image it is"
    if detected.website:
        site = project.site_dir.name
        yield f"build both sites, and run `guidebook diff OLD {site}` to see which pages are missing"


def _is_local(book: Book, source: str) -> bool:
    options = book.project.options.sources.get(source)
    return bool(options and not is_remote(options.repo))


def _losses(findings: list[Finding], unknown: set[str], folder: str) -> Iterator[tuple[int, str]]:
    lost = (each for each in findings if each.code in _LOSSES and each.origin.source != SITE)
    for loss, same in grouped(lost, lambda each: _loss_of(each, unknown, folder)).items():
        paths = {each.origin.path for each in same}
        yield len(paths), f"{counted(len(paths), 'file')} {loss} (such as {min(paths)}){_details(loss, same)}"


def _details(loss: str, findings: list[Finding]) -> str:
    """Return the findings' commonest targets or messages, if `loss` does not say what is missing."""
    if findings[0].code in ("broken-link", "broken-anchor", "missing-image", "own-url"):
        texts = Counter(each.subject for each in findings)
    elif loss in (_LOSSES["unsupported-syntax"], _GENERATED):
        texts = Counter(shorten(each.message, _LONGEST, placeholder=" …") for each in findings)
    else:
        return ""
    return f": {first_of([text for text, _ in texts.most_common()], 3)}"


def _loss_of(finding: Finding, unknown: set[str], folder: str) -> str:
    if "git ignores" in finding.message:
        return _GENERATED
    if finding.subject in unknown:
        return f"with {finding.subject}, which has no template; fill in {folder}/{finding.subject}.j2"
    if (name := finding.subject.removesuffix(HIDDEN)) != finding.subject:
        return f"with {name}, whose inner text is left out since upstream may hide it; see {folder}/{name}.j2"
    if (name := finding.subject.removesuffix(DROPPED)) != finding.subject:
        return f"with {name}, which loses text or a link in its arguments; write {folder}/{name}.j2"
    if finding.message.startswith("`nav` lists"):
        return "with menu entries that are left out, as they are no pages; upstream's build may make them"
    if "iframe_hosts" in finding.message:
        return "with an iframe from another host; add that host to `iframe_hosts`"
    if "`trusted`" in finding.message:
        return "with a script, form, redirect or object that is removed; set `trusted` if the source is yours"
    if "is read as an HTML tag" in finding.message:
        return "with a <placeholder> that readers do not see; put it in backticks upstream"
    if not finding.subject.startswith(LEFTOVER):
        return _LOSSES[finding.code]
    if finding.hint == API_HINT:
        return f"with {finding.hint.removeprefix('; ')}"
    sign = re.match(r"\{\{|[^\w\s]{1,3}", finding.subject.removeprefix(LEFTOVER))
    advice = "which another tool reads upstream; rewrite it in a hook's `on_page_markdown`"
    return f"with raw `{sign[0]}` markup, {advice}" if sign else _LOSSES[finding.code]


def listed(heading: str, lines: list[str], most: int | None = _SHOWN) -> Iterator[str]:
    if lines:
        yield heading
        yield from (f"  - {one_line(line)}" for line in lines[:most])
    if most and len(lines) > most:
        yield f"  - and {len(lines) - most} more"

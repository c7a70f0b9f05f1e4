"""Plan `guidebook add`: the new source's options, what happens to copies of its guides, and new findings."""

import posixpath
import re
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.formats import formats
from guidebook.catalog.source_overlay import page_id
from guidebook.checks.baseline import not_in, open_since
from guidebook.config.options import SourceOptions, parse_options
from guidebook.editing.adding import summary
from guidebook.editing.adding.adoption import Task, adopt
from guidebook.editing.adding.copies import Copy, copies_in, guides_by_version, other_pages, withheld_copies
from guidebook.editing.adding.own_lines import comments_out
from guidebook.editing.adding.source_options import mounting, renames_apart, renames_to
from guidebook.editing.config_edits import with_options
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.editing.starting.detection import detect
from guidebook.editing.starting.places import flags_checked, open_source, place_of
from guidebook.errors import GuidebookError, PasteError
from guidebook.extension import extensions
from guidebook.findings import SITE, Finding
from guidebook.publish.recording import updated_lock
from guidebook.reading.model import Guide, Request
from guidebook.sources.code_files import code_offers
from guidebook.sources.releases import usual_pattern
from guidebook.sources.tree import below, enclosing_folders, is_below, join
from guidebook.stored.baseline import baseline_content
from guidebook.stored.lock import Lock
from guidebook.support.credentials import without_credentials
from guidebook.support.file_names import is_markdown
from guidebook.support.text import counted, digest

# The Markdown in these folders belongs to dependencies or tests.
_OTHERS_FOLDERS = ("vendor", "third_party", "testdata")
# The codes of findings that depend on where `add` places a guide, rather than on the guide's text.
_OF_PLACES = ("address-conflict", "page-unreachable", "nav-omitted", "redirect-invalid", "redirect-unusable")


class NewSource(Struct, frozen=True):
    repo: str
    path: str | None = None
    into: str | None = None
    name: str | None = None
    ref: str | None = None
    web_url: str | None = None
    adopts: bool = False


def plan_source(site: PlannedSite, new: NewSource) -> Plan:
    """Plan the source's options, the deletion of its copies, and the lock file and baseline that result."""
    before = site.book()
    name = new.name or _name_of(new.repo)
    if name in before.project.options.sources:
        raise GuidebookError(
            f'there is a source "{name}" already; choose another with --name, or run `guidebook adopt {name}`'
        )
    with flags_checked():
        options = _detected_options(before, new, name)
    site = replace(site, private_urls={name: options["repo"]})
    options["repo"] = without_credentials(options["repo"])
    lock = updated_lock(before)
    apart = _book_apart(site, name, options, lock)
    if not guides_by_version(apart, name):
        raise GuidebookError(f"found no Markdown pages in {options['repo']}; name their folder with --path")

    copies = copies_in(apart, name)
    withheld = _unpublished_guides(apart, name, copies)
    excluded = _exclusions(apart, name, withheld)
    copies = [each for each in copies if each.guide.path not in excluded]
    options = _placed(options, apart, name, copies, excluded, new.into)
    copies = [each for each in copies_in(apart, name, _parsed(options)) if each.guide.path not in excluded]
    task = Task(
        site=site,
        before=before,
        lock=replace(lock, pins=tuple(apart.pins)),
        source=name,
        options={"sources": {name: options}},
        copies=copies,
        wanted=[each for each in copies if each.is_proven],
        deletes=new.adopts,
    )
    result = adopt(task)

    project, book = before.project, result.book
    inherited, caused = _new_findings(before, apart, book)
    site = result.site.with_lock_of(book)
    if inherited:
        file = project.baseline_file
        site = site.with_files({file: baseline_content(file, inherited, before.baseline)})
    lines = [
        *summary.options_lines(result),
        _extent(book, name),
        *summary.withheld_lines(withheld),
        *summary.copies_lines(task, result),
        *summary.findings_lines(inherited, caused),
        *_offers(book, name),
    ]
    return Plan(site.files, lines)


def _name_of(repo: str) -> str:
    last = re.split(r"[/:\\]", without_credentials(repo).rstrip("/"))[-1]
    name = re.sub(r"\.(git|bundle)$", "", last if last.strip(".") else Path(repo).resolve().name)
    return re.sub(r"\W+", "-", name).strip("-").lower() or "guides"


def _parsed(options: dict[str, Any]) -> SourceOptions:
    return parse_options({"sources": {"new": options}}).sources["new"]


def _detected_options(site: Book, new: NewSource, name: str) -> dict[str, Any]:
    """Return the options that can be detected from the repository, such as its format and releases."""
    project, folder = site.project, site.project.config_file.parent
    place = place_of(new.repo, folder, {"ref": new.ref, "web_url": new.web_url})
    source = open_source(place, new.path, folder)
    tree = source.development_tree()
    found = next(iter(detect(tree, new.path)[1].sources.values()))
    options = place | {key: found[key] for key in ("format", "path") if key in found}
    parsed = parse_options({"sources": {name: options | {"into": new.into or ""}}}).sources[name]
    request = Request(tree, parsed, project.languages)
    if tree.commit and not formats()[parsed.format].versions(request).releases:
        options["release_ref"] = usual_pattern(source.refs, site.catalog.versions)
    pages = filter(is_markdown, tree.files(join(parsed.path)))
    folders = {each for path in pages for each in below(path, join(parsed.path)).split("/")[:-1]}
    options["exclude"] = [f"{name}/" for name in _OTHERS_FOLDERS if name in folders]
    for extension in extensions():
        options |= extension.source_options(tree)
    return {key: value for key, value in options.items() if value}


def _book_apart(site: PlannedSite, name: str, options: dict[str, Any], lock: Lock) -> Book:
    """Assemble the site with the new source in a separate folder, so that no guide clashes with a page."""
    file, folder = site.config_file, f"{name}-{digest(name)[:8]}"
    try:
        content = with_options(file, site.content(file), {"sources": {name: options | {"into": folder}}})
    except PasteError as error:
        raise PasteError(str(error), error.lines.replace(folder, name)) from None
    return site.with_files({file: content}).book(lock)


def _unpublished_guides(apart: Book, name: str, copies: list[Copy]) -> dict[str, Guide]:
    """Map the path of each unpublished copy to its guide, which should then stay unpublished too.

    Skip a guide of which the site also publishes another copy, unless the unpublished copy is a draft. A
    draft always counts, since a page can be a draft in one release and published in another.
    """
    published = {(each.guide.id, each.guide.language) for each in copies if each.is_proven}
    sources = apart.catalog.all_sources
    drafts = {path for each in sources for path, why in each.withheld.items() if why.is_draft}
    return {
        path: guide
        for path, guide in withheld_copies(apart, name).items()
        if path in drafts or (guide.id, guide.language) not in published
    }


def _exclusions(apart: Book, name: str, withheld: dict[str, Guide]) -> dict[str, str]:
    """Map the path of each guide that stays unpublished to the gitignore pattern that names it.

    If a copy's folder has no published page, the guide's folder of the same name stays unpublished too.
    """
    shown = {folder for page in other_pages(apart, name) for folder in enclosing_folders(page.path)}
    paths = {guide.path for each in guides_by_version(apart, name).values() for guide in each.values()}
    patterns = {guide.path: _pattern_for(guide.path, guide) for guide in withheld.values()}
    for path, guide in withheld.items():
        own, theirs = posixpath.dirname(path), posixpath.dirname(guide.path)
        is_namesake = posixpath.basename(own) == posixpath.basename(theirs)
        if is_namesake and own not in shown and theirs not in guide.source.folders:
            patterns |= {each: f"{_pattern_for(theirs, guide)}/" for each in paths if is_below(each, theirs)}
    return patterns


def _placed(
    options: dict[str, Any],
    apart: Book,
    name: str,
    copies: list[Copy],
    excluded: dict[str, str],
    into: str | None,
) -> dict[str, Any]:
    """Add the options that say where the guides go, and which of them are excluded."""
    catalog, guides = apart.catalog, guides_by_version(apart, name)
    newest, language = catalog.versions[0], catalog.default.language
    originals = [each[newest] for key, each in guides.items() if key[1] == language and newest in each]
    current = [
        each
        for each in copies
        if newest in each.versions and each.page.language == language and not each.is_standalone
    ]
    # Hidden copies do not choose the folder, or the other guides would make a hidden folder public.
    public = [each for each in current if not each.page.visibility.is_hidden]
    placed = options | mounting(originals, public, None if into is None else join(into), name)
    sure = [each for each in current if each.is_proven]
    # Each guide in `sure` is renamed to its copy's page id, so that only one of the two is published. Include
    # copies with the same text, whose guide would be a duplicate. Also include copies that are hidden or hide
    # a passage, whose guide would reveal that text.
    sure += (each for each in current if each.has_same_text or each.page.visibility.is_hidden)
    sure += (each for each in current if comments_out(each.page, each.guide))
    # Also include copies whose id differs from the guide's only in case, such as CONTRIBUTING and
    # contributing. The two pages would otherwise clash at one address.
    sure += (each for each in current if page_id(each.guide, _parsed(placed)).lower() == each.page_id.lower())
    placed["rename"] = renames_to(sure, _parsed(placed))
    taken = {page_id(page, page.source.options) for page in other_pages(apart, name)}
    every_guide = [guide for each in guides.values() for guide in each.values() if guide.path not in excluded]
    placed["rename"] |= renames_apart(every_guide, copies, taken, _parsed(placed), name)
    placed["rename"] = dict(sorted(placed["rename"].items()))
    placed["exclude"] = [*options.get("exclude", ()), *sorted(set(excluded.values()))]
    placed = {key: value for key, value in placed.items() if value}
    has_releases = "release_ref" in placed or any(each.keys() - {newest} for each in guides.values())
    has_versioned_copies = any(each.page.source.options.versioned for each in copies)
    if catalog.versions[1:] and not has_releases and not has_versioned_copies:
        placed["versioned"] = False
    return placed


def _pattern_for(path: str, guide: Guide) -> str:
    """Return the gitignore pattern that names only `path`, which is the guide's file or its folder."""
    folder = max((each for each in guide.source.folders if guide.path.startswith(each)), key=len, default="")
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", below(path, folder))


def _new_findings(before: Book, apart: Book, book: Book) -> tuple[list[Finding], list[Finding]]:
    """Return two lists of new findings: those for faults that already existed, and those that `add` causes.

    A fault already existed if it also appears in `apart`, where the source is in a separate folder and no
    page of the site has changed. Examples are faults in upstream's files, and the site's broken links into
    the repository.
    """
    new = open_since(before.findings, book.findings, book.catalog)
    config = (SITE, before.project.config_file.name)
    earlier = [
        each
        for each in not_in(before.findings, apart.findings, apart.catalog)
        if each.code not in _OF_PLACES and (each.origin.source, each.origin.path) != config
    ]
    caused = not_in(earlier, new, book.catalog)
    return [each for each in new if each not in caused], caused


def _extent(book: Book, name: str) -> str:
    guides = guides_by_version(book, name)
    versions = {guide.source for each in guides.values() for guide in each.values()}
    return f"The source has {counted(len(guides), 'guide')} in {counted(len(versions), 'version')}."


def _offers(book: Book, name: str) -> list[str]:
    """Return suggestions for what else the site could take from the source."""
    sources, offers = book.catalog.sources[book.catalog.versions[0]], []
    if book.project.options.sources[name].release_ref and not book.catalog.versions[1:]:
        offers.append(f"to publish its releases, set `versions: {{from: {name}}}`")
    trees = [each.tree for each in sources if each.name == name]
    offers += (offer for tree in trees[:1] for offer in code_offers(tree))
    if not any(guide.reference for each in sources for guide in each.guides):
        offers += (offer for tree in trees[:1] for each in extensions() for offer in each.offers(tree))
    offers.append(f"to check its pull requests against this site, run `guidebook workflow {name}`")
    return ["You can also do this:", *(f"  - {each}" for each in offers)]

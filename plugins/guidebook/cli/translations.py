"""`guidebook translations`."""

import json
import os
import re
from pathlib import Path

import click
import msgspec
from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.catalog.model import GuidePage
from guidebook.checks.reporting import markdown_code
from guidebook.cli.sites import config_file_option, writing_site
from guidebook.editing.plans import whole_book
from guidebook.errors import GuidebookError
from guidebook.publish.recording import updated_lock
from guidebook.site.opening import open_project
from guidebook.sources.folder import FolderTree
from guidebook.stored.lock import write_lock
from guidebook.support.templating import render_template
from guidebook.support.text import counted, did_you_mean, one_line
from guidebook.translations.past import Past
from guidebook.translations.staleness import as_current
from guidebook.translations.work import same_work, work_of


@click.command()
@config_file_option
@click.argument("names", metavar="[PAGE]...", nargs=-1)
@click.option("--mark-current", is_flag=True, help="Record that these pages need no change.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    help="How to print them.",
)
def translations(config_file: str | None, names: tuple[str, ...], mark_current: bool, style: str) -> None:
    """List what is missing and behind, or show it for PAGE: a file, an address or a page's id."""
    if mark_current and not names:
        raise click.UsageError("Name the pages that need no change.")
    if mark_current:
        click.get_current_context().with_resource(writing_site(config_file))
    with open_project(config_file) as project:
        book = whole_book(project) if mark_current else assemble(project)
    asked = {page for name in names for page in _named(book, name)}
    groups = [
        each
        for each in same_work(book.catalog, book.translations, book.links)
        if not names or asked.intersection(each)
    ]
    if mark_current:
        _mark_current(book, [page for group in groups for page in group if page.is_translation])
        return
    # Put the requested page first, so that the line numbers shown are its own.
    groups = [sorted(group, key=lambda page: page not in asked) for group in groups]
    past = Past([page.original for page, *_ in groups if page.original], is_thorough=True) if names else None
    work = [work_of(group, book.translations, past) for group in groups]
    for source, why in past.failures.items() if past else ():
        click.echo(one_line(f"The history of {source} could not be read: {why}"), err=True)
    if style == "json":
        click.echo(json.dumps({"pages": msgspec.to_builtins(work)}, indent=1))
    else:
        text = render_template(
            f"translations.{style}.j2",
            pages=work,
            is_detailed=bool(names),
            counted=counted,
            one_line=one_line,
            code=markdown_code,
            fenced=_fenced,
            harmless=_harmless,
        )
        click.echo(text.strip())


def _named(book: Book, name: str) -> list[GuidePage]:
    """Return the work for the named page. Naming an original selects all its translations."""
    at_address = book.catalog.page_at(name)
    guides = {at_address.guide} if at_address and at_address.kind == "guide" else set()
    file = Path(os.path.realpath(name))
    for guide in {each for page in book.links for each in (page.guide, page.original) if each}:
        tree = guide.source.tree
        if name in (guide.path, guide.id) or (
            isinstance(tree, FolderTree) and tree.root / guide.path == file
        ):
            guides.add(guide)
    if pages := [page for page in book.links if name == page.id or guides & {page.guide, page.original}]:
        return pages
    known = {each for page in book.links for each in (page.id, page.guide.path)}
    raise GuidebookError(f'there is no page "{name}"{did_you_mean(name, known)}')


def _mark_current(book: Book, pages: list[GuidePage]) -> None:
    """Record these translations as current, and change nothing else in the lock file."""
    path, pairs = book.project.lock_file, book.translations.pairs
    lock = book.lock if path.exists() else updated_lock(book)
    states = {
        (pairs[page].version, page.guide.language, page.id): pairs[page].state(as_current(*pairs[page].texts))
        for page in pages
    }
    others = [each for each in lock.translations if (each.version, each.language, each.id) not in states]
    if states:
        write_lock(path, replace(lock, translations=(*others, *states.values())))
    for page in pages:
        click.echo(one_line(f"{page.guide.path} ({page.edition}) is marked as current"))
    if not pages:
        click.echo("No translation of these pages is behind.")


def _harmless(text: str) -> str:
    """Remove control characters, which could drive a terminal."""
    return "\n".join(one_line(line.expandtabs(4)) for line in text.split("\n"))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    return f"{fence}{language}\n{_harmless(text)}\n{fence}"

"""The site that `guidebook init` writes for a repository."""

import os
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import Page
from guidebook.cli.init.component_starters import components_without_own_template, starter_files
from guidebook.cli.init.configuration import Choices, configuration
from guidebook.cli.init.existing_files import (
    free_components_dir,
    free_docs_dir,
    is_own_checkout,
)
from guidebook.cli.init.home_page import home_pages, page_at_root
from guidebook.cli.init.host_setup import host_options
from guidebook.cli.init.left_out import unpublished_files
from guidebook.cli.init.old_addresses import old_address_rules
from guidebook.cli.init.summary import account, to_do
from guidebook.cli.sites import whole_book
from guidebook.config.options import parse_options
from guidebook.config.project import Project
from guidebook.editing.transaction import Change
from guidebook.errors import GuidebookError
from guidebook.formats.detection import detect
from guidebook.formats.model import Detected
from guidebook.formats.other_generators import other_generator
from guidebook.formats.reference.offers import reference_offers
from guidebook.formats.registry import PLAIN_FORMAT
from guidebook.links.svg_files import without_scripts
from guidebook.publish.last_changes import undated
from guidebook.publish.recording import updated_lock
from guidebook.site.opening import open_project
from guidebook.sources.forge import is_remote
from guidebook.sources.source import Source
from guidebook.sources.tree import Tree, join
from guidebook.stored.baseline import baseline_content
from guidebook.stored.lock import Lock, lock_content
from guidebook.support.cache import Cache, cache_folder
from guidebook.support.credentials import without_credentials
from guidebook.support.text import first_of


def place_of(repo: str, folder: Path, given: dict[str, str | None]) -> dict[str, Any]:
    place: dict[str, Any] = {"repo": repo if is_remote(repo) else _from_folder(repo, folder)}
    place |= {key: value for key, value in given.items() if value}
    return place | ({"trusted": True} if not is_remote(repo) and is_own_checkout(Path(repo)) else {})


def write_site(
    change: Change,
    place: dict[str, Any],
    path: str | None,
    default_version: str | None,
    host: str | None,
    folder: Path,
    site_dir: str,
) -> tuple[str | None, list[str]]:
    """Write the site's files. Return its host, and the tasks that are left for the user."""
    for name in ("guidebook.lock", "guidebook.baseline"):
        if (folder / name).exists():
            raise GuidebookError(
                f"{folder / name} exists, and init overwrites nothing; choose another folder with -o"
            )
    tree = open_source(place, path, folder).development_tree()
    format_name, detected = detect(tree, path)
    if (
        not host
        and detected.website
        and tree.first_file(["netlify.toml", join(detected.root, "netlify.toml")])
    ):
        host = "netlify"
    docs_dir, components_dir = free_docs_dir(folder), free_components_dir(folder)
    choices = Choices(place, default_version, host_options(host, folder), docs_dir, site_dir, components_dir)
    text = configuration(detected, choices)
    images = detected.identity.files if detected.identity else {}
    change.write(
        {folder / docs_dir / ".gitkeep": b""}
        | {folder / docs_dir / name: _image(tree, path) for name, path in images.items()}
    )
    book = _first_book(folder, text, place["repo"], Lock())
    if not book.links:
        raise GuidebookError(
            f"found no Markdown pages in {without_credentials(place['repo'])}; name their folder with --path"
        )
    former_home = page_at_root(book)
    own_files, components = _own_files(book, detected), components_without_own_template(book)
    write_new(change, book.project.components_dir, starter_files(components), quietly=True)
    write_new(change, folder / docs_dir, own_files, quietly=True)
    if own_files:
        change.write({folder / docs_dir / ".gitkeep": None})
    if own_files or any(each.translation for each in components.values()):
        book = _first_book(folder, text, place["repo"], Lock(tuple(book.pins)))
    project, lock = book.project, updated_lock(book)
    change.write(
        {
            project.lock_file: lock_content(project.lock_file, lock),
            project.baseline_file: baseline_content(project.baseline_file, book.findings),
            project.config_file: text.encode(),
        }
    )

    click.echo(f"Wrote mkdocs.yml, {choices.docs_dir}/, guidebook.lock and guidebook.baseline in {folder}.")
    click.echo(f"Found {book.extent} ({format_name} format).")
    if place.get("trusted"):
        click.echo(
            "This checkout is `trusted`, as init was run in it: its HTML and scripts are published uncleaned."
        )
    if format_name == PLAIN_FORMAT.name and (
        generator := other_generator(tree, detected.sources["guides"]["path"])
    ):
        click.echo(
            f"This site is made with {generator}, which Guidebook does not read. It takes only "
            "plain Markdown, without that generator's navigation, settings, components and other markup."
        )
    unread = [f"settings that have no effect here: {first_of(detected.unread_settings, 20)}"] * bool(
        detected.unread_settings
    )
    for line in account(book, components, unpublished_files(book, tree, detected.version_folders), unread):
        click.echo(line)
    return host, [
        *_home_tasks(book, own_files, former_home),
        *undated(book, lock),
        *to_do(book, detected),
        *reference_offers(tree),
    ]


def _image(tree: Tree, path: str) -> bytes:
    return without_scripts(tree.read(path)) if path.lower().endswith(".svg") else tree.read(path)


def _home_tasks(book: Book, own_files: dict[str, str], former: Page | None) -> list[str]:
    task = f"make the home page your own, in {book.project.docs_dir.name}/index.md"
    replaced = f", which takes the place of {former.guide.path}" if former and former.kind == "guide" else ""
    return [task + replaced] if "index.md" in own_files else []


def _first_book(folder: Path, text: str, repo: str, lock: Lock) -> Book:
    with open_project(folder / "mkdocs.yml", text) as project:
        # A token in the URL is used for this run only, and is never written.
        sources = {name: replace(source, repo=repo) for name, source in project.options.sources.items()}
        return whole_book(replace(project, options=replace(project.options, sources=sources)), lock)


def _own_files(book: Book, detected: Detected) -> dict[str, str]:
    """Return the files that a new website starts with in `docs_dir`."""
    if not detected.website:
        return {}
    rules = old_address_rules(book) if book.project.options.host != "static" else ""
    return home_pages(book, detected.website) | ({"_redirects": rules} if rules else {})


def _from_folder(repo: str, folder: Path) -> str:
    path = Path(os.path.expanduser(repo))  # noqa: PTH111
    if not path.exists():
        raise GuidebookError(f"{without_credentials(repo)} does not exist")
    stays_absolute = path.is_absolute() and not folder.resolve().is_relative_to(path.resolve())
    return str(path) if stays_absolute else Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()


def open_source(place: dict[str, Any], path: str | None, folder: Path) -> Source:
    """Open a repository that is no source of a site yet."""
    options = parse_options({"sources": {"guides": place | {"path": path or ""}}})
    project = Project(
        options=options,
        name="",
        config_file=folder / "mkdocs.yml",
        cache=Cache(cache_folder(folder)),
        languages=("en",),
        # Use a scratch folder, since upstream may keep its pages under the usual names.
        docs_dir=cache_folder(folder),
        site_dir=cache_folder(folder),
    )
    return Source("guides", options.sources["guides"], project, ())


def write_new(change: Change, folder: Path, files: dict[str, str], *, quietly: bool = False) -> None:
    """Write those of the files that do not exist."""
    new = {name: text for name, text in files.items() if not (folder / name).exists()}
    change.write({folder / name: text.encode() for name, text in new.items()})
    for name in () if quietly else files:
        click.echo(f"Wrote {name}." if name in new else f"Kept {name}, which exists.")

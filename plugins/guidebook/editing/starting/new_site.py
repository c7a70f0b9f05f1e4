"""The site that `guidebook init` writes for a repository."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.formats import PLAIN_FORMAT
from guidebook.catalog.model import Page
from guidebook.editing.plans import PlannedSite
from guidebook.editing.starting.choices import reading_lines, release_lines, submodule_lines
from guidebook.editing.starting.component_starters import components_without_own_template, starter_files
from guidebook.editing.starting.configuration import Choices, configuration, repository_name
from guidebook.editing.starting.detection import detect
from guidebook.editing.starting.existing_files import (
    free_components_dir,
    free_docs_dir,
)
from guidebook.editing.starting.front_door import with_identity, with_readme_as_home
from guidebook.editing.starting.home_page import home_pages, page_at_root
from guidebook.editing.starting.host_setup import host_options
from guidebook.editing.starting.left_out import unlinked_files, unpublished_files, why_no_pages
from guidebook.editing.starting.old_addresses import old_address_rules
from guidebook.editing.starting.places import open_source, place_of
from guidebook.editing.starting.summary import account, notes, to_do
from guidebook.errors import GuidebookError
from guidebook.extension import extensions
from guidebook.links.svg_files import without_scripts
from guidebook.publish.last_changes import undated
from guidebook.publish.recording import updated_lock
from guidebook.reading.model import Detected
from guidebook.reading.other_generators import other_generator
from guidebook.sources.code_files import code_offers
from guidebook.sources.tree import Tree, join
from guidebook.stored.lock import Lock
from guidebook.support.credentials import without_credentials
from guidebook.support.text import first_of

# Matches an address that only stands in for the real one, which upstream's workflow passes to its build.
_PLACEHOLDER_URL = re.compile(r"https?://(localhost|127\.0\.0\.1|your-[\w.-]*\.example\.com)[:/]")


class Start(Struct, frozen=True, kw_only=True):
    repo: str | None
    path: str | None
    ref: str | None
    web_url: str | None
    default_version: str | None
    host: str | None


class Step(Struct, frozen=True):
    """One step of the plan: the resulting site, the messages for the user, and the manual tasks."""

    site: PlannedSite
    lines: list[str]
    tasks: list[str]


def plan_new_site(site: PlannedSite, repo: str, start: Start, site_dir: str) -> tuple[Step, str | None]:
    """Plan the files of a new site, and also return its host, such as "netlify".

    Without `--host`, the host may be detected from the repository.
    """
    folder, host = site.folder, start.host
    for name in ("guidebook.lock", "guidebook.baseline"):
        if (folder / name).exists():
            raise GuidebookError(
                f"{folder / name} exists, and init overwrites nothing; choose another folder with -o"
            )
    place = place_of(repo, folder, {"ref": start.ref, "web_url": start.web_url})
    source = open_source(place, start.path, folder)
    tree = source.development_tree()
    format_name, detected = detect(tree, start.path)
    detected, remarks = _completed(tree, format_name, detected, place, start.path)
    remarks += release_lines(source, detected)
    netlify_files = ["netlify.toml", join(detected.root, "netlify.toml")]
    if not host and detected.website and tree.first_file(netlify_files):
        host = "netlify"
    choices = Choices(
        place=place,
        default_version=start.default_version,
        for_host=host_options(host, folder),
        docs_dir=free_docs_dir(folder),
        site_dir=site_dir,
        components_dir=free_components_dir(folder),
    )
    docs_dir, images = folder / choices.docs_dir, detected.identity.files if detected.identity else {}
    site = replace(site, private_urls=dict.fromkeys(detected.sources, place["repo"])).with_files(
        {site.config_file: configuration(detected, choices).encode()}
        | {docs_dir / name: _image(tree, path) for name, path in images.items()}
    )
    book = site.book(Lock())
    if not book.links:
        advice = next(submodule_lines(tree), why_no_pages(book))
        raise GuidebookError(f"found no Markdown pages in {without_credentials(place['repo'])}; {advice}")
    former_home = page_at_root(book)
    own_files, components = _own_files(book, detected), components_without_own_template(book)
    starters = {book.project.components_dir / name: text for name, text in starter_files(components).items()}
    # Write a `.gitkeep` if `docs_dir` would be empty, since MkDocs needs the folder and git would drop it.
    texts = starters | {docs_dir / name: text for name, text in (own_files or {".gitkeep": ""}).items()}
    site = site.with_files({path: text.encode() for path, text in texts.items()})
    if own_files or any(each.translation for each in components.values()):
        book = site.book(Lock(tuple(book.pins)))
    lock = updated_lock(book)
    site = site.with_lock_of(book, lock).accepting_all(book)
    left_out = [*unpublished_files(book, tree, detected.version_folders), *unlinked_files(book)]
    lines = [
        f"Write mkdocs.yml, {choices.docs_dir}/, guidebook.lock and guidebook.baseline in {folder}.",
        f"Found {book.extent} ({format_name} format).",
        *(reading_lines(tree, detected, book) if start.path is None else ()),
        *remarks,
        *_cautions(place, tree, format_name, detected),
        *account(book, components, left_out, _unread(detected)),
    ]
    tasks = [
        *_home_tasks(book, own_files, former_home),
        *undated(book, lock),
        *to_do(book, detected),
    ]
    offers = [*code_offers(tree), *(offer for each in extensions() for offer in each.offers(tree))]
    lines += notes(book, detected, offers)
    return Step(site, lines, tasks), host


def _completed(
    tree: Tree, format_name: str, detected: Detected, place: dict[str, Any], path: str | None
) -> tuple[Detected, list[str]]:
    """Add the repository's name, logo, README and extension options to `detected`.

    Also return messages that explain these choices.
    """
    remarks = list(submodule_lines(tree)) if path is None else []
    name = repository_name(place | ({"web_url": tree.forge.web_url} if tree.forge else {}))
    detected = with_identity(tree, detected, name)
    if _PLACEHOLDER_URL.match(detected.site_url or ""):
        detected = replace(detected, site_url=None)
    if format_name == PLAIN_FORMAT.name:
        detected, said = with_readme_as_home(tree, detected, is_chosen=path is not None)
        remarks = [*said, *remarks]
    (first, options), *_ = detected.sources.items()
    if format_name == PLAIN_FORMAT.name and options.get("exclude"):
        remarks.append(f"`exclude` leaves out {first_of(options['exclude'], 8)}, as no documentation.")
    for extension in extensions():
        options = options | {key: value for key, value in extension.source_options(tree).items() if value}
    return replace(detected, sources=detected.sources | {first: options}), remarks


def _cautions(place: dict[str, Any], tree: Tree, format_name: str, detected: Detected) -> Iterator[str]:
    if place.get("trusted"):
        yield "This checkout is `trusted`, as init runs in it: its HTML and scripts are published uncleaned."
    if format_name == PLAIN_FORMAT.name and (
        generator := other_generator(tree, detected.sources["guides"]["path"])
    ):
        yield (
            f"This site is made with {generator}, which Guidebook does not read. It takes only "
            "plain Markdown, without that generator's navigation, settings, components and other markup."
        )


def _unread(detected: Detected) -> Iterator[str]:
    if detected.unread_settings:
        yield f"settings that have no effect here: {first_of(detected.unread_settings, 20)}"


def _image(tree: Tree, path: str) -> bytes:
    return without_scripts(tree.read(path)) if path.lower().endswith(".svg") else tree.read(path)


def _home_tasks(book: Book, own_files: dict[str, str], former: Page | None) -> list[str]:
    task = f"make the home page your own, in {book.project.docs_dir.name}/index.md"
    replaced = f", which takes the place of {former.guide.path}" if former and former.kind == "guide" else ""
    return [task + replaced] if "index.md" in own_files else []


def _own_files(book: Book, detected: Detected) -> dict[str, str]:
    if not detected.website:
        return {}
    rules = old_address_rules(book) if book.project.options.host != "static" else ""
    return home_pages(book, detected.website) | ({"_redirects": rules} if rules else {})

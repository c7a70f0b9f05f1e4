"""Building one edition: through MkDocs where something changed, and from the cache where not."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.addresses import Addresses
from guidebook.catalog.model import Edition, file_of
from guidebook.catalog.navigation import NavItem
from guidebook.disk import files_below
from guidebook.markdown.model import Article
from guidebook.publish.counterparts import Counterparts
from guidebook.publish.indexes import sitemap
from guidebook.publish.output import LAST_FILES, SiteFolder
from guidebook.publish.plans import EditionPlan, leading_edition, plan_edition
from guidebook.site.dressing import Dresser
from guidebook.site.edition_hooks import EditionHooks
from guidebook.site.logs import Record, captured_logs
from guidebook.site.pages import HOOKS_NAME
from guidebook.site.plugins import mute
from guidebook.text import digest


class Recipe(Struct, frozen=True, kw_only=True):
    """What all editions of one run share."""

    # Of the configuration, the templates and the static files. None where other plugins rule out caching.
    fingerprint: str | None
    # Whether the site has templates of its own, which can show any page on any other.
    has_templates: bool
    overrides: dict[str, Any]
    command: str
    is_instant: bool
    report: str | None
    # Where pages go; None to throw them away.
    folder: SiteFolder | None
    main_process: int


class Rendered(Struct):
    """An edition's files, as they are cached."""

    # By file: a digest of its sheet, and its content.
    pages: dict[str, tuple[str, bytes]] = {}
    others: dict[str, bytes] = {}
    # A digest of all sheets, which the search index depends on.
    state: str = ""
    logs: list[Record] = []


class Outcome(Struct):
    edition: Edition
    written: list[str] = []
    # Files that the edition shares with others, or that have to be written last.
    files: dict[str, bytes] = {}
    logs: list[Record] = []
    failed: bool = False
    cache_key: str = ""
    # What other plugins changed and added: articles by page id, and `generated_files`.
    revised: dict[str, Article] = {}
    generated: dict[str, str] = {}


def build_edition(book: Book, counterparts: Counterparts, recipe: Recipe, edition: Edition) -> Outcome:
    cache = book.project.cache
    plan = plan_edition(book, counterparts, edition, recipe.report)
    digests = {name: digest(repr(sheet)) for name, sheet in plan.sheets.items()}
    state = digest(*digests.values())
    is_leading = edition == leading_edition(book)
    frame = _frame(plan), state if recipe.has_templates else "", is_leading
    outcome = Outcome(
        edition,
        cache_key=cache.key("edition", recipe.fingerprint, book.catalog.editions[edition].root, repr(frame)),
    )

    rendered = (recipe.fingerprint and cache.get(outcome.cache_key, Rendered)) or Rendered()
    files = {name: file_of(plan.sheets[name].address) for name in plan.written}
    if rendered.state != state:
        wanted = {name for name, file in files.items() if rendered.pages.get(file, ("",))[0] != digests[name]}
        with_assets = not recipe.fingerprint or (is_leading and not rendered.state)
        # What the cache holds of the frame need not be made again.
        plan = replace(plan, not_found=plan.not_found and not rendered.state)
        built = _run_mkdocs(book, plan, recipe, wanted, with_assets, outcome)
        if outcome.failed:
            return outcome
        fresh = {
            files[name]: (digests[name], built.pop(files[name])) for name in wanted if files[name] in built
        }
        pages = rendered.pages | fresh
        rendered = Rendered(pages, rendered.others | built, state, outcome.logs)
        if recipe.fingerprint:
            cache.put(outcome.cache_key, rendered)

    outcome.logs = rendered.logs
    own, outcome.files = _placed(book, plan, rendered, recipe)
    if recipe.folder:
        recipe.folder.write(own)
    outcome.written = list(own)
    return outcome


def _frame(plan: EditionPlan) -> object:
    """What every page of the edition shows of the others."""

    def shown(item: NavItem) -> object:
        return (
            item.id,
            item.label,
            item.url,
            item.page and item.page.address,
            [shown(child) for child in item.children or ()],
        )

    titles = [(sheet.address, sheet.title, sheet.meta) for sheet in plan.sheets.values()]
    return (
        plan.edition,
        plan.words,
        plan.chrome,
        plan.not_found,
        [shown(item) for item in plan.navigation],
        titles,
    )


def _run_mkdocs(
    book: Book, plan: EditionPlan, recipe: Recipe, wanted: set[str], with_assets: bool, outcome: Outcome
) -> dict[str, bytes]:
    project = book.project
    root = book.catalog.editions[plan.edition].root
    dresser = Dresser(plan.edition.language, plan.words, root, project.site_url, recipe.report is not None)
    hooks = EditionHooks(book, plan, dresser, wanted, with_assets, bool(recipe.fingerprint))
    with TemporaryDirectory(prefix="guidebook-") as folder, captured_logs() as logs:
        overrides: dict[str, Any] = recipe.overrides | {"site_dir": folder, "strict": False}
        config = load_config(str(project.config_file), **overrides)
        # The main build has said these.
        logs.clear()
        mute(config, "guidebook")
        config.plugins[HOOKS_NAME] = hooks  # type: ignore[assignment]
        if os.getpid() != recipe.main_process:
            config.plugins.on_startup(command=recipe.command, dirty=False)  # type: ignore[arg-type]
        try:
            build(config, serve_url=project.site_url if recipe.command == "serve" else None)
        except Abort:
            outcome.failed = True
        outcome.logs, outcome.generated = list(logs), hooks.generated
        outcome.revised = {name: page.revised for name, page in hooks.pages.items() if page.revised}
        media = {name: content for page in hooks.pages.values() for name, content in page.more_media.items()}
        return hooks.taken | media | {name: path.read_bytes() for name, path in files_below(Path(folder))}


def _placed(
    book: Book, plan: EditionPlan, rendered: Rendered, recipe: Recipe
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The files that are the edition's alone, at their places in the site, and the others."""
    project, root = book.project, book.catalog.editions[plan.edition].root
    own = {file: content for file, (_, content) in rendered.pages.items()}
    shared: dict[str, bytes] = {}
    for name, content in rendered.others.items():
        if name == "404.html":
            language_root = Addresses(
                project.options, book.catalog.default, project.directory_urls
            ).language_root(plan.edition.language)
            shared |= {language_root + name: content} | (
                {name: content} if plan.edition == leading_edition(book) else {}
            )
        elif name.startswith("search/"):
            own[root + name] = content
        else:
            shared[name] = content
    if recipe.is_instant and root:
        # Instant loading follows only the links that are in the sitemap beside the search index.
        own[f"{root}sitemap.xml"] = sitemap(
            (plan.pages[name] for name in plan.written if name in plan.pages), project.site_url
        )
    shared |= {name: own.pop(name) for name in LAST_FILES if name in own}
    return own, shared

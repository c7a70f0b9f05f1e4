"""Set up the theme. Templates are looked up in the site first, then in Guidebook, then in the theme."""

import re
from pathlib import Path

import jinja2
from mkdocs.config.defaults import MkDocsConfig

from guidebook.compose.model import ComposedEdition
from guidebook.site import internals
from guidebook.site.material import internals as material_internals
from guidebook.site.material.partials import Partials
from guidebook.support.cache import Cache
from guidebook.support.disk import files_below
from guidebook.support.languages import built_in_words, match_language
from guidebook.support.templating import CompiledTemplates
from guidebook.support.values import mapping, sequence
from guidebook_templates import FOLDER

# The Material features that pages from sources rely on: the copy button for code, the edit link, index pages
# for chapters, and breadcrumbs.
_FEATURES = ("content.code.copy", "content.action.edit", "navigation.indexes", "navigation.path")
_ABSOLUTE = re.compile(r"[/#]|[A-Za-z][\w+.-]*:")
# Material's partials whose HTML is the same on all pages at the same folder depth, and so can be cached.
_UNCHANGING = """
    palette logo source social top progress comments javascripts/palette javascripts/content
"""


def prepare_theme(
    config: MkDocsConfig, edition: ComposedEdition, partials: Partials, cache: Cache, with_assets: bool
) -> None:
    config.update(edition.frame.settings)
    if material_internals.is_material(config.theme):
        _prepare_material(config, edition, partials)
    if edition.has_other_versions:
        # Turn off Material's version menu, which would look for mike's folders.
        config.extra.pop("version", None)

    def prepare(environment: jinja2.Environment) -> None:
        environment.loader = _Loader(config, partials.may_reuse, with_assets)
        environment.bytecode_cache = CompiledTemplates(cache)
        environment.filters["url"] = _url
        environment.globals["guidebook"] = partials

    internals.use_environment(config.theme, prepare)


def _prepare_material(config: MkDocsConfig, edition: ComposedEdition, partials: Partials) -> None:
    theme = config.theme
    available = [
        path.stem for folder in theme.dirs for path in Path(folder, "partials/languages").glob("*.html")
    ]
    theme["language"] = match_language(edition.language, available) or theme.get("language") or "en"
    features = theme.get("features") or []
    unwanted = ["navigation.indexes"] if "toc.integrate" in features else []
    if edition.keeps_theme:
        unwanted = list(_FEATURES)
    # If sources are versioned separately, turn on `navigation.prune`. Otherwise every page's HTML would
    # contain the navigation of all sources.
    prunes = edition.is_portal and "navigation.expand" not in features
    wanted = [*_FEATURES, "navigation.prune"] if prunes else list(_FEATURES)
    theme["features"] = features + [each for each in wanted if each not in features + unwanted]
    for palette in sequence(theme.get("palette")):
        toggle = mapping(mapping(palette).get("toggle"))
        for key in ("dark_mode", "light_mode"):
            if toggle.get("name") == built_in_words("en")[key]:
                toggle["name"] = edition.words[key]
    has_menus = edition.menus.versions or edition.menus.languages
    has_own_menu = config.extra.get("alternate") or partials.is_overridden("partials/alternate.html")
    if has_menus and not has_own_menu:
        config.extra["alternate"] = material_internals.TrueAndEmpty()


class _Loader(jinja2.ChoiceLoader):
    """Loads a template from the site's `custom_dir`, or else from Guidebook, or else from the theme.

    A name of the form `theme/NAME` skips the first two, and loads `NAME` from the theme.
    """

    def __init__(self, config: MkDocsConfig, may_reuse: bool, with_assets: bool) -> None:
        self._folders = config.theme.dirs if with_assets else []
        own = [folder for folder in config.theme.dirs if folder == config.theme.custom_dir]
        theme = jinja2.FileSystemLoader([folder for folder in config.theme.dirs if folder not in own])
        ours: list[jinja2.BaseLoader] = [
            jinja2.PrefixLoader({"guidebook": jinja2.FileSystemLoader(FOLDER / "guidebook")})
        ]
        if material_internals.is_material(config.theme):
            names = (f"partials/{name}.html" for name in _UNCHANGING.split() if may_reuse)
            ours.append(
                jinja2.DictLoader({name: f'{{{{ guidebook.once("theme/{name}") }}}}' for name in names})
            )
            ours.append(jinja2.FileSystemLoader(FOLDER / "material"))
        super().__init__([jinja2.FileSystemLoader(own), *ours, theme, jinja2.PrefixLoader({"theme": theme})])

    def list_templates(self) -> list[str]:
        """List templates without the theme's 14,000 hidden icons, which MkDocs never copies."""
        tops = [path for folder in self._folders for path in Path(folder).glob("[!.]*")]
        below = [f"{top.name}/{name}" for top in tops for name, _ in files_below(top)]
        return sorted({*below, *(top.name for top in tops if top.is_file())})


@jinja2.pass_context
def _url(context: jinja2.runtime.Context, value: object) -> str:
    """Replace MkDocs' `url` filter with one whose relative URLs always go up to the site's root first.

    All pages at the same folder depth then get the same URL, so they can share cached HTML.
    """
    path = str(value)
    if _ABSOLUTE.match(path):
        return path
    return f"{context['base_url'].rstrip('/')}/{'' if path in ('.', './') else path}"

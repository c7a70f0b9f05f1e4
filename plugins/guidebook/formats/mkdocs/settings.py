"""Read a MkDocs site's extensions and plugins, and report those that are not honoured."""

import posixpath
from collections.abc import Callable
from fnmatch import fnmatchcase
from importlib.util import find_spec
from typing import Any

import pathspec
from msgspec.structs import replace

from guidebook.config.options import is_pattern
from guidebook.errors import GuidebookError
from guidebook.findings import Origin
from guidebook.formats.mkdocs.config import Site
from guidebook.formats.mkdocs.extensions import SAFE_MODULES
from guidebook.formats.mkdocs.macros import DELIMITERS
from guidebook.reading.globs import regex_matcher
from guidebook.reading.meta_files import META_FILE
from guidebook.reading.model import ImportedRule, SiteData, Withheld
from guidebook.reading.reader import PathRule, Reader
from guidebook.sources.tree import join
from guidebook.support.file_names import without_suffix
from guidebook.support.text import line_at
from guidebook.support.values import mapping, sequence, text_of

# The options with a text as their value that are safe to take from upstream.
_TEXT_OPTIONS = {"pymdownx.magiclink": ("user", "repo", "provider"), "pymdownx.critic": ("mode",)}
# Extensions that Guidebook replaces, or takes from the site's own configuration.
_REPLACED_EXTENSIONS = """
    toc meta codehilite fenced_code pymdownx.highlight pymdownx.snippets markdown_include
    markdown_include.include mdx_include github-callouts
"""
# Plugins that Guidebook replaces, or that change no article and no address.
_HARMLESS_PLUGINS = """
    search macros redirects gh-admonitions mermaid2 minify social privacy optimize offline glightbox mike info
    guidebook exclude awesome-nav awesome-pages meta include-markdown
    git-revision-date git-revision-date-localized git-committers git-authors section-index htmlproofer typeset
"""


def path_rule(reader: Reader, site: Site) -> PathRule:
    where, plugin = f"{reader.tree.source}:{site.file}", site.listed("plugins").get("exclude", {})

    def matcher(lines: list[str]) -> Callable[[str], bool]:
        if wrong := next((line for line in lines if not is_pattern(line)), None):
            raise GuidebookError(f"{where}: {wrong!r} is no gitignore pattern")
        return pathspec.GitIgnoreSpec.from_lines(lines, backend="re2").match_file

    def lines_of(key: str) -> list[str]:
        return [line.strip() for each in sequence(site.config.get(key)) for line in str(each).split("\n")]

    expressions = regex_matcher((f"^(?:{each})" for each in sequence(plugin.get("regex"))), where)
    by_plugin = Withheld("upstream's `exclude` plugin names it")
    rules = [
        (matcher(lines_of("draft_docs")), Withheld("upstream's `draft_docs` names it", is_draft=True)),
        (
            matcher((["/templates/"] if site.config else []) + lines_of("exclude_docs")),
            Withheld("upstream's `exclude_docs` names it"),
        ),
        (lambda name: any(fnmatchcase(name, str(each)) for each in sequence(plugin.get("glob"))), by_plugin),
        (expressions, by_plugin),
    ]
    return lambda name: next((why for matches, why in rules if matches(name)), None)


def meta_file(site: Site) -> str | None:
    """Return the name of the site's meta files, or None if Material's meta plugin is surely off."""
    if not site.config:
        return META_FILE
    plugins = site.listed("plugins")
    groups = (each for each in sequence(site.config.get("plugins")) if isinstance(each, dict))
    for options in (mapping(each[name]) for each in groups for name in each if str(name).endswith("group")):
        plugins = replace(site, config=options).listed("plugins") | plugins
    for name, options in plugins.items():
        if name.rpartition("/")[2] == "meta" and options.get("enabled") is not False:
            return text_of(options.get("meta_file")) or META_FILE
    return None


def own_extensions(reader: Reader, site: Site) -> dict[str, dict[str, Any]]:
    """Return the safe Markdown extensions in upstream's mkdocs.yml, with their options.

    Only booleans, the options in `_TEXT_OPTIONS` and the `key_map` of keys are kept, since other values can
    name code to run.
    """
    taken: dict[str, dict[str, Any]] = {}
    for name, options in site.listed("markdown_extensions").items():
        spellings = (name, f"markdown.extensions.{name}", f"{name}.{name}")
        if name in _REPLACED_EXTENSIONS.split():
            continue
        if module := next((each for each in spellings if each in SAFE_MODULES and _is_installed(each)), None):
            texts = _TEXT_OPTIONS.get(name, ())
            taken[module] = {
                str(key): value if isinstance(value, bool) else str(value)
                for key, value in options.items()
                if isinstance(value, bool) or key in texts
            }
            if name == "pymdownx.keys" and (key_map := mapping(options.get("key_map"))):
                taken[module]["key_map"] = {str(key): str(value) for key, value in key_map.items()}
        else:
            reader.ignore(f'the extension "{name}"', site.file, name, "; its syntax shows as it is written")
    return taken


def id_separator(site: Site) -> str:
    """Return the character that upstream puts between the words of a heading's id, or "" for the default."""
    written = site.listed("markdown_extensions").get("toc", {}).get("separator")
    return written if written in ("_", ".") else ""


def name_ignored_plugins(reader: Reader, site: Site) -> None:
    for name in site.listed("plugins"):
        if name.removeprefix("material/") not in _HARMLESS_PLUGINS.split():
            hint = "; list it under this site's `plugins`, and trust the source if it adds syntax"
            reader.ignore(f'the plugin "{name}"', site.file, name, hint)
    for hook in map(str, sequence(site.config.get("hooks"))):
        reader.ignore(f'the hook "{hook}"', site.file, hook, "; upstream's code is never run")


def site_data(reader: Reader, site: Site) -> SiteData:
    extensions, plugins = site.listed("markdown_extensions"), site.listed("plugins")

    def folders(written: object) -> list[str]:
        """Resolve each folder against both the folder of mkdocs.yml and the repository's root.

        The paths are relative to wherever upstream runs MkDocs, which could be either.
        """
        paths = [text_of(each) or "" for each in sequence(written)] or [""]
        return list(dict.fromkeys(join(start, path) for start in (site.root, "") for path in paths))

    snippets = extensions.get("pymdownx.snippets", {})
    settings: dict[str, Any] = {"snippets": [*folders(snippets.get("base_path")), site.folder]}
    for name in extensions.keys() & {"markdown_include", "markdown_include.include", "mdx_include"}:
        settings["markdown_include"] = folders(extensions[name].get("base_path"))
    if "include-markdown" in plugins:
        settings["include_plugin"] = True
    variables = mapping(site.config.get("extra")) | {"config": site.config, "extra": site.config.get("extra")}
    if (macros := plugins.get("macros")) is not None:
        included = folders(macros["include_dir"]) if macros.get("include_dir") else []
        settings["macros"] = [*included, site.folder]
        settings["macros_by_default"] = macros.get("render_by_default") is not False
        settings["delimiters"] = [(text_of(macros.get(key)) or usual)[:20] for key, usual in DELIMITERS]
        for key in sorted(macros.keys() & {"j2_extensions", "include_yaml"}):
            reader.ignore(f"{key} of the macros plugin", site.file, key)
    if snippets.get("auto_append"):
        reader.ignore("auto_append of the snippets", site.file, "auto_append")
    return SiteData({"": variables}, site.root or ".", (site.root, site.folder), (site.root,), settings)


def redirect_maps(reader: Reader, site: Site) -> list[ImportedRule]:
    maps = mapping(site.listed("plugins").get("redirects", {}).get("redirect_maps"))
    text, rules = reader.tree.text(site.file), []
    for old, new in maps.items():
        line = line_at(text, max(text.find(str(old), text.find("redirect_maps")), 0))
        target = str(new) if "://" in str(new) else _address(str(new))
        rules.append(
            ImportedRule(_address(str(old)), target, "301", Origin(reader.tree.source, site.file, line))
        )
    return rules


def _address(file: str) -> str:
    path, mark, anchor = file.partition("#")
    folder, name = posixpath.split(without_suffix(join(path)))
    return f"/{join(folder, '' if name in ('index', 'README') else name)}/".replace("//", "/") + mark + anchor


def _is_installed(module: str) -> bool:
    return bool(find_spec(module.partition(".")[0]) and find_spec(module))

"""Convert MkDocs' configuration to a `Project`, the plain values that the rest of Guidebook works with."""

import io
import json
import logging
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from markdown import Extension, Markdown
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, get_files, set_exclusions
from mkdocs.structure.pages import Page
from pathspec import PathSpec

from guidebook.config.environment import UNMERGED_PAGES, check_environment
from guidebook.config.options import SourceOptions, parse_options
from guidebook.config.project import CommandTask, OwnContent, Planned, Project, SiteAppearance
from guidebook.errors import GuidebookError, OptionError
from guidebook.findings import Severity
from guidebook.site.internals import PageContext, given_settings, set_current_page
from guidebook.site.plugins import meta_file_of, unknown_plugin_files
from guidebook.sources.folder import planned_below
from guidebook.sources.forge import is_remote
from guidebook.support.cache import Cache, cache_folder
from guidebook.support.file_names import is_markdown, without_suffix
from guidebook.support.text import digest
from guidebook.support.values import mapping, site_url_of

_SHOWN_SETTINGS = ("site_name", "site_description", "copyright", "repo_url", "edit_uri", "extra_css")
_VALIDATION_KEYS = (
    *("nav.omitted_files", "nav.not_found", "nav.absolute_links"),
    *("links.not_found", "links.absolute_links", "links.anchors"),
)


def config_file_of(config: MkDocsConfig) -> Path:
    if not config.config_file_path:
        raise GuidebookError(
            "Guidebook reads the configuration again for each edition, so it has to be a file"
        )
    return Path(config.config_file_path).absolute()


def project_of(config: MkDocsConfig, *, with_drafts: bool = False, planned: Planned | None = None) -> Project:
    options = parse_options(config.plugins["guidebook"].config)
    check_environment(options.sources)
    config_file = config_file_of(config)
    files = _files_after(planned or {}, config)
    shown = {
        file.src_uri: file
        for file in files
        if (file.inclusion.is_in_serve() if with_drafts else file.inclusion.is_included())
    }
    pages = [file for name, file in shown.items() if is_markdown(name)]
    # If a source reads `docs_dir`, that source publishes the pages and the `nav`, so leave them out here.
    is_source = any(
        _reads(each, config_file.parent, Path(config.docs_dir)) for each in options.sources.values()
    )
    pages = [] if is_source else pages
    if options.diagrams.fallback == "mermaid2" and "mermaid2" not in config.plugins:
        raise OptionError(("diagrams", "fallback"), "list `mermaid2` under `plugins` too")
    own = OwnContent(
        is_source=is_source,
        pages=tuple(file.src_uri for file in pages),
        unlisted=frozenset(without_suffix(file.src_uri) for file in pages if file.inclusion.is_not_in_nav()),
        files=frozenset(name for name in shown if not is_markdown(name)),
        drafts=frozenset(file.src_uri for file in files if file.inclusion.is_in_serve()) - set(shown),
        meta_file=meta_file_of(config),
        nav=None if is_source else config.nav,
    )
    return Project(
        options=options,
        name=config.site_name,
        description=config.site_description or "",
        config_file=config_file,
        cache=Cache(cache_folder(config_file.parent)),
        languages=options.languages or (config.theme.get("language") or config.theme.locale.language,),
        docs_dir=Path(config.docs_dir),
        site_dir=Path(config.site_dir),
        own=own,
        appearance=_appearance(config),
        task=CommandTask(
            editions=os.environ.get("GUIDEBOOK_EDITIONS", ""),
            unmerged_pages=frozenset(os.environ.get(UNMERGED_PAGES, "").splitlines()),
        ),
        markdown=_SiteMarkdown(config, planned or {}),
        hook_files=tuple(
            Path(str(vars(config.plugins[name])["__file__"])) for name in map(str, config.hooks)
        ),
        plugin_files=unknown_plugin_files(config),
        plugins=tuple(config.plugins),
        site_url=config.site_url or "",
        own_url=site_url_of(given_settings(config)[0].get("site_url")) or "",
        directory_urls=config.use_directory_urls,
        validation=_validation(config),
        planned=planned or {},
    )


def _appearance(config: MkDocsConfig) -> SiteAppearance:
    mermaid2 = config.plugins.get("mermaid2")
    arguments = _without_code(mermaid2.config["arguments"]) if mermaid2 else {}
    return SiteAppearance(
        settings={
            **{name: config[name] for name in _SHOWN_SETTINGS},
            "extra_javascript": list(map(str, config.extra_javascript)),
            "toc_depth": config.mdx_configs.get("toc", {}).get("toc_depth"),
            **{
                f"theme.{name}": config.theme.get(name) for name in ("logo", "favicon", "palette", "features")
            },
            "extra.social": config.extra.get("social"),
        },
        templates_dir=Path(config.theme.custom_dir) if config.theme.custom_dir else None,
        mermaid_config=json.dumps(arguments, default=str),
        line_numbers=bool(config.mdx_configs.get("pymdownx.highlight", {}).get("linenums")),
    )


def load_planned(config_file: Path, planned: Planned, **overrides: Any) -> MkDocsConfig:
    """Load the configuration file. If `planned` has new content for it, use that instead of the file."""
    content = planned.get(config_file.parent.resolve() / config_file.name)
    if content is None:
        return load_config(str(config_file), **overrides)
    file = io.BytesIO(content)
    # Give the in-memory file a name, because MkDocs resolves `INHERIT` and all relative paths against it.
    file.name = str(config_file)
    if config_file.exists():
        return load_config(file, **overrides)
    # A new site has no `docs_dir` yet, and MkDocs refuses to load without one. Use a temporary folder while
    # loading, and then set the real path.
    with TemporaryDirectory(prefix="guidebook-") as stand_in:
        config = load_config(file, docs_dir=stand_in)
    config.docs_dir = str(config_file.parent / given_settings(config)[0]["docs_dir"])
    return config


def _files_after(planned: Planned, config: MkDocsConfig) -> Files:
    """Return the files that MkDocs would find in `docs_dir` if the changes in `planned` were on disk."""
    files = get_files(config)
    for name, content in planned_below(Path(config.docs_dir), planned).items():
        if file := files.get_file_from_path(name):
            files.remove(file)
        if content is not None:
            files.append(File(name, config.docs_dir, config.site_dir, config.use_directory_urls))
    set_exclusions(files, config)
    return files


def _reads(source: SourceOptions, base: Path, folder: Path) -> bool:
    return not is_remote(source.repo) and (base / source.repo / source.path).resolve() == folder.resolve()


def _validation(config: MkDocsConfig) -> dict[str, Severity]:
    """Return a severity for each `validation` setting that mkdocs.yml sets explicitly.

    MkDocs' defaults for the other settings are ignored, because Guidebook's own defaults are stricter.
    """
    written = mapping(given_settings(config)[0].get("validation"))
    severities: dict[str, Severity] = {}
    for key in _VALIDATION_KEYS:
        group, name = key.split(".")
        if name in written or name in mapping(written.get(group)):
            severities[key] = "warning" if config.validation[group][name] == logging.WARNING else "ignore"
    return severities


def extensions_of(config: MkDocsConfig) -> list[Extension]:
    build = Markdown().build_extension
    return [
        build(each, config.mdx_configs.get(each, {})) if isinstance(each, str) else each
        for each in config.markdown_extensions
    ]


def fingerprint(value: object) -> str:
    return digest(repr(_plain(value)))


class _SiteMarkdown:
    def __init__(self, config: MkDocsConfig, planned: Planned) -> None:
        self._config: MkDocsConfig | None = config
        self._files: Files | None = None
        self._load = partial(load_planned, config_file_of(config), planned)
        self.fingerprint = fingerprint([config.markdown_extensions, config.mdx_configs])

    def extensions(self, own_path: str) -> list[Extension]:
        config = self._config = self._config or self._load()
        file = File(own_path or "index.md", config.docs_dir, config.site_dir, True)
        set_current_page(config, Page(None, file, config))
        if not own_path:
            return extensions_of(config)
        self._files = self._files or get_files(config)
        return [*extensions_of(config), PageContext(file, self._files, config)]

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the configuration, which cannot be pickled. A worker process loads it again from disk."""
        return vars(self) | {"_config": None, "_files": None}


def _without_code(arguments: Any) -> Any:
    """Drop mermaid2's values that start with `^`, which are JavaScript."""
    if not isinstance(arguments, dict):
        return arguments
    return {key: _without_code(value) for key, value in arguments.items() if not str(value).startswith("^")}


def _plain(value: Any, objects: int = 2) -> Any:
    """Convert a value to plain data without memory addresses, so that its `repr` is the same in every run.

    `objects` limits how many levels of nested objects are expanded, since an extension can refer to the whole
    configuration.
    """
    if isinstance(value, Mapping):
        return [(key, _plain(item, objects)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_plain(item, objects) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, partial):
        return _plain([value.func, value.args, value.keywords], objects)
    if hasattr(value, "__qualname__"):
        return f"{value.__module__}.{value.__qualname__}"
    if isinstance(value, PathSpec):
        return [getattr(pattern, "pattern", "") for pattern in value.patterns]
    if hasattr(value, "__dict__") and not isinstance(value, str):
        attributes = {name: each for name, each in vars(value).items() if not isinstance(each, MkDocsConfig)}
        return [type(value).__name__, _plain(attributes, objects - 1) if objects else None]
    return value

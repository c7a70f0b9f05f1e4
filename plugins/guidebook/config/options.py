"""The options below `guidebook:` in mkdocs.yml. docs/options.md describes each."""

import math
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
import pathspec
from msgspec import Meta, Struct, field

from guidebook.config.environment import LONGEST_TIMEOUT
from guidebook.errors import OptionError
from guidebook.findings import SITE, Severity
from guidebook.support.languages import built_in_words
from guidebook.support.text import did_you_mean

Where = tuple[str | int, ...]
Host = Literal["static", "netlify", "cloudflare"]
Positive = Annotated[int, Meta(ge=1)]
# A text option: one string for all languages, or a mapping from language to string.
Text = str | dict[str, str]

DEFAULT_URL = "{language}/{version}/{page}"


class OwnVersionOptions(Struct, frozen=True):
    """The `versions` option of a source that is versioned separately from the site."""

    names: tuple[str, ...] = ()
    keep: Positive | None = None
    current: str = "latest"
    default: str | None = None


class SourceOptions(Struct, frozen=True):
    repo: str
    format: str = "github"
    ref: str | None = None
    release_ref: str | dict[str, str] | None = None
    versions: OwnVersionOptions | None = None
    path: str = ""
    home: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    into: str = ""
    prefix: str = ""
    rename: dict[str, str] = {}
    replace: bool | tuple[str, ...] = False
    keep_copies: bool = False
    search: bool = True
    versioned: bool = True
    trusted: bool = False
    standalone_pages: bool = False
    static: bool = False
    blog: bool = False
    web_url: str | None = None
    forge: Literal["auto", "github", "gitlab", "gitea", "bitbucket"] = "auto"
    url: str | None = None
    schemas: tuple[str, ...] = ()
    code: tuple[str, ...] = ()


class ChapterOptions(Struct, frozen=True):
    title: str | dict[str, str] | None = None
    weight: float | None = None
    after: str | None = None
    before: str | None = None
    pages: tuple[str, ...] = ()


class PageOptions(Struct, frozen=True):
    title: str | dict[str, str] | None = None
    label: str | dict[str, str] | None = None
    description: str | dict[str, str] | None = None
    weight: float | None = None
    slug: str | None = None
    unlisted: bool = False
    in_nav: bool = True
    lead: bool = False


class VersionOptions(OwnVersionOptions, frozen=True):
    """The versions of the site."""

    source: str | None = field(name="from", default=None)
    aliases: dict[str, str] = {}
    titles: dict[str, str] = {}
    hidden: tuple[str, ...] = ()
    canonical: Literal["own", "default"] = "default"


class DiagramOptions(Struct, frozen=True):
    fallback: Literal["none", "mermaid2"] = "none"
    queue_trees: Literal["flagged", "all"] = "flagged"
    max_queue_depth: Positive = 5


class ExampleOptions(Struct, frozen=True):
    schedulers: dict[str, str] = field(default_factory=lambda: {"volcano.sh/": "volcano"})


class ExternalOptions(Struct, frozen=True):
    enabled: bool = False
    ignore: tuple[str, ...] = ()
    timeout: Annotated[float, Meta(gt=0, le=LONGEST_TIMEOUT)] = 10
    per_host: Positive = 4
    cache_hours: Annotated[float, Meta(ge=0)] = 24
    allow_hosts: tuple[str, ...] = ()


class PreviewOptions(Struct, frozen=True):
    baseline: str | None = None
    fail_on_errors: bool = False
    production_branches: tuple[str, ...] = ("main", "master")


class LinkOptions(Struct, frozen=True):
    """A link of the top navigation or the footer. With `links`, it is a group of them."""

    label: Text
    to: str | None = None
    links: "tuple[LinkOptions, ...]" = ()


class TranslatedOptions(Struct, frozen=True):
    """One language's translations of MkDocs' text options."""

    site_name: str | None = None
    site_description: str | None = None
    copyright: str | None = None


class Options(Struct, frozen=True):
    sources: dict[str, SourceOptions] = {}
    chapters: dict[str, ChapterOptions] = {}
    pages: dict[str, PageOptions] = {}
    languages: tuple[str, ...] = ()
    versions: VersionOptions = VersionOptions()
    url: str = DEFAULT_URL
    prefix_default_language: bool = False
    prefix_default_version: bool = False
    host: Host = "static"
    keep_deployed: tuple[str, ...] = ()
    redirects: dict[str, str | None] = {}
    elsewhere: dict[str, str] = {}
    plain_docs_dir: bool = False
    components_dir: str = "components"
    cacheable_plugins: tuple[str, ...] = ()
    iframe_hosts: tuple[str, ...] = (
        "www.youtube.com",
        "www.youtube-nocookie.com",
        "player.vimeo.com",
        "player.bilibili.com",
    )
    checks: dict[str, Severity] = {}
    words: dict[str, dict[str, str]] = {}
    diagrams: DiagramOptions = DiagramOptions()
    examples: ExampleOptions = field(default_factory=ExampleOptions)
    external: ExternalOptions = ExternalOptions()
    preview: PreviewOptions = PreviewOptions()
    blog: str | None = None
    llms: bool = False
    version_changes: bool = False
    last_changed: bool = False
    open_graph: bool = False
    open_graph_image: str | None = None
    colour: Annotated[str, Meta(pattern="^#([0-9a-fA-F]{3}){1,2}$")] | None = None
    logo_has_name: bool = False
    dark_logo: Annotated[str, Meta(pattern=r"^[\w ./@+%:-]+$")] | None = None
    announcement: Text | None = None
    top_links: tuple[LinkOptions, ...] = ()
    footer_links: tuple[LinkOptions, ...] = ()
    translated: dict[str, TranslatedOptions] = {}


def parse_options(raw: object) -> Options:
    options: Options = _convert(raw, Options, ())
    for language, words in options.words.items():
        _known(words, built_in_words("en"), ("words", language), "word")
    for index, language in enumerate(options.languages):
        if not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", language) or language in options.languages[:index]:
            raise OptionError(("languages", index), "expected language codes such as zh-Hans, each once")
    _check_patterns(options.keep_deployed, ("keep_deployed",))
    for name, source in options.sources.items():
        _check_source(name, source)
    for name, chapter in options.chapters.items():
        _check_inside(name, ("chapters", name))
        if chapter.weight is not None and math.isnan(chapter.weight):
            raise OptionError(("chapters", name, "weight"), "expected a number")
        if chapter.after and chapter.before:
            raise OptionError(("chapters", name), 'give "after" or "before", not both')
    for name, page in options.pages.items():
        if page.weight is not None and math.isnan(page.weight):
            raise OptionError(("pages", name, "weight"), "expected a number")
    _check_inside(options.blog or "", ("blog",))
    _check_links(options.top_links, ("top_links",))
    _check_links(options.footer_links, ("footer_links",))
    _check_url(options.url, ("url",))
    _check_versions(options)
    return options


def _check_source(name: str, source: SourceOptions) -> None:
    where = ("sources", name)
    if name == SITE or not re.fullmatch(r"\w[\w. -]*", name):
        raise OptionError(where, f'a source\'s name is letters, digits, "-" and "_", and not "{SITE}"')
    by_version = source.release_ref if isinstance(source.release_ref, dict) else {}
    patterns = [source.release_ref] if isinstance(source.release_ref, str) else list(by_version.values())
    release_refs = (("release_ref", each) for each in patterns)
    for key, value in [("repo", source.repo), ("ref", source.ref), *release_refs]:
        if (value or "").startswith("-"):
            raise OptionError((*where, key), 'must not start with "-"')
    for key in ("path", "home", "into", "prefix"):
        _check_inside(getattr(source, key), (*where, key))
    for page, new_id in source.rename.items():
        _check_inside(new_id, (*where, "rename", page))
    for key in ("include", "exclude", "schemas", "code"):
        _check_patterns(getattr(source, key), (*where, key))
    if source.web_url and not source.web_url.startswith(("https://", "http://")):
        raise OptionError((*where, "web_url"), "must start with https://")
    for pattern in filter(None, patterns):
        _check_placeholders(pattern, ("version", "major", "minor", "patch"), (*where, "release_ref"))
    _check_version_names(by_version, (*where, "release_ref"))
    if source.versions:
        _check_version_names((source.versions.current, *source.versions.names), (*where, "versions"))
        if not source.into.strip("./") or not source.versioned:
            raise OptionError(
                (*where, "versions"), "needs `into`, the folder for its versions, and `versioned: true`"
            )
    if source.url:
        _check_url(source.url, (*where, "url"))


def _check_links(links: tuple[LinkOptions, ...], where: Where) -> None:
    for index, link in enumerate(links):
        if bool(link.to) == bool(link.links):
            raise OptionError((*where, index), 'give either "to" or "links"')
        if link.links and "links" in where:
            raise OptionError((*where, index, "links"), "a group cannot hold another")
        _check_links(link.links, (*where, index, "links"))


def _check_versions(options: Options) -> None:
    versions = options.versions
    if versions.source and versions.names:
        raise OptionError(("versions",), 'give "from" or "names", not both')
    if versions.source and versions.source not in options.sources:
        hint = did_you_mean(versions.source, options.sources)
        raise OptionError(("versions", "from"), f'there is no source "{versions.source}"{hint}')
    if versions.source and options.sources[versions.source].versions:
        raise OptionError(("versions", "from"), f'the source "{versions.source}" has versions of its own')
    for key in ("titles", "hidden") if versions.names else ():
        _known(getattr(versions, key), versions.names, ("versions", key), "version")
    _check_version_names((versions.current, *versions.names, *versions.aliases), ("versions",))


def _check_version_names(names: Iterable[str], where: Where) -> None:
    for name in names:
        if not is_version_name(name):
            raise OptionError(where, f'"{name}" cannot be part of an address')


def _check_patterns(patterns: Iterable[str], where: Where) -> None:
    for index, pattern in enumerate(patterns):
        if not is_pattern(pattern):
            raise OptionError((*where, index), f'"{pattern}" is no gitignore pattern')


def is_pattern(text: str) -> bool:
    try:
        pathspec.GitIgnoreSpec.from_lines([text])
    except (ValueError, re.error):
        return False
    return True


def is_version_name(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"\w[\w.+ -]*", name))


def _check_url(pattern: str, where: Where) -> None:
    _check_placeholders(pattern, ("language", "version", "page"), where)
    _check_inside(pattern, where)
    if not pattern.rstrip("/").endswith("{page}"):
        raise OptionError(where, "must end with {page}")


def _check_placeholders(pattern: str, names: tuple[str, ...], where: Where) -> None:
    for name in re.findall(r"\{(.*?)\}", pattern):
        if name not in names:
            raise OptionError(where, f"unknown placeholder {{{name}}}{did_you_mean(name, names)}")


def _check_inside(path: str, where: Where) -> None:
    if ".." in re.split(r"[/\\]", path):
        raise OptionError(where, 'must not contain ".."')


def _known(given: Any, names: Any, where: Where, what: str) -> None:
    for key in given:
        if key not in names:
            raise OptionError((*where, key), f'unknown {what} "{key}"{did_you_mean(str(key), names)}')


def _convert(value: Any, kind: Any, where: Where) -> Any:
    """Convert like `msgspec.convert`, but let errors give the option's full path and suggest a spelling."""
    if kind == OwnVersionOptions | None:
        return _convert(value, OwnVersionOptions, where)
    if kind == str | dict[str, str] | None and where[-1:] == ("release_ref",) and isinstance(value, dict):
        # An unquoted `{version}` is a mapping without values.
        kind = dict[str, str] if all(each is not None for each in value.values()) else str
        for key in (each for each in value if not isinstance(each, str)):
            raise OptionError(where, _explain(key, str) or "expected names of versions")
    if isinstance(kind, type) and issubclass(kind, Struct):
        fields = {item.encode_name: item for item in msgspec.structs.fields(kind)}
        given = _mapping(value, where)
        _known(given, fields, where, "option")
        for name, item in fields.items():
            if item.required and name not in given:
                raise OptionError(where, f'"{name}" is missing')
        return kind(**{fields[k].name: _convert(v, fields[k].type, (*where, k)) for k, v in given.items()})
    if get_origin(kind) is dict:
        item_kind = get_args(kind)[1]
        return {str(k): _convert(v, item_kind, (*where, k)) for k, v in _mapping(value, where).items()}
    if get_origin(kind) is tuple:
        items = value if isinstance(value, list) else [] if value is None else [value]
        return tuple(_convert(item, get_args(kind)[0], (*where, index)) for index, item in enumerate(items))
    if isinstance(value, str) and "\0" in value:
        raise OptionError(where, "must not contain a null character")
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise OptionError(where, _explain(value, kind) or str(error).replace("`", "")) from None


def _mapping(value: object, where: Where) -> dict[Any, Any]:
    if value is not None and not isinstance(value, dict):
        raise OptionError(where, 'expected lines of the form "name: value"')
    return value or {}


def _explain(value: object, kind: Any) -> str | None:
    if get_origin(kind) is Literal:
        return f"expected one of {', '.join(get_args(kind))}{did_you_mean(str(value), get_args(kind))}"
    if str not in (kind, *get_args(kind)):
        return None
    if isinstance(value, bool):
        return f"YAML reads this as {str(value).lower()}; put it in quotes"
    if isinstance(value, int | float):
        return f'YAML reads this as the number {value}; put it in quotes, as in "1.10"'
    return "YAML reads {...} as a mapping; put it in quotes" if isinstance(value, dict) else None

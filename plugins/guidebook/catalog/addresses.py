"""Fill in address patterns such as `{language}/{version}/{page}`."""

import re
from functools import lru_cache

from msgspec import Struct

from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import Catalog, Edition
from guidebook.config.options import Options
from guidebook.config.project import Project
from guidebook.sources.tree import confined, join

# Servers and file systems treat these characters differently, so addresses avoid them.
_UNSERVABLE = re.compile(r"[\x00-\x1f\\]")


class Addresses(Struct, frozen=True):
    options: Options
    default: Edition
    directory_urls: bool
    # The default version of each separately versioned source, as in `pump@v2.1`.
    own_defaults: frozenset[str] = frozenset()

    def folder(self, pattern: str, edition: Edition, *, versioned: bool = True, named: bool = False) -> str:
        """Fill in the part of an address pattern that comes before `{page}`.

        Addresses usually omit the name of the default version. If `named` is set, that name is included.
        """
        shows_language = self.options.prefix_default_language or edition.language != self.default.language
        source, _, version = edition.version.rpartition(OF_SOURCE)
        shows_version = named or self.options.prefix_default_version or version != self.default.version
        if source:
            pattern = self._own_pattern(source)
            shows_version = named or edition.version not in self.own_defaults
        language = edition.language if shows_language else ""
        return fill(pattern, language, version if versioned and shows_version else "")

    def _own_pattern(self, source: str) -> str:
        options = self.options.sources[source]
        pattern = (options.url or self.options.url).replace("{version}", "")
        return pattern.replace("{page}", f"{join(options.into)}/{{version}}/{{page}}")

    def of(self, folder: str, slug: str, is_index: bool) -> str:
        slug = confined(slug)
        path = folder + _UNSERVABLE.sub("-", slug)
        if slug.endswith(".html"):
            return path
        if slug and not is_index and not self.directory_urls:
            return f"{path}.html"
        path = f"{path}/" if slug else path
        return path if self.directory_urls else f"{path}index.html"

    def language_root(self, language: str) -> str:
        return self.folder("{language}/{page}", Edition(self.default.version, language))

    def root(self, edition: Edition) -> str:
        unprefixed = edition.version == self.default.version and not self.options.prefix_default_version
        return self.folder(front_pattern(self.options.url) if unprefixed else self.options.url, edition)


def addresses_of(project: Project, catalog: Catalog) -> Addresses:
    defaults = frozenset(each.release(each.default) for each in catalog.series.values() if each.source)
    return Addresses(project.options, catalog.default, project.directory_urls, defaults)


@lru_cache(maxsize=1024)
def fill(pattern: str, language: str, version: str) -> str:
    folder = pattern.rstrip("/").removesuffix("{page}")
    return re.sub("/+", "/", folder.replace("{language}", language).replace("{version}", version)).lstrip("/")


def front_pattern(pattern: str) -> str:
    """Return the address pattern for the site's home page, by removing the fixed folder names.

    For example, `docs/{version}/{page}` becomes `{version}/{page}`.
    """
    return "/".join(part for part in pattern.split("/") if "{" in part)

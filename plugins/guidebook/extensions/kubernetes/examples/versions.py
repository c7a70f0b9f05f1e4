"""The CRDs that each version of a site has."""

from functools import cached_property

import pathspec

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.errors import OptionError, reading
from guidebook.extensions.kubernetes.examples.manifests import Validators
from guidebook.extensions.kubernetes.examples.schemas import Kinds, crd_kinds
from guidebook.reading.model import SourceVersion
from guidebook.sources.tree import join
from guidebook.support.cache import Cache
from guidebook.support.text import decode, digest

# A file of CRDs: its name for messages, and its content.
_SchemaFile = tuple[str, bytes]


class Schemas:
    """The CRDs of one version. They are parsed when an example first needs them."""

    def __init__(self, files: list[_SchemaFile], cache: Cache) -> None:
        self._files = files
        self._cache = cache
        self.fingerprint = digest(*(content for _, content in files))

    @cached_property
    def kinds(self) -> Kinds:
        kinds: Kinds = {}
        for name, content in self._files:
            with reading(name):
                kinds |= self._cache.call(Kinds, crd_kinds, decode(content))
        return kinds

    @cached_property
    def validators(self) -> Validators:
        return Validators(self.kinds)


# The versions that are newer than a page's version, as (name, CRDs) pairs, oldest first. A version is left
# out if an older one has the same CRDs.
Later = tuple[tuple[str, Schemas], ...]


class SchemasByVersion:
    """Reads each version's CRDs once. Versions with identical CRD files share one `Schemas` object."""

    def __init__(self, catalog: Catalog, cache: Cache) -> None:
        self._catalog = catalog
        self._cache = cache
        self._known: dict[tuple[str, str], Schemas] = {}
        self._later: dict[tuple[str, str], Later] = {}
        self._distinct: dict[str, Schemas] = {}

    def of(self, page: GuidePage) -> Schemas:
        return self._of(page.edition.version, page.series)

    def after(self, page: GuidePage) -> Later:
        """Return the CRDs of the versions after the page's version, or none if the page is unversioned."""
        catalog, series = self._catalog, self._catalog.series[page.series]
        if not page.versioned and not page.series:
            return ()
        if (key := (page.edition.version, page.series)) not in self._later:
            firsts: dict[Schemas, str] = {}
            for name in series.after(catalog.version_name(page)):
                firsts.setdefault(self._of(catalog.edition_in(series, name, "").version, page.series), name)
            self._later[key] = tuple(
                (name, each) for each, name in firsts.items() if each is not self.of(page)
            )
        return self._later[key]

    def _of(self, version: str, series: str) -> Schemas:
        if (version, series) not in self._known:
            # `series` names a source that is versioned separately from the site, or is "". For the pages of
            # such a source, use only that source's CRDs.
            sources = [each for each in self._catalog.sources[version] if series in ("", each.name)]
            own = Schemas(_schema_files(sources), self._cache)
            self._known[version, series] = self._distinct.setdefault(own.fingerprint, own)
        return self._known[version, series]


def _schema_files(sources: list[SourceVersion]) -> list[_SchemaFile]:
    files = []
    for source in sources:
        paths = _schema_paths(source)
        source.tree.prefetch(paths)
        files += [(f"{source.name}:{path}", source.tree.read(path)) for path in paths]
    return files


def _schema_paths(source: SourceVersion) -> list[str]:
    paths: list[object] = [
        each.path for each in source.guides if each.reference and each.reference.api_versions
    ]
    for pattern in map(join, source.options.schemas):
        folder = pattern.partition("*")[0].rpartition("/")[0]
        paths += pathspec.GitIgnoreSpec.from_lines([f"/{pattern}"]).match_files(source.tree.files(folder))
    return sorted(set(map(str, paths)))


def check_patterns(catalog: Catalog) -> None:
    """Refuse a `schemas` pattern that matches no file in the newest version."""
    for source in catalog.sources[catalog.versions[0]]:
        if source.options.schemas and not _schema_paths(source):
            raise OptionError(("sources", source.name, "schemas"), "no file matches")

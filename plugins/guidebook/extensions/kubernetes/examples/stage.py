"""Check each distinct example once, against its version's schemas."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import pathspec
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import Catalog
from guidebook.config.options import Options
from guidebook.errors import OptionError, reading
from guidebook.extensions.kubernetes.examples.blocks import example_problems
from guidebook.extensions.kubernetes.examples.chart_values import value_problems
from guidebook.extensions.kubernetes.examples.manifests import Validators
from guidebook.extensions.kubernetes.examples.schemas import Kinds, crd_kinds
from guidebook.findings import Finding, Problem
from guidebook.reading.markdown.model import Example
from guidebook.reading.model import SourceVersion
from guidebook.render.articles import finding_of
from guidebook.sources.tree import join
from guidebook.support.cache import Cache
from guidebook.support.text import decode, digest

_BATCH = 16

# A file of CRDs: its name for messages, and its content.
_SchemaFile = tuple[str, bytes]


class _Schemas:
    """The CRDs of one version. They are parsed when an example first needs them."""

    def __init__(self, files: list[_SchemaFile], cache: Cache) -> None:
        self._files = files
        self._cache = cache
        self.fingerprint = digest(*(content for _, content in files))

    @cached_property
    def validators(self) -> Validators:
        kinds: Kinds = {}
        for name, content in self._files:
            with reading(name):
                kinds |= self._cache.call(Kinds, crd_kinds, decode(content))
        return Validators(kinds)


# An example without its place in a page, and the schemas to check it against.
_Block = tuple[_Schemas, Example]


def check_examples(book: Book) -> Iterator[Finding]:
    project, catalog, pages, articles = book.project, book.catalog, book.links, book.articles
    _check_patterns(catalog)
    shown = [(page, example) for page in pages for example in articles[page.guide].examples]
    distinct: dict[str, _Schemas] = {}
    schemas = {}
    for version, series in dict.fromkeys((page.edition.version, page.series) for page, _ in shown):
        # A source with its own versions is checked against its own CRDs.
        sources = [each for each in catalog.sources[version] if series in ("", each.name)]
        own = _Schemas(_schema_files(sources), project.cache)
        schemas[version, series] = distinct.setdefault(own.fingerprint, own)
    blocks = [
        (schemas[page.edition.version, page.series], replace(each, line=0, include=""))
        for page, each in shown
    ]
    # A page's versions and translations repeat most of its examples, so they are one job.
    jobs: dict[str, dict[_Block, None]] = defaultdict(dict)
    for (page, _), block in zip(shown, blocks, strict=True):
        jobs[page.id][block] = None
    settings = Options(examples=project.options.examples)
    calls = [(settings, list(job)) for job in jobs.values()]
    results = project.cache.map(list[list[Problem]], _check, calls, _BATCH)
    problems = dict(zip(chain(*jobs.values()), chain(*results), strict=True))
    for (page, example), block in zip(shown, blocks, strict=True):
        for problem in problems[block]:
            placed = replace(problem, line=problem.line + example.line, include=example.include)
            yield finding_of(placed, page.guide, str(page.edition))


def check_chart_values(book: Book) -> Iterator[Finding]:
    catalog, pages, articles = book.catalog, book.links, book.articles
    charts = {
        version: {
            guide.reference.name: guide.reference
            for source in sources
            for guide in source.guides
            if guide.reference and not guide.reference.api_versions
        }
        for version, sources in catalog.sources.items()
    }
    # A post may be about any release.
    for page in (each for each in pages if charts[each.edition.version] and not each.guide.post):
        for example in (
            each for each in articles[page.guide].examples if "example-values" not in each.exempt
        ):
            for problem in value_problems(example, charts[page.edition.version]):
                yield finding_of(replace(problem, include=example.include), page.guide, str(page.edition))


def _check(options: Options, job: list[_Block]) -> list[list[Problem]]:
    found = (example_problems(example, schemas.validators, options) for schemas, example in job)
    return [sorted(problems, key=lambda problem: (problem.line, problem.message)) for problems in found]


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


def _check_patterns(catalog: Catalog) -> None:
    """Refuse a `schemas` pattern that matches no file in the newest version."""
    for source in catalog.sources[catalog.versions[0]]:
        if source.options.schemas and not _schema_paths(source):
            raise OptionError(("sources", source.name, "schemas"), "no file matches")

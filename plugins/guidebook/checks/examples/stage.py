"""Checking the examples of all pages: each distinct one once, against its version's schemas."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import pathspec
from msgspec.structs import replace

from guidebook.catalog.articles import Articles, finding_of
from guidebook.catalog.model import Catalog, GuidePage
from guidebook.checks.examples.blocks import example_problems
from guidebook.checks.examples.manifests import Validators
from guidebook.checks.examples.schemas import Kinds, crd_kinds
from guidebook.errors import OptionError, reading
from guidebook.findings import Finding, Problem
from guidebook.formats.model import SourceVersion
from guidebook.markdown.model import Example
from guidebook.options import Options
from guidebook.project import Project
from guidebook.sources.tree import join
from guidebook.text import decode, digest
from guidebook.workers import cached_map

_BATCH = 16

# A file of CRDs: its name for messages, and its content.
_SchemaFile = tuple[str, bytes]
# The digest of some schema files, and an example without its place in a page.
_Block = tuple[str, Example]


def check_examples(
    project: Project,
    catalog: Catalog,
    pages: Iterable[GuidePage],
    articles: Articles,
    meanwhile: Callable[[], object],
) -> Iterator[Finding]:
    """`meanwhile` is work for this process, if others check the examples."""
    options = project.options
    shown = [page for page in pages if articles[page.guide].examples]
    versions = dict.fromkeys(page.edition.version for page in shown)
    files = {version: _schema_files(catalog.sources[version]) for version in versions}
    _check_patterns(catalog)
    names = {version: digest(*(content for _, content in each)) for version, each in files.items()}

    # A page's versions and translations repeat most of its examples, so they are one job.
    blocks: dict[str, dict[_Block, None]] = defaultdict(dict)
    for page in shown:
        for example in articles[page.guide].examples:
            blocks[page.id][_block(names[page.edition.version], example)] = None
    settings = project.cache.key(options.examples, options.diagrams)
    jobs = {project.cache.key(settings, list(each)): list(each) for each in blocks.values()}
    schemas = _Schemas({names[version]: each for version, each in files.items()}, project)
    results = cached_map(
        partial(_check, schemas, options),
        jobs,
        list[list[Problem]],
        project.cache,
        batch=_BATCH,
        meanwhile=meanwhile,
    )
    problems = {
        block: found for key, job in jobs.items() for block, found in zip(job, results[key], strict=True)
    }

    for page in shown:
        for example in articles[page.guide].examples:
            for problem in problems[_block(names[page.edition.version], example)]:
                placed = replace(problem, line=problem.line + example.line, include=example.include)
                yield finding_of(placed, page.guide, str(page.edition))


def _block(schemas: str, example: Example) -> _Block:
    return schemas, Example(example.language, example.text, 0, "", example.exempt)


class _Schemas:
    """The validators for each set of schema files, made when a page first needs them."""

    def __init__(self, files: dict[str, list[_SchemaFile]], project: Project) -> None:
        self._files = files
        self._cache = project.cache
        self._validators: dict[str, Validators] = {}

    def of(self, name: str) -> Validators:
        if name not in self._validators:
            kinds = {key: kind for file in self._files[name] for key, kind in self._kinds(*file).items()}
            self._validators[name] = Validators(kinds)
        return self._validators[name]

    def _kinds(self, name: str, content: bytes) -> Kinds:
        key = self._cache.key("crd", digest(content))
        if (kinds := self._cache.get(key, Kinds)) is None:
            with reading(name):
                kinds = crd_kinds(decode(content))
            self._cache.put(key, kinds)
        return kinds


def _check(schemas: _Schemas, options: Options, job: list[_Block]) -> list[list[Problem]]:
    found = (example_problems(example, schemas.of(name), options) for name, example in job)
    return [sorted(problems, key=lambda problem: (problem.line, problem.message)) for problems in found]


def _schema_files(sources: list[SourceVersion]) -> list[_SchemaFile]:
    files = []
    for source in sources:
        paths = _schema_paths(source)
        source.tree.prefetch(paths)
        files += [(f"{source.name}:{path}", source.tree.read(path)) for path in paths]
    return files


def _schema_paths(source: SourceVersion) -> list[str]:
    paths: list[object] = []
    for pattern in map(join, source.options.schemas):
        folder = pattern.partition("*")[0].rpartition("/")[0]
        paths += pathspec.GitIgnoreSpec.from_lines([f"/{pattern}"]).match_files(source.tree.files(folder))
    return sorted(set(map(str, paths)))


def _check_patterns(catalog: Catalog) -> None:
    """An old release may lack the CRDs, but in the newest version a pattern without files is a typo."""
    for source in catalog.sources[catalog.versions[0]]:
        if source.options.schemas and not _schema_paths(source):
            raise OptionError(("sources", source.name, "schemas"), "no file matches")

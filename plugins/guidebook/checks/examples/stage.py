"""Checking the examples of all pages: each distinct set once, against its version's schemas."""

from collections.abc import Iterable, Iterator
from functools import partial

import pathspec

from guidebook.catalog.model import Catalog, Page
from guidebook.checks.examples.blocks import example_problems
from guidebook.checks.examples.manifests import Validators
from guidebook.checks.examples.schemas import Kinds, crd_kinds
from guidebook.errors import OptionError, reading
from guidebook.findings import Finding, Problem
from guidebook.formats.model import Volume
from guidebook.markdown.articles import Articles, finding_of
from guidebook.markdown.model import Example
from guidebook.options import Options
from guidebook.project import Project
from guidebook.sources.tree import join
from guidebook.text import decode, digest
from guidebook.workers import cached_map

_BATCH = 32

# A file of CRDs: its name for messages, and its content.
_SchemaFile = tuple[str, bytes]


def check_examples(
    project: Project, catalog: Catalog, pages: Iterable[Page], articles: Articles
) -> Iterator[Finding]:
    options = project.options
    shown = [(page, page.text) for page in pages if page.text and articles[page.text].examples]
    files = {
        version: _schema_files(catalog.volumes[version])
        for version in {page.edition.version for page, _ in shown}
    }
    _check_patterns(catalog)
    keys = {
        version: project.cache.key(
            options.examples, options.diagrams, [digest(content) for _, content in each]
        )
        for version, each in files.items()
    }
    jobs = {
        digest(keys[page.edition.version], articles.key(text)): (
            page.edition.version,
            articles[text].examples,
        )
        for page, text in shown
    }
    problems = cached_map(
        partial(_check, _Schemas(files, project), options), jobs, list[Problem], project.cache, batch=_BATCH
    )
    for page, text in shown:
        for problem in problems[digest(keys[page.edition.version], articles.key(text))]:
            yield finding_of(problem, text, str(page.edition))


class _Schemas:
    """Each version's validators, made when a page first needs them."""

    def __init__(self, files: dict[str, list[_SchemaFile]], project: Project) -> None:
        self._files = files
        self._cache = project.cache
        self._validators: dict[tuple[_SchemaFile, ...], Validators] = {}

    def of(self, version: str) -> Validators:
        files = tuple(self._files[version])
        if files not in self._validators:
            self._validators[files] = Validators(
                {key: kind for file in files for key, kind in self._kinds(*file).items()}
            )
        return self._validators[files]

    def _kinds(self, name: str, content: bytes) -> Kinds:
        key = self._cache.key("crd", digest(content))
        if (kinds := self._cache.get(key, Kinds)) is None:
            with reading(name):
                kinds = crd_kinds(decode(content))
            self._cache.put(key, kinds)
        return kinds


def _check(schemas: _Schemas, options: Options, job: tuple[str, list[Example]]) -> list[Problem]:
    version, examples = job
    problems = (
        problem for example in examples for problem in example_problems(example, schemas.of(version), options)
    )
    return sorted(problems, key=lambda problem: (problem.include, problem.line, problem.message))


def _schema_files(volumes: list[Volume]) -> list[_SchemaFile]:
    files = []
    for volume in volumes:
        paths = _schema_paths(volume)
        volume.tree.prefetch(paths)
        files += [(f"{volume.tree.source}:{path}", volume.tree.read(path)) for path in paths]
    return files


def _schema_paths(volume: Volume) -> list[str]:
    paths: list[object] = []
    for pattern in map(join, volume.options.schemas):
        folder = pattern.partition("*")[0].rpartition("/")[0]
        paths += pathspec.GitIgnoreSpec.from_lines([f"/{pattern}"]).match_files(volume.tree.files(folder))
    return sorted(set(map(str, paths)))


def _check_patterns(catalog: Catalog) -> None:
    """An old release may lack the CRDs, but in the newest version a pattern without files is a typo."""
    for volume in catalog.volumes[catalog.versions[0]]:
        if volume.options.schemas and not _schema_paths(volume):
            raise OptionError(("sources", volume.tree.source, "schemas"), "no file matches")

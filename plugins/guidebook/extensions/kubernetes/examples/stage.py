"""Check each distinct example once, against its version's schemas."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.config.options import Options
from guidebook.extensions.kubernetes.examples.blocks import example_problems
from guidebook.extensions.kubernetes.examples.chart_values import value_problems
from guidebook.extensions.kubernetes.examples.versions import Later, Schemas, SchemasByVersion, check_patterns
from guidebook.findings import Finding, Problem
from guidebook.reading.markdown.model import Example
from guidebook.render.articles import finding_of

_BATCH = 16

# The input of one check: an example with its position removed, its version's CRDs, and later versions' CRDs.
_Block = tuple[Example, Schemas, Later]


def check_examples(book: Book) -> Iterator[Finding]:
    project, catalog, pages, articles = book.project, book.catalog, book.links, book.articles
    check_patterns(catalog)
    shown = [(page, example) for page in pages for example in articles[page.guide].examples]
    schemas = SchemasByVersion(catalog, project.cache)
    blocks = [
        (
            replace(each, line=0, include=""),
            schemas.of(page),
            schemas.after(page) if "apiVersion" in each.text else (),
        )
        for page, each in shown
    ]
    # Make one job per page id, since a page's versions and translations repeat most of its examples.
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
    # Skip blog posts, which may be about any release.
    for page in (each for each in pages if charts[each.edition.version] and not each.guide.post):
        for example in (
            each for each in articles[page.guide].examples if "example-values" not in each.exempt
        ):
            for problem in value_problems(example, charts[page.edition.version]):
                yield finding_of(replace(problem, include=example.include), page.guide, str(page.edition))


def _check(options: Options, job: list[_Block]) -> list[list[Problem]]:
    found = (example_problems(*block, options) for block in job)
    return [sorted(problems, key=lambda problem: (problem.line, problem.message)) for problems in found]

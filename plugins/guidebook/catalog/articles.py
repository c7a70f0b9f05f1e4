"""Each guide's article, rendered once for all the editions and builds that share its text."""

import json
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from guidebook.catalog.model import Page
from guidebook.components.jobs import expanded_job
from guidebook.components.library import Library
from guidebook.findings import Finding, Origin, Problem
from guidebook.formats.known import FORMATS
from guidebook.formats.model import Guide, SourceVersion
from guidebook.formats.paths import path_of
from guidebook.formats.posts import excerpt_of
from guidebook.formats.withholding import Withholding
from guidebook.likeness import Likeness
from guidebook.markdown.model import Article, RenderJob, Settings
from guidebook.project import Project, SiteMarkdown
from guidebook.text import digest
from guidebook.words import words_for
from guidebook.workers import cached_map

_BATCH = 8


class Articles:
    def __init__(self, project: Project, site_markdown: SiteMarkdown, withholding: Withholding) -> None:
        self._withholding = withholding
        self._project = project
        self._site_markdown = site_markdown
        self._settings: dict[tuple[SourceVersion, str, bool], tuple[Settings, str]] = {}
        self._libraries: dict[str, Library] = {}
        self._jobs: dict[Guide, tuple[RenderJob, Counter[str]]] = {}
        self._articles: dict[Guide, Article] = {}
        self._keys: dict[Guide, str] = {}
        self._excerpts: dict[Guide, Guide | None] = {}

    def __getitem__(self, guide: Guide) -> Article:
        if guide not in self._articles:
            self.prepare([guide])
        return self._articles[guide]

    def prepare(self, guides: Iterable[Guide]) -> None:
        """Render many at once, on all cores."""
        guides = [each for guide in guides for each in (guide, self._shortened(guide)) if each]
        # Versions of one page come together, so that one worker highlights their common code once.
        wanted = sorted(
            dict.fromkeys(each for each in guides if each not in self._articles),
            key=lambda each: each.id.lower(),
        )
        jobs = {}
        for guide in wanted:
            if FORMATS[guide.source.options.format].choose_extensions:
                self._keep(guide, self._render_with_extensions(guide))
            else:
                jobs[self.key(guide)] = self._job(guide)
        rendered = cached_map(
            _render, jobs, Article, self._project.cache, batch=_BATCH, lasts=_lasts, prepare=_load_dictionary
        )
        for guide in (guide for guide in wanted if guide not in self._articles):
            self._keep(guide, rendered[self._keys[guide]])

    def title(self, guide: Guide) -> str:
        return guide.title or self[guide].title or guide.default_title

    def excerpt(self, guide: Guide) -> Article | None:
        """Of a post whose author has marked where it ends."""
        shortened = self._shortened(guide)
        return self[shortened] if shortened else None

    def likeness(self, page: Page) -> Likeness:
        """Of the original, so that a page and its translations move together."""
        if page.kind == "listing":
            return Likeness(page.id, "", "")
        guide = page.original or page.guide
        return Likeness(page.id, self.title(guide), self[guide].fingerprint)

    def key(self, guide: Guide) -> str:
        """Equal for equal articles."""
        if guide not in self._keys:
            job = self._job(guide)
            body = guide.body_digest if job.body is guide.body else digest(job.body)
            includes = (part for pair in job.includes.items() for part in pair)
            expanded = repr((job.lines, job.problems, job.withheld_includes))
            self._keys[guide] = digest(self._settings_of(guide)[1], body, expanded, *includes)
        return self._keys[guide]

    def expansion_digest(self, guide: Guide) -> str:
        """Of the text after components and plugins. Empty if they left it as it was written."""
        job = self._job(guide)
        is_as_written = job.body == guide.body and job.includes == guide.includes
        return "" if is_as_written else digest(job.body, *job.includes.values())[:12]

    def component_uses(self, guide: Guide) -> Counter[str]:
        self._job(guide)
        return self._jobs[guide][1]

    def left_out_extensions(self, source: SourceVersion) -> list[str]:
        """The names of the site's extensions that the source's format would use, but its pages do not get."""
        choose = FORMATS[source.options.format].choose_extensions
        return choose(self._site_markdown.extensions(""), source.options.trusted)[1] if choose else []

    def _shortened(self, guide: Guide) -> Guide | None:
        if guide.post and guide not in self._excerpts:
            body = excerpt_of(guide.body if guide.revised_body is None else guide.revised_body)
            fields = {"revised_body": None, "post": None, "body": body, "body_digest": digest(body or "")}
            self._excerpts[guide] = replace(guide, **fields) if body and body.strip() else None
        return self._excerpts.get(guide)

    def _job(self, guide: Guide) -> RenderJob:
        if guide not in self._jobs:
            body = guide.body if guide.revised_body is None else guide.revised_body
            withheld = {
                name: reason
                for name in guide.includes
                if (reason := self._withholding.reason(guide.source.tree, path_of(guide, name), "include"))
            }
            includes = {name: text for name, text in guide.includes.items() if name not in withheld}
            job = RenderJob(body, includes, self._settings_of(guide)[0], withheld_includes=withheld)
            rules, library = FORMATS[job.settings.format].components, self.library_of(guide.source)
            self._jobs[guide] = (
                expanded_job(job, guide, rules, library, self._withholding)
                if rules and library
                else (job, Counter())
            )
        return self._jobs[guide][0]

    def library_of(self, source: SourceVersion) -> Library | None:
        """The site's own pages have none, since its plugins and extensions really run on them."""
        name = source.options.format
        if source.is_own or not (rules := FORMATS[name].components):
            return None
        if name not in self._libraries:
            self._libraries[name] = Library(rules.folder, self._project.components_dir)
        return self._libraries[name]

    def _keep(self, guide: Guide, article: Article) -> None:
        self._articles[guide] = article
        if not _lasts(article) or guide.source.is_own:
            # The text alone does not tell this article from another.
            self._keys[guide] = self._project.cache.key(article)

    def _render_with_extensions(self, guide: Guide) -> Article:
        """In this process, since the site's extensions are objects that need not survive pickling."""
        cache, options, extensions = self._project.cache, guide.source.options, self._site_markdown.extensions
        choose = FORMATS[options.format].choose_extensions
        if guide.source.is_own or not choose:
            # Never cached: an extension can read any file.
            return _render(self._job(guide), extensions(guide.path))
        key = self._keys[guide] = digest(self.key(guide), self._site_markdown.fingerprint)
        if not (found := cache.get(key, Article)):
            found = _render(self._job(guide), choose(extensions(""), options.trusted)[0])
            if _lasts(found):
                cache.put(key, found)
        return found

    def _settings_of(self, guide: Guide) -> tuple[Settings, str]:
        source, language = guide.source.options, guide.language
        may_be_original = guide.needs_no_original or language == self._project.languages[0]
        kind = (guide.source, language, may_be_original)
        if kind not in self._settings:
            options, library = self._project.options, self.library_of(guide.source)
            settings = Settings(
                format=source.format,
                trusted=source.trusted,
                needs_fingerprint=may_be_original,
                words=words_for(language, options.words),
                diagrams=options.diagrams,
                mermaid_config=self._project.mermaid_config,
                iframe_hosts=options.iframe_hosts,
                line_numbers=self._project.line_numbers,
                features=json.dumps(guide.source.features),
                kept_classes=library.classes if library else (),
            )
            self._settings[kind] = settings, self._project.cache.key(settings)
        return self._settings[kind]


def _load_dictionary(jobs: list[RenderJob]) -> None:
    """That of Chinese words takes long, and the workers of editions need it too."""
    if len(jobs) > _BATCH:
        from guidebook.markdown.sections import with_word_breaks

        with_word_breaks("".join(job.body[:100] for job in jobs))


def _lasts(article: Article) -> bool:
    return not article.timed_out


def _render(job: RenderJob, extensions: Iterable[object] = ()) -> Article:
    # Imported late: a build that finds every page in the cache never needs the parsers.
    from guidebook.markdown.rendering import render

    return render(job, FORMATS[job.settings.format].syntax(), list(extensions))


def origin_of(guide: Guide, line: int, include: str = "") -> Origin:
    return Origin(
        guide.source.name, path_of(guide, include), line if include else line + guide.first_line - 1
    )


def finding_of(problem: Problem, guide: Guide, edition: str) -> Finding:
    origin = origin_of(guide, problem.line, problem.include)
    return Finding(
        problem.code, problem.message, origin, problem.hint, (edition,), problem.subject, problem.state
    )

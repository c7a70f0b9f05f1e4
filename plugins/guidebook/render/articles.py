"""Each guide's article, rendered once for all the editions and builds that share its text."""

import json
import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from guidebook.catalog.formats import formats
from guidebook.catalog.model import Page
from guidebook.config.project import Project, SiteMarkdown
from guidebook.extension import default_severities, extensions, fingerprint
from guidebook.findings import Finding, Origin, Problem
from guidebook.reading.markdown.context import Additions
from guidebook.reading.markdown.model import Article, RenderJob, Settings
from guidebook.reading.model import Guide, SourceVersion
from guidebook.reading.paths import path_of
from guidebook.reading.posts import excerpt_of
from guidebook.reading.withholding import Withholding
from guidebook.render.components.expansion import expanded_job
from guidebook.render.components.library import Library
from guidebook.render.components.parser import outside_components
from guidebook.sources.folder import planned_below
from guidebook.support.languages import words_for
from guidebook.support.similarity import PageIdentity
from guidebook.support.text import digest

_BATCH = 8
_TITLE_LINE = re.compile(r"\s*# +(.+)")


class Articles:
    """Renders guides when they are first asked for, and keeps their articles."""

    def __init__(self, project: Project, withholding: Withholding) -> None:
        self._project = project
        self._withholding = withholding
        self._settings: dict[tuple[SourceVersion, str, bool], Settings] = {}
        self._libraries: dict[str, Library] = {}
        self._jobs: dict[Guide, tuple[RenderJob, Counter[str]]] = {}
        self._articles: dict[Guide, Article] = {}
        self._excerpts: dict[Guide, Guide | None] = {}

    def __getitem__(self, guide: Guide) -> Article:
        if guide not in self._articles:
            self.prepare([guide])
        return self._articles[guide]

    def prepare(self, guides: Iterable[Guide]) -> None:
        """Render many guides at once, on all cores."""
        wanted = {each: None for guide in guides for each in (guide, self._excerpt_guide(guide)) if each}
        plain, cache, markdown = [], self._project.cache, self._project.markdown
        # Sort by id, so that the versions of a page tend to go to the same worker process. That worker then
        # highlights each code block only once for all of them.
        for guide in sorted(
            (each for each in wanted if each not in self._articles), key=lambda each: each.id.lower()
        ):
            if not formats()[guide.source.options.format].choose_extensions or not markdown:
                plain.append(guide)
            elif guide.source.is_own:
                # Never cached, since an extension can read any file.
                self._articles[guide] = _render(self._job(guide), markdown.extensions(guide.path))
            else:
                # Render these in this process, since extensions may not be picklable.
                self._articles[guide] = cache.call(
                    Article, _render_with_extensions, self._job(guide), markdown
                )
        rendered = cache.map(Article, _render, [(self._job(guide),) for guide in plain], _BATCH)
        self._articles.update(zip(plain, rendered, strict=True))

    def title(self, guide: Guide) -> str:
        return guide.title or self[guide].title or guide.default_title

    def title_if_rendered(self, guide: Guide) -> str:
        """Return a guide's title.

        If the guide is not rendered yet, read the title from its Markdown instead.
        """
        return self.title(guide) if guide in self._articles else written_title(guide)

    def excerpt(self, guide: Guide) -> Article | None:
        """Return a post's excerpt, if its author has marked where that ends."""
        shortened = self._excerpt_guide(guide)
        return self[shortened] if shortened else None

    def identity(self, page: Page) -> PageIdentity:
        """Return the title and text fingerprint by which a page is recognised after it moves.

        For a translation, they are taken from the original.
        """
        if page.kind == "listing":
            return PageIdentity(page.id, "", "")
        guide = page.original or page.guide
        return PageIdentity(page.id, self.title(guide), self[guide].fingerprint)

    def expansion_digest(self, guide: Guide) -> str:
        """Return a digest of a guide's text after components are expanded and other plugins have edited it.

        Return "" if neither step changed the text.
        """
        job = self._job(guide)
        is_as_written = job.body == guide.body and job.includes == guide.includes
        return "" if is_as_written else digest(job.body, *job.includes.values())[:12]

    def included_paths(self, guide: Guide) -> set[str]:
        """Return the paths of the files that a guide includes."""
        job = self._job(guide)
        names = {*job.includes, *(name for lines in job.lines.values() for name, _ in lines)}
        return {path_of(guide, name) for name in names} - {guide.path}

    def component_uses(self, guide: Guide) -> Counter[str]:
        self._job(guide)
        return self._jobs[guide][1]

    def left_out_extensions(self, source: SourceVersion) -> list[str]:
        """Return the names of the site's Markdown extensions that are not allowed on this source's pages."""
        choose, markdown = formats()[source.options.format].choose_extensions, self._project.markdown
        return choose(markdown.extensions(""), source.options.trusted)[1] if choose and markdown else []

    def library_of(self, source: SourceVersion) -> Library | None:
        """Return a source's component templates, or None if its format has no components.

        The site's own pages also get None, since the site's plugins process those pages instead.
        """
        name = source.options.format
        if source.is_own or not (rules := formats()[name].components):
            return None
        if name not in self._libraries:
            folder = self._project.components_dir
            self._libraries[name] = Library(
                rules.folder, folder, planned_below(folder, self._project.planned)
            )
        return self._libraries[name]

    def _excerpt_guide(self, guide: Guide) -> Guide | None:
        if guide.post and guide not in self._excerpts:
            whole = guide.body if guide.revised_body is None else guide.revised_body
            if (body := excerpt_of(whole)) and (rules := formats()[guide.source.options.format].components):
                # If the excerpt ends inside a component, extend it to the component's end. A component cut in
                # half could reveal text that it hides.
                body = whole[: outside_components(len(body), list(rules.scan_components(whole, guide, "")))]
            digests = replace(guide.digests, body=digest(body or ""))
            excerpt = replace(guide, revised_body=None, post=None, lead="", body=body or "", digests=digests)
            self._excerpts[guide] = excerpt if excerpt.body.strip() else None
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
            job = RenderJob(
                body, includes, self._settings_of(guide), withheld_includes=withheld, lead=guide.lead
            )
            rules, library = formats()[job.settings.format].components, self.library_of(guide.source)
            self._jobs[guide] = (
                expanded_job(job, guide, rules, library, self._withholding)
                if rules and library
                else (job, Counter())
            )
        return self._jobs[guide][0]

    def _settings_of(self, guide: Guide) -> Settings:
        source, language = guide.source.options, guide.language
        may_be_original = guide.translation.needs_no_original or language == self._project.languages[0]
        kind = (guide.source, language, may_be_original)
        if kind not in self._settings:
            options, library = self._project.options, self.library_of(guide.source)
            self._settings[kind] = Settings(
                format=source.format,
                trusted=source.trusted,
                needs_fingerprint=may_be_original,
                words=words_for(language, options.words),
                diagrams=options.diagrams,
                mermaid_config=self._project.appearance.mermaid_config,
                iframe_hosts=options.iframe_hosts,
                line_numbers=self._project.appearance.line_numbers,
                features=json.dumps(guide.source.features),
                extensions=fingerprint(),
                kept_classes=library.classes if library else (),
            )
        return self._settings[kind]


def written_title(guide: Guide) -> str:
    """Return a guide's title without rendering the guide. The title may still contain Markdown syntax."""
    heading = _TITLE_LINE.match(guide.body)
    return guide.title or (heading[1].strip() if heading else guide.default_title)


def _render_with_extensions(job: RenderJob, markdown: SiteMarkdown) -> Article:
    choose = formats()[job.settings.format].choose_extensions
    return _render(job, choose(markdown.extensions(""), job.settings.trusted)[0] if choose else ())


def _render(job: RenderJob, markdown_extensions: Iterable[object] = ()) -> Article:
    # Imported late: a build that finds every page in the cache never needs the parsers.
    from guidebook.reading.markdown.rendering import render

    return render(job, formats()[job.settings.format].syntax(), additions(markdown_extensions))


def additions(markdown_extensions: Iterable[object] = ()) -> Additions:
    fences = [render for each in extensions() for render in each.fences]
    return Additions(list(markdown_extensions), fences, list(default_severities()))


def origin_of(guide: Guide, line: int, include: str = "") -> Origin:
    return Origin(
        guide.source.name, path_of(guide, include), line if include else line + guide.first_line - 1
    )


def finding_of(problem: Problem, guide: Guide, edition: str) -> Finding:
    origin = origin_of(guide, problem.line, problem.include)
    return Finding(
        problem.code,
        problem.message,
        origin,
        problem.hint,
        (edition,),
        problem.subject,
        problem.state,
        mend=problem.mend,
        release=problem.release,
    )

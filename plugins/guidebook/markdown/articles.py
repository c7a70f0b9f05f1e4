"""Each guide's article, rendered once for all the editions and builds that share its text."""

import posixpath
from collections.abc import Iterable

from guidebook.catalog.model import Text
from guidebook.findings import SITE, Finding, Origin, Problem
from guidebook.formats.model import Dialect, Guide
from guidebook.markdown.model import Article, Manuscript, Settings
from guidebook.project import Project, SiteMarkdown
from guidebook.sources.tree import join
from guidebook.text import digest
from guidebook.words import words_for
from guidebook.workers import cached_map

_BATCH = 8


class Articles:
    def __init__(self, project: Project, site_markdown: SiteMarkdown) -> None:
        self._project = project
        self._site_markdown = site_markdown
        self._settings: dict[tuple[Dialect, bool, bool, str], tuple[Settings, str]] = {}
        self._articles: dict[Guide, Article] = {}
        self._keys: dict[Guide, str] = {}

    def __getitem__(self, text: Text) -> Article:
        if text.guide not in self._articles:
            self.prepare([text])
        return self._articles[text.guide]

    def prepare(self, texts: Iterable[Text]) -> None:
        """Render many at once, on all cores."""
        wanted = {text.guide: text for text in texts if text.guide not in self._articles}
        jobs = {}
        # Versions of one page come together, so that one worker highlights their common code once.
        for guide, text in sorted(wanted.items(), key=lambda item: item[0].id.lower()):
            if guide.dialect == "python":
                self._keep(guide, self._render_python(text))
            else:
                jobs[self.key(text)] = self.manuscript(text)
        rendered = cached_map(_render, jobs, Article, self._project.cache, batch=_BATCH, lasts=_lasts)
        for guide in (guide for guide in wanted if guide.dialect != "python"):
            self._keep(guide, rendered[self._keys[guide]])

    def left_out_extensions(self, *, trusted: bool) -> list[str]:
        from guidebook.markdown.extensions import for_upstream

        return for_upstream(self._site_markdown.extensions(""), trusted=trusted)[1]

    def replace(self, text: Text, article: Article) -> None:
        self._articles[text.guide] = article

    def title(self, text: Text) -> str:
        return text.guide.title or self[text].title or text.guide.default_title

    def key(self, text: Text) -> str:
        """Equal for equal articles."""
        guide = text.guide
        if guide not in self._keys:
            includes = (part for pair in guide.includes.items() for part in pair)
            self._keys[guide] = digest(self._settings_of(text)[1], guide.body_digest, *includes)
        return self._keys[guide]

    def manuscript(self, text: Text) -> Manuscript:
        return Manuscript(text.guide.body, text.guide.includes, self._settings_of(text)[0])

    def _keep(self, guide: Guide, article: Article) -> None:
        self._articles[guide] = article
        if article.timed_out:
            # What is made from it must not be taken for the whole article's either.
            self._keys[guide] = self._project.cache.key(article)

    def _render_python(self, text: Text) -> Article:
        """In this process, since the site's extensions are objects that need not survive pickling."""
        from guidebook.markdown.rendering import render

        cache, create = self._project.cache, self._site_markdown.extensions
        if text.volume.tree.source == SITE:
            # Never cached: an extension can read any file.
            article = render(self.manuscript(text), create(text.guide.path))
            self._keys[text.guide] = cache.key(article)
            return article
        key = self._keys[text.guide] = digest(self.key(text), self._site_markdown.fingerprint)
        if not (found := cache.get(key, Article)):
            found = render(self.manuscript(text), create(""))
            if _lasts(found):
                cache.put(key, found)
        return found

    def _settings_of(self, text: Text) -> tuple[Settings, str]:
        kind = dialect, trusted, is_own, language = (
            text.guide.dialect,
            text.volume.options.trusted,
            text.volume.tree.source == SITE,
            text.guide.language,
        )
        if kind not in self._settings:
            options = self._project.options
            settings = Settings(
                dialect=dialect,
                trusted=trusted,
                is_own=is_own,
                words=words_for(language, options.words),
                diagrams=options.diagrams,
                mermaid_config=self._project.mermaid_config,
                iframe_hosts=options.iframe_hosts,
                line_numbers=self._project.line_numbers,
            )
            self._settings[kind] = settings, self._project.cache.key(settings)
        return self._settings[kind]


def _lasts(article: Article) -> bool:
    return not article.timed_out


def _render(manuscript: Manuscript) -> Article:
    # Imported late: a build that finds every page in the cache never needs the parsers.
    from guidebook.markdown.rendering import render

    return render(manuscript)


def path_of(text: Text, include: str) -> str:
    """The file that something in an article is written in: the guide's own, or a partial."""
    for prefix, folder in text.volume.links.prefixes.items():
        if include.startswith(prefix):
            return join(folder, include.removeprefix(prefix))
    if not include:
        return text.guide.path
    paths = [join(posixpath.dirname(page), include) for page in (text.guide.path, text.guide.twin) if page]
    return text.volume.tree.first_file(paths) or paths[0]


def origin_of(text: Text, line: int, include: str = "") -> Origin:
    return Origin(
        text.volume.tree.source, path_of(text, include), line if include else line + text.guide.first_line - 1
    )


def finding_of(problem: Problem, text: Text, edition: str) -> Finding:
    return Finding(
        problem.code,
        problem.message,
        origin_of(text, problem.line, problem.include),
        problem.hint,
        (edition,),
        subject=problem.subject,
        state=problem.state,
    )

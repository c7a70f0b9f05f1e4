"""A sheet as one of MkDocs' pages."""

from html import escape
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog import model
from guidebook.markdown.model import Article, Heading
from guidebook.publish.sheets import Sheet, content_of, hrefs_of, outline_of
from guidebook.site.projects import extensions_of

HOOKS_NAME = "guidebook/edition"


class SheetPage(Page):
    """Other plugins see an ordinary page, and what they do to its Markdown counts."""

    def __init__(
        self, file: File, config: MkDocsConfig, book: Book, sheet: Sheet, entry: model.Page | None
    ) -> None:
        super().__init__(escape(sheet.title), file, config)
        self.sheet = sheet
        self.text = entry.text if entry else None
        self.article = book.articles[self.text] if self.text else None
        self.leads_chapter = False
        # Set when another plugin has a say in the page, which then has to be checked again.
        self.revised: Article | None = None
        self.more_media: dict[str, bytes] = {}
        self.rendered = ""
        self._book = book
        self._entry = entry
        if not sheet.own_path:
            self.edit_url = sheet.edit_url

    @property
    def is_index(self) -> bool:
        return self.leads_chapter or (self.is_top_level and bool(self.text and self.text.guide.is_index))

    @property
    def is_homepage(self) -> bool:
        return bool(self._entry and self._entry is self._book.catalog.editions[self._entry.edition].home)

    def read_source(self, config: MkDocsConfig) -> None:
        if config.plugins.events["page_read_source"]:
            super().read_source(config)
        else:
            self.markdown = self.text.guide.body if self.text else ""
        # Always a title here: without one, Material unescapes the page's on its way to `<title>`.
        self.meta = {**self.sheet.meta, "title": escape(self.sheet.title)}
        if self.is_homepage and (self.sheet.own_path or not self.text) and "title" not in self.sheet.meta:
            del self.meta["title"]

    def render(self, config: MkDocsConfig, files: Files) -> None:
        if (
            self._entry
            and self.text
            and (self.markdown != self.text.guide.body or self._needs_own_extensions(config))
        ):
            self._revise(self._entry, self.text, config, files)
        self.content = self.rendered = content_of(self.sheet, self.article)
        self.toc = _table_of_contents(outline_of(self.article), _toc_depth(config))
        self.present_anchor_ids = set(self.article.anchors if self.article else ())

    def _needs_own_extensions(self, config: MkDocsConfig) -> bool:
        """Plugins such as mkdocstrings add extensions that have to run within the edition's build."""
        return bool(self.sheet.own_path) and not all(
            isinstance(each, str) for each in config.markdown_extensions
        )

    def _revise(self, entry: model.Page, text: model.Text, config: MkDocsConfig, files: Files) -> None:
        from guidebook.markdown.rendering import render

        manuscript = replace(self._book.articles.manuscript(text), body=self.markdown or "")
        extensions = extensions_of(config) if text.guide.dialect == "python" else None
        old_title = self.article and self.article.title
        self.article = self.revised = render(manuscript, extensions)
        linked = self._book.linker.knowing(generated_files(files)).link(entry, text, self.article)
        media = self._book.media_for(linked)
        self.sheet, self.more_media = (
            replace(self.sheet, hrefs=hrefs_of(entry, linked, media)),
            media.contents,
        )
        if (
            self.article.title
            and self.sheet.title == old_title != self.article.title
            and not text.guide.title
        ):
            if self.title == escape(self.sheet.title):
                self.title = escape(self.article.title)
            self.sheet = replace(self.sheet, title=self.article.title)
            self.meta["title"] = escape(self.article.title)


def generated_files(files: Files) -> dict[str, str]:
    """The files that other plugins have added, from their paths to their addresses."""
    return {
        file.src_uri: unquote(file.url).removeprefix("./")
        for file in files
        if file.generated_by and not isinstance(file.page, SheetPage) and file.generated_by != HOOKS_NAME
    }


def _toc_depth(config: MkDocsConfig) -> int:
    return int(str(config.mdx_configs.get("toc", {}).get("toc_depth", 6))[-1])


def _table_of_contents(headings: list[Heading], depth: int) -> TableOfContents:
    top: list[AnchorLink] = []
    parents: list[AnchorLink] = []
    for heading in headings:
        if heading.level <= depth:
            link = AnchorLink(escape(heading.text), escape(heading.id), heading.level)
            while parents and parents[-1].level >= heading.level:
                parents.pop()
            (parents[-1].children if parents else top).append(link)
            parents.append(link)
    return TableOfContents(top)

"""Write `llms.txt` for each language, and a Markdown copy next to each page's HTML file."""

from collections.abc import Iterator

from guidebook.book import Book
from guidebook.catalog.model import Contents, Edition, GuidePage, Page, guide_pages
from guidebook.catalog.navigation import all_items
from guidebook.compose.changes_page import changes_html
from guidebook.compose.content import url_of
from guidebook.compose.summaries import first_paragraph, shortened
from guidebook.compose.urls import encoded, markdown_of, to_root
from guidebook.links.front_matter import parts_of_page
from guidebook.publish.plain_markdown import escape_markdown, link_url, markdown_parts, with_links
from guidebook.publish.written_pages import article_with_urls
from guidebook.reading.generated import with_labels_in
from guidebook.support.languages import match_language, words_for


def markdown_copies(book: Book, pages: list[Page]) -> dict[str, bytes]:
    """Return the Markdown of each page that is not hidden."""
    guides = [page for page in guide_pages(pages) if not page.guide.visibility.is_hidden]
    articles = [article_with_urls(book, page, _root_of(book, page)) for page in guides]
    calls = [
        (_translated(book, page, article.parts), article.diagrams)
        for page, (article, _) in zip(guides, articles, strict=True)
    ]
    texts = book.project.cache.map(list[str], markdown_parts, calls)
    return {
        markdown_of(page.address): _page_text(book, page, with_links(text, urls).strip()).encode(
            errors="replace"
        )
        for page, text, (_, urls) in zip(guides, texts, articles, strict=True)
    }


def llms_files(book: Book) -> dict[str, bytes]:
    catalog, files = book.catalog, {}
    for language in dict.fromkeys(edition.language for edition in book.editions):
        # List the pages of the default version or, if this build leaves it out, of the first version built.
        built = [each for each in book.editions if each.language == language]
        edition = min(built, key=lambda each: each != Edition(catalog.default.version, language))
        folder = "" if language == catalog.default.language else f"{language}/"
        files[f"{folder}llms.txt"] = "\n".join(_index(book, catalog.editions[edition])) + "\n"
    return {name: text.encode(errors="replace") for name, text in files.items()}


def _translated(book: Book, page: GuidePage, parts: list[str]) -> list[str]:
    """Return an article's HTML, with a reference page's labels in the edition's language."""
    if not page.guide.reference:
        return parts
    words = words_for(page.edition.language, book.project.options.words)
    return [with_labels_in(words, part) for part in parts]


def _root_of(book: Book, page: Page) -> str:
    return book.project.site_url or to_root(page.address)


def _page_text(book: Book, page: GuidePage, text: str) -> str:
    root, linked, title = _root_of(book, page), book.links[page], escape_markdown(book.quoted_title(page))
    blocks = [text if text.startswith("# ") else f"# {title}\n\n{text}".strip()]
    # Add a landing page's hero and sections. If a plugin changed the page, `text` came from the built HTML
    # and already includes them.
    if not book.written[page].article and (parts := parts_of_page(page)):
        urls = {written: url_of(each, root, book.media) for written, each in linked.named.items()}
        blocks += [escape_markdown(parts.hero.text)] if parts.hero else []
        for section in (each for each in parts.sections if not each.posts):
            items = [_item(each.title, urls.get(each.to), each.text) for each in section.cards]
            items += (_item(each.name, urls.get(each.to), "") for each in section.logos)
            heading = section.title and f"## {escape_markdown(section.title)}"
            blocks += [heading, escape_markdown(section.text), "\n".join(items)]
    if not book.written[page].article and page.guide.compares_with:
        html = changes_html(book, page, lambda address: root + encoded(address))
        blocks.append(book.project.cache.call(list[str], markdown_parts, [html], [])[0].strip())
    return "\n\n".join(filter(None, blocks)) + "\n"


def _index(book: Book, contents: Contents) -> Iterator[str]:
    project, language = book.project, contents.edition.language
    navigation, words = book.navigations[contents.edition], words_for(language, project.options.words)
    own = project.options.translated.get(match_language(language, project.options.translated) or "")
    root = project.site_url or ("" if language == book.catalog.default.language else "../")
    home = book.written[contents.front]
    yield f"# {escape_markdown(home.text((own and own.site_name) or project.name))}"
    if description := home.text((own and own.site_description) or project.description):
        yield f"\n> {escape_markdown(description)}"

    sections: dict[str, list[Page]] = {words["documentation"]: []}
    for item in book.written.items(navigation.items, contents.home):
        sections.setdefault(item.label if item.children else words["documentation"], []).extend(
            each.page for each in all_items([item]) if each.page
        )
    blogs = contents.blogs
    for name, post in blogs.posts.items():
        sections.setdefault(blogs.lists[blogs.list_at[post.blog]].title, []).append(contents.pages[name])
    listed = {page.id for pages in sections.values() for page in pages}
    # Put the remaining pages under "Optional", the heading that the llms.txt format reserves for links that
    # may be skipped.
    sections["Optional"] = [page for page in contents.pages.values() if page.id not in listed]
    for title, pages in sections.items():
        if guides := [page for page in pages if page.kind == "guide" and not page.guide.visibility.is_hidden]:
            yield f"\n## {escape_markdown(title)}\n"
        for page in guides:
            description = book.quoted_description(page, navigation)
            about = description or shortened(first_paragraph(book.quoted_article(page)))
            label = book.written[page].text(navigation.title(page))
            yield _item(label, root + encoded(markdown_of(page.address)), about)


def _item(label: str, url: str | None, text: str) -> str:
    name = f"[{escape_markdown(label)}]({link_url(url)})" if url else escape_markdown(label)
    return f"- {name}: {escape_markdown(text)}" if text else f"- {name}"

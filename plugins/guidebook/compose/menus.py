"""A page's version and language menus, its banner and its notice."""

from guidebook.book import Book
from guidebook.catalog.model import Edition, Page, is_unlisted
from guidebook.compose.model import Choice, Menus, Notice
from guidebook.compose.notices import page_notice
from guidebook.compose.urls import encoded
from guidebook.reading.model import localized
from guidebook.sources.tree import join
from guidebook.support.languages import language_tag, say, words_for


class EditionMenus:
    def __init__(self, book: Book, edition: Edition) -> None:
        self._book = book
        self._edition = edition
        configured = book.project.options.words
        self.words = words_for(edition.language, configured)
        self._built = set(book.editions)
        self._versions: dict[str, dict[Edition, str]] = {}
        self._languages = {
            each: words_for(each.language, configured)["language_name"]
            for each in book.editions
            if each.version == edition.version
        }

    def of(self, page: Page) -> Menus:
        versions = self._choices(page, self._offered(page.series))
        is_default = self._edition.version == self._book.catalog.default.version
        own_scope = "default" if is_default else "other"
        scope = "source" if page.series else own_scope if page.versioned else "none"
        notice = page_notice(self._book, page, self._edition, self.words) if page.kind == "guide" else None
        return Menus(versions, self._choices(page, self._languages), self._banner(page), notice, scope)

    def versions_in(self, source: str) -> dict[Edition, str]:
        """Return the label of each version of `source`, or of the site if `source` is empty.

        Only the versions in this build are included, so that no menu entry leads to a 404.
        """
        if source not in self._versions:
            catalog, series = self._book.catalog, self._book.catalog.series[source]
            editions = {
                catalog.edition_in(series, name, self._edition.language): name for name in series.names
            }
            self._versions[source] = {
                each: self._label(each, source) or name
                for each, name in editions.items()
                if each in self._built
            }
        return self._versions[source]

    def _offered(self, source: str) -> dict[Edition, str]:
        """Return the entries of the version menu. A hidden version is listed only on its own pages."""
        hidden = () if source else self._book.project.options.versions.hidden
        labels = self.versions_in(source).items()
        return {each: label for each, label in labels if each.version not in hidden or each == self._edition}

    def _label(self, edition: Edition, series: str) -> str | None:
        if not series and (title := self._book.project.options.versions.titles.get(edition.version)):
            return title
        sources = self._book.catalog.sources[edition.version]
        own = (each for each in sources if (each.name if each.options.versions else "") == series)
        return next(filter(None, (localized(each.version_labels, edition.language) for each in own)), None)

    def _address(self, page: Page, edition: Edition) -> str:
        nearest = self._book.counterparts.nearest(page, self._edition, edition)
        is_secret = is_unlisted(nearest) and not is_unlisted(page)
        return encoded((self._book.catalog.editions[edition].home if is_secret else nearest).address)

    def _choices(self, page: Page, labels: dict[Edition, str]) -> list[Choice]:
        if len(labels) < 2:
            return []
        shown = Edition(page.edition.version, self._edition.language) if page.series else self._edition
        choices = []
        for edition, label in labels.items():
            same = self._book.counterparts.same(page, edition)
            if is_unlisted(same) and not is_unlisted(page):
                same = None
            address = encoded(same.address) if same and page.versioned else self._address(page, edition)
            is_current = edition in (shown, self._edition)
            language = language_tag(edition.language)
            choices.append(Choice(label, address, language, is_current, same is not None, edition.version))
        return choices

    def _banner(self, page: Page) -> Notice | None:
        catalog, version = self._book.catalog, self._edition.version
        sources = (each for each in catalog.sources[version] if page.series or not each.options.versions)
        chosen = (source.banner for source in sources if source.banner is not None)
        if not page.versioned or not (kind := next(chosen, self._usual_banner(page))):
            return None
        labels = self.versions_in(page.series)
        into = join(self._book.project.options.sources[page.series].into) if page.series else ""
        product = f"{self._book.navigations[self._edition].chapter_label(into)} " if page.series else ""
        text = say(self.words, kind, version=product + labels[self._edition])
        default = Edition(catalog.default.version, self._edition.language)
        if default not in labels or default == self._edition:
            return Notice("version", text)
        key = "go_to_default" if self._book.counterparts.same(page, default) else "not_in_default"
        link_text = say(self.words, key, version=labels[default])
        return Notice("version", text, link_text, self._address(page, default))

    def _usual_banner(self, page: Page) -> str:
        series, version = self._book.catalog.series[page.series], self._book.catalog.version_name(page)
        if version == series.default:
            return ""
        if version == series.development:
            return "unreleased_version"
        if version == series.newest:
            return "newest_version"
        # A release that is newer than the default version gets a neutral banner, not the "old version" one.
        is_newer = series.names.index(version) < series.names.index(series.default)
        return "other_version" if is_newer else "old_version"

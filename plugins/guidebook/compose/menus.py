"""A page's version and language menus, its banner and its notice."""

from guidebook.book import Book
from guidebook.catalog.model import Edition, Page, is_unlisted
from guidebook.compose.model import Choice, Menus, Notice
from guidebook.compose.notices import page_notice
from guidebook.compose.urls import encoded
from guidebook.formats.model import localized
from guidebook.support.languages import language_tag, say, words_for


class EditionMenus:
    def __init__(self, book: Book, edition: Edition) -> None:
        self._book = book
        self._edition = edition
        configured = book.project.options.words
        self.words = words_for(edition.language, configured)
        # List only the editions that this run builds, so that no menu leads to a 404.
        self._versions = {
            each: self._label(each.version) for each in book.editions if each.language == edition.language
        }
        self._languages = {
            each: words_for(each.language, configured)["language_name"]
            for each in book.editions
            if each.version == edition.version
        }

    def of(self, page: Page) -> Menus:
        versions = self._choices(page, self._versions)
        is_default = self._edition.version == self._book.catalog.default.version
        scope = "none" if not page.versioned else "default" if is_default else "other"
        notice = page_notice(self._book, page, self._edition, self.words) if page.kind == "guide" else None
        return Menus(versions, self._choices(page, self._languages), self._banner(page), notice, scope)

    def _label(self, version: str) -> str:
        labels = (
            localized(source.version_labels, self._edition.language)
            for source in self._book.catalog.sources[version]
        )
        return next(filter(None, labels), version)

    def _address(self, page: Page, edition: Edition) -> str:
        nearest = self._book.counterparts.nearest(page, self._edition, edition)
        is_secret = is_unlisted(nearest) and not is_unlisted(page)
        return encoded((self._book.catalog.editions[edition].home if is_secret else nearest).address)

    def _has(self, page: Page, edition: Edition) -> bool:
        return self._book.counterparts.same(page, edition) is not None

    def _choices(self, page: Page, labels: dict[Edition, str]) -> list[Choice]:
        if len(labels) < 2:
            return []
        choices = []
        for edition, label in labels.items():
            same = self._book.counterparts.same(page, edition)
            if is_unlisted(same) and not is_unlisted(page):
                same = None
            address = encoded(same.address) if same and page.versioned else self._address(page, edition)
            choices.append(
                Choice(
                    label, address, language_tag(edition.language), edition == self._edition, same is not None
                )
            )
        return choices

    def _banner(self, page: Page) -> Notice | None:
        catalog, version = self._book.catalog, self._edition.version
        chosen = (source.banner for source in catalog.sources[version] if source.banner is not None)
        if not page.versioned or not (kind := next(chosen, self._usual_banner())):
            return None
        text = say(self.words, kind, version=self._versions[self._edition])
        default = Edition(catalog.default.version, self._edition.language)
        if default not in self._versions or default == self._edition:
            return Notice("version", text)
        return Notice(
            "version",
            text,
            say(
                self.words,
                "go_to_default" if self._has(page, default) else "not_in_default",
                version=self._versions[default],
            ),
            self._address(page, default),
        )

    def _usual_banner(self) -> str:
        catalog, version = self._book.catalog, self._edition.version
        if version == catalog.default.version:
            return ""
        if version == catalog.development_version:
            return "unreleased_version"
        if version == next(each for each in catalog.versions if each != catalog.development_version):
            return "newest_version"
        # A release that is newer than the default one is neither old nor unreleased.
        is_newer = catalog.versions.index(version) < catalog.versions.index(catalog.default.version)
        return "other_version" if is_newer else "old_version"

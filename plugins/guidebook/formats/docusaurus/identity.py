"""Read a Docusaurus site's logo, links and colour from its `themeConfig` and its translations."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

from guidebook.formats.docusaurus.config import Site, plugin_options, translated_folders
from guidebook.formats.docusaurus.javascript import YEAR, Computed, guessed
from guidebook.formats.docusaurus.labels import Labels
from guidebook.reading.identity import Identity, colour_in, file_address, link_option, link_target, web_url
from guidebook.reading.reader import Reader
from guidebook.sources.tree import join
from guidebook.support.values import mapping, sequence, text_of

# Navbar items that Guidebook's own menus and search replace.
_BUILT_IN = ("docsVersionDropdown", "localeDropdown", "search")
# Matches a repository's URL. It excludes GitHub's and GitLab's own pages, such as `/sponsors/NAME`, which
# have the same shape.
_REPOSITORY = re.compile(
    r"https://git(hub|lab)\.com/"
    r"(?!(?i:sponsors|orgs|users|groups|apps|marketplace|topics|features|enterprises|collections|explore)/)"
    r"[\w.-]+/[\w.-]+/?"
)


class IdentityReader:
    def __init__(self, reader: Reader, site: Site, page_of: Callable[[dict[str, Any]], str | None]) -> None:
        """`page_of` returns the link target for a navbar item that names a document or a sidebar."""
        # The steps that the user must do by hand, because a setting could not be converted.
        self.tasks: list[str] = []
        self.guesses: list[str] = []
        self._reader = reader
        self._site = site
        self._page_of = page_of
        self._social: list[str] = []

    def read(self) -> Identity:
        config, theme = self._site.config, self._part(self._site.config, "themeConfig")
        navbar, footer = self._part(theme, "navbar"), self._part(theme, "footer")
        logo, bar = self._part(navbar, "logo"), self._part(theme, "announcementBar")
        footer_labels = self._labels("footer")
        top_links = list(self._links(navbar, "items", self._labels("navbar"), "item.label"))
        footer_links = list(self._links(footer, "links", footer_labels, "link.item.label"))
        light_logo, dark_logo = (file_address(self._text(logo, key)) for key in ("src", "srcDark"))
        if extras := [
            key for key in ("headTags", "scripts", "stylesheets", "clientModules") if config.get(key)
        ]:
            self.tasks.append(
                f"add what you need of {' and '.join(extras)} with `extra_javascript` or `main.html`"
            )
        return Identity(
            texts={
                "site_description": Labels(self._reader, {}).of("", self._text(config, "tagline")),
                "copyright": {
                    code: re.sub(r"\s*Built with Docusaurus\.?", "", text)
                    for code, text in footer_labels.of("copyright", self._text(footer, "copyright")).items()
                },
            },
            logo=light_logo,
            dark_logo=dark_logo if dark_logo != light_logo else None,
            logo_has_name=bool(logo) and not navbar.get("title"),
            favicon=file_address(self._text(config, "favicon")),
            image=self._existing(file_address(self._text(theme, "image"))),
            colour=self._colour(),
            is_dark_first=self._part(theme, "colorMode").get("defaultMode") == "dark"
            and self._part(theme, "colorMode").get("respectPrefersColorScheme") is not True,
            top_links=top_links,
            footer_links=footer_links,
            repo_url=self._repo_url(),
            social_urls=self._social,
            announcement=self._labels("announcementBar").of("content", self._text(bar, "content"))
            if bar
            else {},
            analytics=self._analytics(),
            language_names={
                code: label
                for code, each in self._part(self._part(config, "i18n"), "localeConfigs").items()
                if (label := self._text(mapping(each), "label"))
            },
        )

    def _links(
        self, owner: dict[str, Any], key: str, labels: Labels, prefix: str, is_inner: bool = False
    ) -> Iterator[dict[str, Any]]:
        language = self._site.locales[0]
        for item in sequence(owner.get(key)):
            if isinstance(item, Computed):
                self._lose("a link", item)
                continue
            item = mapping(item)
            label, title = self._text(item, "label"), self._text(item, "title")
            target = link_target(self._text(item, "to") or self._text(item, "href")) or self._page_of(item)
            inner = list(self._links(item, "items", labels, prefix, True))
            if inner and not is_inner and (label or title):
                yield link_option(
                    labels.of(f"link.title.{title}" if title else f"{prefix}.{label}", title or label),
                    language,
                    links=inner,
                )
            elif inner:
                yield from inner
            elif label and target:
                yield link_option(labels.of(f"{prefix}.{label}", label), language, to=target)
            elif item.get("type") not in _BUILT_IN and not web_url(target):
                name = label or text_of(item.get("type")) or "html"
                self.tasks.append(f'add the link "{name}" to `top_links` or `footer_links`')
            if url := web_url(target):
                self._social.append(url)

    def _repo_url(self) -> str | None:
        names = [self._text(self._site.config, key) or "" for key in ("organizationName", "projectName")]
        linked = filter(_REPOSITORY.fullmatch, self._social)
        is_named = all(re.fullmatch(r"[\w.-]+", name) for name in names)
        return next(linked, f"https://github.com/{'/'.join(names)}" if is_named else None)

    def _existing(self, address: str | None) -> str | None:
        """Return an image's address, or None if the configuration names a static file that does not exist."""
        files = (join(folder, address or "") for folder in self._site.static)
        return address if address and ("://" in address or self._reader.tree.first_file(files)) else None

    def _colour(self) -> str | None:
        themes = plugin_options(self._site.config, "theme-classic", "theme")
        files = [str(file) for each in themes for file in sequence(each.get("customCss"))]
        paths = [join(self._site.root, file) for file in (*files, "src/css/custom.css")]
        return colour_in(self._reader.tree, paths, "--ifm-color-primary")

    def _analytics(self) -> str | None:
        found = (
            sequence(each.get("trackingID"))
            for each in plugin_options(self._site.config, "google-gtag", "gtag")
        )
        ids = [self._text({"trackingID": each}, "trackingID") or "" for listed in found for each in listed]
        return next((each for each in ids if re.fullmatch(r"[A-Z]+-[\w-]+", each)), None)

    def _labels(self, name: str) -> Labels:
        folders = translated_folders(self._site, ("", *self._site.locales), "docusaurus-theme-classic")
        return Labels(self._reader, {code: join(folder, f"{name}.json") for code, folder in folders.items()})

    def _part(self, owner: dict[str, Any], key: str) -> dict[str, Any]:
        if isinstance(value := owner.get(key), Computed):
            self._lose(key, value)
        return mapping(value)

    def _text(self, owner: dict[str, Any], key: str) -> str | None:
        value = owner.get(key)
        if isinstance(value, Computed) and not value.guess:
            self._lose(key, value)
        elif isinstance(value, Computed):
            self.guesses.append(f"{key}, from {self._site.file}:{value.line}")
        return (text_of(guessed(value)) or "").replace(YEAR, str(date.today().year)) or None

    def _lose(self, what: str, value: Computed) -> None:
        self.tasks.append(f"write {what} into mkdocs.yml: {self._site.file}:{value.line} computes it")

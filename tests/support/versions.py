"""A Docusaurus source with releases."""

import json

ZH = "i18n/zh/docusaurus-plugin-content-docs"


def prose(topic, words=40):
    return " ".join(f"{topic}{number}" for number in range(words))


def folder_of(version, language="en"):
    if language == "zh":
        return f"{ZH}/current" if version == "next" else f"{ZH}/version-{version}"
    return "docs" if version == "next" else f"versioned_docs/version-{version}"


def versioned(site, pages, *, upstream=None, versions=None, **options):
    """`pages` has each version's files, the newest first, and its translations under "VERSION/zh"."""
    files = {
        f"{folder_of(*edition.split('/'))}/{name}": text
        for edition, own in pages.items()
        for name, text in own.items()
    }
    releases = [each for each in pages if each != "next" and "/" not in each]
    return site.make(
        {"versions.json": json.dumps(releases), **files, **(upstream or {})},
        source={"format": "docusaurus"},
        versions={"from": "up", "current": "next", "default": "newest", **(versions or {})},
        languages=["en", "zh"] if any("/" in each for each in pages) else ["en"],
        url="{language}/docs/{version}/{page}",
        **options,
    )

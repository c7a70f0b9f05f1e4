"""A source's `exclude` withholds a page of any kind, with its translations."""

import pytest

from tests.support.sites import snapshot

SETTINGS = {
    "docusaurus": {
        "docusaurus.config.js": """export default {
            presets: ['classic'], i18n: {defaultLocale: 'en', locales: ['en', 'zh', 'ja']}}""",
        "docs/intro.md": "# Intro\n\nText.",
    },
    "hugo": {
        "hugo.yaml": """languages: {
            en: {contentDir: content/en}, zh: {contentDir: content/zh}, ja: {contentDir: content/ja}}""",
        "content/en/docs/intro.md": "# Intro\n\nText.",
    },
}
# A format, a folder of its pages, and the folder of their translations.
FOLDERS = [
    ("docusaurus", "docs", "i18n/zh/docusaurus-plugin-content-docs/current"),
    ("docusaurus", "blog", "i18n/zh/docusaurus-plugin-content-blog"),
    ("docusaurus", "src/pages", "i18n/zh/docusaurus-plugin-content-pages"),
    ("hugo", "content/en/docs", "content/zh/docs"),
    ("hugo", "content/en/blog", "content/zh/blog"),
    ("hugo", "content/en", "content/zh"),
]


def page(text):
    return f"---\ntitle: Page\ndate: 2020-01-01\n---\n{text}\n"


def published(site, files, format_name, pattern):
    source = {"format": format_name, "blog": True, "standalone_pages": True, "exclude": [pattern]}
    site.make(SETTINGS[format_name] | files, source=source, languages=["en", "zh", "ja"]).build()
    return b"".join(snapshot(site.out).values())


@pytest.mark.parametrize("is_from_root", [False, True])
@pytest.mark.parametrize(("format_name", "folder", "translated"), FOLDERS)
def test_exclude_withholds_a_page_and_its_translation(site, format_name, folder, translated, is_from_root):
    files = {
        f"{folder}/launch.md": page("HUSHED-ORIGINAL"),
        f"{translated}/launch.md": page("HUSHED-TRANSLATION"),
        f"{folder}/other.md": page("SHOWN-ORIGINAL"),
        f"{translated}/other.md": page("SHOWN-TRANSLATION"),
    }
    built = published(site, files, format_name, f"{folder}/launch.md" if is_from_root else "launch.md")
    markers = ["HUSHED-ORIGINAL", "HUSHED-TRANSLATION", "SHOWN-ORIGINAL", "SHOWN-TRANSLATION"]
    assert [each for each in markers if each.encode() in built] == markers[2:]


@pytest.mark.parametrize(("format_name", "folder", "translated"), FOLDERS)
def test_excluding_one_translation_leaves_the_others(site, format_name, folder, translated):
    files = {
        f"{folder}/a.md": page("ENGLISH-TEXT"),
        f"{translated}/a.md": page("CHINESE-TEXT"),
        f"{translated.replace('/zh', '/ja')}/a.md": page("JAPANESE-TEXT"),
    }
    built = published(site, files, format_name, f"{translated}/a.md")
    markers = ["CHINESE-TEXT", "ENGLISH-TEXT", "JAPANESE-TEXT"]
    assert [each for each in markers if each.encode() in built] == markers[1:]


@pytest.mark.parametrize(("pattern", "is_shown"), [("CHANGELOG.md", False), ("drafts/", True)])
def test_exclude_withholds_the_posts_of_a_changelog(site, pattern, is_shown):
    files = {
        "docusaurus.config.js": "export default {plugins: [['./changelog', {blogTitle: 'Releases'}]]}",
        "CHANGELOG.md": "## 1.0 (2020-01-01)\n\nRELEASE-TEXT\n",
    }
    assert (b"RELEASE-TEXT" in published(site, files, "docusaurus", pattern)) is is_shown

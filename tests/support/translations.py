"""A page and its translation, for tests to change."""

from tests.support.sites import FIXTURES

ORIGINAL = (FIXTURES / "translations/queues.md").read_text()
TRANSLATION = (FIXTURES / "translations/queues.zh.md").read_text()
# The section Delete changes, in each language.
EDITED, CAUGHT_UP = ORIGINAL.replace("is empty", "is closed"), TRANSLATION.replace("为空", "关闭")


def behind(site, *arguments):
    """Each stale translation's file and line, and the sections that the finding names."""
    return [
        f"{each['path']}:{each['line']} {each['message'].partition('; ')[2]}"
        for each in site.findings(*arguments, code="translation-stale")
    ]

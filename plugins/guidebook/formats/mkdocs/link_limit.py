"""Limit the links and tags in one paragraph, since Python-Markdown takes quadratic time on them."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from guidebook import limits
from guidebook.errors import LimitError

# With this priority, `Tags` runs just before Python-Markdown extracts raw HTML, and `Links` just before it
# parses links.
_PRIORITY = 21


def limit_link_work(md: Markdown, written: list[str]) -> None:
    class Tags(Preprocessor):
        def run(self, lines: list[str]) -> list[str]:
            _refuse_too_much("\n".join(lines).split(">"), "<", written)
            return lines

    class Links(Treeprocessor):
        def run(self, root: Element) -> None:
            texts = (text for each in root.iter() if each.tag != "code" for text in (each.text, each.tail))
            _refuse_too_much(filter(None, texts), "[<", written)

    md.preprocessors.register(Tags(md), "guidebook_limit", _PRIORITY)
    md.treeprocessors.register(Links(md), "guidebook_limit", _PRIORITY)


def _refuse_too_much(texts: Iterable[str], marks: str, written: list[str]) -> None:
    work = 0
    for text in texts:
        work += sum(map(text.count, marks)) * len(text)
        if work > limits.LINK_WORK:
            start = max(text.split("\n"), key=len)[:40]
            line = next((number for number, each in enumerate(written, 1) if start in each), 1)
            raise LimitError("its paragraphs have more links or tags than the limit; split them", line)

"""Make a blog post of each release in `CHANGELOG.md`, like the changelog plugin on Docusaurus's website."""

import re
from collections import Counter
from datetime import timedelta

from guidebook.reading.front_matter import split_page
from guidebook.reading.model import STANDALONE, Guide, GuideRoute
from guidebook.reading.posts import Author, Post, moment_of
from guidebook.reading.reader import Reader
from guidebook.sources.tree import join
from guidebook.support.text import line_at

_RELEASE = re.compile(r"(?m)^## (?P<title>[^\n(]+)(?:\((?P<date>[^\n()]*)\))?.*\n?")
_COMMITTER = re.compile(r"(?m)^- (?:(?P<name>[^\n(]*) \()?\[@(?P<key>[\w-]+)\]\((?P<url>https://[^)\s]+)\)")
# The hour of day that Docusaurus's changelog plugin gives a release. If several releases share a date, the
# newest gets this hour, the next one hour less, and so on, which keeps them in order.
_FIRST_HOUR = 20


def release_posts(reader: Reader, path: str, route: str) -> list[Guide]:
    text, posts, days = reader.load(path, str) or "", dict[str, Guide](), Counter[str]()
    releases, line = list(_RELEASE.finditer(text)), 1
    starts = [0, *(each.start() for each in releases), len(text)]
    for release, earlier, end in zip(releases, starts, starts[2:], strict=False):
        line += line_at(text[earlier : release.start()], release.start()) - 1
        title, body = release["title"].strip(), text[release.end() : end]
        address, date = join(route, re.sub(r"[/\\]|^\.+$", "-", title)[:100]), moment_of(release["date"])
        if not date:
            message = (
                f"{title} is listed last, and is in no feed: its heading has no date such as (2026-05-30)"
            )
            reader.report("front-matter", message, path, line, subject=f"date {title}")
        page = split_page(f"# {title}\n{re.sub('(?m)^####', '##', body)}".encode())
        hours = timedelta(hours=_FIRST_HOUR - days[release["date"]])
        days[release["date"]] += 1
        guide = Guide(
            id=join(STANDALONE, address),
            language=reader.languages[0],
            path=path,
            body=page.body,
            digests=page.digests,
            first_line=line,
            is_whole_file=False,
            route=GuideRoute(address, address=address),
            title=title,
            default_title=title,
            post=Post(route, date and date + hours, tuple(_committers_in(body).values())),
        )
        if posts.setdefault(address, guide) is not guide:
            reader.report(
                "address-conflict", f"this is left out: another release is called {title}", path, line
            )
    return list(posts.values())


def committers(reader: Reader, path: str) -> dict[str, Author]:
    sections = _RELEASE.sub("\0", reader.load(path, str) or "").split("\0")
    return {key: author for each in sections for key, author in _committers_in(each).items()}


def _committers_in(release: str) -> dict[str, Author]:
    found = sorted(
        _COMMITTER.finditer(release.partition("# Committers")[2]), key=lambda each: each["url"].lower()
    )
    return {
        each["key"]: Author(
            each["key"],
            (each["name"] or each["key"]).strip(),
            "",
            each["url"],
            f"https://github.com/{each['key']}.png",
        )
        for each in found
    }

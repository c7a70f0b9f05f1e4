"""Whatever happens to a site, each address that it ever had leads to its own page, or is reported."""

import re
from urllib.parse import quote

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.repos import write
from tests.support.sites import Site

NAMES = st.sampled_from(["a", "b", "c#", "x/a", "x/why?", "x/é 1"])
ACTIONS = [
    "rename",
    "rename",
    "rename",
    "add",
    "edit",
    "delete",
    "release",
    "directory urls",
    "current",
    "default",
    "url",
]
STEPS = st.lists(st.tuples(st.sampled_from(ACTIONS), NAMES, NAMES), min_size=3, max_size=7)


class History:
    def __init__(self, folder):
        self.site, self.releases, self.count = Site(folder), [], 0
        self.options = {"directory urls": True, "current": True, "default": True, "url": True}
        self.pages = {}
        for name in ("a", "b", "x/a"):
            self.do("add", name, name)

    def do(self, action, name, other):
        pages, before = self.pages, set(self.pages)
        if action in self.options:
            self.options[action] = not self.options[action]
        elif action == "release":
            self.releases.insert(0, f"1.{len(self.releases)}")
            self.write(f"versioned_docs/version-{self.releases[0]}", pages)
        elif action == "add" and name not in pages:
            self.count += 1
            pages[name] = f"# Page{self.count}\n" + " ".join(f"p{self.count}w{n}" for n in range(80))
        elif action == "edit" and name in pages:
            pages[name] += " and a little more"
        elif action == "rename" and name in pages and other not in pages:
            pages[other] = pages.pop(name)
        elif action == "delete" and name in pages and len(pages) > 1:
            del pages[name]
        self.write("docs", dict.fromkeys(before) | pages)

    def write(self, folder, pages):
        write(self.site.path / "up" / folder, {f"{name}.md": text for name, text in pages.items()})

    def publish(self):
        options = self.options
        self.site.make(
            {"versions.json": str(self.releases).replace("'", '"')},
            source={"format": "docusaurus"},
            versions={
                "from": "up",
                "current": "next" if options["current"] else "dev",
                "default": "newest" if options["default"] else "current",
            },
            url="{version}/{page}" if options["url"] else "docs/{version}/{page}",
            mkdocs={"use_directory_urls": options["directory urls"]},
            checks={"url-lost": "warning"},
        ).update()
        return self.site.build()


def shown(site, address):
    """The page that a reader gets, in one hop at most, and where."""
    if not site.file(quote(address)).exists():
        return None, None
    end = site.redirect(quote(address)) or address
    assert site.redirect(quote(end)) is None
    return next(iter(re.findall(r"Page\d+", site.texts(quote(end), "h1")[0])), "list"), end


@given(STEPS)
@example(
    [
        ("release", "a", "a"),
        ("rename", "a", "c#"),
        ("release", "a", "a"),
        ("current", "a", "a"),
        ("default", "a", "a"),
    ]
)
@example(
    [("rename", "a", "c#"), ("directory urls", "a", "a"), ("rename", "c#", "x/why?"), ("add", "c#", "a")]
)
@settings(max_examples=12)
def test_no_address_is_silently_lost_or_leads_to_another_page(tmp_path_factory, steps):
    history, ever = History(tmp_path_factory.mktemp("site")), {}
    for step in [("nothing", "", ""), *steps]:
        history.do(*step)
        site = history.publish()
        lost = {
            title
            for each in site.findings(code="url-lost")
            for title in re.findall(r"Page\d+", each["message"])
        }
        for address, title in ever.items():
            now, end = shown(site, address)
            # A live page beats a redirect, in either form of its address and under its version's name.
            is_reused = end and re.sub(r"^(/docs)?/(next|dev|1\.\d)|\.html$|/$", "", end).removeprefix(
                "/docs"
            ) == re.sub(r"^(/docs)?/(next|dev|1\.\d)|\.html$|/$", "", address).removeprefix("/docs")
            assert now == title or title in lost or is_reused or (now and title == "list"), (step, address)
        files = (f"/{path.relative_to(site.out).as_posix()}" for path in site.out.rglob("*.html"))
        answering = [name.removesuffix("index.html") for name in files if name != "/404.html"]
        pages = set(site.addresses())
        for address in answering:
            title, end = shown(site, address)
            is_named = re.sub(r"/(next|dev|1\.\d)/", "/", address) == end
            if address in pages or is_named:
                ever[address] = title

"""Whatever happens to a site, each address that it ever had leads to its own page, or is reported."""

import re
from urllib.parse import quote, unquote, urljoin

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from tests.support.repos import write
from tests.support.sites import Site
from tests.support.versions import prose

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
    "retitle",
    "retitle",
    "move section",
    "move section",
    "drop section",
]
TITLES = ["Setup", "Usage", "Limits", "Über uns", "Q&A", "安装", "Notes"]
STEPS = st.lists(st.tuples(st.sampled_from(ACTIONS), NAMES, NAMES), min_size=3, max_size=7)


class History:
    def __init__(self, folder, has_own_versions):
        self.has_own_versions = has_own_versions
        self.site, self.releases, self.count = Site(folder), [], 0
        self.options = {"directory urls": True, "current": True, "default": True, "url": True}
        # Each page is a list of its opening and its sections.
        self.pages, self.retitled = {}, 1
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
            page = f"Page{self.count}"
            pages[name] = [f"# {page}\n{prose(f'{page}w', 200)}"]
            pages[name] += (f"## {TITLES[n]}\nPart{self.count}{n} {prose(f'{page}s{n}w')}" for n in range(2))
        elif action == "edit" and name in pages:
            pages[name][-1] += " and a little more"
        elif action == "retitle" and pages.get(name, [])[1:]:
            self.retitled += 1
            pages[name][1] = re.sub(".*", f"## {TITLES[self.retitled % 7]}", pages[name][1], count=1)
        elif action == "move section" and pages.get(name, [])[1:] and other in pages:
            pages[other].append(pages[name].pop(1))
        elif action == "drop section" and pages.get(name, [])[1:]:
            pages[name].pop()
        elif action == "rename" and name in pages and other not in pages:
            pages[other] = pages.pop(name)
        elif action == "delete" and name in pages and len(pages) > 1:
            del pages[name]
        self.write("docs", dict.fromkeys(before) | pages)

    def write(self, folder, pages):
        files = {f"{name}.md": parts and "\n\n".join(parts) for name, parts in pages.items()}
        write(self.site.path / "up" / folder, files)

    def configured(self):
        options = self.options
        versions = {
            "current": "next" if options["current"] else "dev",
            "default": "newest" if options["default"] else "current",
        }
        return self.site.make(
            {"versions.json": str(self.releases).replace("'", '"')},
            source={"format": "docusaurus"}
            | ({"into": "p", "versions": versions} if self.has_own_versions else {}),
            versions={} if self.has_own_versions else {"from": "up", **versions},
            url="{version}/{page}" if options["url"] else "docs/{version}/{page}",
            mkdocs={"use_directory_urls": options["directory urls"]},
            checks={"url-lost": "warning", "anchor-lost": "warning"},
        )


def shown(site, address):
    """The page that a reader gets, in one hop at most, and where."""
    if not site.file(quote(address)).exists():
        return None, None
    end = site.redirect(quote(address)) or address
    assert site.redirect(quote(end)) is None
    return next(iter(re.findall(r"Page\d+", site.texts(quote(end), "h1")[0])), "list"), end


def sections(site, address):
    """From each anchor of a page to the section that a reader gets, and whether that is the heading's own."""
    found = {}
    for heading in site.article(quote(address)).css("h2"):
        part = re.search(rf'id="{heading.id}"(?s:.*?)(Part\d+)', site.article(quote(address)).html)[1]
        found |= {each.id: (part, each.tag == "h2") for each in heading.css("[id]")}
    return found


def section_at(site, address, anchor):
    for notice in site.article(quote(address)).css(f'.gb-moved[id="{anchor}"] a'):
        address, anchor = map(unquote, urljoin(quote(address), notice.attrs["href"]).split("#"))
    return sections(site, address).get(anchor, (None, False))


def bare(address):
    """The address without its fixed folders, its version and its ending."""
    return re.sub(r"^(/docs)?(/p)?(/(next|dev|1\.\d))?|\.html$|/$", "", address)


@pytest.mark.parametrize("has_own_versions", [False, True])
@given(steps=STEPS)
@example(
    steps=[("retitle", "a", "a"), ("rename", "a", "c#"), ("move section", "c#", "b"), ("retitle", "b", "b")]
)
@example(
    steps=[("release", "a", "a"), ("move section", "a", "b"), ("retitle", "a", "a"), ("release", "a", "a")]
)
@example(
    steps=[
        ("release", "a", "a"),
        ("rename", "a", "c#"),
        ("release", "a", "a"),
        ("current", "a", "a"),
        ("default", "a", "a"),
    ]
)
@example(
    steps=[
        ("rename", "a", "c#"),
        ("directory urls", "a", "a"),
        ("rename", "c#", "x/why?"),
        ("add", "c#", "a"),
    ]
)
@example(steps=[("move section", "a", "b"), ("retitle", "b", "b")])
@settings(max_examples=10, phases=[Phase.explicit, Phase.generate])
def test_no_address_is_silently_lost_or_leads_to_another_page(tmp_path_factory, has_own_versions, steps):
    history, ever, anchors = History(tmp_path_factory.mktemp("site"), has_own_versions), {}, {}
    for step in [("nothing", "", ""), *steps]:
        history.do(*step)
        lost_anchors = {
            each["message"].split('"')[1] for each in history.configured().findings(code="anchor-lost")
        }
        site = history.site
        site.update()
        site.build()
        lost = {
            title
            for each in site.findings(code="url-lost")
            for title in re.findall(r"Page\d+", each["message"])
        }
        for address, title in ever.items():
            now, end = shown(site, address)
            # A live page beats a redirect, in either form of its address and under its version's name.
            is_reused = end and bare(end) == bare(address)
            assert now == title or title in lost or is_reused or (now and title == "list"), (step, address)
        for (address, anchor), (title, part) in list(anchors.items()):
            now, end = shown(site, address)
            found, is_own = section_at(site, end, anchor) if now == title else (None, False)
            if found != part:
                # A live heading beats a former one. Any other loss is of a section that is gone, and is said.
                assert now != title or is_own or (not found and anchor in lost_anchors), (
                    step,
                    address,
                    anchor,
                )
                assert now != title or is_own or part not in str(history.pages), (step, address, anchor)
                del anchors[address, anchor]
        files = (f"/{path.relative_to(site.out).as_posix()}" for path in site.out.rglob("*.html"))
        answering = [name.removesuffix("index.html") for name in files if name != "/404.html"]
        pages = set(site.addresses())
        for address in answering:
            title, end = shown(site, address)
            is_named = re.sub(r"/(next|dev|1\.\d)/", "/", address) == end
            if address in pages or is_named:
                ever[address] = title
                anchors |= {(address, each): (title, part) for each, (part, _) in sections(site, end).items()}

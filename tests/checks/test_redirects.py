import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guidebook.sources.lock import read_lock
from tests.support.sites import Site


def prose(seed, words=80):
    chance = random.Random(seed)
    return " ".join(f"word{chance.randrange(2000)}" for _ in range(words))


@pytest.fixture
def published(site):
    files = {
        "g/queue.md": f"# Queue\n{prose(1)}",
        "g/queue.zh.md": "# 队列",
        "g/job.md": f"# Job\n{prose(2)}",
        "other.md": "# Other",
    }
    site.make(files, languages=["en", "zh"]).update()
    return site


def move(site, old, new, text=None):
    return site.change({old: None, new: text or (site.path / "up" / old).read_text()})


def test_a_page_that_moves_and_changes_is_followed_in_each_language(published):
    site = move(published, "g/queue.md", "h/queues.md", f"# About queues\n{prose(1)} {prose(3, 15)}").build()
    assert (site.redirect("/g/queue/"), site.redirect("/zh/g/queue/")) == ("/h/queues/", "/zh/h/queues/")
    assert "its original is now h/queues.md" in site.lines(code="translation-orphan")[0]


def test_chains_collapse_and_a_page_can_come_back(published):
    site = move(published, "g/job.md", "g/b.md")
    assert "/g/job/ moved to /g/b/" in site.update()
    move(site, "g/b.md", "g/c.md").build()
    assert site.redirect("/g/job/") == site.redirect("/g/b/") == "/g/c/"
    site.update()
    move(site, "g/c.md", "g/job.md").build()
    assert (site.redirect("/g/job/"), site.redirect("/g/b/"), site.redirect("/g/c/")) == (
        None,
        "/g/job/",
        "/g/job/",
    )


@pytest.mark.parametrize(
    ("options", "target"),
    [
        ({"url": "{language}/docs/{page}"}, "/zh/docs/g/job/"),
        ({"sources": {"up": {"repo": "up", "into": "guide"}}}, "/zh/guide/g/job/"),
        ({"languages": ["en", "zh-Hans"]}, "/zh-Hans/g/job/"),
        ({"languages": ["en"]}, "/g/job/"),
    ],
)
def test_a_change_of_configuration_is_followed(published, options, target):
    site = published.configure(**options).build()
    assert (site.redirect("/zh/g/job/"), site.redirect("/zh/g/")) == (target, target.removesuffix("job/"))


def test_a_changed_slug_is_followed(published):
    assert (
        published.change({"g/job.md": "---\nslug: /jobs\n---\n# Rewritten"}).build().redirect("/g/job/")
        == "/jobs/"
    )


def test_a_link_to_the_old_name_is_told_the_new_one(published):
    site = move(published.change({"other.md": "[j](g/job.md)"}), "g/job.md", "tasks/batch.md")
    assert site.lines(code="broken-link")[0].endswith('the page is now "tasks/batch.md"')


def test_twins_are_a_question_and_the_answer_is_one_line(published):
    twin = f"# Job\n{prose(2)}"
    site = published.change({"g/job.md": None, "g/x1.md": twin, "g/x2.md": twin})
    result = site.try_build()
    assert result.status == 1
    assert 'it may be g/x1 or g/x2; add "g/job: g/x1" under `redirects:`' in result.output
    assert site.configure(redirects={"g/job": "g/x2"}).build().redirect("/zh/g/job/") == "/zh/g/x2/"
    assert not site.configure(redirects={"g/job": None}).build().file("/g/job/").exists()


def test_a_deleted_page_is_not_sent_to_the_twin_that_was_always_there(published):
    site = published.change({"g/twin.md": f"# Job\n{prose(2)}"})
    site.update()
    assert len(site.change({"g/job.md": None}).findings(code="url-lost")) == 2
    site.update()
    assert len(site.findings(code="url-lost")) == 2


def test_precedence(published):
    rules = "/g/job /other 301\n/imported /g/queue\n/g/* /other\n/away https://example.org/x\n/news /blog/post\n/chain /g/job 301"
    site = move(published, "g/job.md", "g/moved.md").change(
        {"static/_redirects": rules, "other.md": "---\naliases: [/former, ../../up]\n---"}
    )
    assert "is no address inside the site" in site.lines(code="redirect-invalid")[0]
    site.command("check", "--accept")
    site.build()
    expected = {
        "/g/job/": "/g/moved/",
        "/chain/": "/g/moved/",
        "/imported/": "/g/queue/",
        "/former/": "/other/",
        "/zh/former/": "/zh/other/",
    }
    assert {source: site.redirect(source) for source in expected} == expected
    assert (site.redirect("/away/"), site.redirect("/news/")) == ("https://example.org/x", "/blog/post")
    assert site.configure(redirects={"/g/job/": "g/queue"}).build().redirect("/g/job/") == "/g/queue/"


def test_an_imported_wildcard_settles_nothing(published):
    site = published.change({"g/job.md": None, "static/_redirects": "/g/* /other\n/zh/g/job /zh/other"})
    assert [each["message"].split()[0] for each in site.findings(code="url-lost")] == ["/g/job/"]


@pytest.mark.parametrize(
    ("redirects", "imported", "message"),
    [
        ({"/a": "/b", "/b": "/a"}, "", "leads in a loop"),
        ({"gone": "g/jobs"}, "", 'where there is no page; did you mean "/g/job"?'),
        ({"g/job": "other"}, "", "would hide the page"),
        ({"/other/": "g/job"}, "", "would hide the page"),
        ({}, "/other /g/job", "would hide the page"),
        ({}, "/g/* /other 301!", "would hide pages"),
        ({}, "/old /g/gone", "where there is no page"),
        ({}, "/x/* /x/y/:splat", "leads in a loop"),
        ({}, "nonsense", "expected a rule"),
    ],
)
def test_invalid_redirects(published, redirects, imported, message):
    assert (
        message
        in published.change({"static/_redirects": imported})
        .configure(redirects=redirects)
        .lines(code="redirect-invalid")[0]
    )


NAMES = st.sampled_from([f"{folder}{name}" for folder in ("", "x/") for name in "abcd"])
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["rename", "rename", "edit", "delete", "declare gone", "update"]), NAMES, NAMES
    ),
    min_size=3,
    max_size=9,
)


@given(STEPS)
@settings(max_examples=15)
def test_no_published_address_is_ever_silently_lost(tmp_path_factory, steps):
    pages = {name: f"# Page {name}\n{prose(name)}" for name in ("a", "b", "c", "x/a", "x/b")}
    site = Site(tmp_path_factory.mktemp("site")).make(
        {f"{name}.md": text for name, text in pages.items()}, checks={"url-lost": "warning"}
    )
    site.update()
    ever, gone = set(pages), set()
    for action, name, other in steps:
        if action == "update":
            site.update()
            ever |= pages.keys()
        elif name in pages and action == "edit":
            pages[name] += f" {prose(other, 10)}"
            site.change({f"{name}.md": pages[name]})
        elif name in pages and action == "rename" and other not in pages:
            pages[other] = pages.pop(name)
            move(site, f"{name}.md", f"{other}.md")
        elif name in pages and action != "rename":
            del pages[name]
            site.change({f"{name}.md": None})
            gone |= {name} if action == "declare gone" else set()
    site.configure(redirects=dict.fromkeys(gone - pages.keys())).build()
    reported = {each["message"].split()[0] for each in site.findings(code="url-lost")}
    moved_to = {
        record.address: record.moved_to for record in read_lock(site.path / "guidebook.lock").addresses
    }
    for address in (f"/{name}/" for name in ever):
        if site.file(address).exists():
            assert (site.redirect(address) or address) in site.addresses()
            continue
        # It shares the fate of the page that it had moved to.
        trail = [address]
        while moved_to[trail[-1]]:
            assert moved_to[trail[-1]] not in trail
            trail.append(moved_to[trail[-1]])
        assert any(each in reported or each.strip("/") in gone for each in trail)

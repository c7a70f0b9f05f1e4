import random
from urllib.parse import quote

import pytest

from guidebook.support import similarity as likeness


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


@pytest.mark.parametrize("name", ["c#", "why?", "100%", "a b"])
def test_odd_names_are_followed_both_ways(published, name):
    site = move(published, "g/job.md", f"{name}.md").build()
    assert site.redirect("/g/job/") == f"/{name}/"
    site.update()
    assert move(site, f"{name}.md", "plain.md").build().redirect(quote(f"/{name}/")) == "/plain/"


def test_an_odd_name_is_a_target_with_or_without_a_fragment(site):
    site.make({"c#.md": "# C\n## Part"}, redirects={"a": "c#", "b": "c#.md#part", "/c/": "/c%23/#part"})
    site.configure(host="netlify").build(strict=True)
    assert site.html("/_redirects").split()[1::3] == ["/c%23/", "/c%23/#part", "/c%23/#part"]


def test_both_forms_of_an_address_stay(site):
    site.make({"a.md": f"# A\n{prose(1)}"}, mkdocs={"use_directory_urls": False}).update()
    site.make().update()
    assert site.build().redirect("/a.html") == "/a/"
    move(site, "a.md", "b.md").build()
    assert site.redirect("/a.html") == site.redirect("/a/") == "/b/"


@pytest.mark.parametrize("updates", [0, 1])
def test_a_redirect_follows_its_page_past_a_reused_address(published, updates):
    move(published, "g/job.md", "g/b.md").update()
    site = move(published, "g/b.md", "g/c.md").change({"g/b.md": f"# Other\n{prose(9)}"})
    for _ in range(updates):
        site.update()
    assert (site.build().redirect("/g/job/"), site.redirect("/g/b/")) == ("/g/c/", None)


def test_a_redirect_whose_page_was_replaced_is_a_question(published):
    move(published, "g/job.md", "g/b.md").update()
    site = published.change({"g/b.md": f"# Other\n{prose(9)}"})
    assert [each["message"].split()[0] for each in site.findings(code="url-lost")] == [
        "/g/job/",
        "/zh/g/job/",
    ]


def test_a_generic_name_and_title_are_no_match(site):
    site.make({"gpu/k.md": "", "gpu/overview.md": f"# Overview\n{prose(1)}"}).update()
    site.change({"gpu/overview.md": None, "billing/overview.md": f"# Overview\n{prose(2)}"})
    assert len(site.findings(code="url-lost")) == 1


def test_many_edited_renames_are_matched_without_scoring_every_pair(monkeypatch):
    def pages(folder, more):
        return [
            likeness.PageIdentity(f"{folder}{n}", "Overview", likeness.fingerprint(prose(n) + more))
            for n in range(600)
        ]

    scored, score = [], likeness.score
    monkeypatch.setattr(likeness, "score", lambda *pair: scored.append(pair) or score(*pair))
    assert likeness.clear_matches(pages("a", ""), pages("b", " edited")) == {
        f"a{n}": f"b{n}" for n in range(600)
    }
    assert len(scored) < 600 * 20


def test_two_pages_with_one_alias(site):
    (line,) = site.make(dict.fromkeys(["a.md", "b.md"], "---\naliases: [/x]\n---")).lines()
    assert line == "b.md:1 redirect-unusable: the redirect from /x is an alias of a.md too"


@pytest.fixture
def released(site, repo):
    repo.commit({"a.md": f"# A\n{prose(1)}", "dropped.md": f"# Dropped\n{prose(2)}"})
    repo.git("tag", "v1.0")
    return lambda **versions: site.make(
        source={"repo": repo.url, "release_ref": "{version}"}, versions={"from": "up", **versions}
    )


def test_an_address_without_a_version_follows_its_page_into_the_next_release(released, repo):
    site = released(default="newest")
    site.update()
    repo.commit({"a.md": None, "dropped.md": None, "z.md": f"# A\n{prose(1)}"})
    repo.git("tag", "v1.1")
    site.configure(redirects={"/latest/dropped/": None}).update()
    assert (site.build().redirect("/a/"), site.redirect("/v1.0/a/")) == ("/z/", None)
    assert site.redirect("/dropped/") == "/v1.0/dropped/"


@pytest.mark.parametrize(("default", "target"), [("current", "/a/"), ("newest", "/dev/a/")])
def test_a_renamed_moving_version_keeps_its_addresses(released, default, target):
    released().update()
    site = released(current="dev", default=default)
    site.update()
    assert site.build(strict=True).redirect("/latest/a/") == target


def test_a_redirect_is_repeated_under_the_default_versions_name(site, repo):
    repo.commit({"new.md": "---\naliases: [/old]\n---\n# New"})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}"}
    site.make(source=source, versions={"from": "up", "default": "v1.0"}, languages=["en", "zh"]).build()
    assert (site.redirect("/v1.0/old/"), site.redirect("/zh/v1.0/old/")) == ("/new/", "/zh/new/")


@pytest.mark.parametrize(
    ("aliases", "fault"),
    [({"stable": "v9"}, 'there is no version "v9"'), ({"v1.0": "newest"}, '"v1.0" is a version itself')],
)
def test_a_faulty_alias_of_a_version_is_explained(site, repo, aliases, fault):
    repo.commit({"a.md": "# A"})
    repo.git("tag", "v1.0")
    site.make(
        source={"repo": repo.url, "release_ref": "{version}"}, versions={"from": "up", "aliases": aliases}
    )
    assert fault in site.try_build().output


def test_a_page_keeps_its_address_when_directory_urls_are_turned_off(site):
    site.make({"a.md": "# A"}).update()
    assert site.build(use_directory_urls=False).redirect("/a/") == "/a.html"


def test_each_faulty_redirect_is_accepted_on_its_own(site):
    site.make({"a.md": "# A"}, redirects={"one": "gone"}).command("check", "--accept")
    site.configure(redirects={"two": "gone"})
    assert ["/two" in each for each in site.lines(code="redirect-invalid")] == [True]


def test_only_an_alias_that_two_pages_claim_is_reported(site):
    aliases = {"a": "/one", "b": "/two", "c": "/two"}
    site.make({f"{name}.md": f"---\naliases: [{each}]\n---\n# {name}" for name, each in aliases.items()})
    [line] = site.lines(code="redirect-unusable")
    assert line.startswith("c.md:") and line.endswith("/two is an alias of b.md too")


def test_a_redirect_follows_its_renamed_target_and_not_a_release(site, repo):
    repo.commit({"a.md": f"# A\n{prose(1)}"})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}"}
    site.make(source=source, versions={"from": "up", "default": "current"}, redirects={"old": "a"}).update()
    repo.commit({"a.md": None, "guide/a.md": f"# A\n{prose(1)}"})
    site.update()
    assert site.build(strict=True).redirect("/old/") == "/guide/a/"

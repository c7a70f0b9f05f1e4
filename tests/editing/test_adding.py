"""`guidebook add` and `guidebook adopt`: which copies go, which stay, and what the site keeps."""

import re
from pathlib import Path

import pytest
import yaml

from guidebook.editing.transaction import apply
from guidebook.errors import GuidebookError
from tests.support.repos import Repo, git, write
from tests.support.sites import Site, guidebook

CRD = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec: {group: a.org, names: {kind: A}, versions: []}"


def page(title, word, count=60):
    return f"# {title}\n\n{' '.join(f'{word}{n}' for n in range(count))}\n"


def options(site):
    return yaml.safe_load(site.config_file.read_text())["plugins"][-1]["guidebook"]


@pytest.fixture
def copied(site, repo):
    repo.commit({"docs/how_to_feed.md": page("Feeding", "feed") + page("Old advice", "old", 20)})
    repo.commit(
        {
            "docs/how_to_feed.md": page("Feed the fish", "feed"),
            "docs/clean.md": page("Cleaning", "clean", 120),
            "docs/intro.md": page("Another intro", "other"),
            "config/crd/a.yaml": CRD,
        }
    )
    own = {
        "content/guide/feeding.md": "---\nweight: 1\n---\n"
        + page("Feeding", "feed")
        + page("Old advice", "old", 20),
        "content/guide/feeding.zh.md": "# 喂鱼\n\n给鱼喂食。",
        "content/guide/washing.md": page("Cleaning", "clean", 120) + page("Ours", "ours", 40),
        "content/guide/intro.md": page("Intro", "intro"),
        ".gitignore": "site",
    }
    site.make({"other.md": "# Other"}, files=own, languages=["en", "zh"]).update()
    Repo(site.path, {"README.md": ""})
    return site.build()


def site_with(site, files, **options):
    site.make({"other.md": "# Other"}, files=files | {".gitignore": "/site"}, **options).update()
    Repo(site.path, {"README.md": ""})
    return site


def add(site, repo, *arguments):
    result = site.command("add", repo.url, "--name", "code", *arguments)
    assert result.status == 0, result.output
    return result.output


def names(site, folder="content/guide"):
    return sorted(path.name for path in (site.path / folder).iterdir())


def test_copies_are_adopted_whatever_their_names(copied, repo):
    nav, addresses = copied.nav(), set(copied.addresses())
    output = add(copied, repo, "--adopt")
    assert names(copied) == ["feeding.zh.md", "intro.md", "washing.md"]
    assert (
        "guide/washing.md: it has 2 lines that docs/clean.md never had\n    + # Ours\n    + ours0" in output
    )
    assert options(copied)["sources"]["code"]["schemas"] == ["config/crd/*.yaml"]
    copied.build()
    assert {each for each in copied.addresses() if "zh" not in each} - addresses == {
        "/guide/intro-code/",
        "/guide/clean/",
    }
    assert addresses <= set(copied.addresses())
    assert copied.nav()[0]["Guide"][0] == nav[0]["Guide"][0] == "Feeding"
    assert "old1" not in copied.html("/guide/feeding/")
    assert "给鱼喂食" in copied.html("/zh/guide/feeding/")
    assert "intro5" in copied.html("/guide/intro/")
    assert "ours5" in copied.html("/guide/washing/")


def test_a_chosen_copy_goes_with_its_own_lines(copied, repo):
    add(copied, repo, "--adopt")
    result = copied.command("adopt", "code", copied.path / "content/guide/washing.md")
    assert "ours39" in result.output
    assert names(copied) == ["feeding.zh.md", "intro.md"]
    assert "clean5" in copied.build().html("/guide/washing/")
    assert "ours5" not in copied.html("/guide/washing/")
    assert copied.redirect("/guide/clean/") == "/guide/washing/"
    assert "is no published copy" in copied.command("adopt", "code", "guide/intro.md").output


def test_a_guide_waits_behind_a_copy_with_another_title(site, repo):
    repo.commit({"demo.md": page("Demo - Feeding", "feed"), "clean.md": page("Cleaning", "clean")})
    long = page("Cleaning", "clean") + "".join(f"\nOurs {n}.\n" for n in range(6))
    site_with(site, {"content/guide/feeding.md": page("Feeding", "feed"), "content/guide/clean.md": long})
    add(site, repo, "--adopt")
    assert site.build().nav()[0] == {"Guide": ["Cleaning", "Feeding"]}
    assert site.command("adopt", "code", site.path / "content").status == 0
    assert names(site) == ["clean.md"]
    assert site.build().texts("/guide/feeding/", "h1") == ["Feeding"]


def test_without_adopt_the_guide_is_published_and_the_file_stays(copied, repo):
    add(copied, repo)
    assert "feeding.md" in names(copied)
    assert "old1" not in copied.build().html("/guide/feeding/")
    assert copied.command("adopt", "code").status == 0
    assert names(copied) == ["feeding.zh.md", "intro.md", "washing.md"]
    assert not options(copied)["sources"]["code"]["replace"]


def test_an_uncommitted_copy_is_kept(copied, repo):
    file = copied.path / "content/guide/feeding.md"
    file.write_text(file.read_text() + "\n")
    assert "it is not committed as it is" in add(copied, repo, "--adopt")
    assert "old1" in copied.build().html("/guide/feeding/")


UPSTREAM = (
    page("Draining", "drain")
    + "\n* Close the valve, and\nwait.\n\nUse [a pump](pump.md)<br> if a < b.\n\n```sh\ndrain --level 10 a\\*\n```\n"
)


@pytest.mark.parametrize(
    ("old", "new", "is_deleted"),
    [
        ("(pump.md)", "(https://example.org/pump_(large))", True),
        ("<br> if a < b", "<br/> if a &lt; b", True),
        ("if a < b", "if a \\< b", True),
        ("* Close the valve, and\nwait.", "-   Close the valve,\n    and wait.", True),
        ("\n", "\r\n", True),
        ("# Draining", "\ufeff---\ntitle: Draining\ndate: 2020-01-01\n---", True),
        ("* Close the valve", "* Never close the valve", False),
        ("Close the valve, and", "Close the valve", False),
        ("if a < b", "if a > b", False),
        ("a\\*\n", "a\\*\ndrain --level 10 a\\*\n", False),
        ("--level 10", "--level 1", False),
        ("a\\*", "a*", False),
        ("[a pump]", "[no pump]", False),
        ("wait.\n", "wait.\n\n<!-- Ask before you change this. -->\n", False),
        ("# Draining", "---\nsearch: {exclude: true}\n---\n# Draining", False),
    ],
)
def test_a_copy_is_deleted_only_if_upstream_had_each_line(site, repo, old, new, is_deleted):
    repo.commit({"draining.md": UPSTREAM, "pump.md": "# Pump"})
    site_with(
        site,
        {"content/guide/draining.md": UPSTREAM.replace(old, new).encode(), "content/guide/pump.md": "# Ours"},
    )
    output = add(site, repo, "--adopt", "--into", "guide")
    assert ("draining.md" not in names(site)) == is_deleted, output
    assert ("\n    + " not in output) == is_deleted


def test_front_matter_survives(site, repo):
    repo.commit({"a.md": page("A", "a"), "b.md": page("B", "b")})
    meta = "title: Ants\nsidebar_label: First\ndescription: Small\naliases: [/old/]\nweight: 2\ntoc: true"
    files = {
        "content/guide/a.md": f"---\n{meta}\n---\n" + page("A", "a"),
        "content/guide/b.md": "---\nunlisted: true\n---\n" + page("B", "b"),
    }
    output = add(site_with(site, files), repo, "--adopt")
    assert "no page showed it: toc (1)" in output
    assert options(site)["pages"] == {
        "guide/a": {"label": "First", "description": "Small", "weight": 2},
        "guide/b": {"unlisted": True},
    }
    assert site.build().redirect("/old/") == "/guide/a/"
    assert "/guide/b/" not in site.addresses() and "b5" in site.html("/guide/b/")


def test_a_guide_that_the_site_has_as_a_draft_stays_out(site, repo):
    repo.commit({"plans [1].md": page("Plans", "plan"), "a.md": "# A"})
    output = add(
        site_with(site, {"content/next.md": "---\ndraft: true\n---\n" + page("Plans", "plan")}), repo
    )
    assert "plans [1].md, like next.md" in output
    assert [each for each in site.build().addresses() if "code" in each] == ["/code/", "/code/a/"]


def test_a_copy_that_a_link_needs_stays(site, repo):
    repo.commit({"a.md": page("A", "a") + "\n## Bread\n"})
    repo.commit({"a.md": page("A", "a")})
    files = {
        "content/guide/a.md": page("A", "a") + "\n## Bread\n",
        "content/index.md": "[x](guide/a.md#bread)",
    }
    assert "index.md needs it" in add(site_with(site, files), repo, "--adopt", "--into", "guide")
    assert site.findings("--all") == []


def test_only_faults_that_were_there_are_accepted(site, repo):
    repo.commit({"a.md": page("A", "a") + "\n## New\n", "b.md": "[x](a.md#new) [y](gone.md)"})
    output = add(
        site_with(site, {"content/guide/a.md": page("A", "a") + "\nOurs."}),
        repo,
        "--adopt",
        "--into",
        "guide",
    )
    assert "The build fails until" in output
    assert [each["code"] for each in site.findings()] == ["broken-anchor"]
    assert len(site.findings("--all")) == 2


def test_a_copy_that_a_symlink_leads_to_stays(site, repo):
    repo.commit({"a.md": page("A", "a")})
    site_with(site, {"content/guide/a.md": page("A", "a"), "content/twin.md": Path("guide/a.md")})
    add(site, repo, "--adopt", "--into", "guide")
    assert "a5" in site.build().html("/twin/")


@pytest.mark.parametrize(
    ("upstream", "ours", "files", "reason"),
    [
        (
            "![p](gone.png)",
            "![p](p.png)",
            {"content/guide/p.png": "ours"},
            'fault that it has not: "gone.png"',
        ),
        ("![p](p.png)", "![p](p.png)", {"content/guide/p.png": "redacted"}, "its image p.png differs"),
        ("```yaml\na:\nb: 1\n```", "```yaml\na:\n  b: 1\n```", {}, "this code is indented differently"),
        ("!!! note\n    Mind.", "!!! note\n    Mind.", {}, "fault that it has not"),
        ("![p](p.png)", "![p](blurred.png)", {"content/guide/blurred.png": "x"}, "blurred.png differs"),
        ("```sh\nrm -r / tmp\n```", "```sh\nrm -r /tmp\n```", {}, "+ rm -r /tmp"),
        ("```py\nif a:\n  b()\n  c()\n```", "```py\nif a:\n  b()\nc()\n```", {}, "indented differently"),
        ("```sh\nwipe\nbackup\n```", "```sh\nbackup\nwipe\n```", {}, "+ wipe (this line has another place)"),
        ("```\nrm -r / tmp\n```", "```\nrm -r /tmp\n```", {}, "+ rm -r /tmp"),
        ("Run `rm -r / tmp`.", "Run `rm -r /tmp`.", {}, "+ `rm -r /tmp`"),
        ("Match `v1.2`.", "Match `v1\\.2`.", {}, "+ `v1\\.2`"),
        ("<!--\nThe beta is [here](#a).\n-->", "The beta is [here](#a).", {}, "not show it: The beta is"),
        (*['<iframe src="https://e.org/v"></iframe>'] * 2, {}, "does not show it: <iframe>"),
        ("", "", {"content/index.md": '--8<-- "content/guide/a.md"'}, "index.md includes it"),
    ],
)
def test_a_copy_stays_for_what_its_lines_do_not_show(site, repo, upstream, ours, files, reason):
    repo.commit({"a.md": f"{page('A', 'a')}\n{upstream}\n", "p.png": "theirs"})
    files = {"content/guide/a.md": f"{page('A', 'a')}\n{ours}\n"} | files
    site_with(site, files, mkdocs={"markdown_extensions": ["admonition"]})
    assert reason in add(site, repo, "--adopt", "--into", "guide")
    assert "a.md" in names(site)


def test_a_link_that_only_the_copy_had_is_named(site, repo):
    repo.commit({"a.md": page("A", "a") + "\n[Get it](https://example.org/v1.zip)"})
    site_with(site, {"content/a.md": page("A", "a") + "\n[Get it](https://example.org/v2.zip)"})
    assert "does not link to https://example.org/v2.zip" in add(site, repo, "--adopt")


def test_a_link_to_an_own_page_and_a_comment_in_front_matter_are_named(site, repo):
    repo.commit({"a.md": page("A", "a") + "\n[Help](https://example.org/help)"})
    front = '---\ntitle: "Step #1"  # Ask legal first\n---\n'
    site_with(
        site, {"content/a.md": front + page("A", "a") + "\n[Help](help.md)", "content/help.md": "# Help"}
    )
    assert re.findall(r"! (.*)", add(site, repo, "--adopt")) == [
        "its front matter has a comment: # Ask legal first",
        "its guide does not link to /help/",
    ]


def test_a_copy_stays_if_a_plugin_may_hide_its_text_by_a_marker_from_elsewhere(site, repo):
    repo.commit({"a.md": f'{page("A", "a")}\n<div class="internal">MARKER</div>\n'})
    repo.commit({"a.md": f"{page('A', 'a')}\nMARKER\n"})
    hook = "def on_post_page(html, config, **_):\n    return html.replace(config.extra['private'], '')"
    files = {"content/a.md": f'{page("A", "a")}\n<div class="internal">MARKER</div>\n', "hook.py": hook}
    site_with(site, files, mkdocs={"hooks": ["hook.py"], "extra": {"private": "internal"}})
    assert 'may hide text by "internal"' in add(site, repo, "--adopt")


def test_a_bundle_keeps_its_index_and_a_chosen_copy_its_addresses(site, repo):
    repo.commit({"a.md": page("A", "a"), "b.md": page("B", "b")})
    files = {
        "up/hugo.toml": "title = 'T'",
        "up/content/docs/a/index.md": page("A", "a"),
        "up/content/docs/a/notes.md": "MARKER",
        "up/content/docs/b.md": "---\nurl: /bees/\naliases: [/old/]\n---\n" + page("B", "b"),
        "up/content/docs/c.md": "# C",
    }
    output = add(site_with(site, files, source={"format": "hugo"}), repo, "--adopt")
    assert "notes.md would be published" in output
    assert site.command("adopt", "code", site.path / "up/content/docs/a/index.md").status == 2
    assert (
        "! its page would lose the address /bees/"
        in site.command("adopt", "code", site.path / "up/content/docs/b.md").output
    )
    assert site.build().redirect("/old/") == site.redirect("/bees/") != None  # noqa: E711
    assert "MARKER" not in site.searched()


def test_a_guide_whose_copy_a_hook_removes_stays_out(site, repo):
    repo.commit({"plan.md": page("Plan", "plan"), "a.md": "# A"})
    hook = "def on_files(files, **_):\n    files.remove(files.get_file_from_path('internal.md'))"
    files = {"content/internal.md": page("Plan", "plan") + "\nOurs.", "hook.py": hook}
    assert "plan.md, like internal.md" in add(site_with(site, files, mkdocs={"hooks": ["hook.py"]}), repo)
    assert "plan5" not in site.build().searched()
    assert "a hook" in site.command("explain", "internal.md").output


def test_a_second_copy_does_not_pull_the_guide_from_the_first(site, repo):
    repo.commit({"a.md": page("A", "a")})
    add(site_with(site, {f"content/{each}/a.md": page("A", "a") for each in ("one", "two")}), repo, "--adopt")
    [left] = site.path.glob("content/*/a.md")
    assert site.command("adopt", "code").status == 0
    assert "published as another page" in site.command("adopt", "code", left).output
    assert {"/one/a/", "/two/a/"} <= set(site.build().addresses())


def test_adoption_clears_no_stale_translation_and_retitles_nothing(site, repo):
    repo.commit({"a.md": "# Ants\n\nInstall version 24 of the farm."})
    files = {
        "content/a.md": "# Ants\n\nInstall version 23 of the farm.",
        "content/a.zh.md": "# 蚂蚁\n\n安装农场的第 23 个版本。",
    }
    site_with(site, files, languages=["en", "zh"], plain_docs_dir=True, mkdocs={"nav": [{"Short": "a.md"}]})
    write(site.path, {"content/a.md": "# Ants\n\nInstall version 24 of the farm."})
    git(site.path, "commit", "--all", "--message=24")
    assert "Delete 1 file" in add(site, repo, "--adopt")
    assert len(site.findings(code="translation-stale")) == 1
    assert site.build().texts("/a/", "h1") == ["Ants"]


def test_a_link_from_the_repositorys_root_follows_the_guide(site, repo):
    repo.commit({"a.md": page("A", "a")})
    files = {"up/docs/a.md": page("A", "a"), "up/docs/b.md": "[x](/docs/a.md)"}
    assert "Delete 1 file" in add(site_with(site, files, source={"format": "docusaurus"}), repo, "--adopt")
    assert site.findings() == []


def test_untranslated_copies_go_and_pages_stay_out_of_the_sidebar(site, repo):
    texts = {f"{name}.md": page(name, name) for name in "ab"}
    repo.commit(texts)
    repo.commit({"a.md": page("a", "newer") + texts["a.md"]})
    files = {
        f"up/{folder}/{name}": text
        for name, text in texts.items()
        for folder in ("docs", "i18n/zh/docusaurus-plugin-content-docs/current")
    }
    files |= {"up/sidebars.js": "export default {d: ['a', 'c']}", "up/docs/c.md": "[b](b.md)"}
    nav = site_with(site, files, source={"format": "docusaurus"}, languages=["en", "zh"]).build().nav()
    assert "Delete 4 files" in add(site, repo, "--adopt")
    assert site.build().nav() == nav
    assert "newer5" in site.html("/zh/a/") and "b5" in site.html("/zh/b/")


def test_a_short_draft_in_one_release_stays_out(site, repo):
    text = "# Nests\n\nThe herons nest at MARKER.\n"
    repo.commit({"nests.md": text, "b.md": "# B"})
    repo.git("branch", "release-1.0")
    files = {
        "up/docs/nests.md": text,
        "up/versions.json": '["1.0"]',
        "up/versioned_docs/version-1.0/a.md": "# A",
    }
    files["up/versioned_docs/version-1.0/nests.md"] = f"---\ndraft: true\n---\n{text}"
    add(site_with(site, files, source={"format": "docusaurus"}, versions={"from": "up"}), repo, "--adopt")
    assert [each for each in site.build().addresses() if "nests" in each] == ["/nests/"]


def test_lines_that_the_copy_left_out_are_named_and_newer_ones_are_not(site, repo):
    repo.commit({"a.md": page("A", "a") + "\nFor staff.\n"})
    repo.commit({"a.md": page("A", "a") + "\nNewer.\n\nFor staff.\n"})
    assert "1 line that it left out, from: For staff." in add(
        site_with(site, {"content/a.md": page("A", "a")}), repo, "--dry-run"
    )


def test_a_hugo_ref_follows_the_guide_and_dependencies_stay_out(site, repo):
    repo.commit({"a.md": page("A", "a"), "vendor/x/SECURITY.md": "# Theirs"})
    files = {
        "up/hugo.toml": "",
        "up/content/docs/a.md": page("A", "a"),
        "up/content/docs/b.md": '[x]({{< ref "/docs/a" >}})',
    }
    assert "Delete 1 file" in add(site_with(site, files, source={"format": "hugo"}), repo, "--adopt")
    assert site.findings() == []
    assert "Theirs" not in site.build().searched()


def test_a_copys_own_lines_can_stay_as_a_correction(site, repo):
    text = page("A", "a") + "\nSee [the pump](b.md).\n\nGive ducks bread at noon.\n"
    repo.commit({"a.md": f"---\nweight: 1\n---\n{text}", "b.md": "# B\n\nB."})
    ours = text.replace("bread", "peas").replace("b.md", "https://example.org/") + "\n> Mind the ducklings.\n"
    site_with(site, {"content/guide/a.md": ours})
    assert "--keep-lines" in add(site, repo, "--adopt", "--into", "guide")
    assert "corrections/code/a.patch" in site.command("adopt", "code", "guide/a.md", "--keep-lines").output
    assert site.build().texts("/guide/a/", "article p")[1:] == [
        "See the pump.",
        "Give ducks peas at noon.",
        "Mind the ducklings.",
    ]
    assert site.hrefs("/guide/a/") == ["/guide/b/"]
    git(repo.path, "apply", site.path / "corrections/code/a.patch")


@pytest.mark.parametrize(
    ("later", "own", "reason"),
    [
        ("1. Net them.\n2. Feed at dusk.", "1. Net them.\n2. Feed at dawn.", "same or neighbouring blocks"),
        ("1. Net them.\n2. Feed them.\n", "1. Net them.\n2. Feed [peas](/absent/).", "broken-link"),
    ],
)
def test_lines_that_cannot_be_kept_leave_the_copy(site, repo, later, own, reason):
    start = page("A", "a") + "\n"
    repo.commit({"a.md": start + "1. Net them.\n2. Feed them."})
    repo.commit({"a.md": start + later})
    add(site_with(site, {"content/guide/a.md": start + own}), repo, "--adopt", "--into", "guide")
    result = guidebook("adopt", "code", "guide/a.md", "--keep-lines", "-f", site.config_file)
    assert result.status == 2 and reason in result.output and "guidebook edit" in result.output
    assert (site.path / "content/guide/a.md").exists() and not (site.path / "corrections").exists()


def test_two_shared_pages_do_not_place_a_source(site, repo):
    shared = {f"{name}.md": page(name, name) for name in ("conduct", "licence")}
    repo.commit(shared | {f"{name}.md": page(name, name) for name in "abcde"})
    add(site_with(site, {f"content/legal/{name}": text for name, text in shared.items()}), repo, "--adopt")
    assert {"/code/a/", "/legal/conduct/"} <= set(site.build().addresses())
    assert "/code/conduct/" not in site.addresses()
    assert names(site, "content") == [".gitkeep", "legal"]


def test_each_release_keeps_what_only_it_has(site, repo):
    text = page("Feeding", "feed")
    repo.commit({"feeding.md": text})
    for name in ("1.1", "1.2"):
        repo.git("branch", f"release-{name}")
    files = {f"up/versioned_docs/version-{name}/feeding.md": text for name in ("1.0", "1.2")}
    files |= {"up/docs/feeding.md": text, "up/versioned_docs/version-1.1/feeding.md": text + "\nNo bread."}
    files["up/versions.json"] = '["1.2", "1.1", "1.0"]'
    output = add(
        site_with(site, files, source={"format": "docusaurus"}, versions={"from": "up"}), repo, "--adopt"
    )
    assert sorted(path.parent.name for path in site.path.glob("up/**/feeding.md")) == [
        "version-1.0",
        "version-1.1",
    ]
    assert "1.0/feeding.md: the source has no such guide in its version" in output
    shown = {each: site.html(each) for each in site.build().addresses() if "feeding" in each}
    assert len(shown) == 4 and [each for each in shown if "No bread" in shown[each]] == ["/1.1/feeding/"]


def test_a_failed_plan_restores_modes_and_symlinks(tmp_path):
    write(tmp_path, {"script.md": "a", "link.md": Path("script.md"), "folder/x": "", "mkdocs.yml": "old"})
    (tmp_path / "script.md").chmod(0o755)
    deleted = dict.fromkeys(tmp_path / name for name in ("link.md", "script.md", "folder"))
    with pytest.raises(GuidebookError, match="nothing is changed"):
        apply({tmp_path / "mkdocs.yml": b"new", tmp_path / "new/file": b""} | deleted, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "folder",
        "link.md",
        "mkdocs.yml",
        "script.md",
    ]
    assert (tmp_path / "mkdocs.yml").read_text() == "old"
    assert (tmp_path / "link.md").readlink() == Path("script.md")
    assert (tmp_path / "script.md").stat().st_mode & 0o777 == 0o755


def test_init_adds_a_source_to_a_site_and_accepts_the_findings_of_both(site, repo):
    repo.commit({"docs/a.md": "[x](gone.md)"})
    write(
        site.path, {"mkdocs.yml": "site_name: T\ntheme: {name: material}\n", "docs/index.md": "[x](lost.md)"}
    )
    git(site.path, "init", "--quiet")
    assert guidebook("init", repo.url, "-o", site.path, "--dry-run").status == 0
    assert names(site, ".") == [".git", "docs", "mkdocs.yml"]
    Site.from_init(site.path, repo.url)
    assert (len(site.findings("--all")), site.findings()) == (2, [])


def test_releases_are_found_and_a_source_can_stay_out_of_search(site, repo):
    repo.commit({"docs/a.md": "# Heron"})
    repo.git("tag", "v1.0.3")
    site.make({"b.md": "# B"}, versions={"names": ["latest", "v1.0"]})
    assert site.command("add", repo.url, "--name", "code").status == 0
    sources = options(site)["sources"]
    assert sources["code"] == {
        "repo": repo.url,
        "path": "docs",
        "into": "code",
        "release_ref": "v{major}.{minor}.*",
    }
    assert "/v1.0/code/a/" in site.build().addresses()
    assert "Heron" in site.searched()
    site.configure(sources=sources | {"code": sources["code"] | {"search": False}}).build()
    assert "code/a/" not in site.searched()


def test_a_fault_of_the_guide_keeps_no_copy_that_has_it_too(site, repo):
    text = page("Feeding", "feed") + "\n[Food](gone.md)\n"
    repo.commit({"feeding.md": text})
    site_with(site, {"content/feeding.md": text})
    add(site, repo, "--adopt")
    assert not (site.path / "content/feeding.md").exists()


def test_a_copys_own_front_matter_and_code_are_shown_as_written(site, repo):
    code = "\n```\nfirst\ngrep a\\.b\n```\n"
    repo.commit({"feeding.md": page("Feeding", "feed") + code.replace("\\", "")})
    site_with(site, {"content/feeding.md": "---\nowner: 苍鹭\n---\n" + page("Feeding", "feed") + code})
    told = add(site, repo, "--adopt")
    assert 'owner: "苍鹭"' in told and "grep a\\.b" in told
    assert (site.path / "content/feeding.md").exists()


def test_even_a_chosen_copy_stays_if_its_guide_would_enter_the_sitemap(site, repo):
    repo.commit({"feeding.md": page("Feeding", "feed")})
    copy = "---\nsitemap: {disable: true}\n---\n" + page("Feeding", "feed")
    site_with(site, {"up/hugo.toml": "", "up/content/feeding.md": copy}, source={"format": "hugo"})
    add(site, repo)
    told = site.command("adopt", "code", site.path / "up/content/feeding.md").output
    assert "it is hidden from search engines, and its guide would not be" in told
    assert (site.path / "up/content/feeding.md").exists()


def test_a_folder_of_pages_outlives_its_last_copy(site, repo):
    repo.commit({"feeding.md": page("Feeding", "feed")})
    files = {"up/docs/feeding.md": page("Feeding", "feed"), "content/index.md": "# Home"}
    add(site_with(site, files, source={"path": "docs"}), repo, "--adopt")
    assert names(site, "up/docs") == [".gitkeep"]


def test_a_copy_stays_if_its_guide_would_show_its_prose_as_code(site, repo):
    text = page("Feeding", "feed") + "\n    Feed them **twice** a day.\n"
    repo.commit({"docs/feed.md": text})
    upstream = {"docusaurus.config.js": "module.exports = {}", "docs/feed.md": text}
    site.make(upstream, source={"format": "docusaurus"}).update()
    Repo(site.path, {"README.md": ""})
    output = add(site, repo, "--adopt")
    assert "its guide shows as code what it shows as text: Feed them **twice** a day." in output
    assert (site.path / "up/docs/feed.md").exists()


def test_copies_outside_the_documentation_are_named_with_the_reason(site, repo):
    texts = {name: page(name, name) for name in ("feed", "clean", "dig", "drain")}
    repo.commit({f"docs/{name}.md": text for name, text in texts.items()})
    standalone = "---\nstandalone: true\n---\n"
    files = {
        "content/blog/2024-01-01-a.md": texts["feed"],
        "content/blog/2024-01-02-b.md": texts["clean"] + "\nThanks for reading.",
        "content/c.md": standalone + texts["dig"],
        "content/d.md": standalone + texts["drain"] + "\nThanks for reading.",
    }
    lines = add(site_with(site, files, blog="blog"), repo, "--adopt").split("\n")
    for name in files:
        assert any(name in each and "where no guide can take its place" in each for each in lines), lines
        assert (site.path / name).exists()


def test_of_two_copies_the_whole_one_gets_the_guide(site, repo):
    whole = page("Feeding", "feed") + "\nSee the pond too.\n"
    repo.commit({"docs/feed.md": whole})
    site_with(site, {"content/guide/a.md": page("Feeding", "feed"), "content/guide/b.md": whole})
    add(site, repo, "--adopt")
    assert names(site) == ["a.md"]


def adopted_from_docusaurus(site, repo, upstream, own):
    repo.commit({"a.md": f"{page('A', 'a')}\n{upstream}\n"})
    files = {"up/docs/a.md": f"{page('A', 'a')}\n{own}\n", "up/docs/b.md": "# B"}
    return add(site_with(site, files, source={"format": "docusaurus"}), repo, "--adopt")


def test_the_spelling_of_a_comment_is_no_line_of_its_own(site, repo):
    adopted_from_docusaurus(site, repo, "<!--\nA licence.\n-->", "{/*\nA licence.\n*/}")
    assert not (site.path / "up/docs/a.md").exists()


def test_a_kept_comment_stays_hidden(site, repo):
    adopted_from_docusaurus(site, repo, "", "{/* MARKER */}\n\nFeed at dawn.")
    assert site.command("adopt", "code", site.path / "up/docs/a.md", "--keep-lines").status == 0
    assert "Feed at dawn." in site.build().html("/a/")
    assert "MARKER" not in site.searched()


def test_lines_that_only_the_copy_s_format_hides_are_not_kept(site, repo):
    adopted_from_docusaurus(site, repo, "", 'export const launch = "in early May";')
    result = site.command("adopt", "code", site.path / "up/docs/a.md", "--keep-lines")
    assert result.status == 2 and "would show text that it hides: export const launch" in result.output


def test_lines_that_upstream_dropped_are_shown_before_they_go(site, repo):
    repo.commit({"a.md": page("A", "a") + "\nGive them bread."})
    repo.commit({"a.md": page("A", "a")})
    site_with(site, {"content/guide/a.md": page("A", "a") + "\nGive them bread.\n\nOurs."})
    add(site, repo, "--adopt", "--into", "guide")
    assert "< Give them bread." in site.command("adopt", "code", "guide/a.md", "--dry-run").output


def test_naming_a_folder_accepts_no_loss(site, repo):
    embed = '\n<iframe src="https://e.org/v"></iframe>'
    repo.commit({"a.md": page("A", "a") + embed, "b.md": page("B", "b")})
    copies = {"content/guide/a.md": page("A", "a") + embed, "content/guide/b.md": page("B", "b") + "\nOurs."}
    add(site_with(site, copies), repo, "--adopt", "--into", "guide")
    assert "<iframe>" in site.command("adopt", "code", site.path / "content/guide").output
    assert names(site) == ["a.md"]


def test_a_copy_whose_repaired_link_no_correction_keeps_stays(site, repo):
    repo.commit({"a.md": page("A", "a") + "\nSee [the rules](RULES.md).\n"})
    own = page("A", "a") + "\nSee [the rules](https://example.org/RULES.md).\n\nOurs.\n"
    add(site_with(site, {"content/guide/a.md": own}), repo, "--adopt", "--into", "guide")
    result = site.command("adopt", "code", "guide/a.md", "--keep-lines")
    assert result.status == 2 and '"RULES.md" does not exist' in result.output


def test_names_that_differ_only_in_case_are_one_page(site, repo):
    repo.commit({"FEEDING.md": page("Feeding", "feed"), "POND.md": page("Pond", "pond")})
    files = {
        "content/guide/feeding.md": page("Feeding", "feed") + "\nOurs.",
        "content/guide/pond.md": "# Other",
    }
    assert "guide/feeding.md: it has 1 line" in add(
        site_with(site, files), repo, "--adopt", "--into", "guide"
    )
    assert {"/guide/POND-code/", "/guide/feeding/", "/guide/pond/"} < set(site.build().addresses())


def test_a_folder_s_copies_stay_if_they_keep_text_out_of_search(site, repo):
    repo.commit({f"{name}.md": page(name, name) for name in "abcd"})
    copies = {
        "content/guide/d.md": "---\nexclude_search: true\n---\n" + page("d", "d"),
        "content/guide/a.md": "---\nsearch: {exclude: true}\n---\n" + page("a", "a"),
        "content/guide/b.md": page("b", "b") + "\n<div data-search-exclude>Ours.</div>",
        "content/guide/c.md": page("c", "c") + "\nOurs.",
    }
    add(site_with(site, copies), repo, "--adopt", "--into", "guide")
    assert "out of search" in site.command("adopt", "code", site.path / "content/guide").output
    assert names(site) == ["a.md", "b.md", "d.md"]


def test_each_link_that_only_the_copy_had_is_named(site, repo):
    text = page("A", "a") + "\n[One]({}), [two]({}), [three]({}), [four][4]\n\n[4]: {}\n"
    repo.commit(
        {"a.md": text.format("https://up.example/a", "mailto:up@example.org", "b.md", "#a"), "b.md": "# B"}
    )
    own = [
        "https://our.example/a",
        "mailto:we@example.org",
        "https://up.example/blob/main/b.md",
        "ftp://our.example/4",
    ]
    output = add(site_with(site, {"content/a.md": text.format(*own)}), repo, "--adopt")
    assert [f"does not link to {each}" in output for each in own] == [True, True, False, True]


PRICE = "The price will be ten euros from next March."


@pytest.mark.parametrize(
    ("upstream", "own"),
    [
        (PRICE, f"<div hidden>\n{PRICE}\n</div>"),
        (PRICE, f'<p style="display: none">{PRICE}</p>'),
        (PRICE.replace("ten", "twelve"), f"<!-- {PRICE} -->"),
        ("![Plan](plan.svg)", "<!-- ![Plan](plan.svg) -->"),
    ],
)
def test_adopting_a_folder_shows_nothing_that_a_copy_hid(site, repo, upstream, own):
    repo.commit({"a.md": f"{page('A', 'a')}\n{upstream}\n", "plan.svg": "<svg/>"})
    add(site_with(site, {"content/guide/a.md": f"{page('A', 'a')}\n{own}\n"}), repo, "--adopt")
    assert "that it hides" in site.command("adopt", "code", site.path / "content/guide").output
    assert (site.path / "content/guide/a.md").exists()


@pytest.mark.parametrize(
    ("front", "text", "mentioned"),
    [("", '<div class="internal">MARKER</div>', "internal"), ("---\ntype: x\n---\n", "MARKER", "type")],
)
def test_a_copy_stays_if_a_hook_may_hide_its_text(site, repo, front, text, mentioned):
    repo.commit({"a.md": f"{page('A', 'a')}\n{text}\n"})
    hook = f"def on_post_page(html, **_):\n    return html.replace('MARKER', '') if '{mentioned}' else html"
    files = {"content/a.md": f"{front}{page('A', 'a')}\n{text}\n", "hook.py": hook}
    add(site_with(site, files, mkdocs={"hooks": ["hook.py"]}), repo, "--adopt")
    assert (site.path / "content/a.md").exists()


def test_a_rewritten_guide_is_withheld_with_its_draft(site, repo):
    repo.commit({"a.md": page("Plans", "new") + "\nMARKER", "b.md": "# B"})
    add(site_with(site, {"content/a.md": "---\ndraft: true\n---\n" + page("Plans", "old")}), repo, "--adopt")
    assert "MARKER" not in site.build().searched()


def test_a_guide_stays_published_beside_a_copy_that_adopt_keeps(site, repo):
    repo.commit({f"{name}.md": page(name, name) for name in "abcdefg"})
    own = {f"content/guide/my-{name}.md": page(name, name) + "\nOurs.\n" for name in "ab"}
    add(site_with(site, own), repo)
    write(site.path, {"content/guide/my-b.md": page("b", "b") + "\nUncommitted.\n"})
    assert "Delete 1 file" in site.command("adopt", "code", site.path / "content/guide").output
    assert options(site)["sources"]["code"]["rename"] == {"a": "guide/my-a"}
    assert {"/code/b/", "/guide/my-b/"} <= set(site.build().addresses())


def test_a_subchapter_keeps_its_place_among_adopted_pages(site, repo):
    repo.commit({"a.md": page("Zebra", "a"), "c.md": page("Ant", "c")})
    own = {f"content/guide/{name}.md": f"---\ntitle: {name}\n---\n{page('', name)[3:]}" for name in "ac"}
    site_with(site, own | {"content/guide/b/index.md": "# b", "content/guide/b/x.md": "# x"})
    before = site.build().nav()
    assert "The order of" not in add(site, repo, "--adopt")
    assert names(site) == ["b"]
    assert site.build().nav() == before


def test_a_slug_and_a_translations_description_are_carried(site, repo):
    chinese = "# 喂食\n\n" + "给鸭子喂豌豆，不要喂面包。" * 9
    repo.commit({"feed.md": page("Feed", "feed"), "feed.zh.md": chinese})
    own = {
        "content/Care/feed.md": "---\nslug: /care/food\ndescription: Peas\n---\n" + page("Feed", "feed"),
        "content/Care/feed.zh.md": "---\ndescription: 豌豆\n---\n" + chinese,
    }
    before = site_with(site, own, languages=["en", "zh"]).build().addresses()
    add(site, repo, "--adopt")
    assert not list((site.path / "content").rglob("*.md"))
    assert options(site)["pages"]["Care/feed"] == {
        "slug": "care/food",
        "description": {"en": "Peas", "zh": "豌豆"},
    }
    assert (
        {each for each in before if "food" in each}
        == {"/care/food/", "/zh/care/food/"}
        <= set(site.build().addresses())
    )


def test_a_url_of_a_translation_leads_to_that_language(site, repo):
    repo.commit({"a.md": "# A", "a.zh.md": "# 甲\n\n## 示例\n\n这是中文的正文。"})
    url = "https://github.com/example/pond"
    files = {"content/b.md": f"# B\n[x]({url}/blob/main/a.zh.md#示例)"}
    site.make(source={"repo": repo.url, "web_url": url}, files=files, languages=["en", "zh"]).build()
    assert site.hrefs("/b/", "article p a")[0].startswith("/zh/a/#")


def test_an_appended_copy_stays_and_a_copy_in_a_hidden_folder_withholds_its_guide(site, repo):
    feed, plan = page("Feeding", "feed"), page("Plan", "plan")
    repo.commit({"docs/feed.md": feed, "docs/plan.md": plan})
    appended = {"markdown_extensions": [{"pymdownx.snippets": {"auto_append": ["content/feed.md"]}}]}
    site.make(
        {"other.md": "# Other"},
        files={"content/feed.md": feed, "content/.wip/plan.md": plan},
        mkdocs=appended,
    )
    site.update()
    git(site.path, "init")
    git(site.path, "add", ".")
    git(site.path, "commit", "-m", "Start")
    output = site.command("add", repo.url, "--name", "pond", "--adopt").output
    assert "`auto_append` in mkdocs.yml includes it" in output and (site.path / "content/feed.md").exists()
    assert options(site)["sources"]["pond"]["exclude"] == ["/plan.md"]


def test_a_fences_new_language_does_not_make_its_lines_the_copys_own(site, repo):
    text = page("A", "a") + "\nAsk for <interval>.\n\n```\nport: 80\nhost: a b\n```\n"
    repo.commit({"a.md": text})
    site_with(site, {"content/guide/a.md": text.replace("```\nport", "```yaml\nport")})
    assert "it has 1 line that a.md never had" in add(site, repo, "--adopt", "--into", "guide")
    assert site.command("adopt", "code", site.path / "content/guide/a.md", "--keep-lines").status == 0


def test_a_folder_that_the_site_hides_as_a_whole_stays_hidden(site, repo):
    repo.commit(
        {"plans/old.md": page("Old", "old"), "plans/new.md": page("New", "new"), "a.md": page("A", "a")}
    )
    site_with(site, {"content/plans/old.md": "---\ndraft: true\n---\n" + page("Old", "old")})
    add(site, repo, "--adopt")
    assert options(site)["sources"]["code"]["exclude"] == ["/plans/"]


def test_a_link_in_plain_markdown_finds_the_guide_that_took_its_files_place(site, repo):
    repo.commit({"feeding.md": page("Feeding", "feed")})
    site_with(site, {"up/a.md": "# A\n\n[Feed](feeding.md)", "up/feeding.md": page("Feeding", "feed")})
    add(site, repo, "--adopt", "--into", ".")
    assert not (site.path / "up/feeding.md").exists()
    assert site.build(strict=True).hrefs("/a/") == ["/feeding/"]


def test_adopt_names_what_a_folder_leaves_and_what_a_correction_removes(site, repo):
    repo.commit({"a.md": page("A", "a") + "\nMind the heron.\n\nEnd.\n", "b.md": page("B", "b")})
    own = {
        "a": page("A", "a") + "\nEnd.\n\nOurs.\n",
        "b": page("B", "b") + "".join(f"\nx{n}\n" for n in range(6)),
    }
    site_with(site, {f"content/guide/{name}.md": text for name, text in own.items()})
    add(site, repo, "--into", "guide")
    told = site.command("adopt", "code", site.path / "content/guide", "--keep-lines").output
    assert "- Mind the heron." in told and "b.md stays, as it has 6 lines of its own" in told


@pytest.mark.parametrize(
    ("ours", "home", "reason"),
    [
        ("# Changes\n\n", "# Home", 'its title would take the place of the heading "Next"'),
        ("", "# Home\n\nSee [[a]].", "index.md links to it as [[a]]"),
    ],
)
def test_adopt_names_a_heading_and_a_wiki_link_that_it_costs(site, repo, ours, home, reason):
    repo.commit({"a.md": page("Next", "a")})
    files = {"content/guide/a.md": ours + page("Next", "a"), "content/index.md": home, "hook.py": ""}
    site_with(site, files, mkdocs={"hooks": ["hook.py"]})
    add(site, repo, "--into", "guide")
    assert reason in site.command("adopt", "code", site.path / "content/guide/a.md").output


def test_a_description_that_the_copy_showed_stays_below_the_title(site, repo):
    repo.commit({"a.md": page("A", "a")})
    files = {
        "up/hugo.toml": "title = 'Pond'",
        "up/layouts/_default/single.html": "<p>{{ .Description }}</p>{{ .Content }}",
        "up/content/a.md": "---\ndescription: For coots\n---\n" + page("A", "a"),
    }
    assert site_with(site, files, source={"format": "hugo"}).build().texts("/a/", ".gb-page-lead")
    assert "Delete 1 file" in add(site, repo, "--adopt")
    assert site.build().texts("/a/", ".gb-page-lead") == ["For coots"]


def test_a_copy_stays_if_its_guide_links_to_a_missing_heading(site, repo):
    text = page("A", "a") + "\nSee [the steps](#%s).\n\n## Steps\n"
    repo.commit({"a.md": text % "how"})
    site_with(site, {"content/a.md": text % "steps"})
    assert "its guide has a fault that it has not" in add(site, repo, "--adopt")
    assert site.build().hrefs("/a/") == ["/a/#steps"]


def test_an_untranslated_copy_with_a_line_of_its_own_goes_with_its_original(site, repo):
    repo.commit({"how_to.md": page("A", "a")})
    text = page("A", "a") + "\nOur own line.\n"
    site_with(site, {"content/a.md": text, "content/a.zh.md": text}, languages=["en", "zh"])
    assert "a.zh.md" in add(site, repo, "--adopt")
    assert site.command("adopt", "code", site.path / "content").status == 0
    assert "Our own line" not in site.build().html("/zh/a/")


def test_adopting_a_translation_keeps_the_title_that_was_saved_for_the_original(site, repo):
    repo.commit({"a.md": page("A", "a"), "a.zh.md": page("甲", "zh")})
    files = {"content/a.md": page("Ours", "a"), "content/a.zh.md": page("我们", "zh")}
    files = {name: f"{text}\nAn own line.\n" for name, text in files.items()}
    add(site_with(site, files, languages=["en", "zh"]), repo, "--adopt")
    for name in files:
        assert site.command("adopt", "code", site.path / name).status == 0
    assert options(site)["pages"]["a"]["title"] == {"en": "Ours", "zh": "我们"}


def test_a_page_that_translates_a_guide_is_no_copy_of_it(site, repo):
    code = f"```\n{page('steps', 'run', 200)}```\n"
    chinese = f"# 喂鸭\n\n每天中午给鸭子喂燕麦和豌豆，不要喂面包。\n\n{code}"
    repo.commit({"feeding.md": chinese})
    files = {"content/a.md": f"# Feeding\n\nFeed the ducks at noon.\n\n{code}", "content/a.zh.md": chinese}
    output = add(site_with(site, files, languages=["en", "zh"]), repo, "--adopt")
    assert "content/a.md" not in output and "a.zh.md, like feeding.md" in output

"""`guidebook check --site`, in a clone of the code repository."""

import json
import os
import re
from pathlib import Path

import pytest

from tests.support.repos import Repo, git, write
from tests.support.servers import QuietHandler, serving
from tests.support.sites import guidebook, snapshot


def text(title):
    return f"# {title}\n\n" + " ".join(f"{title}{number}" for number in range(80)) + "\n"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    def enter(url, *flags):
        git(tmp_path, "clone", *flags, url, "code")
        monkeypatch.chdir(tmp_path / "code")
        return tmp_path / "code"

    return enter


def report(*arguments):
    result = guidebook("check", "--format", "json", *arguments)
    assert result.status in (0, 1), result.output
    return json.loads(result.output)


def test_only_what_the_branch_brings_is_reported(site, repo, clone, tmp_path, monkeypatch):
    guides = {f"docs/{name}.md": text(name) for name in ("feed", "swim", "fly", "birds/coot")}
    repo.commit(guides | {"docs/old.md": "# Old\n[x](old-fault.md)"})
    files = {
        "content/index.md": "# Home\n[Fly](pond/fly.md)",
        "content/pond/feed.zh.md": "# 喂食\n\n给鸭子喂豌豆。",
        "hook.py": "",
    }
    source = {"repo": repo.url, "path": "docs", "into": "pond"}
    site.make(source=source, files=files, languages=["en", "zh"], mkdocs={"hooks": ["hook.py"]}).update()
    repo.commit({"docs/merged.md": "# Merged since the pin\n[x](other-fault.md)"})
    code = clone(repo.url)
    repo.commit({"docs/later.md": "# Merged after the branch began"})
    git(code, "fetch")
    git(code, "switch", "-c", "topic")
    git(code, "mv", "docs/swim.md", "docs/dive.md")
    git(code, "rm", "docs/fly.md")
    git(code, "commit", "-m", "Change")
    nest = "---\nchapter: birds\n---\n# Nest\n[x](new-fault.md)"
    write(
        code,
        {
            "docs/nest.md": nest,
            "docs/feed.md": "# feed\n\nNever bread.",
            "docs/wip.md": "---\ndraft: true\n---\n# Wip",
        },
    )
    git(code, "config", "guidebook.site", "../project")
    monkeypatch.delenv("GUIDEBOOK_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    monkeypatch.chdir(code / "docs")
    before = snapshot(code / "docs"), snapshot(site.path)

    found = report()
    assert [(each["kind"], each["file"], each["address"], each["chapter"]) for each in found["pages"]] == [
        ("moved", "dive.md", "/pond/dive/", "pond"),
        ("removed", "fly.md", "/pond/fly/", "pond"),
        ("added", "nest.md", "/pond/nest/", "pond/birds"),
    ]
    assert found["pages"][0]["former"]["address"] == "/pond/swim/"
    assert {(each["code"], each["file"]) for each in found["findings"]} == {
        ("broken-link", "nest.md"),
        ("broken-link", str(site.path / "content/index.md")),
        ("translation-stale", str(site.path / "content/pond/feed.zh.md")),
        ("url-lost", "fly.md"),
    }
    assert [each["address"] for each in found["translations_behind"]] == ["/zh/pond/feed/"]
    assert [each["file"] for each in found["unpublished"]] == ["wip.md"]
    result = guidebook("check")
    assert result.status == 1
    assert 'Added nest.md: will be at /pond/nest/, in the chapter "Pond > Birds"\n' in result.output
    assert "\nnest.md:5: error broken-link" in result.output
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    assert "::error file=docs/nest.md,line=5" in guidebook("check", "--format", "github").output
    assert "/pond/nest/" in (tmp_path / "summary").read_text()
    assert (snapshot(code / "docs"), snapshot(site.path)) == before
    assert list((tmp_path / "user/guidebook").iterdir())


def test_a_fork_that_is_behind_is_all_sources_of_its_repository(site, repo, clone, tmp_path):
    repo.commit({"docs/a.md": "# A", "design/b.md": "# B"})
    git(tmp_path, "clone", "--bare", repo.url, "fork.git")
    repo.commit({"docs/newer.md": "# Newer"})
    other = Repo(tmp_path / "other", {"c.md": "# C"})
    sources = {name: {"repo": repo.url, "path": name, "into": name} for name in ("docs", "design")}
    site.make(sources={"other": {"repo": other.url}, **sources}).update()
    code = clone((tmp_path / "fork.git").as_uri())
    write(code, {"docs/x.md": "# X", "design/y.md": "# Y"})
    git(code, "add", ".")
    git(code, "commit", "-m", "Work on the fork's own main")
    git(code, "push")
    found = report("--site", site.path)
    assert [each["address"] for each in found["pages"]] == ["/design/y/", "/docs/x/"]
    assert (list(found["sources"]), found["findings"]) == (["docs", "design"], [])


@pytest.mark.parametrize("is_locked", [True, False])
def test_a_release_branch_is_that_version(site, repo, clone, is_locked):
    repo.commit({"a.md": "# A"})
    repo.git("switch", "-c", "release-1.2")
    repo.commit({"fix.md": "# Fix"})
    repo.git("switch", "main")
    repo.commit({"b.md": "# B"})
    site.make(source={"repo": repo.url, "release_ref": "release-{major}.{minor}"}, versions={"from": "up"})
    if is_locked:
        site.update()
    code = clone(repo.url)
    write(code, {"new.md": "# New"})
    assert [each["address"] for each in report("--site", site.path)["pages"]] == ["/new/"]
    git(code, "switch", "--no-track", "-c", "backport", "origin/release-1.2")
    found = report("--site", site.path)
    assert (found["sources"], [each["address"] for each in found["pages"]]) == (
        {"up": "v1.2"},
        ["/v1.2/new/"],
    )


def test_the_name_is_asked_for_only_if_two_repositories_fit(site, repo, clone, tmp_path, monkeypatch):
    repo.commit({"a.md": "# A"})
    for name in ("twin.git", "fork.git"):
        git(tmp_path, "clone", "--bare", repo.url, name)
    places = {"one": repo.url, "two": (tmp_path / "twin.git").as_uri()}
    site.make(sources={name: {"repo": url, "into": name} for name, url in places.items()}).update()
    code = clone(tmp_path / "fork.git")
    result = guidebook("check", "--site", site.path)
    assert (result.status, "one, two; say which with --source" in result.output) == (2, True)
    assert list(report("--site", site.path, "--source", "two")["sources"]) == ["two"]
    git(code, "remote", "add", "upstream", repo.path)
    assert list(report("--site", site.path)["sources"]) == ["one"]
    monkeypatch.chdir(Repo(tmp_path / "stranger", {"z.md": "# Z"}).path)
    assert "shares no remote or history" in guidebook("check", "--site", site.path).output


def test_a_site_at_a_url_is_refreshed_and_its_token_is_kept_nowhere(
    site, repo, clone, cache, instead_of, tmp_path
):
    repo.commit({"a.md": "# A"})
    site.path = tmp_path / "website/web"
    site.config_file = site.path / "mkdocs.yml"
    site.make(source={"repo": repo.url, "into": "pond"}, files={"content/index.md": "# Home"})
    website = Repo(tmp_path / "website", {"README.md": ""})
    write(clone(repo.url), {"b.md": "# B"})

    class Refusing(QuietHandler):
        def do_GET(self):
            self.send_error(404)

    with serving(Refusing) as origin:
        url = f"{origin.replace('://', '://duck:TOKEN123@')}/website"
        refused = guidebook("check", "--site", url)
        assert (refused.status, "TOKEN123" in refused.output) == (2, False)
        instead_of(url, website.url)
        assert report("--site", url)["pages"][0]["address"] == "/pond/b/"
        site.configure(sources={"up": {"repo": repo.url, "into": "lake"}})
        website.commit()
        assert report("--site", f"{url}#web")["pages"][0]["address"] == "/lake/b/"
        website.path.rename(tmp_path / "unreachable")
        stale = guidebook("check", "--site", url)
    assert (stale.status, "as it was last fetched" in stale.output, "TOKEN123" in stale.output) == (
        0,
        True,
        False,
    )
    assert [name for name, content in snapshot(cache).items() if b"TOKEN123" in content] == []


def test_a_tracked_file_names_no_site(site, repo, monkeypatch):
    repo.commit({"a.md": "# A", "settings": f"[guidebook]\nsite = {site.path}\n"})
    site.make(source={"repo": repo.url})
    repo.git("config", "include.path", "../settings")
    monkeypatch.chdir(repo.path)
    result = guidebook("check")
    assert (result.status, "which git tracks" in result.output) == (2, True)


def test_all_missing_plugins_are_named_with_a_command(site, repo, monkeypatch):
    repo.commit({"a.md": "# A"})
    site.make(
        source={"repo": repo.url},
        mkdocs={"plugins": ["otters", {"herons": {}}], "markdown_extensions": ["toc", "reeds"]},
    )
    monkeypatch.chdir(repo.path)
    result = guidebook("check", "--site", site.path)
    assert result.status == 2
    assert (
        'the plugin "otters", the plugin "herons", the Markdown extension "reeds". Install' in result.output
    )
    assert "pip install $(mkdocs get-deps -f" in result.output
    write(site.path, {"requirements.txt": "mkdocs-otters\nmkdocs_herons\nreeds"})
    assert "pip install -r requirements.txt" in guidebook("check", "--site", site.path).output


@pytest.fixture
def two_sources(site, repo, clone):
    """Return a clone of a repository with two sources, of which one has a release."""
    repo.commit({f"{name}.md": text(name) for name in ("docs/a", "docs/b", "docs/birds/c", "design/d")})
    repo.git("branch", "release-1.0")
    repo.commit({"code": ""})
    docs = {"repo": repo.url, "path": "docs", "into": "pond", "release_ref": "release-{major}.{minor}"}
    design = {"repo": repo.url, "path": "design", "into": "design"}
    site.make(sources={"up": docs, "plans": design}, versions={"from": "up"}).update()
    code = clone(repo.url)
    git(code, "config", "guidebook.site", str(site.path))
    return code


def test_a_guide_of_a_source_without_that_release_is_not_published(two_sources):
    git(two_sources, "switch", "release-1.0")
    write(two_sources, {"design/new.md": "# New", "NOTES.md": "# Notes"})
    assert [each for each in guidebook("check").output.splitlines() if "Not published" in each] == [
        'Not published design/new.md: the website does not take the source "plans" from release-1.0'
    ]


def test_an_author_can_follow_the_remedy_for_a_lost_address(two_sources):
    git(two_sources, "rm", "docs/a.md")
    write(two_sources, {"docs/b.md": "---\nchapter: birds\n---\n" + text("docs/b")})
    output = guidebook("check").output
    assert 'stays at /pond/b/, and will be in the chapter "Pond > Birds"; was in the chapter "Pond"' in output
    (alias,) = re.findall(r'docs/a.md:1: error url-lost: .* add "(.*)" under `aliases`', output)
    write(two_sources, {"docs/birds/new.md": f"---\naliases: [{alias}]\n---\n# New"})
    assert report()["findings"] == []


def test_a_missing_folder_does_not_stop_the_check_of_the_others(two_sources):
    write(two_sources, {"docs/new.md": "# New"})
    git(two_sources, "sparse-checkout", "set", "docs")
    result = guidebook("check")
    assert (result.status, "Added docs/new.md" in result.output, "Removed" in result.output) == (
        0,
        True,
        False,
    )
    assert 'sparse checkout has no folder "design"' in result.output
    git(two_sources, "sparse-checkout", "set", "docs/other")
    assert "run `git sparse-checkout add docs`" in guidebook("check").output
    git(two_sources, "sparse-checkout", "disable")
    git(two_sources, "rm", "design/d.md")
    result = guidebook("check")
    assert result.status == 1
    for line in ("Added docs/new.md", "Removed design/d.md", "design:1: error source-missing"):
        assert f"\n{line}" in result.output


def test_a_docusaurus_version_is_cut_and_retired_against_its_base(site, repo, clone):
    old = text("a") + "[x](old-fault.md)\n"
    repo.commit(
        {
            "docusaurus.config.js": "module.exports = {title: 'T', presets: [['classic', {docs: {}}]]}",
            "versions.json": '["1.0"]',
            "docs/a.md": old,
            "docs/b.md": '# B\n\nimport P from "./_p.mdx"\n\n<P/>\n',
            "docs/_p.mdx": "Part",
            "versioned_docs/version-1.0/a.md": old,
        }
    )
    site.make(source={"repo": repo.url, "format": "docusaurus"}, versions={"from": "up"}).update()
    code = clone(repo.url)

    def changes():
        found = report("--site", site.path)
        assert found["findings"] == []
        return [(each["kind"], each["address"]) for each in found["pages"]]

    write(code, {"versions.json": '["2.0", "1.0"]', "versioned_docs/version-2.0/a.md": old})
    assert changes() == [("added", "/2.0/a/")]
    write(code, {"versions.json": "[]", "docs/_p.mdx": "Other", "docs/_unused.mdx": "Unused"})
    git(code, "rm", "-r", "versioned_docs/version-1.0")
    assert changes() == [("removed", "/1.0/a/")]
    output = guidebook("check", "--site", site.path).output
    assert "Included docs/_p.mdx: shows at /b/\n" in output
    assert re.findall("Not published (.*?):", output) == [
        "docs/_unused.mdx",
        "versioned_docs/version-2.0/a.md",
    ]


def test_a_file_that_a_component_includes_names_its_pages(site, repo, clone):
    settings = "site_name: T\nmarkdown_extensions: [pymdownx.snippets]"
    page = '# A\n\n```yaml\n--8<-- "example.yaml"\n```\n'
    repo.commit({"mkdocs.yml": settings, "docs/a.md": page, "example.yaml": "a: 1"})
    site.make(source={"repo": repo.url, "format": "mkdocs"}).update()
    write(clone(repo.url), {"example.yaml": "a: 2"})
    [found] = report("--site", site.path)["included"]
    assert (found["file"], found["addresses"]) == ("example.yaml", ["/a/"])


def test_what_is_being_merged_is_not_the_authors_and_a_new_draft_is(two_sources, repo):
    git(two_sources, "switch", "-c", "topic")
    write(two_sources, {"docs/a.md": "---\ndraft: true\n---\n" + text("docs/a")})
    git(two_sources, "commit", "-am", "Draft")
    theirs = repo.commit({"docs/theirs.md": "# Theirs\n[x](fault.md)"})
    git(two_sources, "fetch")
    git(two_sources, "merge", "--no-commit", "--no-ff", "origin/main")
    found = report()
    assert (found["base"], [each["file"] for each in found["pages"]]) == (theirs, ["docs/a.md"])
    assert [(each["code"], each["file"]) for each in found["findings"]] == [("page-withheld", "docs/a.md")]


def test_a_chapter_that_moves_takes_its_guides_along(site, repo, clone):
    repo.commit({f"{name}.md": text(name) for name in ("fish/README", "fish/pike", "pond/a")})
    site.make(source={"repo": repo.url}).update()
    write(clone(repo.url), {"fish/README.md": "---\nchapter: pond\n---\n" + text("fish/README")})
    output = guidebook("check", "--site", site.path).output
    assert 'Moved fish/pike.md: stays at /fish/pike/, and will be in the chapter "Pond > ' in output
    assert output.count("Moved") == 2


def test_ignored_files_are_not_removed_and_dead_symlinks_are_not_added(site, repo, clone):
    repo.commit({"docs/a.md": text("a"), "OTHER.md": text("other")})
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    code = clone(repo.url)
    write(
        code,
        {
            ".git/info/exclude": "*.local.md",
            "docs/my [to]do.local.md": text("todo"),
            "docs/C# b.md": text("b"),
        },
    )
    (code / "docs/absolute.md").symlink_to(code / "OTHER.md")
    (code / "docs/typo.md").symlink_to("OTHER.md")
    found = report("--site", site.path)
    assert [(each["kind"], each["address"]) for each in found["pages"]] == [("added", "/C%23%20b/")]
    assert [each["file"] for each in found["unpublished"]] == [
        "docs/absolute.md",
        "docs/typo.md",
        "docs/my [to]do.local.md",
    ]


def test_a_typo_in_front_matter_is_not_called_a_draft(site, repo, clone):
    repo.commit({"a.md": text("a"), "b.md": text("b")})
    site.make(source={"repo": repo.url}).update()
    write(clone(repo.url), {"a.md": "---\nchapter: [io\n---\n" + text("a")})
    assert [each["code"] for each in report("--site", site.path)["findings"]] == ["page-unreadable"]


def test_a_chapter_that_the_website_overrules_is_named(site, repo, clone):
    repo.commit({"feed.md": text("feed"), "birds/coot.md": text("coot")})
    site.make(source={"repo": repo.url}, chapters={"care": {"pages": ["feed"]}}).update()
    write(clone(repo.url), {"feed.md": f"---\nchapter: birds\n---\n{text('feed')}"})
    assert (
        'has no effect: the website lists the guide in "care"'
        in guidebook("check", "--site", site.path).output
    )


def test_guides_behind_a_symlink_and_a_new_submodule_are_seen(site, repo, clone, tmp_path):
    repo.commit({"manual/feed.md": text("feed"), "docs": Path("manual")})
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    code = clone(repo.url)
    new = {"feed.md": text("feed") + "[x](no.md)", "nest.md": "# Nest", "plan.md": "---\ndraft: true\n---"}
    write(code / "manual", new)
    git(code, "-c", "protocol.file.allow=always", "submodule", "add", repo.url, "manual/vendor")
    found = report("--site", site.path)
    assert [each["code"] for each in found["findings"]] == ["broken-link"]
    assert "/nest/" in [each["address"] for each in found["pages"]]
    assert [each["path"] for each in found["unpublished"]] == ["docs/plan.md", "docs/vendor"]


def test_a_guide_that_a_new_one_displaces_has_moved(site, repo, clone):
    repo.commit({"README.md": text("home"), "docs/README.md": text("guides")})
    site.make(source={"repo": repo.url, "path": "docs", "home": "README.md"}).update()
    write(clone(repo.url), {"docs/overview.md": text("pond")})
    assert [
        (each["kind"], each["file"], each["address"]) for each in report("--site", site.path)["pages"]
    ] == [
        ("moved", "docs/README.md", "/overview-2/"),
        ("added", "docs/overview.md", "/overview/"),
    ]


def test_the_index_of_the_checkout_is_left_alone(site, repo, clone):
    repo.commit({"docs/feed.md": text("feed")})
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    code = clone(repo.url)
    os.utime(code / "docs/feed.md", (1, 1))
    before = (code / ".git/index").read_bytes()
    assert report("--site", site.path)["findings"] == []
    assert (code / ".git/index").read_bytes() == before


def test_a_readme_that_gives_way_to_an_index_is_the_page_that_moves(site, repo, clone):
    repo.commit({"a.md": text("a"), "care/README.md": text("care")})
    site.make(source={"repo": repo.url}).update()
    write(clone(repo.url), {"care/index.md": text("other")})
    found = [(each["kind"], each["file"]) for each in report("--site", site.path)["pages"]]
    assert found == [("moved", "care/README.md"), ("added", "care/index.md")]


def test_code_outside_a_sparse_checkout_does_not_count_as_removed(site, repo, clone):
    code = {"cmd/main.go": 'const A = "pond.io/owner"', "pkg/z.go": 'const Z = "pond.io/zone"'}
    repo.commit(code | {"go.mod": "module example.org/pond", "docs/a.md": "# A\n\n`pond.io/zone`"})
    site.make(source={"repo": repo.url, "path": "docs", "code": ["**/*.go"]}).update()
    git(clone(repo.url), "sparse-checkout", "set", "docs", "cmd")
    result = guidebook("check", "--site", site.path)
    assert "unknown-name is not checked" in result.output and "pond.io/zone" not in result.output


def test_a_guide_that_is_merged_into_another_shows_its_redirect(site, repo, clone):
    repo.commit({"docs/feed.md": text("feed"), "docs/swim.md": text("swim")})
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    code = clone(repo.url)
    write(code, {"docs/swim.md": None, "docs/feed.md": "---\naliases: [/swim/]\n---\n" + text("feed")})
    assert (
        "was at /swim/, at the top level; will redirect to /feed/"
        in guidebook("check", "--site", site.path).output
    )


def test_removing_a_guide_that_the_website_does_not_have_yet_is_a_warning(site, repo, clone):
    repo.commit({"docs/feed.md": text("feed")})
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    repo.commit({"docs/swim.md": text("swim")})
    (clone(repo.url) / "docs/swim.md").unlink()
    result = guidebook("check", "--site", site.path)
    assert (result.status, "warning url-lost: /swim/ is not published yet" in result.output) == (0, True)


def test_the_home_page_is_not_removed_with_the_folder_of_guides(site, repo, clone):
    repo.commit({"README.md": text("pond"), "docs/feed.md": text("feed")})
    site.make(source={"repo": repo.url, "path": "docs", "home": "README.md"}).update()
    git(clone(repo.url), "mv", "docs", "documentation")
    assert [each["path"] for each in report("--site", site.path)["pages"]] == ["docs/feed.md"]

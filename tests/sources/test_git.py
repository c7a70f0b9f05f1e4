import time
from pathlib import Path

import pytest

from guidebook.sources.forge import Forge, web_url_of
from guidebook.sources.releases import newest_first, release_ref, versions_in
from guidebook.support.credentials import without_credentials
from tests.support.repos import PNG, git, write
from tests.support.servers import QuietHandler, serving, serving_folder
from tests.support.sites import guidebook, run, snapshot

GITHUB = "https://github.com/acme/tool"


@pytest.fixture
def remote(site, repo, cache):
    repo.commit({"docs/a.md": "# One", "big.bin": b"not a guide"})
    return site.make(source={"repo": repo.url, "path": "docs"})


def test_a_pin_holds_until_update(remote, repo):
    remote.update()
    commit = repo.commit({"docs/a.md": "# Two"})
    assert remote.build().texts("/a/", "h1") == ["One"]
    assert "->" not in remote.update("--keep-pins")
    assert commit[:10] in remote.update()
    assert remote.build().texts("/a/", "h1") == ["Two"]


def test_without_a_lock_file_the_branch_is_followed(remote, repo):
    remote.build()
    repo.commit({"docs/a.md": "# Two"})
    assert remote.build().texts("/a/", "h1") == ["Two"]
    assert not (remote.path / "guidebook.lock").exists()


def test_another_ref_in_the_configuration_beats_the_pin(remote, repo):
    remote.update()
    repo.git("switch", "-c", "next")
    repo.commit({"docs/a.md": "# Next"})
    remote.make(source={"repo": repo.url, "path": "docs", "ref": "next"})
    assert remote.build().texts("/a/", "h1") == ["Next"]


def test_a_pinned_cached_build_needs_no_remote(site, repo, cache):
    repo.commit({"a.md": "![](a.png)", "a.png": PNG})
    repo.git("branch", "release-1.0")
    site.make(
        source={"repo": repo.url, "release_ref": "release-{major}.{minor}"},
        versions={"names": ["latest", "v1.0", "v0.9"]},
    )
    assert "v0.9: no ref matches" in site.update()
    repo.path.rename(repo.path.with_name("gone"))
    assert site.build().dead_links() == []


def test_only_what_is_read_is_fetched(remote, repo, cache):
    old, unread = repo.git("rev-parse", "HEAD"), repo.git("rev-parse", "HEAD:big.bin")
    repo.commit()
    remote.build()
    objects = git(next(cache.glob("git/*.git")), "cat-file", "--batch-all-objects", "--batch-check")
    assert repo.git("rev-parse", "HEAD:docs/a.md") in objects
    assert unread not in objects and old not in objects


@pytest.mark.parametrize("kind", ["bundle", "bare", "checkout"])
def test_local_repositories(site, repo, tmp_path, kind):
    repo.commit({"a.md": "# Committed"})
    write(repo.path, {"a.md": "# On disk"})
    repo.git("bundle", "create", tmp_path / "bundle", "main")
    git(tmp_path, "clone", "--bare", repo.path, "bare")
    source = {"repo": str(repo.path), "ref": "main"} if kind == "checkout" else {"repo": str(tmp_path / kind)}
    assert site.make(source=source).build().texts("/a/", "h1") == ["Committed"]


@pytest.mark.parametrize("as_git", [False, True])
def test_symlinks_are_followed_inside_the_repository_only(site, repo, tmp_path, as_git):
    write(tmp_path, {"secret.md": "# Secret", "secret.png": PNG + b"secret"})
    repo.commit(
        {
            "README.md": "# Inside",
            "more/b.md": "# B",
            "docs/a.md": "![](out.png) [c](../.git/config)",
            "docs/in.md": Path("../README.md"),
            "docs/more": Path("../more"),
            "docs/loop": Path(".."),
            "docs/self": Path("self"),
            "docs/up.md": Path("../../secret.md"),
            "docs/absolute.md": tmp_path / "secret.md",
            "docs/out.png": Path("../../secret.png"),
        }
    )
    site.make(source={"repo": repo.url if as_git else str(repo.path), "path": "docs"})
    assert sorted(each["code"] for each in site.findings()) == ["broken-link", "missing-image"]
    site.command("check", "--accept")
    assert site.build().addresses() == ["/", "/a/", "/in/", "/more/", "/more/b/"]
    assert not any(
        b"secret" in content.lower()
        for name, content in snapshot(site.out).items()
        if "javascripts" not in name
    )


@pytest.mark.parametrize(
    ("url", "edit"),
    [
        (f"{GITHUB}.git", f"{GITHUB}/edit/main/docs/a%20b.md"),
        ("git@github.com:acme/tool.git", f"{GITHUB}/edit/main/docs/a%20b.md"),
        (
            "ssh://git@gitlab.com:22/acme/group/tool",
            "https://gitlab.com/acme/group/tool/-/edit/main/docs/a%20b.md",
        ),
    ],
)
def test_edit_links(site, repo, instead_of, url, edit):
    repo.commit({"docs/a b.md": "# A"})
    instead_of(url, repo.url)
    assert site.make(source={"repo": url, "path": "docs"}).build().hrefs("/a b/", "[rel=edit]") == [edit]


def test_a_checkout_is_browsed_at_its_origin(site, repo):
    repo.commit({"docs/a.md": "# A"})
    repo.git("remote", "add", "origin", "git@github.com:acme/tool.git")
    assert site.make(source={"repo": str(repo.path / "docs")}).build().hrefs("/a/", "[rel=edit]") == [
        f"{GITHUB}/edit/main/docs/a.md"
    ]


def test_lfs_images_are_fetched_and_lost_ones_reported(site, repo, cache, need):
    need("git-lfs")
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.png")
    repo.commit({"a.md": "![](here.png) ![](lost.png)", "here.png": PNG + b"here", "lost.png": PNG + b"lost"})
    next(
        path for path in repo.path.glob(".git/lfs/objects/*/*/*") if path.read_bytes().endswith(b"lost")
    ).unlink()
    site.make(source={"repo": repo.url}).update()
    assert [(each["code"], each["path"]) for each in site.findings()] == [("lfs-pointer", "lost.png")]
    repo.path.rename(repo.path.with_name("gone"))
    here, lost = site.build().hrefs("/a/", "article img", "src")
    assert site.file(here).read_bytes() == PNG + b"here"
    assert lost.endswith("unavailable.svg")


def test_a_token_reaches_no_file_and_no_message(site, repo, tmp_path, cache):
    repo.commit({"a.md": "# A [b](b.go)", "b.go": ""})
    git(tmp_path, "clone", "--bare", repo.path, "served/tool.git")
    git(tmp_path / "served/tool.git", "update-server-info")
    with serving_folder(tmp_path / "served") as url:
        secret = url.replace("://", "://user:s3cr3t@")
        first = run("guidebook", "init", f"{secret}/tool.git", "-o", tmp_path / "demo")
        site.make(source={"repo": f"{secret}/tool.git"})
        said = first.output + site.update() + site.try_build().output
    assert first.status == 0, first.output
    assert site.hrefs("/a/", "[rel=edit]") == [f"{url}/tool/edit/main/a.md"]
    said += site.command("update").output
    assert "cannot read" in said and "s3cr3t" not in said
    site.config_file.unlink()
    assert [name for name, content in snapshot(tmp_path).items() if b"s3cr3t" in content] == []


@pytest.mark.parametrize(
    "url",
    [
        *(
            f"http://user:{password}@127.0.0.1/r.git"
            for password in (
                "s3cr3t/x",
                "x/s3cr3t",
                "12/s3cr3t",
                "s3cr3t#x",
                "x?s3cr3t",
                "x s3cr3t",
                "x@y/s3cr3t",
            )
        ),
        *(
            f"{start}s3cr3t@127.0.0.1/r.git"
            for start in ("http://tok/", "user:", "user:x/", "http:/user:", "http//user:")
        ),
    ],
)
def test_a_password_is_masked_in_a_malformed_url(site, tmp_path, url):
    for result in (
        site.make(source={"repo": url}).command("check"),
        guidebook("init", url, "-o", tmp_path / "new"),
    ):
        assert (result.status, "127.0.0.1/r.git" in result.output, "s3cr3t" in result.output) == (
            2,
            True,
            False,
        )


@pytest.mark.parametrize(
    "url",
    [
        "https://unpkg.com/pkg@1.0/a.js",
        "git@github.com:acme/a@b",
        "/tmp/a:b@c",
        "C:/Users/a@b",
        "file:///a@b/c",
    ],
)
def test_an_at_sign_elsewhere_is_no_password(url):
    assert without_credentials(url) == url


def test_a_git_that_is_too_old_is_named(remote, tmp_path, monkeypatch):
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 2.30.2\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    result = remote.command("check")
    assert (result.status, "this is git 2.30.2, and Guidebook needs 2.31 or later" in result.output) == (
        2,
        True,
    )


def test_git_never_prompts(site):
    class Asking(QuietHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    with serving(Asking) as url:
        result = site.make(source={"repo": f"{url}/tool.git"}).command("check")
    assert (result.status, "terminal prompts disabled" in result.output) == (2, True)


def test_a_source_that_hangs(site, monkeypatch):
    class Silent(QuietHandler):
        def do_GET(self):
            time.sleep(3)

    monkeypatch.setenv("GUIDEBOOK_GIT_TIMEOUT", "1")
    with serving(Silent) as url:
        result = site.make(source={"repo": f"{url}/tool.git"}).try_build()
    assert (result.status, result.output.count("\n")) == (2, 0)
    assert "timed out after 1 seconds" in result.output


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"ref": "mian"}, 'no branch or tag "mian"; did you mean "main"?'),
        ({"path": "doc"}, 'no folder "doc"; did you mean "docs"?'),
        ({"repo": "file:///nowhere"}, "cannot read file:///nowhere"),
        ({"repo": "nowhere"}, "nowhere does not exist"),
        ({"repo": "--upload-pack=touch x"}, 'must not start with "-"'),
        ({"ref": "--output=x"}, 'must not start with "-"'),
    ],
)
def test_an_unreadable_source_gives_one_line_and_status_2(remote, repo, source, message):
    remote.make(source={"repo": repo.url, **source})
    for result in (remote.command("check"), remote.command("update"), remote.try_build()):
        assert (result.status, len(result.output.splitlines())) == (2, 1)
        assert message in result.output


def test_a_force_push_is_named(remote, repo, tmp_path, monkeypatch):
    remote.update()
    repo.git("commit", "--amend", "--message=Rewritten")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now", "--quiet")
    monkeypatch.setenv("GUIDEBOOK_CACHE_DIR", str(tmp_path / "empty"))
    result = remote.try_build()
    assert (result.status, "force-push, run `guidebook update`" in result.output) == (2, True)
    remote.update()
    assert remote.build().texts("/a/", "h1") == ["One"]


def test_without_git(remote, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = remote.command("check")
    assert (result.status, "git is not installed" in result.output) == (2, True)
    assert remote.make({"a.md": "# Plain"}).build().texts("/a/", "h1") == ["Plain"]


def test_a_damaged_clone_is_fetched_again(remote, cache):
    remote.update()
    for path in (path for path in cache.glob("git/*.git/objects/**/*") if path.is_file()):
        path.chmod(0o644)
        path.write_bytes(b"damaged")
    assert remote.build().texts("/a/", "h1") == ["One"]


def test_a_source_can_be_overridden_from_the_environment(remote, repo, tmp_path):
    remote.update()
    lock = (remote.path / "guidebook.lock").read_bytes()
    repo.git("switch", "--detach")
    repo.git("update-ref", "refs/pull/7/head", repo.commit({"docs/a.md": "# Proposed"}))
    write(tmp_path / "work", {"docs/a.md": "# Local"})
    assert remote.build({"GUIDEBOOK_SOURCE_UP_REF": "refs/pull/7/head"}).texts("/a/", "h1") == ["Proposed"]
    assert remote.build({"GUIDEBOOK_SOURCE_UP_REPO": str(tmp_path / "work")}).texts("/a/", "h1") == ["Local"]
    assert (remote.path / "guidebook.lock").read_bytes() == lock


def test_versions_and_their_refs():
    refs = ["refs/heads/release-1.9", "refs/heads/release-1.10", "refs/tags/v2.0.1", "refs/tags/v2.1.0-rc.1"]
    assert versions_in("release-{major}.{minor}", refs) == ["v1.10", "v1.9"]
    assert versions_in("{version}", refs) == ["v2.0.1"]
    assert release_ref("release-{major}.{minor}", "v1.10.3", refs) == "refs/heads/release-1.10"
    assert release_ref("v{version}", "v2.0.1", refs) == "refs/tags/v2.0.1"
    assert newest_first(["2.0-rc.1", "1.10", "2.0", "1.9"]) == ["2.0", "2.0-rc.1", "1.10", "1.9"]
    ordered = ["v2.0", "v2.0.0-rc.10", "v2.0.0-rc.2", "v2.0.0-beta.3", "v2.0.0-alpha.4", "v1.9"]
    assert newest_first(sorted(ordered)) == ordered
    refs += ["refs/tags/v2.1.0", "refs/heads/release-2.1"]
    for pattern in ("v{major}.{minor}.{patch}", "v{major}.{minor}.*", "release-{major}.{minor}", "{version}"):
        assert release_ref(pattern, "v2.1.0-rc.1", refs) == "refs/tags/v2.1.0-rc.1"
    assert release_ref("v{major}.{minor}.{patch}", "v2.1.0-rc.2", refs) is None
    assert release_ref("release-{major}.{minor}", "v2.1.0-rc.2", refs) == "refs/heads/release-2.1"


def test_forge_urls():
    forge = Forge(GITHUB, "release/1.0")
    assert forge.path_of(f"{GITHUB}/blob/release/1.0/docs/a%20b.md") == "docs/a b.md"
    assert (
        forge.path_of("https://raw.githubusercontent.com/acme/tool/refs/heads/release/1.0/a.yaml") == "a.yaml"
    )
    assert forge.path_of(f"{GITHUB}-other/blob/release/1.0/a.md") is None
    assert forge.path_of(f"{GITHUB}/blob/main/a.md") is None
    assert web_url_of("https://user:token@github.com/acme/tool.git?token=x") == GITHUB
    assert web_url_of("../tool") is None


def test_a_detached_checkout_of_a_release_links_to_that_release(site, repo, monkeypatch):
    repo.commit({"a.md": "# A"})
    repo.git("branch", "release-1.0")
    source = {"repo": repo.url, "web_url": GITHUB, "release_ref": "release-{major}.{minor}"}
    site.make(source=source, versions={"from": "up"}).update()
    repo.git("checkout", "--detach", "release-1.0")
    monkeypatch.setenv("GUIDEBOOK_SOURCE_UP_REPO", str(repo.path))
    monkeypatch.setenv("GUIDEBOOK_SOURCE_UP_VERSION", "v1.0")
    assert site.build().hrefs("/v1.0/a/", "[rel=edit]") == [f"{GITHUB}/edit/release-1.0/a.md"]

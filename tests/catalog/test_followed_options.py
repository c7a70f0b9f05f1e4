"""Options that name a guide, when upstream renames or deletes it."""

import pytest

from tests.editing.test_adding import page

HERON = page("Heron", "heron")
RELEASES = {"release_ref": "release-{major}.{minor}"}


def test_a_title_follows_two_renames_and_stays_in_the_release(site, repo):
    repo.commit({"heron.md": HERON, "coot.md": "# Coot"})
    repo.git("branch", "release-1.0")
    options = {"versions": {"from": "up"}, "pages": {"heron": {"title": "Waders"}}}
    site.make(source={"repo": repo.url, **RELEASES}, **options).update()
    for old, new in (("heron", "egret"), ("egret", "bittern")):
        repo.commit({f"{old}.md": None, f"{new}.md": HERON})
        site.update()
    site.build()
    assert all("Waders" in site.article(each).text() for each in ("/bittern/", "/v1.0/heron/"))
    assert "was up to date" in site.update()


def test_an_unlisted_guide_stays_so_before_the_rename_is_recorded(site):
    site.make({"heron.md": HERON, "coot.md": "# Coot"}, pages={"heron": {"unlisted": True}}).update()
    site.change({"heron.md": None, "egret.md": HERON}).build()
    assert "/egret/" not in site.search_pages()


def test_chapters_follow_a_guide_and_a_folder(site):
    swan = page("Swan", "swan")
    guides = {
        "a.md": "# A",
        "z.md": "# Z",
        "heron.md": HERON,
        "tern.md": page("Tern", "tern"),
        "big/swan.md": swan,
    }
    chapters = {"waders": {"pages": ["heron", "a"]}, "big": {"title": "Large", "after": "tern"}}
    site.make(guides, chapters=chapters).update()
    before = site.build().nav()
    moved = {"egret.md": HERON, "noddy.md": page("Tern", "tern"), "huge/swan.md": swan}
    site.change({"heron.md": None, "tern.md": None, "big/swan.md": None, **moved}).update()
    assert site.build().nav() == before


@pytest.mark.parametrize(
    ("source", "address"), [({"rename": {"heron": "wader"}}, "/wader/"), ({"replace": ["heron"]}, "/heron/")]
)
def test_an_id_that_the_site_chose_stays(site, source, address):
    site.make({"heron.md": HERON}, files={"content/heron.md": "# Our copy"}, source=source).update()
    site.change({"heron.md": None, "egret.md": HERON + " Newer"}).update()
    assert "Newer" in site.build().article(address).text()
    assert "/egret/" not in site.addresses()


def test_a_retired_version_stops_nothing_but_a_typo_does(site, repo):
    repo.commit({"swan.md": page("Swan", "swan"), "index.md": "# Home", "coot.md": "# Coot"})
    repo.git("branch", "release-1.0")
    repo.commit({"swan.md": None})
    options = {"pages": {"swan": {"title": "Cygnets"}}, "redirects": {"/cygnets/": "swan"}}
    versions = {"from": "up", "keep": 1, "default": "newest"}
    site.make(source={"repo": repo.url, **RELEASES}, versions=versions, **options).update()
    repo.git("branch", "release-1.1")
    site.update()
    assert [each["code"] for each in site.findings()] == ["setting-ignored"]
    assert "Cygnets" not in site.build().html("/")
    assert not list(site.out.glob("*/v1.0"))
    assert "no edition has a page" in site.configure(pages={"swam": {"title": "A"}}).command("update").output


@pytest.mark.parametrize("name", ["heron", "/heron/"])
def test_a_redirect_waits_for_upstream_to_delete_its_page(site, repo, name):
    repo.commit({"heron.md": HERON, "coot.md": "# Coot"})
    site.make(source={"repo": repo.url}, redirects={name: "coot"}).update()
    assert [each["severity"] for each in site.findings()] == ["warning"]
    assert site.build().redirect("/heron/") is None
    repo.commit({"heron.md": None})
    site.update("--hold-back")
    assert (site.findings(), site.build().redirect("/heron/")) == ([], "/coot/")


def test_an_unlisted_guide_stays_so_in_a_new_release_that_renamed_it(site, repo):
    repo.commit({"heron.md": HERON, "coot.md": "# Coot"})
    repo.git("branch", "release-1.0")
    options = {"versions": {"from": "up"}, "pages": {"heron": {"unlisted": True}}}
    site.make(source={"repo": repo.url, **RELEASES}, **options).update()
    repo.commit({"heron.md": None, "egret.md": HERON})
    repo.git("branch", "release-1.1")
    site.update("up@v1.1")
    assert "noindex" in site.build().html("/v1.1/egret/")
    assert "egret" not in site.html("/guidebook-manifest.json")


def test_an_update_does_not_publish_an_excluded_guide_under_a_new_name(site, repo):
    repo.commit({"heron.md": HERON, "coot.md": "# Coot"})
    site.make(source={"repo": repo.url, "exclude": ["heron.md"]}).update()
    repo.commit({"heron.md": None, "egret.md": HERON, "tern.md": page("Tern", "tern")})
    assert site.command("update").status == 2
    assert "renamed heron.md to egret.md, which" in site.update("--hold-back")
    assert "egret" not in site.build().html("/guidebook-manifest.json")
    site.config_file.write_text(site.config_file.read_text().replace("heron.md", "egret.md"))
    assert "/tern/" in site.update()


def test_an_accepted_finding_follows_a_rename_while_a_release_has_the_old_name(site, repo):
    text = f"{HERON}\n\n[Nest](gone.md)\n"
    repo.commit({"heron.md": text, "coot.md": "# Coot"})
    repo.git("branch", "release-1.0")
    site.make(source={"repo": repo.url, **RELEASES}, versions={"from": "up"}).update("--accept")
    repo.commit({"heron.md": None, "egret.md": text})
    assert "Held back" not in site.update("--hold-back")
    repo.git("checkout", "release-1.0")
    repo.commit({"heron.md": HERON})
    repo.git("checkout", "main")
    site.update()
    assert "Nest" in site.build(strict=True).html("/egret/")


def test_an_excluded_guide_of_a_local_folder_is_not_published_under_a_new_name(site):
    site.make({"own/heron.md": HERON, "coot.md": "# Coot"}, source={"exclude": ["own/"]}).update()
    assert "heron" not in (site.path / "guidebook.lock").read_text()
    site.change({"own/heron.md": None, "egret.md": HERON})
    assert 'renamed a guide of "own/" to egret.md' in site.try_build().output
    assert site.command("update").status == 2
    assert "/egret/" in site.make().build().addresses()


def test_a_guide_that_names_a_renamed_folder_does_not_take_its_options(site):
    site.make({"big/heron.md": HERON}, chapters={"big": {"title": "Large"}}).update()
    site.change({"big/heron.md": None, "huge/heron.md": HERON, "coot.md": "---\nchapter: big\n---\n# Coot"})
    site.update()
    assert {"Large": ["Heron"]} in site.build().nav()
    assert site.lines() == [
        'coot.md:2 front-matter: chapter "big" is ignored: that folder has been renamed; write "huge"'
    ]


def test_a_guide_that_a_wildcard_placed_keeps_its_chapter(site):
    site.make({"heron.md": HERON, "coot.md": "# Coot"}, chapters={"waders": {"pages": ["her*"]}}).update()
    site.change({"heron.md": None, "egret.md": HERON}).update()
    assert {"Waders": ["Heron"]} in site.build().nav()

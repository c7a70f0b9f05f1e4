"""On random sites, `add --adopt` loses no line, publishes nothing withheld, and its dry run writes nothing."""

import random
import re

import pytest

from tests.support.repos import Repo, write
from tests.support.sites import Site, snapshot

KINDS = ["copy", "old copy", "own line", "own word", "sibling", "draft", "unlisted", "symlink", "none"]
SOURCES = "    sources:\n      a: {repo: a, format: &plain github, exclude: [secret.md]}\n"
CONFIGS = [
    f"plugins:\n- search\n- guidebook:\n{SOURCES}",
    f"plugins:\n- search\n- guidebook:\n{SOURCES}      b:\n        repo: b\n        format: *plain\n",
    f"plugins:\n- search\n- guidebook:\n{SOURCES.replace('sources:', 'sources: &all')}extra: {{all: *all}}\n",
    "INHERIT: ../mapping.yml\n",
    "INHERIT: ../list.yml\n",
]
INHERITED = {"mapping.yml": f"plugins:\n  search: {{}}\n  guidebook:\n{SOURCES}", "list.yml": CONFIGS[0]}


def paragraphs(name, count=6):
    return [" ".join(f"{name}x{line}x{word}" for word in range(8)) for line in range(count)]


def text(name, lines):
    return "\n\n".join([f"# {name}", *lines]) + "\n"


def site_page(kind, name, old, new, chance):
    lines = {
        "old copy": old,
        "own line": [*new, f"{name}xours"],
        "own word": [f"{name}xnever {new[0]}", *new[1:]],
        "sibling": [*new[:-1], *paragraphs(f"{name}xsibling", 1)],
    }.get(kind, new)
    meta = {"draft": "draft: true", "unlisted": "unlisted: true"}.get(kind, f"weight: {chance.randrange(9)}")
    return f"---\n{meta}\n---\n{text(name, lines)}"


def words_by_address(site):
    pages = (path for path in site.build().out.rglob("index.html"))
    addresses = (path.parent.relative_to(site.out).as_posix() for path in pages)
    articles = {each: site.article(each) for each in addresses}
    return {
        each: set(re.findall(r"\w+x\w+", node.text()))
        for each, node in articles.items()
        if node and not node.css(".gb-chapter")
    }


def stamps(folder):
    return {path: (path.lstat().st_ctime_ns, path.lstat().st_mode) for path in [folder, *folder.rglob("*")]}


@pytest.mark.parametrize("seed", range(10))
def test_adoption_loses_and_leaks_nothing(site, repo, tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    kinds = {f"g{number}": chance.choice(KINDS) for number in range(7)}
    old = {name: paragraphs(name) for name in kinds}
    new = {name: [*lines[1:], *paragraphs(f"{name}xnew", 1)] for name, lines in old.items()}
    for texts in (old, new):
        repo.commit({f"{name}.md": text(name, lines) for name, lines in texts.items()})
    files = {
        "a/secret.md": "# secretxmarker",
        "a/one.md": "# One",
        "b/two.md": "# Two",
        ".gitignore": "/site",
    }
    for name, kind in ((name, kind) for name, kind in kinds.items() if kind != "none"):
        path = (
            f"content/{chance.choice(['guide', 'guide', 'other'])}/{chance.choice(['', '', 'my-'])}{name}.md"
        )
        files[path] = site_page(kind, name, old[name], new[name], chance)
        if kind == "symlink":
            files |= {f"kept/{name}.md": files[path], path: site.path / f"kept/{name}.md"}
    files["mkdocs.yml"] = (
        "site_name: T\ndocs_dir: content\ntheme: {name: material}\n" + CONFIGS[seed % len(CONFIGS)]
    )
    write(tmp_path, INHERITED)
    Repo(site.path, files)
    shown, arguments = words_by_address(site), ("add", repo.url, "--name", "code", "--adopt")

    with monkeypatch.context() as patch:
        patch.delenv("GUIDEBOOK_CACHE_DIR")
        modes = {path: mode for path, (_, mode) in stamps(site.path).items() if not path.is_symlink()}
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        before = stamps(site.path)
        planned = site.command(*arguments, "--dry-run")
        assert stamps(site.path) == before
        for path, mode in modes.items():
            path.chmod(mode)

    result = site.command(*arguments)
    assert planned.output.startswith(result.output)
    assert result.status == (2 if seed % len(CONFIGS) in (2, 4) else 0), result.output
    assert {name: (tmp_path / name).read_text() for name in INHERITED} == INHERITED
    upstream = {
        word for texts in (old, new) for lines in texts.values() for line in lines for word in line.split()
    }
    now = words_by_address(site)
    assert {address: words - upstream - now[address] for address, words in shown.items()} == {
        each: set() for each in shown
    }
    built = snapshot(site.out)
    for name, kind in kinds.items():
        holders = [path for path, content in built.items() if f"{name}x".encode() in content]
        assert len(holders) == {"draft": 0, "unlisted": 1}.get(kind, len(holders)), (name, kind, holders)
        if kind in ("copy", "old copy") and result.status == 0:
            assert not list(site.path.glob(f"content/*/*{name}.md"))
    assert not any(b"secretxmarker" in content for content in built.values())


def test_a_passage_that_a_copy_comments_out_is_not_published_by_its_guide(site, repo):
    lines = paragraphs("fill")
    repo.commit({"fill.md": text("fill", [*lines, "## Beta", "The betaxswitch is off."])})
    copy = text("fill", [*lines, "<!--", "## Beta", "The betaxswitch is off.", "-->"])
    site.make(files={"content/index.md": "# Home", "content/filling.md": copy})
    assert site.command("add", repo.url, "--name", "pond").status == 0
    assert not any("betaxswitch" in words for words in words_by_address(site).values())


def test_a_copys_slug_is_kept_though_its_translation_has_it_too(tmp_path, repo):
    guides = {f"docs/{name}.md": text(name, paragraphs(name)) for name in ("feed", "swim")}
    repo.commit(guides | {"docs/index.md": "# Pond\n\nAll about it."})
    slug = "---\nslug: feeding-ducks\n---\n"
    files = {
        "hugo.toml": "[languages.en]\nweight = 1\n[languages.zh]\nweight = 2",
        "content/docs/g/_index.md": "---\ntitle: Ours\n---\nOur guides.",
        "content/docs/g/feed.md": slug + guides["docs/feed.md"],
        "content/docs/g/feed.zh.md": slug + "# 喂食\n\n给鸭子喂豌豆。",
        "content/docs/g/swim.md": guides["docs/swim.md"],
    }
    web = Repo(tmp_path / "web", files)
    site = Site.from_init(web.path, web.path)
    assert site.command("add", repo.url, "--name", "pond", "--path", "docs", "--adopt").status == 0
    (web.path / "content/docs/g/feed.zh.md").unlink()
    assert "feedx0x0" in site.build().article("/docs/g/feeding-ducks/").text()
    assert "Our guides." in site.article("/docs/g/").text()


def test_new_guides_do_not_join_a_folder_of_unlisted_copies(site, repo):
    guides = {f"{name}.md": text(name, paragraphs(name)) for name in ("one", "two", "three")}
    repo.commit(guides)
    copies = {
        f"content/staff/{name}": f"---\nunlisted: true\n---\n{guides[name]}" for name in ("one.md", "two.md")
    }
    site.make(files={"content/index.md": "# Home"} | copies).command("add", repo.url, "--name", "pond")
    assert "/pond/three/" in site.build().addresses() and "staff" not in site.html("/")


@pytest.mark.parametrize(
    ("line", "mkdocs"),
    [
        ("Term\n:   Its meaning", {"markdown_extensions": ["def_list"]}),
        ('<div class="internal">For staff only</div>', {"extra_css": ["a.css"]}),
    ],
)
def test_a_copy_stays_if_the_sites_own_settings_shape_it(site, repo, line, mkdocs):
    guide = text("feed", [*paragraphs("feed"), line])
    repo.commit({"feed.md": guide})
    files = {
        "content/index.md": "# Home",
        "content/feed.md": guide,
        "content/a.css": ".internal{display:none}",
    }
    Repo(site.make(files=files, mkdocs=mkdocs).path, {"note.txt": ""})
    assert "Keep 1 file" in site.command("add", repo.url, "--name", "pond", "--adopt").output


def test_a_hand_written_index_keeps_its_address_or_is_reported(site):
    files = {"content/g/index.html": "By hand", "content/g/a/index.html": "Lost"}
    site.make({"g/a.md": "# A"}, files=files).build()
    assert site.html("/g/") == "By hand"
    assert [each["path"] for each in site.findings(code="static-withheld")] == ["g/a/index.html"]


def test_another_sources_translation_of_an_unlisted_page_is_unlisted(site):
    files = {"content/index.md": "# Home", "content/a.md": "---\nunlisted: true\n---\n# A"}
    site.make({"a.zh.md": "# 甲\n\nherons"}, files=files, languages=["en", "zh"]).build()
    assert "noindex" in site.html("/zh/a/") and "/a/" not in site.html("/sitemap.xml")


def test_a_kept_copy_keeps_its_label_though_its_guide_opens_a_chapter(site, repo):
    guides = {f"src/{name}.md": text(name, paragraphs(name)) for name in ("dev", "test", "api")}
    summary = "# Summary\n\n- [Development](dev.md)\n  - [Testing](test.md)\n- Reference\n  - [API](api.md)\n"
    repo.commit(guides | {"book.toml": "[book]", "src/SUMMARY.md": summary})
    copy = f"---\ntitle: Hacking\n---\n{guides['src/dev.md']}\nOur own line."
    site.make(files={"content/index.md": "# Home", "content/dev.md": copy})
    assert site.command("add", repo.url, "--name", "pond", "--into", "").status == 0
    labels = site.build().texts("/", ".md-nav--primary a")
    assert "Hacking" in labels and "Reference" in labels


def test_a_copy_that_a_sidebar_names_by_its_id_stays(tmp_path, repo):
    guides = {f"docs/{name}.md": text(name, paragraphs(name)) for name in ("a", "b")}
    repo.commit(guides)
    files = {
        "docusaurus.config.js": "module.exports = {presets: [['classic', {docs: {sidebarPath: 'sidebars.js'}}]]}",
        "sidebars.js": "module.exports = {docs: ['guide/a', 'guide/bee']}",
        "docs/guide/a.md": guides["docs/a.md"],
        "docs/guide/b.md": "---\nid: bee\n---\n" + guides["docs/b.md"],
    }
    web = Repo(tmp_path / "web", files)
    site = Site.from_init(web.path, web.path)
    site.command("add", repo.url, "--name", "pond", "--path", "docs", "--adopt")
    assert [each.name for each in (web.path / "docs/guide").iterdir()] == ["b.md"]
    assert "/docs/guide/bee/" in site.build().addresses()


@pytest.mark.parametrize(("name", "meta"), [("Feed", ""), ("feed", "slug: food\n")])
def test_an_alias_survives_where_the_page_needs_a_slug(tmp_path, repo, name, meta):
    guide = text("feed", paragraphs("feed"))
    repo.commit({"docs/feed.md": guide})
    web = Repo(
        tmp_path / "web",
        {"hugo.toml": "", f"content/docs/{name}.md": f"---\n{meta}aliases: [/old/]\n---\n{guide}"},
    )
    site = Site.from_init(web.path, web.path)
    target = site.build().redirect("/old/")
    assert (
        "Delete 1 file" in site.command("add", repo.url, "--name", "pond", "--path", "docs", "--adopt").output
    )
    assert site.build().redirect("/old/") == target

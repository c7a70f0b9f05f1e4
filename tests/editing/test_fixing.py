"""`guidebook fix` mends what has one sure answer, and nothing else."""

import pytest

from tests.support.repos import write
from tests.support.sites import snapshot

KEEP = "# Keep\n\nDucks are kept in the pond behind the old barn, and come in at night.\n"
FEEDING = "Give the ducks peas and oats at dawn, and fresh water from the well in the evening.\n"


def fixed(site, *arguments):
    result = site.command("fix", *arguments)
    assert result.status == 0, result.output
    return result.output


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("[Keep.md](Keep.md 'Keep.md') and `Keep.md`", "[Keep.md](keep.md 'Keep.md') and `Keep.md`"),
        ("[a](./KEEP.MD#keep) [b](Keep.md) [c](Keep.md)", "[a](./keep.md#keep) [b](keep.md) [c](keep.md)"),
        ('<a href="Keep">a</a>', '<a href="keep">a</a>'),
        ("![a](IMG/A%20duck.svg)", "![a](img/a%20duck.svg)"),
        ("![a](<IMG/A duck.svg>)", "![a](<img/a duck.svg>)"),
        ("```yaml\na: “b”\nc: [‘d’, “e”]\n```", '```yaml\na: "b"\nc: [\'d\', "e"]\n```'),
        ("```yaml\na: “b” or “c”\nd: “C:\\new”\n```", None),
        ("```yaml\ne: “f” # not “f”\n```", '```yaml\ne: "f" # not “f”\n```'),
        ("[a][K] b\n\n[k]\n\n[k]: Keep.md 'Keep.md'", "[a][K] b\n\n[k]\n\n[k]: keep.md 'Keep.md'"),
        ("See [the\nrules](Keep.md).", "See [the\nrules](keep.md)."),
        ("[a](keeps.md)", None),
        ("[a](Keep.md#gone)", None),
        ("[a](TWIN.txt)", None),
        ("[a](Keep.md) is written `[a](Keep.md)`", "[a](keep.md) is written `[a](Keep.md)`"),
    ],
)
def test_only_the_faulty_characters_change(site, line, mended):
    def saved(text):
        return f"\ufeff---\ntitle: A\n---\n\n{text}\n\nKeep.md".replace("\n", "\r\n").encode()

    others = {"keep.md": KEEP, "img/a duck.svg": "<svg/>", "twin.txt": "", "Twin.txt": ""}
    site.make({"a.md": saved(line), **others})
    assert site.findings()
    fixed(site)
    assert (site.path / "up/a.md").read_bytes() == saved(mended or line)
    assert bool(site.findings()) == (mended is None)


def test_upstream_gets_corrections_that_git_applies(site, repo):
    repo.commit({"keep.md": KEEP, "a.md": "# A\n\n[a](Keep.md)\n"})
    repo.git("branch", "release-1.0")
    repo.commit({"a.md": "# A\n\nNew.\n\nSee [a](Keep.md).\n"})
    source = {"repo": repo.url, "ref": "main", "release_ref": "release-{major}.{minor}"}
    site.make(source=source, versions={"from": "up"}).update()
    site.command("check", "--accept")
    before = snapshot(site.path)
    assert "\n+See [a](keep.md).\n" in fixed(site, "--dry-run")
    assert snapshot(site.path) == before
    assert "1 finding mended, 0 left" in fixed(site)
    assert not site.findings("--all")
    after = snapshot(site.path)
    fixed(site)
    assert snapshot(site.path) == after
    repo.git("apply", str(site.path / "corrections/up/a.patch"))
    assert "(keep.md)" in (repo.path / "a.md").read_text()


def test_links_follow_a_page_and_a_heading(site):
    links = "# A\n\n[a](keep.md)\n\n[b](b.md#food)\n\n[c](keep.md#food)\n"
    site.make(
        {
            "a.md": links,
            "keep.md": f"{KEEP}\n## Food\n\n{FEEDING}",
            "b.md": "# B\n\n## Food\n\nSwans eat weed from the bottom of the lake all day long.\n",
        }
    )
    site.update()
    (site.path / "up/keep.md").unlink()
    write(
        site.path / "up",
        {
            "care/keeping.md": f"{KEEP}\n## Meals\n\n{FEEDING}",
            "b.md": "# B\n\n## Diet\n\nSwans eat weed from the bottom of the lake all day long.\n",
        },
    )
    fixed(site)
    assert (site.path / "up/a.md").read_text().split()[2:] == [
        "[a](care/keeping.md)",
        "[b](b.md#diet)",
        "[c](care/keeping.md#meals)",
    ]


def test_redirects_are_mended_and_followed(site):
    site.make(
        {"keep.md": KEEP, "a.md": "# A\n\n[a](old.md)\n"}, redirects={"old": "keep", "/x/Keep/": "/Keep/"}
    )
    fixed(site)
    assert "/x/Keep/: /keep/" in site.config_file.read_text()
    assert "[a](keep.md)" in (site.path / "up/a.md").read_text()


def test_flags_choose_the_findings(site):
    text = "# A\n\n[a](Keep.md)\n\n```yaml\na: “b”\n```\n"
    site.make({"keep.md": KEEP, "a.md": text, "b.md": text})
    fixed(site, "--code", "broken-link", "--path", "b.md")
    assert (site.path / "up/a.md").read_text() == text
    assert (site.path / "up/b.md").read_text() == text.replace("Keep", "keep")
    assert site.command("fix", "--code", "broken").status == 2


def test_a_mend_that_brings_a_finding_is_dropped(site):
    text = "# A\n\n[a](Keep.md)\n\n```yaml\na: 1\n“a”: 2\n```\n"
    site.make({"keep.md": KEEP, "a.md": text})
    assert "up:a.md:7: left as it is" in fixed(site)
    assert (site.path / "up/a.md").read_text() == text.replace("Keep", "keep")


@pytest.mark.parametrize(
    "link", ["[a](otters.md)", "[a](img.md)", "![a](img.svg)", "![a](keep.png)", "![a](x@2x.png)"]
)
def test_no_suggestion_leads_nowhere(site, link):
    files = {"a.md": f"# A\n\n{link}\n", "otter.md": "# Otter\n", "keep.md": KEEP, "img/duck.svg": "<svg/>"}
    [finding] = site.make(files, source={"exclude": ["otter.md"]}).findings()
    assert finding["message"].endswith("does not exist")


def test_a_link_to_another_kind_of_file_does_not_follow_a_page(site):
    text = "# A\n\n[a](old.yaml)\n"
    fixed(site.make({"keep.md": KEEP, "a.md": text}, redirects={"old": "keep"}))
    assert (site.path / "up/a.md").read_text() == text


def test_a_moved_link_keeps_its_style(site):
    files = {"docs/01-keep.md": KEEP, "docs/a.md": "# A\n\n[a](./old.md)\n"}
    fixed(site.make(files, source={"format": "docusaurus"}, redirects={"old": "01-keep"}))
    assert "[a](./01-keep.md)" in (site.path / "up/docs/a.md").read_text()


def test_a_mend_that_puts_a_translation_behind_is_dropped(site):
    text = "# A\n\n```yaml\na: “b”\n```\n"
    translation = "# 甲\n\n```yaml\na: b\n```\n"
    files = {"a.md": text, "a.zh.md": translation, "b.md": "# B\n\n[a](A.md)\n"}
    site.make(files, languages=["en", "zh"]).update()
    fixed(site)
    assert [each["code"] for each in site.findings()] == ["example-syntax"]
    assert (site.path / "up/a.md").read_text() == text


def test_a_link_whose_place_is_not_certain_is_named(site):
    site.make({"keep.md": KEEP, "a.md": "# A\n\n[k]\n\n[k]:\n  Keep.md\n"})
    assert 'up:a.md:3: left as it is, since it is not certain that "keep.md"' in fixed(site)


def test_a_link_follows_an_unlisted_page(site):
    hidden = f"---\nunlisted: true\n---\n{KEEP}\n{FEEDING}"
    site.make({"a.md": "# A\n\n[a](keep.md)\n", "keep.md": hidden}).update()
    (site.path / "up/keep.md").rename(site.path / "up/care.md")
    site.command("update")
    fixed(site)
    assert "[a](care.md)" in (site.path / "up/a.md").read_text()


def test_the_case_of_a_link_to_another_source_is_mended(site):
    site.make({"FAQ.md": "# Questions"}, files={"content/help.md": "# Help\n\n[a](faq.md)\n"})
    fixed(site)
    assert "[a](FAQ.md)" in (site.path / "content/help.md").read_text()


def test_quotes_that_a_comma_splits_are_still_reported(site):
    site.make({"a.md": "```yaml\ncmd: [“sh”, “echo a, b”]\n```"})
    fixed(site)
    assert [each["code"] for each in site.findings()] == ["example-syntax"]

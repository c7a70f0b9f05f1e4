"""Corrections: patches that hold in each version, end when upstream has them, and never fail silently."""

import random
import sys
import textwrap
from pathlib import Path

import pytest

from guidebook.sources.corrections.fitting import remnants
from guidebook.sources.corrections.patches import Edit
from tests.support.repos import git, write
from tests.support.sites import snapshot

FEED = "# Feeding\n\nThe pond opens at dawn.\n\nGive ducks bread.\n\nWash your hands afterwards.\n"
RELEASES = {"ref": "main", "release_ref": "release-{major}.{minor}"}


def diff_of(repo, files):
    """The patch that git makes for a change, which is then undone."""
    write(repo.path, files)
    repo.git("add", "--all")
    patch = repo.path.parent / "made.patch"
    repo.git("diff", "--cached", f"--output={patch}")
    repo.git("reset", "--hard")
    return patch.read_bytes()


def corrected(site, repo, files, name="peas.patch"):
    site.make(source={"repo": repo.url, **RELEASES}, versions={"from": "up"})
    write(site.path, {f"corrections/up/{name}": diff_of(repo, files)})
    site.update()
    return site


@pytest.fixture
def fed(site, repo):
    repo.commit({"feed.md": FEED.replace("bread", "seeds"), "other.md": "# Other\n"})
    repo.git("branch", "release-1.0")
    repo.commit({"feed.md": FEED.replace("dawn", "noon")})
    repo.git("branch", "release-1.1")
    repo.commit({"feed.md": FEED})
    return corrected(site, repo, {"feed.md": FEED.replace("bread", "peas")})


def editing(monkeypatch, tmp_path, old, new):
    script = tmp_path / "editor.py"
    script.write_text(
        f"import sys, pathlib\nf = pathlib.Path(sys.argv[1])\nf.write_text(f.read_text().replace({old!r}, {new!r}))"
    )
    monkeypatch.setenv("VISUAL", f"{sys.executable} {script}")


@pytest.mark.parametrize("file", ["feed.md", "other.md"])
def test_text_that_a_correction_took_out_does_not_return_with_other_line_breaks(site, repo, file):
    secret = "Call the keeper on MARKER and ask for the code of the gate, since it is locked at night and on holidays."
    repo.commit({"feed.md": FEED.replace("Give ducks bread.", secret), "other.md": "# Other\n"})
    without = FEED.replace("Give ducks bread.\n\n", "")
    corrected(site, repo, {"feed.md": without})
    repo.commit({"feed.md": without, file: FEED.replace("Give ducks bread.", textwrap.fill(secret, 30))})
    assert "is deleted" not in site.update("--hold-back")
    assert "MARKER" not in site.build().html(f"/{file[:-3]}/")


def test_a_correction_holds_in_each_version_that_has_the_fault(fed):
    fed.build(strict=True)
    assert [fed.texts(f"{each}/feed/", "article p")[-2] for each in ("", "/v1.1", "/v1.0")] == [
        "Give ducks peas."
    ] * 2 + ["Give ducks seeds."]
    assert "Corrected: by corrections/up/peas.patch" in fed.command("explain", "feed.md").output


@pytest.mark.parametrize(
    "files",
    [
        {"feed.md": FEED.replace("bread", "stale bread daily")},
        {"feed.md": FEED.replace("Give ducks bread.", "At noon, bread is thrown from the bridge.")},
        {"feed.md": None, "food.md": FEED.replace("bread", "some bread")},
    ],
)
def test_one_that_no_longer_fits_is_an_error_and_its_text_stays_out(fed, repo, files):
    commit = repo.commit(files)
    fed.command("update")
    [finding] = fed.findings(code="correction-unfit")
    assert (finding["path"], finding["severity"]) == ("corrections/up/peas.patch", "error")
    assert f"in latest at {commit[:12]}" in finding["message"]
    assert not any(
        b"bread" in each
        for each in snapshot(fed.build({"GUIDEBOOK_PREVIEW": "https://pr.example.org/"}).out).values()
    )


def test_edit_mends_an_unfit_correction_and_keeps_it_for_releases(fed, repo, monkeypatch, tmp_path):
    repo.commit({"feed.md": FEED.replace("bread", "stale bread")})
    fed.command("update")
    editing(monkeypatch, tmp_path, "stale bread", "oats")
    assert fed.command("edit", "/feed/").status == 0
    assert "oats" in fed.build(strict=True).html("/feed/") and "peas" in fed.html("/v1.1/feed/")


def test_two_edits_give_one_patch_that_applies_upstream(site, repo, monkeypatch, tmp_path):
    content = "\ufeff" + FEED.replace("\n", "\r\n")
    repo.commit({"docs/鸭 food.md": content.encode()})
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    for old, new in (("bread", "peas"), ("peas", "oats")):
        editing(monkeypatch, tmp_path, old, new)
        result = site.command("edit", "鸭 food.md")
        assert result.status == 0, result.output
    [patch] = site.path.glob("corrections/up/*")
    assert "oats" in site.build().html("/鸭 food/")
    git(repo.path, "apply", patch)
    assert (repo.path / "docs/鸭 food.md").read_bytes() == content.replace("bread", "oats").encode()


def test_edit_changes_an_own_page_in_place(site, monkeypatch, tmp_path):
    editing(monkeypatch, tmp_path, "bread", "peas")
    site.make({"a.md": "# A"}, files={"content/feed.md": FEED}).command("edit", "/feed/")
    assert "peas" in (site.path / "content/feed.md").read_text()
    assert not (site.path / "corrections").exists()


def test_findings_keep_upstreams_lines_and_a_correction_is_cleaned(site, repo):
    repo.commit({"a.md": "# A\n\nSome words here.\n\n[x](gone.md)\n"})
    repo.git("branch", "release-1.0")
    corrected(
        site,
        repo,
        {
            "a.md": "# A\n\n<b onclick='x()'>New</b>\n\nSome words here.\n\n[x](gone.md)\n",
            "new.md": "# New\n\nText.\n",
        },
    )
    assert [each["line"] for each in site.findings(code="broken-link")] == [5]
    site.command("check", "--accept")
    assert "onclick" not in site.build().html("/a/") and "/v1.0/new/" in site.addresses()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "up/a.patch",
            "--- a/../x.md\n+++ b/../x.md\n@@ -1 +1 @@\n-a\n+b\n",
            "a.patch:4: ../x.md is outside the source",
        ),
        ("up/a.patch", "Give them peas", "a.patch:1: this is no patch"),
        ("up/a.patch", "--- a/a.md\n+++ b/a.md\n@@ -1,3 +1,3 @@\n-a\n", "this patch is damaged"),
        ("upp/a.patch", "", 'in no source\'s folder; did you mean "up"?'),
        ("up/a.patch", "--- a/b.md\n+++ b/b.md\n@@ -1 +1 @@\n-a\n+b\n", "no version has b.md"),
    ],
)
def test_a_patch_that_cannot_be_used_is_named(site, name, content, message):
    assert (
        message in site.make({"a.md": "# A"}, files={f"corrections/{name}": content}).command("check").output
    )


@pytest.mark.parametrize("seed", range(8))
def test_corrections_fit_through_line_endings_renames_and_other_context(site, repo, seed):
    chance = random.Random(seed)
    lines = [
        f"Step {number} says {chance.getrandbits(64):x} and {chance.getrandbits(64):x}."
        for number in range(14)
    ]
    faulty, removed, before_new = chance.sample(range(0, 14, 2), 3)

    def text(lines, newline="\n"):
        return "\n\n".join(["# Guide", *lines]).replace("\n", newline).encode() + chance.choice(
            [b"", newline.encode()]
        )

    def mended(own):
        result = [each for each in own if each != lines[removed]]
        result.insert(result.index(lines[before_new]) + 1, "A new warning.")
        return ["Mended words." if each == lines[faulty] else each for each in result]

    expected = {}
    for version in ("1.0", "1.1"):
        own = [
            f"Other {chance.getrandbits(32)} wording." if number % 2 and chance.random() < 0.4 else line
            for number, line in enumerate(lines)
        ]
        name = chance.choice(["guide", "renamed"])
        repo.commit(
            {f"{each}.md": None for each in ("guide", "renamed") if (repo.path / f"{each}.md").exists()}
            | {f"{name}.md": text(own, chance.choice(["\n", "\r\n"]))}
        )
        repo.git("branch", f"release-{version}")
        expected[f"/v{version}/{name}/"] = mended(own)
    newline = chance.choice(["\n", "\r\n"])
    repo.commit(
        ({"renamed.md": None} if name == "renamed" else {})
        | {"guide.md": text(lines, newline), "x.md": "# X\n\nX"}
    )
    corrected(site, repo, {"guide.md": text(mended(lines), newline)}).build(strict=True)
    for address, wanted in (expected | {"/guide/": mended(lines)}).items():
        assert site.texts(address, "article > p") == wanted


def test_update_deletes_a_correction_once_every_version_has_it(fed, repo):
    patch = fed.path / "corrections/up/peas.patch"
    repo.commit({"feed.md": FEED.replace("bread", "peas")})
    assert "peas.patch" not in fed.command("update").output
    assert patch.exists()
    repo.git("checkout", "release-1.1")
    repo.commit({"feed.md": FEED.replace("dawn", "noon").replace("bread", "peas")})
    repo.git("checkout", "main")
    assert "corrections/up/peas.patch is deleted" in fed.command("update").output
    assert not patch.exists()
    fed.build(strict=True)
    assert [fed.texts(f"{each}/feed/", "article p")[-2] for each in ("", "/v1.1")] == ["Give ducks peas."] * 2


@pytest.fixture
def twice_corrected(site, repo):
    repo.commit({"feed.md": FEED})
    return corrected(site, repo, {"feed.md": FEED.replace("bread", "peas").replace("at dawn", "at nine")})


def test_making_one_edit_anew_keeps_the_others(twice_corrected, repo, monkeypatch, tmp_path):
    site = twice_corrected
    repo.commit({"feed.md": FEED.replace("bread", "stale bread")})
    assert "first move it by: guidebook update up@latest" in site.command("update", "--hold-back").output
    assert "Fails the build" in site.command("update", "--accept").output
    editing(monkeypatch, tmp_path, "stale bread", "oats")
    assert "withheld" not in site.command("edit", "/feed/").output
    assert site.build().texts("/feed/", "article p")[:2] == [
        "The pond opens at nine.",
        "Give ducks oats.",
    ]


def test_edit_names_a_withheld_line_that_it_publishes(twice_corrected, repo, monkeypatch, tmp_path):
    repo.commit({"feed.md": FEED.replace("bread", "stale bread")})
    twice_corrected.command("update")
    editing(monkeypatch, tmp_path, "hands", "feet")
    assert "published now: Give ducks stale bread." in twice_corrected.command("edit", "/feed/").output


def test_an_edit_applies_upstream_after_upstream_took_a_part(twice_corrected, repo, monkeypatch, tmp_path):
    repo.commit({"feed.md": FEED.replace("bread", "peas")})
    twice_corrected.command("update")
    editing(monkeypatch, tmp_path, "peas", "oats")
    twice_corrected.command("edit", "/feed/")
    git(repo.path, "apply", *twice_corrected.path.glob("corrections/up/*"))
    assert (repo.path / "feed.md").read_text() == FEED.replace("bread", "oats").replace("at dawn", "at nine")


def test_a_correction_is_not_finished_while_upstream_has_its_old_line_elsewhere(twice_corrected, repo):
    taken = FEED.replace("bread", "peas").replace("at dawn", "at nine")
    repo.commit({"feed.md": f"{taken}\n## Winter\n\nGive ducks bread.\n"})
    assert "correction-unfit" in twice_corrected.command("update", "--hold-back").output
    assert "bread" not in twice_corrected.build().html("/feed/")


def test_edit_takes_upstreams_wording_for_one_file_of_a_patch(fed, repo, monkeypatch, tmp_path):
    both = diff_of(repo, {"feed.md": FEED.replace("bread", "peas"), "other.md": "# Other birds\n"})
    write(fed.path, {"corrections/up/peas.patch": both})
    repo.commit({"feed.md": FEED.replace("bread", "no bread")})
    fed.command("update")
    editing(monkeypatch, tmp_path, "x", "x")
    assert "run: guidebook edit --as-is /feed/" in fed.command("edit", "/feed/").output
    assert fed.command("edit", "--as-is", "/feed/").status == 0
    assert "no bread" in fed.build(strict=True).html("/feed/") and "peas" in fed.html("/v1.1/feed/")
    assert "Other birds" in fed.html("/other/")


def test_undoing_a_correction_removes_its_patch(fed, monkeypatch, tmp_path):
    editing(monkeypatch, tmp_path, "peas", "bread")
    assert "also undoes a correction in v1.1." in fed.command("edit", "/feed/").output
    assert list(fed.path.glob("corrections/up/*")) == []


def test_a_correction_does_not_jump_to_the_same_lines_elsewhere(site, repo):
    steps = "```\n# Steps\n# In order\npond wipe --all\npond start\n# Done\n```\n"
    test, prod = f"# A\n\n## Test\n\n{steps}", f"\n## Prod\n\n{steps}"
    repo.commit({"a.md": test + prod})
    corrected(site, repo, {"a.md": test + prod.replace("--all", "--one")})
    repo.commit({"a.md": test})
    assert "would change other lines of a.md" in site.update("--hold-back")


@pytest.mark.parametrize("left", [FEED, None, "# Feeding\n\nMoved.\n"], ids=["copy", "rename", "stub"])
def test_a_correction_follows_its_guide_and_leaves_a_twin(site, repo, left):
    repo.commit({"feed.md": FEED, "geese.md": FEED.replace("# Feeding", "# Geese")})
    corrected(site, repo, {"feed.md": FEED.replace("bread", "peas")})
    repo.commit({"feed.md": left, "food.md": FEED})
    assert "peas.patch is rewritten" in site.update()
    assert "peas" in site.build().html("/food/") and "bread" in site.html("/geese/")
    git(repo.path, "apply", site.path / "corrections/up/peas.patch")
    assert "peas" in (repo.path / ("feed.md" if left == FEED else "food.md")).read_text()


def test_a_line_that_was_always_published_does_not_stop_a_taken_patch(site, repo):
    winter = "\n## Winter\n\nGive ducks bread.\n"
    repo.commit({"feed.md": FEED + winter})
    taken = {"feed.md": FEED.replace("bread", "peas") + winter}
    corrected(site, repo, taken)
    repo.commit(taken)
    assert "peas.patch is deleted" in site.update("--hold-back")


@pytest.mark.parametrize("had_it", [False, True])
def test_an_added_line_is_not_shown_twice_when_upstream_adds_it_nearby(site, repo, had_it):
    line, keys = "url: http://localhost\n", "a: 1\nb: 2\nc: 3\nd: 4\ne: 5\nf: 6\n"
    before = f"# Set up\n\n```yaml\n{line * had_it}---\n{keys}```\n"
    repo.commit({"a.md": before})
    corrected(site, repo, {"a.md": before.replace("f: 6\n", f"f: 6\n{line}")})
    repo.commit({"a.md": f"# Set up\n\nNew.\n\n```yaml\n{line}---\n{keys}```\n"})
    assert ("would show twice" in site.update("--hold-back")) is not had_it
    assert site.build().html("/a/").count("http://localhost") == 1 + had_it


def test_a_commit_message_leaves_no_version_out(fed):
    patch = fed.path / "corrections/up/peas.patch"
    patch.write_text(f"From {'a' * 40} Mon\n\nExcept: current ducks, none like it\n{patch.read_text()}")
    assert "peas" in fed.build().html("/feed/")


def test_two_patches_of_one_line_both_go_when_upstream_has_the_last(fed, repo, monkeypatch, tmp_path):
    editing(monkeypatch, tmp_path, "peas", "oats")
    assert "apply corrections/up/peas.patch first" in fed.command("edit", "up:feed.md:5").output
    for branch, text in (("release-1.1", FEED.replace("dawn", "noon")), ("main", FEED)):
        repo.git("checkout", branch)
        repo.commit({"feed.md": text.replace("bread", "oats")})
    fed.update("--hold-back")
    assert list(fed.path.glob("corrections/up/*")) == []
    assert "oats" in fed.build(strict=True).html("/feed/")


def test_an_unfit_correction_is_neither_accepted_nor_offered_for_that(fed, repo):
    repo.commit({"feed.md": FEED.replace("bread", "stale bread")})
    fed.command("update")
    assert "--accept" not in fed.command("check").output + fed.try_build().output
    assert "1 error, 0 warnings, 0 accepted" in fed.command("check", "--accept").output


def test_a_deletion_that_upstream_took_leaves_the_same_line_elsewhere(site, repo):
    steps = "```\n# Steps\n# In order\npond stop\npond wipe --all\npond start\n# Done\n```\n"
    safe = "# A\n\n## Test\n\n{}\n## Prod\n\n{}".format(steps, steps.replace("pond wipe --all\n", ""))
    repo.commit({"a.md": f"# A\n\n## Test\n\n{steps}\n## Prod\n\n{steps}"})
    corrected(site, repo, {"a.md": safe})
    repo.commit({"a.md": safe})
    assert "is deleted" in site.update("--hold-back")
    assert site.build().article("/a/").text().count("pond wipe") == 1


def test_an_added_line_stays_when_upstream_adds_it_in_another_place(site, repo):
    steps = "# A\n\n```\npond stop\npond wipe\npond start\n```\n"
    repo.commit({"a.md": steps})
    corrected(site, repo, {"a.md": steps.replace("pond wipe", "pond backup\npond wipe")})
    repo.commit({"a.md": steps.replace("pond start", "pond start\npond backup")})
    site.update("--hold-back")
    assert "pond backup\npond wipe" in site.build().article("/a/").text()


def test_a_correction_of_a_deleted_guide_does_not_turn_on_another(site, repo):
    repo.commit({"feed.md": FEED, "geese.md": FEED.replace("# Feeding", "# Geese")})
    corrected(site, repo, {"feed.md": FEED.replace("bread", "peas")})
    repo.commit({"feed.md": None})
    assert "would change geese.md instead" in site.update("--hold-back")
    assert "bread" in site.build().html("/geese/")


def test_edit_leaves_other_guides_and_names_the_lines_that_it_drops(site, repo, monkeypatch, tmp_path):
    repo.commit({"feed.md": FEED})
    corrected(site, repo, {"feed.md": FEED.replace("bread.", "peas.\n\nAsk the keeper first.")})
    stale = FEED.replace("bread", "stale bread")
    repo.commit({"feed.md": stale, "food.md": stale})
    patch = site.path / "corrections/up/peas.patch"
    patch.write_text(f"Also: feed.md -> food.md\n{patch.read_text()}")
    site.command("update")
    editing(monkeypatch, tmp_path, "stale bread", "oats")
    assert "not in the page now: Ask the keeper first." in site.command("edit", "/feed/").output
    [finding] = site.findings(code="correction-unfit")
    assert "no longer fits food.md" in finding["message"]
    assert site.command("edit", "/food/").status == 0
    assert "oats" in site.build().html("/feed/") and "oats" in site.html("/food/")


def test_a_guide_that_shares_one_replaced_line_is_only_named(site, repo):
    guide = "# Feeding\n\nThe pond opens at dawn.\n\nBring a bucket.\n\n## Needs\n\n- A permit of 2020 or newer.\n"
    repo.commit({"feed.md": guide})
    corrected(site, repo, {"feed.md": guide.replace("2020", "2021").replace("dawn", "nine")})
    other = "# Boats\n\nThe shed opens at dawn.\n\nRow slowly.\n\nWear a vest.\n\n## Needs\n\n- A permit of 2020 or newer.\n"
    repo.commit({"boats.md": other})
    assert "boats.md now has a line" in site.update("--hold-back")
    assert "2020" in site.build().html("/boats/") and "shed opens" in site.html("/boats/")


def test_a_patch_for_releases_that_are_gone_holds_nothing_back(fed, repo):
    patch = fed.path / "corrections/up/peas.patch"
    patch.write_text(f"Except: current\n{patch.read_text()}")
    repo.commit({"feed.md": FEED.replace("Give ducks bread.", "Ask the keeper first.")})
    repo.git("branch", "--force", "release-1.1")
    assert "stays" not in fed.update("--hold-back")
    assert [(each["severity"], each["code"]) for each in fed.findings()] == [("warning", "setting-ignored")]


def test_padding_does_not_make_the_rows_of_a_table_alike():
    rows = [f"| {flag:90} | {text:90} |" for flag, text in [("Flag", "Use"), ("--pump", "Pumps hourly")]]
    edit = Edit(
        removed=[rows[1]], added=[rows[1].replace("hourly", "daily")], above=[], below=[], start=0, line=1
    )
    reworded = rows[1].replace("Pumps", "Runs")
    assert remnants([rows[0], reworded], edit, is_strict=True) == [reworded]


def test_two_corrections_of_one_line_are_redone_at_once(site, repo, monkeypatch, tmp_path):
    repo.commit({"feed.md": FEED.replace("bread.", "bread at teh gate.")})
    repo.git("branch", "release-1.0")
    site.make(source={"repo": repo.url, **RELEASES}, versions={"from": "up"}).update()
    for old, new in (("bread", "peas"), ("teh", "the")):
        editing(monkeypatch, tmp_path, old, new)
        site.command("edit", "feed.md")
    repo.commit({"feed.md": FEED.replace("bread.", "bread at the gate.")})
    site.command("update")
    editing(monkeypatch, tmp_path, "bread", "peas")
    site.command("edit", "feed.md")
    assert site.lines() == []
    site.build()
    assert all("Give ducks peas at the gate." in site.html(each) for each in ("/feed/", "/v1.0/feed/"))


def test_an_edit_that_cannot_be_saved_is_not_lost(fed, monkeypatch, tmp_path):
    script = tmp_path / "editor.py"
    script.write_text("import sys\nopen(sys.argv[1], 'wb').write(b'Caf\\xe9')")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {script}")
    output = fed.command("edit", "feed.md").output
    assert Path(output.partition("Your text is in ")[2].strip()).read_bytes() == b"Caf\xe9"


def test_a_patch_stays_while_a_new_release_that_needs_it_is_held_back(site, repo):
    repo.commit({"feed.md": FEED})
    corrected(site, repo, {"feed.md": FEED.replace("bread", "peas")})
    repo.commit({"bad.md": "[Gone](gone.md)"})
    repo.git("branch", "release-1.0")
    repo.commit({"feed.md": FEED.replace("bread", "peas"), "bad.md": None})
    assert "is deleted" not in site.update("--hold-back") + site.update("up@current")
    site.update("--accept")
    assert "peas" in site.build().html("/v1.0/feed/")


@pytest.mark.parametrize("name", ["current", "latest", "main"])
def test_the_development_version_goes_by_each_of_its_names(fed, name):
    patch = fed.path / "corrections/up/peas.patch"
    patch.write_text(f"Only: {name}\n{patch.read_text()}")
    assert "peas" in fed.build(strict=True).html("/feed/") and "bread" in fed.html("/v1.1/feed/")


def test_a_mistyped_version_in_a_patch_is_reported(fed):
    patch = fed.path / "corrections/up/peas.patch"
    patch.write_text(f"Except: v1.O v0.9\n{patch.read_text()}")
    [line] = fed.lines()
    assert 'setting-ignored: there is no version "v1.O"' in line


def test_an_insertion_that_upstream_took_in_another_form_is_not_shown_twice(site, repo):
    repo.commit({"feed.md": FEED})
    corrected(site, repo, {"feed.md": FEED.replace("bread.", "bread.\n\n**Warning:** never mouldy.")})
    repo.commit({"feed.md": FEED.replace("bread.", "bread.\n\n> **Warning**: never mouldy.")})
    site.command("update")
    assert len(site.lines(code="correction-unfit")) == 1


def test_edit_takes_an_address_with_a_query(fed, monkeypatch, tmp_path):
    editing(monkeypatch, tmp_path, "Other", "Another")
    fed.command("edit", "/other/?h=other")
    assert "Another" in fed.build().html("/other/")


def test_a_removed_line_is_recognised_when_upstream_lengthens_it():
    removed = "The pump drains the whole pond into the ditch once a week."
    longer = (
        f"The pump drains the whole pond into the ditch when you [ask](https://example.org/{'a/b-c' * 30})."
    )
    edit = Edit(line=1, start=1, above=[], removed=[removed], added=[], below=[])
    assert remnants(["Ducks swim in the pond all day long.", longer], edit) == [longer]


def test_a_patch_for_an_index_page_is_named_after_its_folder(site, repo, monkeypatch, tmp_path):
    repo.commit({"docs/feeding/README.md": FEED})
    site.make(source={"repo": repo.url}).update()
    editing(monkeypatch, tmp_path, "bread", "peas")
    assert "corrections/up/feeding.patch" in site.command("edit", "docs/feeding/README.md").output


def test_a_finding_on_a_corrected_line_names_the_patch(site, repo):
    repo.commit({"feed.md": FEED + "\n[Old](old.md)\n"})
    corrected(site, repo, {"feed.md": FEED.replace("bread", "[peas](peas.md)") + "\n[Old](old.md)\n"})
    messages = [each["message"] for each in site.findings() if each["code"] == "broken-link"]
    assert ["corrections/up/peas.patch" in each for each in messages] == [True, False]


def test_a_line_that_still_fits_another_guide_is_not_called_lost(site, repo, monkeypatch, tmp_path):
    secret = "Call the keeper on MARKER 555-1234 for the key of the shed."
    repo.commit({"feed.md": f"{FEED}\n{secret}\n", "drain.md": "# Draining\n"})
    corrected(site, repo, {"feed.md": FEED.replace("bread", "peas")})
    moved = textwrap.fill(secret, 36)
    repo.commit({"feed.md": FEED, "drain.md": f"# Draining\n\n{moved}\n"})
    site.command("update", "up")
    editing(monkeypatch, tmp_path, moved, "")
    output = site.command("edit", "drain.md").output
    assert "Write" in output and "had no place" not in output


def test_a_common_word_does_not_make_a_line_a_remnant():
    heading = "### Download a pre-build binary for your system"
    others = ["go build -tags x", "Then build and run the tests.", "We build on CI", "Why build?"]
    edit = Edit(
        line=1,
        start=1,
        above=[],
        removed=[f"#{heading}"],
        added=[f"#{heading}".replace("build", "built")],
        below=[],
    )
    assert remnants([heading, *others], edit) == [heading]


def test_a_release_that_lost_the_folder_is_held_back(site, repo):
    repo.commit({"docs/feed.md": FEED})
    repo.git("branch", "release-1.0")
    site.make(source={"repo": repo.url, "path": "docs", **RELEASES}, versions={"from": "up"}).update()
    repo.git("mv", "docs", "manual")
    repo.commit({"other.txt": ""})
    repo.git("branch", "release-1.1")
    assert 'has no folder "docs" in v1.1' in site.command("update", "--hold-back").output
    assert not any("v1.1" in each for each in site.build(strict=True).addresses())


def test_a_corrected_line_that_moves_to_another_guide_holds_the_update_back(site, repo):
    repo.commit({"feed.md": FEED})
    repo.git("branch", "release-1.0")
    corrected(site, repo, {"feed.md": FEED.replace("bread", "peas")})
    line = "Give ducks bread.\n"
    repo.commit({"feed.md": FEED.replace(line, ""), "new.md": f"# New\n\nQuite other words.\n\n{line}"})
    assert "peas.patch corrects to new.md" in site.command("update", "--hold-back").output
    assert "/new/" not in site.build().addresses()


@pytest.mark.parametrize(("old", "new"), [("hands", "paws"), ("ducks", "geese")])
def test_a_second_edit_keeps_a_patch_from_its_excepted_version(site, repo, monkeypatch, tmp_path, old, new):
    repo.commit({"feed.md": FEED})
    repo.git("branch", "release-1.0")
    corrected(site, repo, {"feed.md": FEED.replace("bread", "peas")})
    patch = site.path / "corrections/up/peas.patch"
    patch.write_text(f"Except: v1.0\n{patch.read_text()}")
    editing(monkeypatch, tmp_path, old, new)
    assert site.command("edit", "feed.md").status == 0
    site.build(strict=True)
    assert ("bread" in site.html("/v1.0/feed/"), "peas" in site.html("/feed/")) == (True, True)
    assert new in site.html("/feed/")


def test_wording_that_was_taken_does_not_stop_the_next_release(fed, repo):
    repo.commit({"feed.md": FEED.replace("bread", "no bread")})
    fed.command("update")
    fed.command("edit", "--as-is", "/feed/")
    repo.git("branch", "release-1.2")
    assert "correction-unfit" not in fed.command("update", "--hold-back").output
    assert "no bread" in fed.build(strict=True).html("/v1.2/feed/") and "peas" in fed.html("/v1.1/feed/")


def test_a_guide_whose_lines_end_in_cr_can_be_corrected(site, repo, monkeypatch, tmp_path):
    repo.commit({"feed.md": FEED.replace("\n", "\r").encode()})
    site.make(source={"repo": repo.url}).update()
    editing(monkeypatch, tmp_path, "bread", "peas")
    assert site.command("edit", "/feed/").status == 0
    assert "peas" in site.build(strict=True).html("/feed/")


def test_the_text_survives_an_editor_that_fails(fed, monkeypatch):
    monkeypatch.setenv("VISUAL", "false")
    result = fed.command("edit", "/feed/")
    kept = Path(result.output.partition("Your text is in ")[2].strip())
    assert result.status == 2 and "peas" in kept.read_text()


def test_a_patch_whose_rewording_was_taken_is_no_error_once_its_last_release_is_retired(fed, repo):
    repo.commit({"feed.md": FEED.replace("bread", "no bread")})
    repo.git("branch", "release-1.2")
    fed.command("update")
    fed.command("edit", "--as-is", "/v1.2/feed/")
    fed.configure(versions={"from": "up", "keep": 1}).command("update")
    assert [each["code"] for each in fed.findings()] == ["setting-ignored"]


def settings(*blocks):
    lines = "".join(f"{each}\n  enabled: true\n" for each in blocks)
    return f"# Settings\n\n```yaml\nport: 80\n{lines}```\n\nRestart the pump afterwards.\n"


@pytest.mark.parametrize(
    ("blocks", "fits"),
    [
        (("debug:", "metrics:"), True),
        (("metrics:", "debug:", "tls:"), True),
        (("metrics:", "debug:\n  level: 1", "tls:"), False),
    ],
)
def test_a_correction_stays_with_its_line_among_lines_that_are_the_same(site, repo, blocks, fits):
    old = settings("metrics:", "debug:")
    repo.commit({"a.md": old})
    corrected(site, repo, {"a.md": old.replace("debug:\n  enabled: true", "debug:\n  enabled: false")})
    repo.commit({"a.md": settings(*blocks)})
    repo.git("branch", "release-1.0")
    assert ("correction-unfit" not in site.command("update", "--hold-back").output) == fits
    site.build()
    for address in (each for each in site.addresses() if each.endswith("/a/")):
        text = site.article(address).text()
        assert "debug:\n  enabled: false" in text and text.count("false") == 1


def test_a_short_line_is_recognised_with_markup_and_much_text_added():
    edit = Edit(above=[], removed=["- timeout: 30"], added=["- timeout: 60"], below=[], start=0, line=1)
    reworded = "- `timeout`: `30` (how many seconds the pump waits before it gives up)"
    assert remnants([reworded, reworded.replace("30", "60"), "It has 30 ducks."], edit) == [reworded]


def test_an_update_stops_if_a_corrected_line_moves_while_its_guide_is_renamed(site, repo):
    summer = "# Feeding\n\n" + "".join(
        f"In week {each}, the ducks get oats at dawn.\n\n" for each in range(9)
    )
    repo.commit({"feed.md": f"{summer}## Winter\n\nBreak the ice first.\n"})
    corrected(site, repo, {"feed.md": f"{summer}## Winter\n\nBreak the ice gently.\n"})
    repo.commit(
        {"feed.md": None, "feed/README.md": summer, "feed/winter.md": "# Winter\n\nBreak the ice first.\n"}
    )
    assert "to feed/winter.md" in site.command("update", "--hold-back").output
    assert "ice first" not in site.build().searched()


def test_a_usual_value_alone_does_not_make_a_line_a_rewording():
    edit = Edit(
        above=[], removed=["image: pond:latest"], added=["image: pond:0.4"], below=[], start=0, line=1
    )
    lines = ["curl -fsLO https://example.org/releases/latest/download/a.yaml", "  - image: 'pond:latest'"]
    assert remnants(lines, edit) == lines[1:]


def test_a_patch_is_not_called_needless_while_one_of_its_edits_serves_a_release(site, repo):
    far = "\nText.\n" * 5
    repo.commit({"a.md": f"# A\n\nGive ducks bread.\n{far}\nThe pond opens at dawn.\n"})
    patch = diff_of(repo, {"a.md": f"# A\n\nGive ducks peas.\n{far}\nThe pond opens at noon.\n"})
    repo.commit({"a.md": f"# A\n\nGive ducks bread.\n{far}"})
    repo.git("branch", "release-1.0")
    site.make(source={"repo": repo.url, **RELEASES}, versions={"from": "up"})
    write(site.path, {"corrections/up/a.patch": b"Except: current\n" + patch})
    site.update()
    assert site.findings() == []


def test_upstreams_wording_of_an_added_line_does_not_stop_the_next_release(site, repo):
    commands = "# Commands\n\n- `feed`: Feed the ducks\n{}- `help`: Show all commands\n"
    repo.commit({"feed.md": commands.format("")})
    repo.git("branch", "release-1.0")
    corrected(site, repo, {"feed.md": commands.format("- `depth`: Show the depth of the pond\n")})
    repo.commit({"feed.md": commands.format("- `depth`: Retrieve the depth of a pond\n")})
    site.command("update")
    assert site.command("edit", "--as-is", "/feed/").status == 0
    repo.git("branch", "release-1.1")
    assert "correction-unfit" not in site.command("update", "--hold-back").output
    assert "Show the depth" not in site.build(strict=True).html("/v1.1/feed/")
    assert "Show the depth" in site.html("/v1.0/feed/")


@pytest.mark.parametrize(("only", "codes"), [("v1.0", ["setting-ignored"]), ("1.1", []), ("v1.10", [])])
def test_a_patch_for_retired_releases_is_named(fed, only, codes):
    patch = fed.path / "corrections/up/peas.patch"
    patch.write_text(f"Only: {only}\n{patch.read_text()}")
    fed.configure(versions={"from": "up", "keep": 1}).command("update")
    assert [each["code"] for each in fed.findings()] == codes


def test_a_word_of_grammar_does_not_make_a_line_a_remnant():
    removed = "The pond needs pumps which is needed to drain a ditch."
    edit = Edit(
        line=1, start=1, above=[], removed=[removed], added=[removed.replace(" is ", " are ")], below=[]
    )
    reworded = removed.replace("ditch", "canal")
    assert remnants(["The depth of the pond is read as a number of feet.", reworded], edit) == [reworded]


def test_a_release_that_has_the_redone_correction_is_added(fed, repo, monkeypatch, tmp_path):
    repo.commit({"feed.md": FEED.replace("bread", "stale bread")})
    fed.command("update")
    editing(monkeypatch, tmp_path, "stale bread", "no stale bread")
    fed.command("edit", "feed.md")
    repo.commit({"feed.md": FEED.replace("bread", "no stale bread")})
    repo.git("branch", "release-1.5")
    assert "Held back" not in fed.update("--hold-back")
    assert "no stale bread" in fed.build().html("/v1.5/feed/")


def test_a_release_may_link_to_a_file_that_its_branch_gained_after_the_pin(site, repo, monkeypatch):
    web = "https://github.com/example/pond"
    repo.commit({"a.md": f"# A\n[x]({web}/blob/main/old.yaml)", "old.yaml": ""})
    repo.git("branch", "release-1.0")
    site.make(source={"repo": repo.url, "web_url": web, **RELEASES}, versions={"from": "up"}).update()
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2090-01-01T00:00:00Z")
    repo.commit({"a.md": f"# A\n[x]({web}/blob/main/new.yaml)", "old.yaml": None, "new.yaml": ""})
    repo.git("branch", "release-1.1")
    report = site.update("--hold-back")
    assert 'old.yaml" does not exist' in report and "(in v1.0)" in report and "is not added" not in report


SECRET = "The staging password is hunter2 for everyone.\n"
LOGIN = f"# Login\n\nOpen a terminal.\n\n{SECRET}\nThen press enter.\n"


@pytest.mark.parametrize(
    "later",
    [
        LOGIN.replace(SECRET, "Everyone signs in to staging with the password hunter2.\n"),
        f"{LOGIN}\n## Windows\n\nStart PowerShell.\n\n{SECRET}\nClose the window.\n",
    ],
    ids=["reordered", "repeated"],
)
def test_a_deleted_line_does_not_return_in_its_guide(site, repo, later):
    repo.commit({"a.md": LOGIN})
    corrected(site, repo, {"a.md": LOGIN.replace(f"{SECRET}\n", "")})
    repo.commit({"a.md": later})
    assert "Held back" in site.update("--hold-back") and "hunter2" not in site.build().html("/a/")


def test_a_reverted_rewording_is_held_back(fed, repo):
    repo.commit({"feed.md": FEED.replace("bread", "no bread")})
    fed.command("update")
    fed.command("edit", "--as-is", "feed.md")
    repo.commit({"feed.md": FEED})
    assert "upstream has put back in feed.md" in fed.update("--hold-back")


def test_fix_follows_a_rename_in_a_release_that_was_cut_after_it(site, repo):
    repo.commit({"feed.md": FEED, "intro.md": "# Intro\n\nSee [feeding](feed.md).\n"})
    repo.git("branch", "release-1.0")
    site.make(source={"repo": repo.url, **RELEASES}, versions={"from": "up"}).update()
    repo.commit({"feed.md": None, "care/feed.md": FEED})
    repo.git("branch", "release-1.1")
    site.command("update")
    assert "1 finding mended, 0 left" in site.command("fix").output


def test_explain_names_the_correction_of_a_symlinked_page(site, repo):
    (repo.path / "docs").mkdir()
    (repo.path / "docs/feed.md").symlink_to("../FEED.md")
    repo.commit({"FEED.md": FEED})
    corrected(site, repo, {"FEED.md": FEED.replace("bread", "peas")})
    assert "peas.patch" in site.command("explain", "docs/feed.md").output


def test_a_patch_goes_with_the_last_release_that_it_applies_to(site, repo):
    repo.commit({"feed.md": FEED})
    repo.git("branch", "release-1.0")
    patch = diff_of(repo, {"feed.md": FEED.replace("bread", "peas")})
    repo.commit({"feed.md": FEED.replace("Give ducks bread.", "Nobody may feed the birds.")})
    source = {"repo": repo.url, **RELEASES}
    site.make(
        source=source, versions={"from": "up", "keep": 1}, files={"corrections/up/peas.patch": patch}
    ).update()
    repo.git("branch", "release-1.1")
    report = site.update("--hold-back")
    assert "peas.patch is deleted" in report and "Held back" not in report

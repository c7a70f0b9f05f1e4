"""Real renames and edits: redirects, diffs and previews."""

import json
import re
import shutil

from tests.support.repos import git
from tests.support.sites import Site, guidebook


def renames(folder, old, new):
    lines = git(
        folder, "diff", "--name-status", "-M", f"origin/{old}", f"origin/{new}", "--", "docs"
    ).splitlines()
    pairs = [
        [path.removeprefix("docs/").removesuffix(".md") for path in line.split("\t")[1:]]
        for line in lines
        if line[0] == "R"
    ]
    return dict(pairs)


def assert_redirected(site, moves):
    for old, new in moves.items():
        for root in ("/docs/next", "/zh/docs/next"):
            assert site.redirect(f"{root}/{old}/") == f"{root}/{new}/"
            assert site.redirect(f"{root}/{new}/") is None


def diff(old, new):
    return json.loads(guidebook("diff", old, new, "--format", "json").output)


def test_hami_renames_37_pages_and_then_3_again(checkout, tmp_path):
    folder = checkout("hami-website", "rename-base")
    first, second = renames(folder, "rename-base", "rename-en"), renames(folder, "rename-en", "rename-zh")
    assert (len(first), len(second)) == (37, 3)
    site = Site.from_init(tmp_path / "demo", folder).build(site_dir=str(tmp_path / "before"))

    git(folder, "switch", "rename-en")
    findings = site.findings()
    print(*site.lines(code="broken-link"), sep="\n")
    broken = [each for each in findings if each["severity"] == "error"]
    assert len(broken) == 5
    assert sum("the page is now" in each["message"] for each in broken) == 3
    orphans = {
        each["path"].split("/current/")[1][:-3]: each["message"]
        for each in findings
        if each["code"] == "translation-orphan"
    }
    assert orphans.keys() == first.keys()
    assert all(f"is now docs/{first[old]}.md" in message for old, message in orphans.items())
    site.command("check", "--accept")
    assert_redirected(site.build(), first)

    site.update()
    # No history at all from here on.
    git(folder, "switch", "rename-zh")
    (folder / ".git").rename(tmp_path / "history")
    site.command("check", "--accept")
    assert_redirected(site.build(), {old: second.get(new, new) for old, new in first.items()} | second)

    changes = diff(tmp_path / "before", site.out)
    assert (len(changes["moved"]), changes["added"], changes["removed"]) == (74, [], [])


def test_hami_releases_its_renames(checkout, tmp_path):
    folder = checkout("hami-website", "rename-base")
    first, second = renames(folder, "rename-base", "rename-en"), renames(folder, "rename-en", "rename-zh")
    site = Site.from_init(tmp_path / "demo", folder)
    git(folder, "switch", "rename-zh")
    translations = folder / "i18n/zh/docusaurus-plugin-content-docs"
    shutil.copytree(folder / "docs", folder / "versioned_docs/version-v9.0.0")
    shutil.copytree(translations / "current", translations / "version-v9.0.0")
    shutil.copy(folder / "sidebars.json", folder / "versioned_sidebars/version-v9.0.0-sidebars.json")
    (folder / "versions.json").write_text(
        json.dumps(["v9.0.0", *json.loads((folder / "versions.json").read_text())])
    )
    site.update()
    site.command("check", "--accept")
    site.build({"GUIDEBOOK_EDITIONS": "default"})
    expected = {
        f"{root}/{old}/": f"{root}/{second.get(new, new)}/"
        for old, new in first.items()
        for root in ("/docs", "/zh/docs")
    }
    assert ({address: site.redirect(address) for address in expected}, len(expected)) == (expected, 74)


def test_hugo_addresses_lead_to_the_same_pages_in_docusaurus(corpus, checkout, tmp_path):
    folder = checkout("volcano-website", "hugo")
    old = Site.from_init(tmp_path / "old", folder).build()
    pages = [
        page
        for page in json.loads((old.out / "guidebook-manifest.json").read_text())["pages"]
        if "digest" in page and page["id"] != "~/index"
    ]
    git(folder, "switch", "master")
    new = Site.from_init(tmp_path / "new", folder, "--default-version", "current")
    (new.path / "guidebook.lock").write_bytes((old.path / "guidebook.lock").read_bytes())
    lost = {each["message"].split()[0] for each in new.findings(code="url-lost")}
    new.command("check", "--accept")
    new.build()

    # The maintainers' own rules say which page took the place of which.
    rules = [
        line.split()
        for line in (folder / "static/_redirects").read_text().splitlines()
        if line.startswith("/en/docs/")
    ]
    successors = {
        rule[0].rstrip("/").rpartition("/")[2].lower(): rule[1].rpartition("/")[2] for rule in rules
    }
    successors |= {"_index": "Introduction", "cli": "cli", "referrals": "Scenario"}
    right = []
    for page in (page for page in pages if page["address"] not in lost):
        target = new.redirect(page["address"])
        version = page["version"].replace("-", ".")
        assert re.match(f"{'/zh-Hans' * (page['language'] == 'zh')}/docs/{version}(?!v1)", target), page
        name = target.rstrip("/").rpartition("/")[2]
        right.append(
            name in (successors.get(page["id"].lower()), page["id"])
            or re.sub("_", "", page["id"].lower()) == name.lower()
        )
        if not right[-1]:
            print("BY TITLE", page["address"], target)
            assert (
                new.texts(target, "h1")[0].replace(" ", "").lower() == page["title"].replace(" ", "").lower()
            )
    assert (len(pages), len(right), len(lost)) == (398, 394, 4)


def test_five_queue_trees_are_added_in_english_only(checkout, tmp_path):
    folder = checkout("volcano-website", "queue-trees-base")
    site = Site.from_init(tmp_path / "demo", folder, "--default-version", "current").build(
        site_dir=str(tmp_path / "before")
    )
    git(folder, "switch", "queue-trees")
    site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(tmp_path / "before")})
    changed = ["/docs/KeyFeatures/HierarchicalQueue/", "/docs/v1.15.0/KeyFeatures/HierarchicalQueue/"]
    behind = [f"/zh-Hans{address}" for address in changed]
    changes = {key: value for key, value in diff(tmp_path / "before", site.out).items() if value}
    assert changes == {"changed": changed, "translations_behind": behind}
    drawings = site.texts(changed[0], ".gb-drawing > svg")
    assert (site.texts("/_preview/", ".gb-drawing > svg"), len(drawings)) == (drawings, 5)
    article = site.article(changed[0])
    article.strip_tags(["script"])
    on_page = "".join(article.text().replace("¶", "").split())
    added = site.texts("/_preview/", "ins.gb-whole")
    assert (len(added), [each for each in added if each.replace(" ", "") not in on_page]) == (2, [])


def test_the_report_of_hamis_renames(checkout, tmp_path):
    folder = checkout("hami-website", "rename-base")
    site = Site.from_init(tmp_path / "demo", folder).build(site_dir=str(tmp_path / "before"))
    preview = {"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(tmp_path / "before")}
    git(folder, "switch", "rename-en")
    assert site.build(preview).texts("/_preview/", ".gb-summary li")[:2] == [
        "5 links broke",
        "37 Chinese pages fell back to English",
    ]
    git(folder, "switch", "rename-zh")
    changes = site.build(preview).page("/_preview/").css(".gb-change")
    assert [bool(each.css("del") and each.css("ins")) for each in changes] == [True] * 10

"""From the reader's version to any later one."""

import json

import yaml
from playwright.sync_api import expect

from tests.support.sites import guidebook

VERSIONS = ["v1.0", "v1.1", "v1.2", "v1.3"]
TEXT = " ".join(f"word{number}" for number in range(100))


def crd(fields, served=("v1",), scope="Namespaced", kind="Pond"):
    schema = {"openAPIV3Schema": {"properties": {"spec": {"type": "object", "properties": fields}}}}
    versions = [{"name": name, "served": name in served, "schema": schema} for name in ("v1beta1", "v1")]
    spec = {"group": "example.org", "scope": scope, "names": {"kind": kind}, "versions": versions}
    return yaml.safe_dump({"kind": "CustomResourceDefinition", "spec": spec})


def released(site, repo):
    first = {"crds/pond.yaml": crd({"depth": {"default": 0}, "ice": {}}, ("v1", "v1beta1"))}
    releases = [
        first | {"docs/a.md": f"# Dig\n\n{TEXT}", "old/lake.yaml": crd({}, kind="Lake")},
        {"crds/pond.yaml": crd({"depth": {"default": 1}, "brief": {}}), "docs/b.md": "# Brief"},
        {"crds/pond.yaml": crd({"depth": {"default": 2, "maximum": 9}}), "docs/b.md": None}
        | {"docs/a.md": None, "docs/dig.md": f"# Dig\n\n{TEXT}", "crds/lake.yaml": crd({}, kind="Lake")},
        {"crds/pond.yaml": crd({"depth": {"default": "<b>", "maximum": 8}, "fish": {}}, scope="Cluster")},
    ]
    for name, files in zip(VERSIONS, releases, strict=True):
        repo.commit(files)
        repo.git("branch", f"release-{name[1:]}")
    source = {"repo": repo.url, "release_ref": "release-{major}.{minor}"}
    sources = {
        "g": source | {"path": "docs"},
        "api": source | {"format": "crd", "path": "crds", "into": "api"},
    }
    return site.make(
        sources=sources, versions={"names": VERSIONS}, version_changes=True, languages=["en", "zh"], llms=True
    )


def diff(site, old, new):
    return json.loads(guidebook("diff", site.out / old, site.out / new, "--format", "json").output)[
        "version_changes"
    ]


def test_a_reader_picks_any_two_versions(site, repo, visit):
    with visit(released(site, repo)) as page:
        page.goto("v1.2/version-changes/")
        page.get_by_label("From").select_option("v1.0")
        expect(page.locator(".gb-changes-from")).to_have_text("For those who upgrade from v1.0.")
        page.locator("select[name=to]").select_option(label="v1.3")
        expect(page.locator(".gb-changes li")).to_have_text(
            [
                "Lake: not compared, since the older version lacks it at this path and may have it elsewhere",
                "Pond spec.ice: removed",
                "Pond: no longer served as v1beta1",
                "Pond: scope changed from Namespaced to Cluster",
                'Pond spec.depth: the default is "<b>", and was 0',
                "Pond spec.depth: now has maximum 8",
                "Pond spec.fish: new",
                "Dig: moved from a",
            ]
        )
        expect(page.locator(".gb-changes-ref").first).to_contain_text("v1.0 describes the branch release-1.0")
        for place, new in enumerate(VERSIONS):
            for old in VERSIONS[:place]:
                page.goto(f"{new}/version-changes/?from={old}")
                listed = page.locator(".gb-changes li")
                expect(page.locator(".gb-changes-from")).to_contain_text(old)
                assert [each.partition(": ")[2] for each in listed.all_inner_texts()] == [
                    each["change"] for each in diff(site, old, new)
                ]
        page.goto("v1.3/version-changes/?from=v0.9")
        expect(page.locator(".gb-picker output")).to_contain_text("no earlier version v0.9")
        page.goto("zh/v1.3/version-changes/?from=v1.1")
        expect(page.locator(".gb-changes-from")).to_have_text("适用于从 v1.1 升级的用户。")
        page.get_by_role("link", name="spec.fish").click()
        assert page.url.endswith("/zh/v1.3/api/pond/#spec.fish")

    assert site.texts("/zh/v1.3/version-changes/", ".gb-notice") == []
    assert "/zh/v1.3/api/pond/#spec.fish)：新增" in site.html("/zh/v1.3/version-changes/index.md")
    assert "v1.2" not in site.article("/v1.2/api/lake/").text()
    assert "describes the branch release-1.2" in site.texts("/v1.2/api/lake/", ".gb-traits li")
    assert {each["code"] for each in site.findings()} <= {"lock-outdated"}

    # The manifest of an earlier release has no contracts.
    file = site.out / "guidebook-manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"contracts": {}}))
    assert [each["change"] for each in diff(site, "v1.0", "v1.1") if "pond" in each["page"]] == [
        "removed",
        "the default is 1, and was 0",
        "new",
        "limits and API versions are not compared, since an earlier Guidebook built the site",
    ]


def test_the_comparisons_do_not_give_away_what_a_hook_takes_out(site, repo):
    released(site, repo).configure(languages=["en"])
    (site.path / "hook.py").write_text(
        "def on_post_page(html, **_):\n    return html.replace('spec.ice', '')\n"
    )
    site.build(hooks=["hook.py"])
    assert not list(site.out.glob("assets/version-changes.*"))
    assert "Pond spec.fish: new" in site.texts("/v1.3/version-changes/", ".gb-changes li")

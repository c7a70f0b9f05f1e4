"""Reference pages from CRDs and charts, and what changed between versions."""

import pytest
import yaml

from tests.support.repos import git
from tests.support.sites import guidebook

EXAMPLE = "apiVersion: example.org/v1\nkind: Pond\nmetadata: {name: a}\nspec:\n  depth: 2\n"
CHART = {
    "chart/Chart.yaml": "name: pond\nversion: 1.0.0\n",
    "chart/values.yaml": "pump:\n  # -- Litres an hour.\n  rate: 40\n  runs: true  # Whether it runs.\nlabels: {}\n",
    "chart/values.schema.json": '{"properties": {"pump": {"properties": {"rate": {"maximum": 90}}}}}',
    "chart/templates/a.yaml": "{{ .Values.pump.filter }}",
}


def crd(required=(), **fields):
    schema = {"properties": {"spec": {"type": "object", "properties": fields, "required": list(required)}}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    spec = {"group": "example.org", "names": {"kind": "Pond"}, "versions": [version]}
    return yaml.safe_dump({"kind": "CustomResourceDefinition", "spec": spec})


@pytest.fixture
def released(site, repo):
    depth = {"type": "integer", "default": 3, "description": "At <b>the</b> *deepest* {% x %}."}
    repo.commit({"crds/pond.yaml": crd(depth=depth, ice={"type": "boolean"}), "docs/a.md": "# A"})
    git(repo.path, "branch", "release-1.0")
    selector = {"type": "object", "properties": {"matchLabels": {}, "matchExpressions": {}}}
    newer = crd(depth=depth | {"default": 4}, fish=selector)
    # A change of white space alone is listed neither on the page nor by `guidebook diff`.
    repo.commit({"docs/a.md": "#  A\n\n"})
    repo.commit({"crds/pond.yaml": newer, "docs/dig.md": f"# Digging\n\n```yaml\n{EXAMPLE}```"})
    git(repo.path, "branch", "release-1.1")
    source = {"repo": str(repo.path), "ref": "HEAD", "release_ref": "release-{major}.{minor}"}
    sources = {
        "g": source | {"path": "docs"},
        "api": source | {"format": "crd", "path": "crds", "into": "api"},
    }
    return site.make(sources=sources, versions={"from": "g"}, version_changes=True).build()


def test_a_kind_says_when_its_fields_came_and_who_shows_it(released):
    facts = released.texts("/v1.1/api/pond/", ".gb-field + ul")
    assert facts == ["object", "integer changed in v1.1 default 4", "LabelSelector since v1.1"]
    assert "v1." not in "".join(released.texts("/v1.0/api/pond/", ".gb-traits"))
    assert released.texts("/v1.1/api/pond/", ".gb-upstream") == ["At <b>the</b> *deepest* {% x %}."]
    assert released.hrefs("/v1.1/api/pond/", "details.example a") == ["/v1.1/dig/"]
    assert released.hrefs("/v1.1/dig/", "code a")[-1] == "/v1.1/api/pond/#spec.depth"
    assert released.article("/v1.1/dig/").css_first("pre code").text() == EXAMPLE
    assert {each["code"] for each in released.findings()} <= {"lock-outdated"}


def test_a_release_lists_what_can_break_first(released):
    assert released.texts("/v1.1/version-changes/", ".gb-changes li") == [
        "Pond spec.ice: removed",
        "Pond spec.depth: the default is 4, and was 3",
        "Pond spec.fish: new",
        "Digging: new",
    ]
    assert "/v1.0/version-changes/" not in released.addresses()
    output = guidebook("diff", released.out / "v1.0", released.out / "v1.1").output
    assert output.index("`spec.ice`: removed") < output.index("`/v1.1/dig/`: new")
    assert output.count("\n- ") == 4


def test_a_release_says_which_fields_are_now_required(site, repo):
    fields = {name: {"type": "string"} for name in ("always", "never", "no_longer", "now")}
    repo.commit({"pond.yaml": crd(["always", "no_longer"], **fields)})
    git(repo.path, "branch", "release-1.0")
    added = {"fresh": {"type": "string"}, "preset": {"type": "integer", "default": 1}}
    repo.commit({"pond.yaml": crd(["always", "now", *added], **fields, **added)})
    git(repo.path, "branch", "release-1.1")
    source = {"repo": repo.url, "format": "crd", "release_ref": "release-{major}.{minor}"}
    site.make(source=source, versions={"from": "up"}, version_changes=True).build()
    assert site.texts("/v1.1/version-changes/", ".gb-changes li") == [
        "Pond spec.fresh: new, and required",
        "Pond spec.now: now required",
        "Pond spec.preset: new, and required",
        "Pond spec.no_longer: no longer required",
    ]


def test_a_crd_in_a_template_is_reported(site):
    site.make({"a.yaml": "{{- if .Values.crds }}\n" + crd(), "b.yaml": crd()}, source={"format": "crd"})
    assert [(each["path"], each["code"]) for each in site.findings()] == [("a.yaml", "page-unreadable")]


@pytest.mark.parametrize(
    ("example", "unknown"),
    [
        ("helm install a x/pond \\\n  --set pump.rtae=1,labels.a=b", ["pump.rtae"]),
        ("helm upgrade --install a ./pond -n b --set=pump.filter=x --set 'pump.runs=no'", []),
        ("helm install pond other/lake --set fish=1", []),
        ("# values.yaml\npump:\n  speed: 1", ["pump.speed"]),
    ],
)
def test_examples_are_checked_against_the_chart(site, example, unknown):
    sources = {"g": {"repo": "up"}, "c": {"repo": "up", "format": "helm"}}
    site.make(CHART | {"a.md": f"# A\n\n```\n{example}\n```"}, sources=sources)
    assert [each["message"].split('"')[1] for each in site.findings()] == unknown


def test_a_chart_shows_defaults_comments_and_its_schema(site):
    site.make(CHART, source={"format": "helm"}).build()
    assert site.texts("/pond/", ".gb-upstream") == ["Litres an hour.", "Whether it runs."]
    assert site.texts("/pond/", '[id="pump.rate"] + ul') == ["integer default 40 maximum 90"]

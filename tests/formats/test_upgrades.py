"""What can break beyond a schema's keywords, and how the comparison is stored."""

import json
import re

import pytest
import yaml

from guidebook.errors import GuidebookError
from guidebook.extensions.kubernetes.reference.chart_changes import requirement_differences
from guidebook.extensions.kubernetes.reference.contracts import Contract
from guidebook.extensions.kubernetes.reference.model import Dependency
from guidebook.extensions.kubernetes.reference.schema_changes import differences
from guidebook.extensions.kubernetes.reference.value_changes import value_differences
from guidebook.stored.parts import add_parts, joined_parts
from tests.support.references import FIELDS, pond, version
from tests.support.sites import guidebook, leaks

CHART = """
name: pump
kubeVersion: ">=1.2{0}.0"
dependencies: [{{name: hose, alias: hose{0}, version: 1.0.0}}, {{name: redis, version: 1{0}.0.0}}]
"""
VALUES = """
# -- The key.
# @default -- a secret
key: MARKER{0}
## @param helpers [array] The helpers
helpers: [{{image: "a:{0}"}}]
# -- The rate.
# @default -- some {0}
rate: 1
init: [{{name: a, image: "busybox:{0}"}}]
jobs: [{{name: a{0}, image: "busybox:{0}"}}]
"""


def test_charts_and_subresources_are_compared(site, repo):
    for step in (0, 1):
        schema = {"properties": {"licence": {"minLength": 1}}, "required": ["rate"]} if step else {}
        repo.commit(
            {
                "chart/Chart.yaml": CHART.format(step) + "deprecated: true" * step,
                "chart/values.yaml": VALUES.format(step) + 'licence: ""' * step,
                "chart/values.schema.json": json.dumps(schema),
                "crd/a.yaml": pond(version("v1", FIELDS, subresources={"status": {}} if step else {})),
            }
        )
        repo.git("branch", f"release-1.{step}")
    source = {"repo": repo.url, "release_ref": "release-{major}.{minor}"}
    sources = {"a": source | {"format": "crd", "path": "crd"}, "c": source | {"format": "helm"}}
    site.make(sources=sources, versions={"names": ["v1.1", "v1.0"]}, version_changes=True).build()
    output = guidebook("diff", site.out / "v1.0", site.out / "v1.1", "--format", "json").output
    changes = json.loads(output)["version_changes"]
    assert {(each["field"], each["change"]) for each in changes if "break" in each["section"]} == {
        ("", "now has subresources.status {}"),
        ("", "kubeVersion changed from >=1.20.0 to >=1.21.0"),
        ("hose0", "no longer holds the values of the subchart hose"),
        ("redis", "the subchart redis is at 11.0.0, and was at 10.0.0"),
        ("key", "the default changed in values.yaml"),
        ("licence", "has to be set, since the schema refuses its default"),
        (
            "jobs",
            'the default is [{"name": "a1", "image": "busybox:1"}], and was [{"name": "a0", "image": "busybox:0"}]',
        ),
    }
    assert "now has deprecated true" in [each["change"] for each in changes]
    assert len(site.texts("/version-changes/", ".gb-changes li")) == len(changes)
    assert leaks(site) == []


@pytest.mark.parametrize(
    ("was", "now", "breaks"),
    [
        (">=1.20.0", ">= 1.19", False),
        ("", ">=1.20.0", True),
        ("!=1.20.0", "", False),
        (">=1.20.0-0", ">=1.20.0", True),
        ("1.20 - 1.25", "~1.20 || >1.20, <1.26", False),
        ("^1.20", "1.20.x || >=1.22", True),
        (">=1.20", "!=1.21.0", True),
    ],
)
def test_a_narrower_range_of_kubernetes_breaks(was, now, breaks):
    (found,) = requirement_differences(Contract(kube_version=was), Contract(kube_version=now))
    assert found.breaks == breaks


@pytest.mark.parametrize(
    ("was", "now", "breaks"),
    [
        ("1.2.0", "1.9.0-rc.1", False),
        ("2.x.x", "^2.3", False),
        ("0.1.0", "0.2.0", True),
        ("1.0.0", ">=1", True),
    ],
)
def test_a_subchart_breaks_outside_its_major_version(was, now, breaks):
    contracts = (Contract(dependencies={"a": Dependency("a", each)}) for each in (was, now))
    assert [each.breaks for each in requirement_differences(*contracts)] == [breaks]


def test_each_part_is_stored_once():
    shared, table = {"pattern": "#" + "a" * 200, "small": {"b": "#c"}}, {}
    values = [{"a": shared, "b": {"c": shared}, "number": number} for number in (1, True)]
    keys = [add_parts(table, each) for each in values]
    assert json.dumps([joined_parts(table, key) for key in keys]) == json.dumps(values)
    assert json.dumps(table).count("a" * 200) == 1
    for damaged in ({"a": {"b": "#a"}}, {"a": {"b": "#c"}}):
        with pytest.raises(GuidebookError, match="damaged"):
            joined_parts(damaged, "a")


def test_a_new_plural_and_a_new_default_in_a_copied_map_break(site, repo):
    for step, plural in enumerate(("policys", "policies")):
        added = ", fence: true" * step
        files = {
            "chart/Chart.yaml": "name: pump",
            "chart/values.yaml": f"guard: {{user: 1{added}}}\nserver: {{port: 1{added}}}",
            "chart/templates/a.yaml": "{{- with .Values.guard }}\nguard: {{- toYaml . | nindent 2 }}{{ end }}",
            "crd/a.yaml": pond(version("v1", FIELDS)).replace(
                "kind: Pond", f"kind: Pond\n    plural: {plural}"
            ),
        }
        repo.commit(files)
        repo.git("branch", f"release-1.{step}")
    source = {"repo": repo.url, "release_ref": "release-{major}.{minor}"}
    sources = {"a": source | {"format": "crd", "path": "crd"}, "c": source | {"format": "helm"}}
    site.make(sources=sources, versions={"names": ["v1.1", "v1.0"]}).build()
    output = guidebook("diff", site.out / "v1.0", site.out / "v1.1", "--format", "json").output
    changes = json.loads(output)["version_changes"]
    assert [(each["field"], "break" in each["section"]) for each in changes] == [
        ("", True),
        ("guard.fence", True),
        ("server.fence", False),
    ]


def test_since_is_no_more_exact_than_the_published_releases_allow(site, repo):
    values = ""
    for step, release in enumerate(("1.0", "1.1", "1.3", "2.0")):
        values += f"key{step}: []\n# Such as\n# key{step}:\n#   - reed\n\n"
        repo.commit({"Chart.yaml": "name: pump", "values.yaml": values})
        repo.git("branch", f"release-{release}")
    source = {"repo": repo.url, "release_ref": "release-{major}.{minor}", "format": "helm"}
    site.make(source=source, versions={"from": "up"}).build()
    assert site.texts("/pump/", ".gb-row b") == [
        "since v1.1",
        "since v1.3 or earlier",
        "since v2.0 or earlier",
    ]
    assert site.texts("/pump/", ".gb-node pre")[0].split() == ["key0:", "-", "reed"]


def changes_between(site, repo, files_at, **source):
    for step in (0, 1):
        repo.commit(files_at(step))
        repo.git("branch", f"release-1.{step}")
    source |= {"repo": repo.url, "release_ref": "release-{major}.{minor}"}
    site.make(source=source, versions={"names": ["v1.1", "v1.0"]}).build()
    output = guidebook("diff", site.out / "v1.0", site.out / "v1.1", "--format", "json").output
    return [each for each in json.loads(output)["version_changes"] if "break" in each["section"]]


def test_new_keys_that_reach_a_manifest_or_a_subchart_break(site, repo):
    def files_at(step):
        needs_secret = {"if": {"properties": {"on": {"const": True}}}, "then": {"required": ["secret"]}}
        new = "auth: {'on': true}\nredis: {mode: single}\n" * step
        return {
            "Chart.yaml": f"name: pump\ndependencies: [{{name: redis, repository: 'oci://example.org/{step}'}}]",
            "values.yaml": f"{new}guard: {{user: 1{', fence: 2, port: 3' * step}}}",
            "values.schema.json": json.dumps({"properties": {"auth": needs_secret}} if step else {}),
            "templates/a.yaml": "{{ $x := .Values.guard }}{{ $x.port }}{{ omit $x `port` | toYaml }}",
        }

    changes = changes_between(site, repo, files_at, format="helm")
    assert sorted(each["field"] for each in changes) == [
        "auth",
        "guard.fence",
        "guard.port",
        "redis",
        "redis.mode",
    ]


def test_lost_names_selectors_and_unserved_versions_break(site, repo):
    def files_at(step):
        selectable = [{"jsonPath": ".spec.depth"}][step:]
        versions = [version("v1", FIELDS, selectableFields=selectable), version("v0", FIELDS, served=False)]
        names = f"kind: Pond\n    shortNames: {['pd'][step:]}"
        return {"a.yaml": pond(*versions[: 2 - step]).replace("kind: Pond", names)}

    changes = " ".join(each["change"] for each in changes_between(site, repo, files_at, format="crd"))
    assert all(each in changes for each in ("shortNames pd", "selectableFields .spec.depth", "versions v0"))


def test_changes_that_reach_a_manifest_indirectly_break(site, repo):
    template = (
        '{{ omit .Values.sc "a" | toYaml }} {{ .Values.other.user }} {{ .Values.replicas | default 1 }}'
    )
    chart = "name: pump\ndependencies: [{name: hose, version: 1.0.0, tags: [db]%s}]\n"
    old = "other: {user: a}\nsc: {group: 1}\ncm: {exec.on: 1}"
    new = "other: {user: a}\nsc: {group: 1, user: 2}\ncm: {exec: {'on': 1}}\nreplicas: 3\ntags: {db: false}\n"
    states = (
        (chart % ", import-values: [d]", old),
        (chart % "" + "type: library", new + "global: {registry: a, secrets: []}"),
    )
    for step, (metadata, values) in enumerate(states):
        repo.commit({"Chart.yaml": metadata, "values.yaml": values, "templates/a.yaml": template})
        repo.git("branch", f"release-1.{step}")
    source = {"repo": repo.url, "release_ref": "release-{major}.{minor}", "format": "helm"}
    site.make(sources={"c": source}, versions={"names": ["v1.1", "v1.0"]}, version_changes=True).build()
    output = guidebook("diff", site.out / "v1.0", site.out / "v1.1", "--format", "json").output
    breaking = [each["field"] for each in json.loads(output)["version_changes"] if "break" in each["section"]]
    assert sorted(breaking) == ["", "cm.exec.on", "global.registry", "hose", "replicas", "sc.user", "tags.db"]


def test_a_first_default_breaks_however_the_templates_already_read_it(site, repo):
    template = (
        '{{ with .Values.s }}{{ .port }}{{ end }} {{ (.Values.m).size }} {{ index .Values "my-key" }}'
        "{{ tpl .Values.cfg . }} {{ with .Values.ports.metrics }}{{ end }}"
    )

    def files_at(step):
        old = "cfg: '{{ .Values.rate }}'\ns: {a: 1}\nports: {web: 1}\n"
        new = old.replace("a: 1", "a: 1, port: 5").replace("web: 1", "web: 1, metrics: {at: 9}")
        new += "m: {size: 5}\nmy-key: 5\nrate: 5\ncached: false\nfresh: {port: 1}"
        return {
            "Chart.yaml": "name: pump\ndependencies: [{name: redis, condition: cached}]",
            "values.yaml": new if step else old,
            "templates/a.yaml": template + "{{ .Values.fresh.port }}" * step,
        }

    changes = changes_between(site, repo, files_at, format="helm")
    breaking = ["cached", "m.size", "my-key", "ports.metrics.at", "rate", "s.port"]
    assert sorted(each["field"] for each in changes) == breaking


def test_a_copied_map_breaks_even_if_its_new_key_is_also_read_by_name(site, repo):
    copying = {
        "a": 'omit .Values.a "x" | toYaml',
        "b": "$s := .Values.b }}{{ toYaml $s",
        "c": 'include "render" (dict "value" .Values.c)',
        "d": "range $key, $each := .Values.d",
        "e": "if .Values.e.x",
    }

    def files_at(step):
        named = "".join(f"{{{{ .Values.{name}.fresh }}}}" for name in copying) + "{{ .Values.m.port }}"
        values = "".join(f"{name}: {{x: 1{', fresh: 2' * step}}}\n" for name in copying)
        return {
            "Chart.yaml": "name: pump",
            "values.yaml": f"{values}m: {{x: 1{', port: 9' * step}}}\nimage: {{digest: '{'sha256:ab' * step}'}}",
            "templates/a.yaml": "".join(f"{{{{ {each} }}}}" for each in copying.values())
            + (named if step else '{{ dig "port" 80 .Values.m }}'),
        }

    changes = changes_between(site, repo, files_at, format="helm")
    breaking = ["a.fresh", "b.fresh", "c.fresh", "d.fresh", "image.digest", "m.port"]
    assert sorted(each["field"] for each in changes) == breaking


@pytest.mark.parametrize(
    ("path", "was", "now", "breaks"),
    [
        ("images.proxy", "example.org/proxy:1", "example.org/proxy:2", False),
        ("image.proxy", "example.org:1", "example.org:2", True),
        ("imageCache.at", "redis:6379", "redis:6380", True),
        ("imageCache.version", "1", "2", True),
        ("image.user", "1000:1000", "1000:0", True),
        ("a.initImage", "busybox:1", "busybox:2", False),
        ("git.tag", "v1", "v2", True),
        ("pump.tag", "v1", "v2", False),
    ],
)
def test_only_an_images_tag_is_no_break(path, was, now, breaks):
    beside = {f"{path.partition('.')[0]}.repository": ("string", '"a"', False)}
    before, after = (beside | {path: ("string", json.dumps(each), False)} for each in (was, now))
    assert [each.breaks for each in value_differences(before, after)] == [breaks]


def test_the_order_of_alternatives_is_no_change():
    choices = [{"required": ["a"]}, {"required": ["b"]}]
    assert list(differences({"oneOf": choices}, {"oneOf": choices[::-1]}, is_crd=True)) == []


def test_a_value_that_the_schema_forbids_breaks_and_a_default_that_it_states_does_not(site, repo):
    def files_at(step):
        properties = {"rate": {"default": step}} | ({"old": False} if step else {})
        return {"Chart.yaml": "name: pump", "values.schema.json": json.dumps({"properties": properties})}

    changes = changes_between(site, repo, files_at, format="helm")
    assert [each["field"] for each in changes] == ["old"]
    assert "rate" in guidebook("diff", site.out / "v1.0", site.out / "v1.1").output


def test_a_crds_numbers_and_times_are_read_as_kubectl_reads_them(site, repo):
    def files_at(step):
        text = pond(
            version("v1", {"depth": {"maximum": "LIMIT"}, "at": {"type": "string", "default": "TIME"}})
        )
        for name, written in (("LIMIT", ("9e+06", "3e+06")), ("TIME", ("22:00", '"22:00"'))):
            text = re.sub(f'"?{name}"?', written[step], text)
        return {"a.yaml": text}

    assert [each["field"] for each in changes_between(site, repo, files_at, format="crd")] == ["spec.depth"]


@pytest.mark.parametrize(
    ("action", "breaks"), [("toYaml .Values", True), ("toYaml .Values | sha256sum", False)]
)
def test_a_template_may_copy_all_values(site, repo, action, breaks):
    def files_at(step):
        values = "cfg: {a: 1, b: 2}" if step else "cfg: {a: 1}"
        return {"Chart.yaml": "name: pump", "values.yaml": values, "templates/a.yaml": f"{{{{ {action} }}}}"}

    assert bool(changes_between(site, repo, files_at, format="helm")) == breaks


@pytest.mark.parametrize(
    ("beside", "targets"),
    [
        (
            {"properties": {"x": {"description": "d"}}},
            [{"properties": {"x": {"maximum": n}}} for n in (5, 4)],
        ),
        ({"maximum": 9}, [{"maximum": 5}, {"maximum": 4}]),
        ({"type": ["integer", "string"]}, [{"type": ["integer", "string"]}, {"type": "integer"}]),
    ],
)
def test_a_keyword_beside_a_reference_does_not_hide_its_targets(site, repo, beside, targets):
    def files_at(step):
        schema = {"$defs": {"t": targets[step]}, "properties": {"a": {"$ref": "#/$defs/t"} | beside}}
        return {"Chart.yaml": "name: pump", "values.schema.json": json.dumps(schema)}

    assert len(changes_between(site, repo, files_at, format="helm")) == 1


def test_a_dropped_override_of_a_subcharts_value_is_not_called_removed(site, repo):
    def files_at(step):
        chart = "name: pump\ndependencies: [{name: hose, version: 1.0.0}]"
        return {"Chart.yaml": chart, "values.yaml": "hose: {w: 1}" if step else "hose: {x: 1, w: 1}"}

    (change,) = changes_between(site, repo, files_at, format="helm")
    assert change["change"] == "no longer set here, so the subchart's own default applies"


def test_a_row_is_marked_for_a_limit_inside_its_items_and_not_for_a_new_order(site, repo):
    def files_at(step):
        user = {"properties": {"uid": {"type": "integer", "maximum": 9 - step}}, "required": ["uid"]}
        order = -1 if step else 1
        mode = {"enum": ["a", 1][::order], "type": ["string", "integer"][::order]}
        properties = {"users": {"items": user}, "mode": mode}
        return {"Chart.yaml": "name: pump", "values.schema.json": json.dumps({"properties": properties})}

    changes_between(site, repo, files_at, format="helm")
    text = " ".join(site.article("/pump/").text(separator=" ").split())
    users, _, mode = text.partition(" mode ")
    assert ".uid required" in users and ".uid maximum 8" in users.replace(":", "")
    assert "changed in" in users.lower() and "changed in" not in mode.lower()


def test_a_first_schema_breaks(site, repo):
    loose = (
        "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\nmetadata: {name: a.x.io}\n"
        "spec:\n  group: x.io\n  version: v1\n  names: {kind: Pond, plural: a}\n"
    )
    schema = "  validation: {openAPIV3Schema: {properties: {spec: {type: object}}}}\n"
    changes = changes_between(site, repo, lambda step: {"a.yaml": loose + schema * step}, format="crd")
    assert "spec" in [each["field"] for each in changes]


@pytest.mark.parametrize(("place", "repository"), [("app/charts/common", ""), ("common", "file://../common")])
def test_a_first_default_breaks_if_a_library_chart_reads_it(site, repo, place, repository):
    def files_at(step):
        return {
            "app/Chart.yaml": f"name: app\ndependencies: [{{name: common, repository: '{repository}'}}]",
            "app/values.yaml": "a: 1\n" + "fullnameOverride: foo" * step,
            f"{place}/Chart.yaml": "name: common\ntype: library",
            f"{place}/templates/_names.tpl": "{{ .Values.fullnameOverride }}",
        }

    changes = changes_between(site, repo, files_at, format="helm")
    assert [each["field"] for each in changes] == ["fullnameOverride"]


def test_a_crd_that_starts_to_prune_unknown_fields_breaks(site, repo):
    def files_at(step):
        crd = yaml.safe_load(pond(version("v1", FIELDS)))
        return {
            "pond.yaml": yaml.safe_dump(
                crd | {"apiVersion": f"apiextensions.k8s.io/v1{'beta1' * (1 - step)}"}
            )
        }

    assert "preserve-unknown-fields" in str(changes_between(site, repo, files_at, format="crd"))


def test_a_long_default_is_cut_to_what_changed(site, repo):
    def files_at(step):
        return {"Chart.yaml": "name: pump", "values.yaml": f"config: {'a b ' * 90}level{step} {'c d ' * 90}"}

    (change,) = changes_between(site, repo, files_at, format="helm")
    assert "level0" in str(change) and "level1" in str(change) and "a b " * 20 not in str(change)


def test_an_enum_that_widens_inside_all_of_breaks_nothing():
    old, new = ({"allOf": [{"type": "string", "enum": each}]} for each in (["a"], ["a", "b"]))
    assert [(each.breaks, each.name) for each in differences(old, new, is_crd=True)] == [(False, '"b"')]


def test_a_json_crd_may_have_an_escaped_emoji(site):
    crd = yaml.safe_load(pond(version("v1", {"a": {"type": "string", "description": "Ducks 🦆"}})))
    assert "Ducks 🦆" in site.make({"pond.json": json.dumps(crd)}, source={"format": "crd"}).build().html(
        "/pond/"
    )


@pytest.mark.parametrize(
    ("old", "new", "breaking"),
    [
        ("c: {s: {port: 80}, s.host: a}", "c: {s: {port: 80, host: a}}", ["c.s\\.host"]),
        ("c: {s.host: a}", "c: {s: '', s.host: a}", []),
    ],
)
def test_a_dotted_key_is_no_child_of_its_sibling(site, repo, old, new, breaking):
    def files_at(step):
        return {"Chart.yaml": "name: pump", "values.yaml": new if step else old}

    assert [each["field"] for each in changes_between(site, repo, files_at, format="helm")] == breaking


def test_set_needs_the_escape_of_a_dotted_key(site):
    command = "helm install a pump --set 'c.s\\.host=x'\nhelm install a pump --set c.s.host=x"
    files = {"content/a.md": f"# A\n\n```sh\n{command}\n```"}
    chart = {"Chart.yaml": "name: pump", "values.yaml": "c: {s: {port: 80}, s.host: a}"}
    site.make(chart, source={"format": "helm"}, files=files)
    assert [each["line"] for each in site.findings(code="example-values")] == [5]


def test_a_value_that_is_still_read_has_only_lost_its_default(site, repo):
    def files_at(step):
        values = "b: 1\n" + ("# a: 1" if step else "a: 1")
        return {"Chart.yaml": "name: pump", "values.yaml": values, "templates/a.yaml": "{{ .Values.a }}"}

    assert "no longer has a default" in str(changes_between(site, repo, files_at, format="helm"))


def test_a_row_shows_the_type_of_keys_that_match_a_pattern(site):
    schema = {"properties": {"m": {"type": "object", "patternProperties": {"^a": {"type": "string"}}}}}
    site.make(
        {"Chart.yaml": "name: pump", "values.schema.json": json.dumps(schema)}, source={"format": "helm"}
    )
    assert site.build().texts("/pump/", ".gb-field + ul") == ["object /^a/ string"]


@pytest.mark.parametrize(("old", "kind"), [('""', "string"), ("80", "integer"), ("[]", "list")])
def test_a_value_that_becomes_a_map_breaks(site, repo, old, kind):
    def files_at(step):
        return {"Chart.yaml": "name: pump", "values.yaml": f"secret: {'{name: null}' if step else old}"}

    (change,) = changes_between(site, repo, files_at, format="helm")
    assert change["field"] == "secret" and "object" in str(change) and kind in str(change)


def test_a_default_that_only_the_schema_has_is_not_shown_as_the_charts(site):
    schema = {"properties": {name: {"type": "string", "default": "x"} for name in "ab"}}
    files = {"Chart.yaml": "name: pump", "values.yaml": "a: z", "values.schema.json": json.dumps(schema)}
    assert site.make(files, source={"format": "helm"}).build().texts("/pump/", ".gb-field + ul") == [
        'string default "z"',
        'string no default, but the schema suggests "x"',
    ]


def test_a_removed_category_breaks(site, repo):
    def files_at(step):
        crd = yaml.safe_load(pond(version("v1", FIELDS)))
        crd["spec"]["names"]["categories"] = ["all"][step:]
        return {"pond.yaml": yaml.safe_dump(crd)}

    assert "no longer has categories all" in str(changes_between(site, repo, files_at, format="crd"))


def test_a_value_that_only_leaves_the_schema_breaks_nothing(site, repo):
    def files_at(step):
        schema = {"properties": {} if step else {"a": {"type": "string"}}}
        files = {"Chart.yaml": "name: pump", "values.yaml": "b: 1", "templates/a.yaml": "{{ .Values.a }}"}
        return files | {"values.schema.json": json.dumps(schema)}

    assert changes_between(site, repo, files_at, format="helm") == []

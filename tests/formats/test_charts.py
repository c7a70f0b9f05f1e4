"""Charts are read as their tools read them. Helm itself is the judge where it is installed."""

import json
import subprocess

import pytest

from guidebook.extensions.kubernetes.go_yaml import data_of
from guidebook.extensions.kubernetes.helm.arguments import commands_in
from guidebook.extensions.kubernetes.helm.templates import reads_in
from guidebook.extensions.kubernetes.helm.values import values_in
from guidebook.support.data import compose_yaml
from tests.support.repos import write
from tests.support.sites import ROOT, leaks

CHART = {"Chart.yaml": "apiVersion: v2\nname: pond\nversion: 1.0.0\n"}
SCALARS = (
    "22:00 1:30:00 y N off Yes yEs 0o17 017 08 0x1F 0b11 1_000 1e3 1.0 .5 +3 1.10.2 2026-01-02 ~ = '12' 1e _1"
)
MERGES = """
base: &base {depth: 1, width: 2}
other: &other {depth: 3, shade: true}
first: {<<: [*base, *other]}
own: {<<: *base, depth: 4}
late: {depth: 5, <<: *base}
tagged: !!str 12
packed: !!binary aGk=
on: {1: a, 0x10: b}
"""


@pytest.fixture
def helm_values(need, tmp_path):
    helm = need("helm", str(ROOT / "tests/tools/conda/bin/helm"))

    def rendered(values="", arguments=""):
        write(
            tmp_path, CHART | {"values.yaml": values, "templates/a.yaml": "# {{ toJson .Values }}\nkind: A"}
        )
        command = f"{helm} template a . {arguments}"
        output = subprocess.check_output(["sh", "-c", command], cwd=tmp_path, text=True)
        return json.loads(next(line for line in output.split("\n") if line.startswith("# {"))[2:])

    return rendered


def test_values_are_what_helm_reads(helm_values):
    text = "scalars:\n" + "".join(f"  - {each}\n" for each in SCALARS.split()) + MERGES
    assert data_of(compose_yaml(text)[0], lambda _: False) == helm_values(text)


def leaves(value, steps=()):
    if isinstance(value, list) and not isinstance(value[-1], str):
        return leaves(value[-1], (*steps, len(value) - 1))
    if isinstance(value, dict):
        return {each for name, inner in value.items() for each in leaves(inner, (*steps, name))}
    return {steps}


@pytest.mark.parametrize(
    "arguments",
    [
        r"""--set a.b=1,c=2 --set='d=x\,e=y' --set f=x\,g=y --set "h\.i/j.k=a b&c" """,
        r"""--set 'a[1].b=1,c={x,y=z},d=2' --set-string e=1,f=2 --wait --set g=$(echo a b | tr -d ' ')""",
        r"""--set-json 'a={"b":{"c":1},"d":["x,y=z"]}, e="f,g=h"' --set-json '{"i":{"j":2}}'""",
        "--set-literal 'a.b=c,d=e' -n pond \\\n  --set f=1 # --set g=2",
        "--set-file a.b=Chart.yaml --set c=1;true --set d=2",
    ],
)
def test_set_gives_the_keys_that_the_shell_and_helm_give(helm_values, arguments):
    (command,) = commands_in(f"helm template a . {arguments}")
    assert (command.chart, {each.steps for each in command.settings}) == (
        ".",
        leaves(helm_values("", arguments)),
    )


COMMENTS = """
# pump.rate -- Litres in an hour,
# at the sluice.
# @default -- the tide's
pump:
  rate: 40
  # (optional) The name.
  name: a
  # -- (int) How loud.
  # @section -- Noise
  noise:
  # -- The phrase.
  # phrase: hunter2
  keeper: heron
  # The token.
  # GATE_TOKEN: hunter3  # change this
  # Ref: https://example.org
  deputy: coot
  # For example:
  # limits:
  #   cpu: 1
  resources: {}
  # -- Who may land.
  visitors: []
  #  - name: mallard
  hoses: {}
    # long: 3

    # short: 1
  lid: red  # Its colour.
## @param ducks [array] The ducks
## @param ducks[0].name [default: DUCK] Its name
## @param fish [string,nullable] The fish
## @extra pump.spare A spare
ducks:
  - name: teal
fish: ~
"""


def test_comments_describe_their_own_values():
    assert {
        each.path: (each.type, each.default, each.description, each.example)
        for each in values_in(COMMENTS).fields
    } == {
        "pump": ("object", "", "", ""),
        "pump.rate": ("integer", "the tide's", "Litres in an hour,\nat the sluice.", ""),
        "pump.name": ("string", '"a"', "(optional) The name.", ""),
        "pump.noise": ("int", "null", "How loud.", ""),
        "pump.keeper": ("string", '"heron"', "", ""),
        "pump.deputy": ("string", '"coot"', "Ref: https://example.org", ""),
        "pump.resources": ("object", "{}", "For example:", "limits:\n  cpu: 1"),
        "pump.visitors": ("list", "[]", "Who may land.", "- name: mallard"),
        "pump.hoses": ("object", "{}", "", "long: 3\nshort: 1"),
        "pump.lid": ("string", '"red"', "Its colour.", ""),
        "pump.spare": ("any", "", "A spare", ""),
        "ducks": ("array", "[]", "The ducks", ""),
        "ducks[0].name": ("string", "DUCK", "Its name", ""),
        "fish": ("string", "null", "The fish", ""),
    }


def test_a_hidden_value_stays_out_by_every_route_and_may_be_set(site):
    values = """
pump:
  rate: 1
  # @ignored
  MARKER1: a
ducks:
  - name: teal
    # @ignored
    ring: MARKER
  # @ignored
  - name: MARKER
## @skip sluice
sluice: {keeper: MARKER}
"""
    pump = {
        "default": {"MARKER1": "b"},
        "required": ["MARKER1"],
        "properties": {"MARKER1": {}, "rate": {"maximum": 737}},
    }
    schema = {
        "properties": {"pump": {"$ref": "#/$defs/pump"}, "again": {"$ref": "#"}, "far": {"$ref": "b.json"}},
        "$defs": {"pump": pump},
    }
    files = CHART | {"values.yaml": values, "values.schema.json": json.dumps(schema)}
    files["a.md"] = (
        "```sh\nhelm install a x/pond --set sluice.keeper=x,pump[0].rate=1,pump.rate.x=1,pump.rate=a,b\n```"
    )
    site.make(files, sources={"g": {"repo": "up"}, "c": {"repo": "up", "format": "helm"}}, llms=True).build()
    assert leaks(site) == []
    assert all(each in site.article("/pond/").text() for each in ("737", "teal"))
    assert sorted(each["message"].split(";")[0] for each in site.findings()) == [
        'Helm reads "b" as a key without a value',
        'the value "pump" of the chart pond is no list',
        'the value "pump.rate" of the chart pond is no map',
        "these references name nothing in this file, and are not followed: b.json",
    ]


def test_charts_may_have_subcharts_of_one_name(site):
    files = {}
    for name, rate in (("pond", 1), ("lake", 1), ("marsh", 2)):
        files |= {f"{name}/Chart.yaml": f"name: {name}", f"{name}/charts/pump/Chart.yaml": "name: pump"}
        files[f"{name}/charts/pump/values.yaml"] = f"rate: {rate}"
    site.make(files, source={"format": "helm"}).build(strict=True)
    assert sorted(site.addresses()) == ["/", "/lake/", "/marsh-pump/", "/marsh/", "/pond/", "/pump/"]


def test_a_value_is_hidden_from_the_end_of_its_line_and_behind_aliases():
    values = values_in("""
open: &open {a: 1}
one: MARKER # @ignored
two: | # @ignored
  MARKER
three: [
  MARKER
] # @ignored
four: # @ignored
  a: &word MARKER
five: *open # @ignored
# @ignored
base: &base {key: MARKER}
use: {<<: *base, own: 1, word: *word}
items:
  - *base
  - MARKER # @ignored
  - key: MARKER # @ignored
    own: 2
text: "a # @ignored"
""")
    assert "MARKER" not in repr(values)
    assert values.data == {"open": {"a": 1}, "use": {"own": 1}, "items": [{"own": 2}], "text": "a # @ignored"}


def test_directives_and_the_items_of_another_list_describe_nothing():
    fields = values_in("""
# yaml-language-server: $schema=values.schema.json
tolerations: []
# - key: a
#   operator: Exists
hosts: []
# The tag.
# renovate: datasource=docker depName=a/b
tag: v1
# +kubebuilder:validation:Optional
port: 1 # noqa
""").fields
    assert [(each.description, each.example) for each in fields] == [
        ("", "- key: a\n  operator: Exists"),
        ("", ""),
        ("The tag.", ""),
        ("", ""),
    ]


def test_examples_may_set_what_only_subcharts_and_templates_name(site):
    chart = "name: pond\ndependencies:\n- {name: hose, alias: pipe, condition: hose.on, tags: [wet], "
    chart += "import-values: [{child: a, parent: taken}]}"
    settings = ["hose.on=1,tags.wet=0,taken.a=1,dug.a=1", 'name="10.0.0.0/8,10.1.0.0/16"', "name=a,$MORE"]
    page = "".join(f"```sh\nhelm install a x/pond --set {each}\n```\n" for each in settings)
    files = {
        "Chart.yaml": chart,
        "values.yaml": "name: a\nreplicas: 1",
        "templates/a.yaml": 'a: {{ dig "dug" "a" 0 .Values.AsMap }}',
        "a.md": f"{page}```yaml\n# values.yaml\nreplicaz: 2\n```\n```yaml\n# values.yaml\nother: 2\n```",
    }
    site.make(files, sources={"g": {"repo": "up"}, "c": {"repo": "up", "format": "helm"}})
    assert [each["message"].split(";")[0] for each in site.findings()] == [
        'Helm reads "10.1.0.0/16" as a key without a value',
        'the chart pond has no value "replicaz"',
    ]


def test_a_flag_in_a_comment_is_no_marker():
    text = (
        "# For example:\n# --elect=false\nargs: []\n"
        "# -- Passed as the\n# --v flag.\nv: 2\n"
        "# Pass --quiet to hush.\nq: 1\n"
        "# --if true, it leaks\nleak: true\n"
        "notes: {}\n# pond.example/depth: two\nhosts: []\n"
    )
    assert [(each.description, each.example) for each in values_in(text).fields] == [
        ("For example:\n--elect=false", ""),
        ("Passed as the\n--v flag.", ""),
        ("Pass --quiet to hush.", ""),
        ("if true, it leaks", ""),
        ("", "pond.example/depth: two"),
        ("", ""),
    ]


@pytest.mark.parametrize(
    "template",
    [
        "{{ with .Values.pump }}{{ if true }}{{ end }}{{ .rate | default 7 }}{{ end }}{{ .other }}",
        "{{ (.Values.pump).rate }}",
        "{{ $p := .Values.pump }}{{ $p.rate }}",
        '{{ dig "pump" "rate" "none" .Values.AsMap }}',
        '{{ index (index .Values "pump") "rate" }}',
    ],
)
def test_a_value_is_read_in_any_spelling(template):
    assert reads_in(template).paths - {"pump"} == {"pump.rate"}


@pytest.mark.parametrize(
    "template",
    [
        '{{ toYaml (index .Values "pump") }}',
        '{{ range $k, $v := get .Values "pump" }}{{ toYaml $v }}{{ end }}',
        "{{ with .Values.pump }}{{ . | toPrettyJson }}{{ end }}",
        "{{ $p := .Values.pump }}{{ mustToYaml $p }}",
    ],
)
def test_a_map_is_copied_in_any_spelling(template):
    assert reads_in(template).copied == {"pump"}


def test_an_anchors_name_may_be_used_again():
    assert values_in("a: &x 1\nb: &x 2\nc: *x\n").data == {"a": 1, "b": 2, "c": 2}


def test_a_block_of_text_holds_no_comments():
    text = "a: | # Its own\n  x\n  # -- lua\n# Real\nb: |\n  ## @skip a\n  # @ignored\nc: 1\n"
    assert [(each.path, each.description) for each in values_in(text).fields] == [
        ("a", "Its own"),
        ("b", "Real"),
        ("c", ""),
    ]


def test_a_dotted_key_and_the_same_path_as_nested_keys_are_two_values():
    fields = values_in("cm:\n  a.b: 1\n  a: {b: 2}\n  #-- The rate\n  c.d: 3\n").fields
    assert {each.path: each.default for each in fields if each.default} == {
        "cm.a\\.b": "1",
        "cm.a.b": "2",
        "cm.c.d": "3",
    }
    assert fields[-1].description == "The rate"


def test_a_blank_line_below_the_mark_does_not_publish_a_value():
    text = "# @ignored\n\na: MARKER\n# @ignored\n# old: 1\n\nb: 2\n"
    assert [each.path for each in values_in(text).fields] == ["b"]


def test_a_map_that_goes_to_a_helper_counts_as_copied():
    passing = '{{ include "q" (dict "v" .Values.m) }} {{ $c := deepCopy .Values.n }}'
    naming = "{{ if .Values.a }}{{ with .Values.b }}{{ $d := .Values.d }}{{ end }}{{ end }}"
    assert reads_in(passing + naming).copied == {"m", "n"}


def test_a_schema_annotation_beside_a_description_is_left_out():
    fields = values_in("a: 1 # @schema minimum:1 # -- Ducks\nb: 1 # Geese # @schema minimum:1\n").fields
    assert [each.description for each in fields] == ["Ducks", "Geese"]


def test_prose_before_dashes_is_no_name_and_an_example_may_follow_a_brace_on_its_own_line():
    text = "# WARNING -- it leaks\na: 1\n### The rate ###\nb: 2\nc:\n  {}\n  # depth: 3\n"
    assert [(each.description, each.example) for each in values_in(text).fields] == [
        ("WARNING -- it leaks", ""),
        ("The rate", ""),
        ("", "depth: 3"),
    ]


def test_a_label_stays_in_a_description_and_commented_out_flags_do_not():
    text = (
        "# -- How long to wait.\n# unit: seconds\nwait: 5\n"
        "# Options\n# opts: -Xms1g -Xmx1g\nheap: 3\n"
        "## @param old [DEPRECATED] Use wait\nold: 1\n"
    )
    assert [each.description for each in values_in(text).fields] == [
        "How long to wait.\nunit: seconds",
        "",
        "[DEPRECATED] Use wait",
    ]


def test_a_quoted_key_can_be_skipped_and_a_line_of_an_example_ignored():
    text = (
        '## @skip a."b.io/c"\n## @skip a.b\\.io/d\na: {b.io/c: MARKER, b.io/d: MARKER}\n\n'
        "env: {}\n  # depth: 3\n  # @ignored\n  # key: MARKER\n"
    )
    assert "MARKER" not in repr(values_in(text).fields) and "depth: 3" in repr(values_in(text).fields)


def test_decoration_is_no_description():
    text = "# --- Storage ---\nsize: 1\n# The rate.    #\n# @type: string\nrate: a\n"
    assert [each.description for each in values_in(text).fields] == ["", "The rate."]


def test_a_param_tag_may_have_its_description_below():
    text = "## @param site - string - optional\n## Where to send data.\nsite: a\n"
    assert values_in(text).fields[0].description == "Where to send data."


def test_a_comment_at_the_end_of_a_line_may_follow_an_anchor_and_go_on_below():
    text = "a: &x # One\n  k: 1\nb: *x # Two\nc: [ # Three\n  1]\nd: 1  # Four,\n      # and more\ne: 2\n"
    found = {each.path: each.description for each in values_in(text).fields}
    assert [found[each] for each in "abcde"] == ["One", "Two", "Three", "Four,\nand more", ""]


def test_a_list_of_choices_names_no_value():
    text = "# Which backend:\n# redis -- in Redis\nbackend: redis\n# Its settings\nredis: 1\n# Other\n# c -- Own\nc: 1\n"
    descriptions = [each.description for each in values_in(text).fields]
    assert descriptions == ["Which backend:\nredis -- in Redis", "Its settings", "Own"]

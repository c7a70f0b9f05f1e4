import json
import re

import pytest

from guidebook.extensions.kubernetes.examples.schemas import crd_kinds
from tests.support.sites import FIXTURES

PAGE = (FIXTURES / "examples/page.md").read_text()
CRD = (FIXTURES / "examples/crd.yaml").read_text()


def test_exactly_the_marked_lines_are_reported(site):
    site.make(
        {"a.md": PAGE, "crd/v1/ferry.yaml": CRD},
        source={"schemas": ["crd/*/*.yaml"]},
        checks={"example-placeholder": "warning"},
    )
    marked = [
        (number, found[1])
        for number, line in enumerate(PAGE.split("\n"), 1)
        if (found := re.search("# (example-.*)", line))
    ]
    findings = site.findings()
    assert [(each["line"], each["code"]) for each in findings] == marked
    assert [each["message"] for each in findings if each["code"] == "example-schema"] == [
        'there is no kind "ferry"; did you mean "Ferry"?',
        "Ferry spec.ports must be a list",
        'Ferry spec has no field "sped"; did you mean "speed"?',
        'Ferry spec.fuel cannot be "diesel"; did you mean "Diesel"?',
        'Ferry spec has no field "captain"; it belongs below "crew"',
        'Pod spec has no field "imagePullPolicy"; it belongs below "containers"',
    ]


def test_each_version_is_checked_against_its_own_schemas(site, repo):
    repo.commit(
        {
            "a.md": "```yaml\napiVersion: ships.example.org/v1\nkind: Ferry\nspec: {knots: 3}\n```",
            "crd.yaml": CRD,
        }
    )
    repo.git("tag", "v1.0")
    repo.commit({"crd.yaml": CRD.replace("speed", "knots")})
    site.make(
        source={"repo": repo.url, "release_ref": "{version}", "schemas": "crd.yaml"}, versions={"from": "up"}
    )
    assert [each["editions"] for each in site.findings()] == [["v1.0/en"]]


def test_an_example_from_a_later_version_is_reported_and_noted(site, repo):
    def fence(kind, spec, version="v1"):
        return f"```yaml\napiVersion: ships.example.org/{version}\nkind: {kind}\nspec: {spec}\n```\n\n"

    examples = [
        fence("Ferry", "{knots: 3, sped: 1}"),
        fence("Tug", "..."),
        fence("Ferry", "{}", "v2"),
        fence("Raft", "{}"),
    ]
    exempt = "<!-- guidebook-ignore example-too-new -->\n" + fence("Tug", "{ports: [a, b, c]}")
    repo.commit({"a.md": "# A\n\n" + "".join(examples) + exempt, "crd/a.yaml": CRD})
    repo.git("tag", "v1.0")
    repo.commit({"crd/a.yaml": CRD.replace("speed", "knots"), "crd/b.yaml": CRD.replace("Ferry", "Tug")})
    repo.git("tag", "v1.1")
    repo.commit({"crd/c.yaml": CRD.replace("name: v1", "name: v2")})
    source = {"repo": repo.url, "release_ref": "{version}", "schemas": "crd/*"}
    site.make(source=source, versions={"names": ["latest", "v1.0", "v1.1"]})
    assert [
        (each["line"], each["message"], each["editions"]) for each in site.findings(code="example-too-new")
    ] == [
        (6, "this version has no Ferry spec.knots; the next version that has it is v1.1", ["v1.0/en"]),
        (11, "this version has no Tug; the next version that has it is v1.1", ["v1.0/en"]),
        (
            17,
            "this version has no Ferry ships.example.org/v2; the next version that has it is latest",
            ["v1.1/en", "v1.0/en"],
        ),
    ]
    assert ['"sped"' in each for each in site.lines(code="example-schema")] == [True]
    site.command("check", "--accept")
    assert site.build().texts("/v1.0/a/", "article .gb-notice:has(+ .highlight)") == [
        "This example needs Ferry spec.knots, which this version lacks and v1.1 has. See v1.1.",
        "This example needs Tug, which this version lacks and v1.1 has. See v1.1.",
        "This example needs the development version, for Ferry ships.example.org/v2. See latest.",
    ]
    assert site.hrefs("/v1.0/a/", "article .gb-notice:has(+ .highlight) a") == ["/v1.1/a/", "/v1.1/a/", "/a/"]
    assert not site.texts("/a/", "article .gb-notice")


def test_the_note_names_the_first_version_that_has_a_new_kind_with_all_its_fields(site, repo):
    example = "```yaml\napiVersion: ships.example.org/v1\nkind: Tug\nspec: {knots: 3}\n```\n"
    tug = CRD.replace("Ferry", "Tug")
    for name, files in (("v1.0", {"a.md": example, "crd/a.yaml": CRD}), ("v1.1", {"crd/b.yaml": tug})):
        repo.commit(files)
        repo.git("tag", name)
    repo.commit({"crd/b.yaml": tug.replace("speed", "knots")})
    site.make(
        source={"repo": repo.url, "release_ref": "{version}", "schemas": "crd/*"}, versions={"from": "up"}
    )
    (note,) = site.build().texts("/v1.0/a/", "article .gb-notice:has(+ .highlight)")
    assert note.startswith("This example needs the development version, for Tug spec.knots")


def test_fix_has_each_release_install_itself_and_no_later_one(site, repo):
    raw = "https://raw.githubusercontent.com/example/pond"
    page = f"# A\n\n```sh\nkubectl apply -f {raw}/refs/heads/main/pond.yaml\ncurl {raw}/main/later.sh\n```\n"
    exempt = f"<!-- guidebook-ignore unversioned-url -->\n```sh\ncurl {raw}/main/pond.yaml\n```\n"
    repo.commit({"a.md": page, "b.md": exempt, "pond.yaml": "kind: List"})
    for name in ("v1.0", "v1.1"):
        repo.git("tag", name)
        repo.commit({"c.md": f"# {name}"})
    repo.commit({"later.sh": "true"})
    source = {"repo": repo.url, "release_ref": "{version}", "web_url": "https://github.com/example/pond"}
    site.make(source=source, versions={"from": "up"}).update()
    assert [(each["line"], each["editions"]) for each in site.findings()] == [(4, ["v1.1/en", "v1.0/en"])]
    site.command("fix")
    assert site.findings() == []
    repo.git("tag", "v1.2")
    site.update()
    site.build()
    refs = [
        re.search(f"{raw}/(.*)/pond.yaml", site.article(f"{each}/a/").text())[1]
        for each in ("", "/v1.2", "/v1.1", "/v1.0")
    ]
    assert refs == ["refs/heads/main", "refs/heads/main", "v1.1", "v1.0"]


def test_fix_leaves_a_command_that_also_names_the_branch(site, repo):
    command = "curl https://raw.githubusercontent.com/example/pond/main/get.sh | sh -s main"
    repo.commit({"a.md": f"# A\n\n```sh\n{command}\n```\n", "get.sh": "true"})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}", "web_url": "https://github.com/example/pond"}
    site.make(source=source, versions={"from": "up"}).update()
    site.command("fix")
    assert [each["code"] for each in site.findings()] == ["unversioned-url"]


def test_a_url_can_be_exempted_in_any_block_and_one_that_is_meant_is_not_mended(site, repo):
    curl = "curl https://raw.githubusercontent.com/example/pond/main/get.sh"
    ignore = "<!-- guidebook-ignore unversioned-url -->"
    pages = {
        "a.md": f"{ignore}\n\nFirst,\nrun `{curl}`.\n\n{ignore}\n| A |\n|---|\n| `{curl}` |\n",
        "b.md": f"{ignore}\n<!-- prettier-ignore -->\n```sh\n{curl}\n```\n",
        "d.md": f"{ignore}\n<!-- guidebook-ignore unknown-name -->\n```sh\n{curl}\n```\n",
        "e.md": f"<!--\nguidebook-ignore unversioned-url\nIt picks a version.\n-->\n```sh\n{curl}\n```\n",
        "c.md": f"To try the `main` branch:\n\n```sh\n{curl}\n```\n",
    }
    repo.commit(pages | {"get.sh": "true"})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}", "web_url": "https://github.com/example/pond"}
    site.make(source=source, versions={"from": "up"}).update()
    site.command("fix")
    assert [each["path"] for each in site.findings()] == ["c.md"]


def test_a_folder_that_kustomize_reads_from_the_branch_is_reported(site, repo):
    web = "https://github.com/example/pond"
    commands = [
        f'kubectl apply -k "{web}.git//config/default?timeout=9s&ref=main"',
        f"kubectl apply -k \\\n  {web}/config/default",
        f"kubectl apply -k {web}/config/default?ref=v0.9",
        f"open {web}/config/default",
        f"curl -k {web}/config/default",
        f'kubectl apply -k {web}/config/default?ref="$V"',
        f'kubectl apply -k "{web}/config/default"?ref=v0.9',
        rf"kubectl apply -k {web}/config/default\?ref\=v0.9",
        f"kubectl apply -k {web}/config/default?version=v0.9",
    ]
    repo.commit({"a.md": "# A\n\n```sh\n" + "\n".join(commands) + "\n```\n", "config/default/k.yaml": ""})
    repo.git("tag", "v1.0")
    site.make(source={"repo": repo.url, "release_ref": "{version}", "web_url": web}, versions={"from": "up"})
    site.update()
    assert [each["line"] for each in site.findings()] == [4, 6]
    site.command("fix")
    assert [each["line"] for each in site.findings()] == [6]
    site.build()
    assert "config/default?ref=v1.0" in site.article("/v1.0/a/").text()


@pytest.mark.parametrize(
    ("above", "is_mended"),
    [
        ("Development version\n---\n", False),
        ("## Development version\n\n### Linux\n", False),
        ("---\ntitle: The development version\n---\n", False),
        ("**Development version**\n", False),
        ("Replace `main` with a version.\n", False),
        ("## Stable\n\nThe main way to install.\n", True),
    ],
)
def test_any_part_of_a_page_can_say_that_the_branch_is_meant(site, repo, above, is_mended):
    command = "curl https://raw.githubusercontent.com/example/pond/HEAD/get.sh"
    repo.commit({"a.md": above + "\nText.\n" * 3 + f"\n```sh\n# Fetch\n{command}\n```\n", "get.sh": "true"})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}", "web_url": "https://github.com/example/pond"}
    site.make(source=source, versions={"from": "up"}).update()
    site.command("fix")
    assert [each["code"] for each in site.findings()] == ([] if is_mended else ["unversioned-url"])


def test_a_site_of_releases_alone_is_checked_too(site, repo):
    repo.commit({"a.md": "`curl https://raw.githubusercontent.com/example/pond/main/get.sh`", "get.sh": ""})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}", "web_url": "https://github.com/example/pond"}
    assert len(site.make(source=source, versions={"names": ["v1.0"]}).findings(code="unversioned-url")) == 1


def test_a_url_ends_at_a_comma_or_a_redirection(site, repo):
    raw, web = "https://raw.githubusercontent.com/example/pond/main", "https://github.com/example/pond"
    commands = f"kubectl apply -f {raw}/a.yaml,{raw}/b.yaml\ncurl {raw}/c.yaml>c\ncurl '{web}/blob/main/d.yaml?raw=true'"
    repo.commit({"a.md": f"# A\n\n```sh\n{commands}\n```\n"} | {f"{each}.yaml": "" for each in "abcd"})
    repo.git("tag", "v1.0")
    site.make(source={"repo": repo.url, "release_ref": "{version}", "web_url": web}, versions={"from": "up"})
    assert [each["code"] for each in site.findings()] == ["unversioned-url"] * 4


def test_the_schedulers_are_configurable(site):
    pod = "```yaml\napiVersion: v1\nkind: Pod\nspec:\n  containers: [{name: a, resources: {limits: {acme.io/gpu: 1}}}]\n```"
    assert site.make({"a.md": pod}).findings() == []
    assert (
        "without `schedulerName: acme`"
        in site.configure(examples={"schedulers": {"acme.io/": "acme"}}).lines()[0]
    )


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("OSL", None),
        ("osl", 'Ferry spec.code cannot be "osl"; it must match ^[A-Z]+$'),
        ("O", 'Ferry spec.code cannot be "O"; it must have at least 2 characters'),
        ("OSLO", 'Ferry spec.code cannot be "OSLO"; it must have at most 3 characters'),
        *((placeholder, None) for placeholder in ("<code>", "$CODE", "YOUR_CODE", "your-code", "abc...")),
    ],
)
def test_patterns_and_lengths(site, value, message):
    fields = "code: {type: string, pattern: '^[A-Z]+$', minLength: 2, maxLength: 3}\n                odd: {pattern: '('}\n                ports:"
    page = f"```yaml\napiVersion: ships.example.org/v1\nkind: Ferry\nspec: {{code: '{value}'}}\n```"
    site.make({"a.md": page, "crd.yaml": CRD.replace("ports:", fields)}, source={"schemas": "crd.yaml"})
    assert [each["message"] for each in site.findings()] == ([message] if message else [])


@pytest.mark.parametrize(
    ("spec", "is_whole"),
    [
        ("{replicas: 3}", False),
        ("{template: {metadata: {annotations: {a: b}}}}", False),
        ("{template: {metadata: {}, spec: {containers: [{name: a, image: b}]}}}\n# ...", False),
        ("{template: {spec: {containers: [{name: a, image: b}]}}}", False),
        ("{template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a}]}}}", False),
        ("{template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: b}]}}}", True),
    ],
)
def test_only_a_whole_manifest_is_held_to_its_required_fields(site, spec, is_whole):
    site.make({"a.md": f"```yaml\napiVersion: apps/v1\nkind: Deployment\nspec: {spec}\n```"})
    expected = ['Deployment spec: "selector" is a required property'] if is_whole else []
    assert [each["message"] for each in site.findings()] == expected


@pytest.mark.parametrize("value", ["****", "[ACCOUNT]@example.org", "[...snip..] x"])
def test_a_hidden_value_is_no_syntax_error(site, value):
    assert site.make({"a.md": f"```yaml\nuser: {value}\n```"}).findings() == []


def test_a_grammar_is_no_broken_yaml(site):
    lines = ["[ b: <duration> | default = 1m ]", "[ - <host> ]", "[ <name>: <value> ]", "[ b: [mallard, teal"]
    files = {f"{number}.md": f"```yaml\na:\n  {line}\n  c: 1\n```" for number, line in enumerate(lines)}
    assert [each["path"] for each in site.make(files).findings(code="example-syntax")] == ["3.md"]


def test_a_commands_description_is_no_yaml(site):
    assert site.make({"a.md": "```yaml\nName: a\nSteps\n- id:b\n```"}).findings() == []


@pytest.mark.parametrize(("name", "count"), [("web", 1), ("<pod-name>", 0)])
def test_a_placeholder_for_the_name_marks_an_excerpt(site, name, count):
    manifest = f"apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec: {{containers: [{{image: a}}]}}"
    assert len(site.make({"a.md": f"```yaml\n{manifest}\n```"}).findings(code="example-schema")) == count


@pytest.mark.parametrize(("end", "count"), [("http: {}", 1), ("http:\n      paths:", 0)])
def test_an_example_that_stops_after_a_key_is_an_excerpt(site, end, count):
    start = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: web}\nspec:\n  rules:\n  - "
    assert len(site.make({"a.md": f"```yaml\n{start}{end}\n```"}).findings(code="example-schema")) == count


def test_a_url_that_fix_wrote_follows_a_patch_release(site, repo):
    raw = "https://raw.githubusercontent.com/example/pond"
    repo.commit({"a.md": f"# A\n\n```sh\ncurl {raw}/main/a.yaml\n```\n", "a.yaml": ""})
    repo.git("tag", "v1.0.0")
    source = {
        "repo": repo.url,
        "release_ref": "v{major}.{minor}.*",
        "web_url": "https://github.com/example/pond",
    }
    site.make(source=source, versions={"from": "up"}).update()
    site.command("fix")
    repo.commit({"a.yaml": "a: 1"})
    repo.git("tag", "v1.0.1")
    site.update()
    assert [each["code"] for each in site.findings()] == ["unversioned-url"]
    site.command("fix")
    assert site.findings() == []
    assert f"{raw}/v1.0.1/a.yaml" in site.build().article("/v1.0/a/").text()


def test_fix_leaves_a_command_that_is_meant_for_the_development_branch(site, repo):
    command = "curl https://raw.githubusercontent.com/example/pond/main/a.yaml"
    block = f"```sh\n{command}\n```\n"
    meant = [
        f"From the **main** branch:\n\n{block}",
        f"From the [main](https://example.org) branch:\n\n{block}",
        f"## Install from main\n\nOne.\n\nTwo.\n\nThree.\n\n{block}",
        f"For the dev build, run `{command}`",
    ]
    repo.commit({f"{number}.md": text for number, text in enumerate(meant)} | {"a.md": block, "a.yaml": ""})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}", "web_url": "https://github.com/example/pond"}
    site.make(source=source, versions={"from": "up"}).update()
    site.command("fix")
    assert [each.name for each in (site.path / "corrections/up").iterdir()] == ["a.patch"]


def test_a_target_that_is_not_published_is_reported(site):
    lines = [r"![a](C:\Me\a.png)", "[b](htps://example.org)", "[c](file:///a.md)", "`[d](file:///d.md)`"]
    site.make({"a.md": "\n\n".join(lines)})
    assert [each["line"] for each in site.findings(code="unsupported-syntax")] == [1, 3, 5]


def test_a_whole_block_is_for_the_branch_if_its_lead_says_so(site, repo):
    commands = "curl https://raw.githubusercontent.com/example/pond/main/get.sh\n" * 6
    repo.commit({"a.md": f"# A\n\nFor the development version:\n\n```sh\n{commands}```\n", "get.sh": "true"})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}", "web_url": "https://github.com/example/pond"}
    site.make(source=source, versions={"from": "up"}).update()
    assert "0 findings mended" in site.command("fix").output


def test_a_crd_of_the_old_api_or_in_a_list_is_known():
    spec = {"group": "pond.example", "names": {"kind": "Tug"}, "version": "v1"}
    listed = {"kind": "List", "items": [{"kind": "CustomResourceDefinition", "spec": spec}]}
    assert list(crd_kinds(json.dumps(listed))) == ["pond.example/v1 tug"]


@pytest.mark.parametrize(
    "lead",
    [
        "Check it with `sha256sum`.",
        "Install the development\nversion so:",
        "Stable: `curl {raw}/v1.0.0/get.sh`. Or:",
    ],
)
def test_fix_leaves_a_command_that_is_offered_beside_the_release(site, repo, lead):
    raw = "https://raw.githubusercontent.com/example/pond"
    repo.commit({"a.md": f"# A\n\n{lead.format(raw=raw)}\n\n`curl {raw}/main/get.sh`", "get.sh": "true"})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "{version}", "web_url": "https://github.com/example/pond"}
    site.make(source=source, versions={"from": "up"}).update()
    assert "0 findings mended, 1 left" in site.command("fix").output


def test_only_the_url_of_a_command_is_reported_and_mended(site, repo):
    raw, web = "https://raw.githubusercontent.com/example/pond/main", "https://github.com/example/pond"
    pages = {
        "a.md": f"| `--index` | `{raw}/get.sh` |\n\n`curl {raw}/LATEST_VERSION`",
        "d.md": f"```sh\ncurl x | sed 's,{raw}/get.sh, y,'\nkubectl get pods  # see {raw}/get.sh\n```",
        "b.md": f"<!-- guidebook-ignore unversioned-url -->\n    curl {raw}/get.sh",
        "c.md": f"Run `curl {raw}/get.sh`, or [read it]({raw}/get.sh).\n\n`kubectl apply -k {web}/k?ref=main&&ls`",
    }
    repo.commit(pages | dict.fromkeys(("get.sh", "LATEST_VERSION", "k/k.yaml"), ""))
    repo.git("tag", "v1.0")
    site.make(source={"repo": repo.url, "release_ref": "{version}", "web_url": web}, versions={"from": "up"})
    site.update()
    assert [each["path"] for each in site.findings(code="unversioned-url")] == ["c.md", "c.md"]
    site.command("fix")
    patch = next((site.path / "corrections/up").iterdir()).read_text()
    assert f"v1.0/get.sh`, or [read it]({raw}/get.sh)" in patch and "?ref=v1.0&&ls" in patch

"""Components in a built site: a site's own templates, what they are given, and the files that they read."""

import re

import pytest

from guidebook import limits
from tests.support.repos import write
from tests.support.sites import ROOT, Site, guidebook

HUGO = {"hugo.toml": '[params]\nPort = "Kiel"', "data/ships.yaml": "- name: Ada\n- name: Bo"}


def hugo_site(site, text, components=None, upstream=None):
    files = {f"components/{name}": template for name, template in (components or {}).items()}
    upstream = HUGO | {"content/docs/a.md": f"---\ntitle: Quay\n---\n{text}\n"} | (upstream or {})
    return site.make(upstream, files=files, source={"format": "hugo"})


def test_the_manuals_component_gives_each_release_its_own_version(site):
    examples = re.findall(r"```jinja\n(.*?)```", (ROOT / "docs/components.md").read_text(), re.S)
    [template] = [each for each in examples if "version.is_moving" in each]
    page = "<PickVersion>{`get pond/latest/all.yaml`}</PickVersion>"
    upstream = {
        "docusaurus.config.js": "module.exports = {}",
        "versions.json": '["2.0.1", "1.0.0"]',
        **{
            f"{folder}/a.md": page
            for folder in ("docs", "versioned_docs/version-2.0.1", "versioned_docs/version-1.0.0")
        },
    }
    site.make(
        upstream,
        files={"components/PickVersion.j2": template},
        source={"format": "docusaurus"},
        versions={"from": "up", "current": "next", "default": "newest"},
    ).build()
    assert [site.texts(address, "article code") for address in ("/next/a/", "/a/", "/1.0.0/a/")] == [
        [f"get pond/{version}/all.yaml"] for version in ("latest", "v2.0.1", "v1.0.0")
    ]
    assert site.findings() == []


def test_a_template_knows_its_page_and_upstreams_site(site):
    template = """
        {{ args[0] }} {{ inner }} {{ page.title }} {{ language }} {{ param("port") }}
        {{ data.ships | map(attribute="name") | join("+") }} {{ read("/notes.txt") }} {{ files() | join("+") }}
    """
    hugo_site(site, "{{< all one >}}two{{< /all >}}", {"all.j2": template}, {"notes.txt": "noted"}).build()
    assert site.texts("/a/", "article p") == ["one two Quay en Kiel Ada+Bo noted a.md"]


def test_a_sites_template_replaces_a_built_in_one_at_once(site):
    hugo_site(site, "{{% alert %}}Ice{{% /alert %}}").build()
    write(site.path, {"components/Alert.j2": b"\xef\xbb\xbfMind: {{ inner }}\r\n"})
    assert site.build().texts("/a/", "article p") == ["Mind: Ice"]


def test_a_template_names_another_in_any_letter_case(site):
    templates = {"Warn.j2": "Mind: {{ inner }}", "care.j2": '{% extends "Warn" %}'}
    hugo_site(site, "{{% care %}}Ice{{% /care %}}", templates).build()
    assert site.texts("/a/", "article p") == ["Mind: Ice"]
    assert site.findings() == []


def test_a_missing_value_leaves_no_hole_in_a_command(site):
    hugo_site(site, "`get/{{< tag >}}/all`", {"tag.j2": "{{ params.release }}"}).build()
    assert site.texts("/a/", "article code") == ["get/{{< tag >}}/all"]
    (line,) = site.lines()
    assert line.startswith(
        'content/docs/a.md:4 unsupported-syntax: the shortcode "tag" stays as it is written'
    )


def test_a_template_that_does_not_parse_is_named_with_its_line(site):
    result = hugo_site(site, "{{< tag >}}", {"tag.j2": "Text\n{% if %}"}).try_build()
    assert result.status == 2
    assert "components/tag.j2:2: " in result.output


def test_upstreams_text_is_never_a_template(site):
    hugo_site(site, '{{< echo "{{ 6 * 7 }}" >}}', {"echo.j2": "{{ args[0] }}"}).build()
    assert site.texts("/a/", "article p") == ["{{ 6 * 7 }}"]


@pytest.mark.parametrize("path", ["../../../secret.txt", "/../secret.txt", "link.txt"])
def test_no_file_outside_the_source_is_read(site, path):
    write(site.path, {"secret.txt": "SECRET"})
    link = {"content/docs/link.txt": site.path / "secret.txt"}
    hugo_site(site, f'{{{{< readfile "{path}" >}}}}', upstream=link).build()
    assert "SECRET" not in site.html("/a/")
    assert "is no file of this source" in site.lines()[0]


def test_an_included_file_is_checked_at_its_own_lines_and_followed_through_the_cache(site):
    hugo_site(site, '{{< include "pod.yaml" >}}', upstream={"static/pod.yaml": "a: 1\nb: 2\nb: 3\n"}).build()
    assert [(each["path"], each["line"], each["code"]) for each in site.findings()] == [
        ("static/pod.yaml", 3, "example-syntax")
    ]
    site.change({"static/pod.yaml": "a: 7\n"}).build()
    assert (site.texts("/a/", "article code"), site.findings()) == (["a: 7"], [])


@pytest.mark.parametrize(
    ("text", "upstream"),
    [
        ("{{% alert %}}" * (limits.PAGE_NESTING + 2) + "{{% /alert %}}" * (limits.PAGE_NESTING + 2), {}),
        (
            '{{< include "0.md" >}}',
            {f"{n}.md": f'{{{{< include "{n + 1}.md" >}}}}' * 2 for n in range(40)} | {"40.md": "x"},
        ),
    ],
    ids=["nested", "doubling"],
)
def test_a_page_that_expands_without_bounds_is_refused(site, text, upstream):
    assert [each["code"] for each in hugo_site(site, text, upstream=upstream).findings()] == [
        "page-unreadable"
    ]


def test_init_starts_a_file_for_each_unknown_component_and_gives_its_account(tmp_path):
    upstream = {
        "hugo.toml": 'baseURL = "https://pond.example/"',
        "layouts/shortcodes/ships.html": '{{ partial "ships.html" . }}',
        "layouts/shortcodes/alert.html": "{{ .Inner }}",
        "content/docs/a.md": "{{< ships >}} {{< ships >}} {{% alert %}}Ice{{% /alert %}}",
    }
    write(tmp_path / "up", upstream)
    output = guidebook("init", tmp_path / "up", "-o", tmp_path / "out").output
    site = Site(tmp_path / "out")
    assert "1 file with ships, which has no template; fill in components/ships.j2" in output
    assert "alert; compare a page with layouts/shortcodes/alert.html" in output
    assert "site_url: https://pond.example/" in site.config_file.read_text()
    (starter,) = (site.path / "components").iterdir()
    assert re.search(r"ships: 2 uses.*\n.* layouts/shortcodes/ships.html", starter.read_text())
    assert "{{< ships >}}" in site.build().article("/docs/a/").text()
    starter.write_text(f"{starter.read_text()}Ada")
    assert site.build().texts("/docs/a/", "article > p") == ["Ada Ada"]

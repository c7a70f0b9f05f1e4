"""What a reference page shows, and how examples link to it."""

from guidebook.extensions.kubernetes.reference.descriptions import paragraphs_of
from tests.support.references import FIELDS, pond, version

MANIFEST = "apiVersion: example.org/v1\nkind: Pond\nspec:\n  stock:\n    carp:\n      count: 2\n  other: 1\n"


def test_a_kind_shows_its_versions_and_all_its_limits_in_each_language(site):
    rules = {"x-kubernetes-validations": [{"rule": "has(self.spec)", "message": "Dig first"}]}
    versions = [
        version("v1alpha1", {"sluice": {}}, storage=True, deprecated=True, deprecationWarning="Move <now>"),
        version("v2beta1", FIELDS, rules),
        version("v1", FIELDS, rules),
        version("v3", {}, served=False),
    ]
    words = {"zh": {"reference_required": "<必须>"}}
    site.make(
        {"pond.yaml": pond(*versions)},
        source={"format": "crd", "into": "api"},
        languages=["en", "zh"],
        words=words,
        llms=True,
    ).build()
    assert site.texts("/api/pond/", "article > .gb-traits li")[2:] == [
        "fields of v1, v2beta1",
        "not served v3",
        "served as v1 preferred",
        "served as v2beta1",
        "served as v1alpha1 stored",
    ]
    assert site.texts("/api/pond/", ".warning p") == ["example.org/v1alpha1 is deprecated", "Move <now>"]
    assert site.texts("/api/pond/", "ul.gb-rules") == ["rule has(self.spec) — Dig first"]
    assert site.texts("/api/pond/", ".gb-field + ul") == [
        "object",
        "integer or string required",
        'list of list of string each item: each item: allowed "reed"',
        "map of object each value: maximum keys 4",
        "integer default 1",
    ]
    assert site.texts("/api/pond-v1alpha1/", ".gb-field") == ["spec", "spec.sluice"]
    assert site.texts("/zh/api/pond/", '[id="spec.depth"] + ul') == ["integer 或 string <必须>"]
    assert "example.org/v1 · Namespaced" in site.article("/api/").text()
    assert "How many" not in site.article("/api/").text()
    assert "spec.stock.*.count" in site.searched()
    copy = site.html("/zh/api/pond/index.md")
    assert "#### spec.stock.\\*.count\n\n- integer\n- 默认值 `1`\n\nHow many fish" in copy


def test_a_row_shows_what_kubernetes_own_keywords_allow(site):
    fields = {
        "a": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
        "b": {"type": "array", "x-kubernetes-list-type": "set", "minItems": 0},
        "c": {"type": "object", "nullable": True, "x-kubernetes-preserve-unknown-fields": True},
    }
    site.make({"pond.yaml": pond(version("v1", fields))}, source={"format": "crd"}).build()
    assert site.texts("/pond/", ".gb-field + ul")[1:] == [
        'array items are unique by ["name"]',
        "array unique items true",
        "object may be null true takes any keys true",
    ]


def test_a_kind_that_is_not_served_says_so(site):
    site.make({"pond.yaml": pond(version("v1", FIELDS, served=False))}, source={"format": "crd"}).build()
    assert "No API version of this kind is served" in site.texts("/pond/", ".warning")[0]


def test_keys_link_to_their_fields_in_any_block_that_has_a_manifest(site):
    other = "apiVersion: v1\nkind: Pod\nspec: {}\n"
    blocks = {
        "yaml": ("yaml", f"{other}---\n{MANIFEST}"),
        "bash": ("bash", f"cat <<EOF | kubectl apply -f -\n{MANIFEST}EOF\ncat <<'END'\n{other}END\n"),
        "console": ("console", f"$ kubectl apply -f - <<EOF\n{MANIFEST}EOF\n"),
        "tabs": ("sh", "cat <<-EOF\n" + "".join(f"  {each}\n" for each in MANIFEST.splitlines()) + "EOF\n"),
        "plain": ("", f"cat <<EOF\n{MANIFEST}EOF\n"),
    }
    guides = {f"{name}.md": f"# {name}\n\n```{kind}\n{code}```" for name, (kind, code) in blocks.items()}
    sources = {"g": {"repo": "up"}, "api": {"repo": "up", "format": "crd"}}
    site.make(guides | {"pond.yaml": pond(version("v1", FIELDS))}, sources=sources).build()
    for name, (_, code) in blocks.items():
        expected = ["/pond/", "/pond/#spec", "/pond/#spec.stock", "/pond/#spec.stock.%2A.count"]
        assert site.hrefs(f"/{name}/", "code a") == expected, name
        assert site.texts(f"/{name}/", "code a") == ["Pond", "spec", "stock", "count"]
        assert site.article(f"/{name}/").css_first("pre code").text().expandtabs(2) == code
    assert sorted(site.texts("/pond/", "details.example a")) == sorted(blocks)


def test_a_description_has_its_code_and_links_and_causes_no_finding(site):
    text = (
        "Set `a<b`, see [the `guide`](https://example.org/a#b) or https://example.org/c. Not [x](../y.md), "
    )
    text += "https://<host>/z, https://example.org/<name>, {{< raw >}}, ``` or <b>this</b>."
    site.make({"pond.yaml": pond(version("v1", {"a": {"description": text}}))}, source={"format": "crd"})
    assert site.lines() == []
    assert site.build().texts("/pond/", ".gb-upstream code") == ["a<b"]
    links = site.article("/pond/").css(".gb-upstream a")
    assert [(each.text(), each.attrs["href"]) for each in links] == [
        ("the guide", "https://example.org/a#b"),
        ("https://example.org/c", "https://example.org/c"),
    ]
    assert site.texts("/pond/", ".gb-upstream")[-1].endswith("{{< raw >}}, ``` or <b>this</b>.")


def test_a_wrapped_sentence_is_joined_and_an_example_is_not():
    long = "The pump runs for as long as the level of the pond is below the"
    assert paragraphs_of(f"{long}\nmark, as in {long}\nlevel: 3") == [f"{long} mark, as in {long}\nlevel: 3"]


def test_a_row_shows_which_fields_exclude_each_other(site):
    fields = {"a": {"type": "object", "oneOf": [{"required": ["git"]}], "not": {"required": ["b", "c"]}}}
    site.make({"pond.yaml": pond(version("v1", fields))}, source={"format": "crd"}).build()
    assert site.texts("/pond/", ".gb-field + ul")[1:] == [
        "object one of the exclusive alternatives: required git refused: required b, c"
    ]

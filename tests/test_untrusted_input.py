"""Upstream text stays text, and no text at all gives a traceback."""

import json
import re
import resource

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from guidebook.config.options import Options
from guidebook.errors import TextError
from guidebook.extensions.kubernetes.examples.blocks import example_problems
from guidebook.extensions.kubernetes.examples.versions import Schemas
from guidebook.formats.docusaurus.javascript import exported_value
from guidebook.links.svg_files import without_scripts
from guidebook.reading.front_matter import split_page
from guidebook.reading.markdown.model import Example
from guidebook.support.data import load_json, load_toml, load_yaml
from tests.support.rendering import article_of, html_of
from tests.support.repos import write
from tests.support.sites import Site, run, snapshot

EVIL = '</title>"><img src=x onerror=evil()><script>evil()</script>'


def active_parts(html):
    for node in LexborHTMLParser(html).css("*"):
        if node.tag in ("script", "style") and re.search(r"evil[(.]", node.text()):
            yield node.html
        for name, value in node.attributes.items():
            runs = name.startswith("on") or (
                name in ("href", "src") and re.match(r"\s*javascript:", value or "", re.I)
            )
            if (runs and "evil" in (value or "")) or (
                name == "style" and re.search(r"url\((?!#)|position", value or "")
            ):
                yield node.html


def test_no_upstream_text_becomes_markup(site, repo):
    meta = "".join(
        f"{key}: '{EVIL}'\n"
        for key in (
            "title",
            "sidebar_label",
            "description",
            "author",
            "icon",
            "status",
            "subtitle",
            "template",
        )
    )
    diagram = """
%%{init: {"securityLevel": "loose", "themeCSS": "} body {background: url(//evil.example.org)} .node {position: fixed}"}}%%
graph TD
A["<img src=x onerror=evil()>"] --> B["#lt;script#gt;evil()#lt;/script#gt;"]
click A "javascript:evil()"
"""
    body = f"## `{EVIL}`\n\n{EVIL}\n\n[x](javascript:evil()) <a href={{'javascript:evil()'}}>x</a> ![](/a.svg)\n\n"
    body += f":::note[{EVIL}]\n:::\n\n```js title='{EVIL}'\n```\n\n```mermaid{diagram}```\n"
    sidebar = [
        {
            "type": "category",
            "label": EVIL,
            "link": {"type": "generated-index", "description": EVIL, "slug": "/c"},
            "items": ["a", "index"],
        },
        {"type": "link", "label": EVIL, "href": "javascript:evil()"},
        {"type": "link", "label": "x", "href": f"https://example.org/{EVIL}"},
    ]
    svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="evil()"><script>evil()</script><a href=" java&#10;script:evil()"><rect/></a></svg>'
    repo.commit(
        {
            "docs/a.md": f"---\n{meta}tags: ['{EVIL}']\n---\n{body}",
            "docs/index.md": f"# `{EVIL}`",
            'docs/"><b onclick=evil()>.md': "",
        }
        | {"sidebars.js": f"module.exports = {{docs: {sidebar}}}", "static/a.svg": svg}
        | {
            "i18n/zh/docusaurus-plugin-content-docs/current.json": '{"version.label": {"message": "<script>evil()</script>"}}'
        }
    )
    options = {
        "languages": ["en", "zh"],
        "versions": {"names": ["latest", "v1"]},
        "checks": {"missing-image": "ignore"},
    }
    theme = {"name": "material", "features": ["navigation.footer", "navigation.path", "navigation.tabs"]}
    source = {"repo": repo.url, "format": "docusaurus", "web_url": "https://github.com/acme/tool"}
    site.make(source=source, mkdocs={"theme": theme, "plugins": ["tags"]}, **options).build(
        {"GUIDEBOOK_PREVIEW": "1"}
    )
    assert site.texts("/a/", "h1") == [EVIL]
    assert site.page("/a/").css(".gb-drawing > svg")
    for name, content in snapshot(site.out).items():
        if name.endswith(".html"):
            assert list(active_parts(content.decode())) == [], name
        elif name.endswith("a.svg"):
            assert b"evil" not in content and b"<rect" in content


def test_nothing_leads_outside_the_repository_or_the_site(site, tmp_path):
    write(tmp_path, {"secret.md": "Secret"})
    files = {
        "docs/slug.md": "---\nslug: /../../../escaped\n---\nText",
        "docs/alias.md": "---\naliases: [/../../escaped, 'https://example.org/x']\n---",
        "docs/import.md": "import S from '../../../secret.md';\nimport T from '@site/../../secret.md';\n\n<S />\n\n<T />",
        "docs/host.md": "---\nslug: /_redirects\n---\nText",
        "static/_redirects": "/../escaped /slug",
    }
    site.make(files, source={"format": "docusaurus"})
    assert sorted({each["code"] for each in site.findings()}) == [
        "address-conflict",
        "broken-link",
        "front-matter",
        "redirect-invalid",
    ]
    site.command("check", "--accept")
    assert "Secret" not in site.build().html("/import/")
    assert list(tmp_path.parent.glob("escaped*")) + list(tmp_path.rglob("escaped*")) == []


def test_a_line_break_in_a_name_starts_no_rule_or_command(site):
    name = "a\n::stop-commands::x\n* https:evil 302\n"
    site.make(
        {f"{name}.md": "# A\nSome text.\n[x](gone.md)", "b.md": '---\naliases: ["/x\\n/* /evil 302"]\n---'},
        host="netlify",
    ).update()
    assert [line.split()[0] for line in site.command("check", "--format", "github").output.splitlines()] == [
        "::error",
        "1",
    ]
    assert len(site.command("check").output.partition("\nWhat to do next:")[0].splitlines()) == 2
    site.change({f"{name}.md": None, "c.md": "# A\nSome text.\nx"}).build()
    assert [len(rule.split()) for rule in site.html("/_redirects").splitlines()] == [3, 3]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def test_input_past_the_limits_is_refused_under_a_cap_on_memory_and_time(site):
    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    files = {
        "large.md": "a\n" * 10_000_000,
        "quotes.md": ">" * 1_000_000,
        "tags.md": "<b><i>" * 300_000,
        "front.md": f"---\n{BOMB}---\n",
        "brackets.md": "---\na: " + "[" * 1_000_000 + "\n---\n",
        "example.md": f"```yaml\n{BOMB}```",
        "cycle.md": "```yaml\na: &a [*a]\n```",
        "queues.md": f"```queue-tree\n{BOMB}```",
        "diagram.md": "```mermaid\ngraph TD\n" + "A --> B\n" * 100_000 + "```",
    }
    result = run("guidebook", "check", "-f", site.make(files).config_file, preexec_fn=capped)
    assert result.status == 1
    assert sorted(re.findall(r"(?m)^ *up:([^:]+):", result.output)) == sorted(files)


def texts(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=25).map("".join)


MARKDOWN = texts(
    *(
        "\n",
        "\n\n",
        "    ",
        "- ",
        "- [x] ",
        "> ",
        "> [!NOTE]\n",
        "# ",
        "{#a}",
        "```",
        "```mermaid\n",
        "```queue-tree\n",
        "|a|\n|-|\n",
        "**",
        "中",
    ),
    *(
        ":::",
        ":::note",
        "[",
        "](",
        ")",
        "[^a]",
        "[^a]: ",
        "<",
        ">",
        "</",
        "/>",
        '"',
        "={",
        "{",
        "}",
        "{/*",
        "*/}",
        "<!--",
        "<Tabs>",
        "</Tabs>",
        "<TabItem>",
    ),
    *(
        "<P ",
        "import P from './p.md'\n",
        "<iframe ",
        "<img ",
        "src=",
        "<table>",
        "<svg>",
        " onerror=evil() ",
        "<a href=",
        "javascript:evil()",
        "<script>evil()",
    ),
    *("{{<", ">}}", "figure ", "ref ", "highlight ", "http://", "&#", "\\"),
)
DATA = texts(
    *(
        "\n",
        "  ",
        "- ",
        ": ",
        "---\n",
        "+++\n",
        "[",
        "]",
        "{",
        "}",
        ", ",
        '"',
        "'",
        "&a ",
        "*a",
        "!!int ",
        "!!binary ",
        "? ",
        "<<",
        "|\n",
        " = ",
        "1",
        "1e99",
    ),
    *(
        "title",
        "kind: Pod\n",
        "kind: Queue\n",
        "kind: ConfigMap\n",
        "apiVersion: v1\n",
        "spec",
        "data",
        "metadata: {name: a}\n",
        "queues",
        "reclaim",
        "cluster",
        "running",
        "<<EOF\n",
        "EOF\n",
    ),
)
SCRIPT = texts(
    *(
        "export default ",
        "module.exports = ",
        "const a = ",
        "a",
        "...",
        "[",
        "]",
        "{",
        "}",
        "(",
        ")",
        ",",
        ":",
        ";",
        "'\\u{",
        "'",
        "`",
        "=>",
        "require",
        "-",
        "0",
    )
)


@pytest.mark.parametrize("format_name", ["github", "docusaurus", "hugo"])
@given(MARKDOWN, MARKDOWN)
@settings(max_examples=300)
def test_any_markdown_gives_a_harmless_article(format_name, text, partial):
    article = article_of(text, format_name, {"p.md": partial})
    assert list(active_parts(html_of(article))) == []
    assert all(problem.line >= 1 for problem in article.problems)


@given(DATA)
@settings(max_examples=400)
def test_any_data_gives_a_result_or_a_finding(text):
    assert isinstance(split_page(f"---\n{text}\n---\n".encode()).meta, dict)
    assert all(each.line >= 1 for each in article_of(f"~~~~queue-tree\n{text}\n~~~~").problems)
    for language in ("yaml", "sh"):
        assert all(
            each.line >= 1
            for each in example_problems(Example(language, text, 1), Schemas([], None), (), Options())
        )


@given(DATA | SCRIPT)
@settings(max_examples=400)
def test_any_file_gives_a_value_or_an_error_with_a_line(text):
    for parse in (load_yaml, load_toml, load_json, exported_value):
        try:
            parse(text)
        except TextError as error:
            assert error.line >= 1
    assert b"<script" not in without_scripts(f"<svg>{text}<script/></svg>".encode())


KEYS = st.sampled_from(
    [
        "type",
        "items",
        "label",
        "link",
        "id",
        "dirName",
        "href",
        "slug",
        "position",
        "parent",
        "identifier",
        "url",
        "menu",
        "docs",
        "aliases",
        "nav",
        "languages",
    ]
)
WORDS = st.sampled_from(
    [
        "doc",
        "category",
        "autogenerated",
        "link",
        "ref",
        "generated-index",
        "a",
        "g/b",
        "g",
        ".",
        "..",
        "/",
        "",
        1,
        None,
        True,
    ]
)
SHAPES = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4), max_leaves=12
)


@pytest.mark.parametrize("format_name", ["docusaurus", "hugo", "mkdocs"])
@given(SHAPES, SHAPES, MARKDOWN)
@settings(max_examples=40)
def test_any_sidebar_menu_or_front_matter_gives_a_site_or_a_finding(
    tmp_path_factory, format_name, first, second, text
):
    one, other = json.dumps(first), json.dumps(second)
    folder = "content" if format_name == "hugo" else "docs"
    files = {
        f"{folder}/a.md": f"---\n{other}\n---\n{text}",
        f"{folder}/g/b.md": "",
        "docs/g/_category_.json": other,
        "static/_redirects": text,
    }
    files |= {
        "sidebars.json": f'{{"docs": {one}}}',
        "hugo.json": f'{{"menu": {{"docs": {one}}}, "languages": {other}}}',
        "mkdocs.yml": f"nav: {one}",
    }
    site = Site(tmp_path_factory.mktemp("site")).make(
        {name: content.encode() for name, content in files.items()}, source={"format": format_name}
    )
    result = site.command("check")
    assert result.status in (0, 1) or "can withhold pages" in result.output

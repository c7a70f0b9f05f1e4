"""The text between a component's tags is published only where it is known that upstream shows it."""

import shutil

import pytest

from guidebook.formats.hugo.go_inner import always_shows_inner
from tests.support.repos import write
from tests.support.sites import Site, guidebook, snapshot

HUGO = {"hugo.toml": 'baseURL = "https://pond.example/"'}
IN_PREVIEW = "{{ if hugo.IsServer }}{{ .Inner }}{{ end }}"
WRAPPER = '<div class="x">{{ T "note" }}{{ .Inner | markdownify }}</div>'
PARTIALS = {"box": "<div>{{ .text | markdownify }}</div>", "loop": '{{ partial "loop" . }}'}


def page(text):
    return {"content/docs/a.md": f"---\ntitle: A\n---\nHerons wade.\n\n{text}\n"}


def use(name, inner="## MARKER\n\nMARKER [link](MARKER.md)"):
    return f"{{{{< {name} >}}}}\n{inner}\n{{{{< /{name.split()[0]} >}}}}"


def leaks(site):
    files = snapshot(site.build().out)
    assert any(b"Herons wade" in content for content in files.values())
    return [path for path, content in files.items() if b"marker" in content.lower() and "assets/" not in path]


@pytest.mark.parametrize(
    "template",
    [
        WRAPPER,
        '{{ $text := trim .Inner " \\n" }}{{ with .Get "a" }}{{ . }}{{ end }}{{ $text | .Page.RenderString }}',
        "{{ with .Inner }}<p>{{ . }}</p>{{ else }}nothing{{ end }}",
        "{{ if hugo.IsServer }}<b>{{ .Inner }}</b>{{ else }}{{ $.InnerDeindent }}{{ end }}",
        '{{ $x := "" }}{{ if .Get 0 }}{{ $x = .Inner }}{{ else }}{{ $x = highlight .Inner "go" }}{{ end }}{{ $x }}',
        '{{ $t := .Inner | markdownify }}{{ cond (.Get 0) ($t | replaceRE "<table>" $.Name) $t | safeHTML }}',
        '{{ partial "box" (dict "text" .Inner "title" (.Get "title")) }}',
        '<style>p { color: red }</style><div class="d-none d-lg-block">{{ printf "<p>%s</p>" .Inner }}</div>',
    ],
)
def test_a_wrapper_is_proven_to_show_its_text(template):
    assert always_shows_inner(template, lambda name: PARTIALS.get(name, ""))


@pytest.mark.parametrize(
    "template",
    [
        IN_PREVIEW,
        "{{/* {{ .Inner }} */}}",
        "{{ $_ := .Inner }}",
        "{{ if .Inner }}{{ end }}",
        "{{ if not .Inner }}{{ .Inner }}{{ end }}",
        "{{ range .Params }}{{ $.Inner }}{{ end }}",
        "{{ with .Parent }}{{ .Inner }}{{ else }}{{ .Inner }}{{ end }}",
        '{{ $x := .Inner }}{{ if .Get 0 }}{{ $x = "" }}{{ end }}{{ $x }}',
        '{{ $x := .Inner }}{{ range .Params }}{{ $x = "" }}{{ end }}{{ $x }}',
        '{{ $x := "" }}{{ if true }}{{ $x := .Inner }}{{ end }}{{ $x }}',
        '{{ define "a" }}{{ .Inner }}{{ end }}',
        "{{ if hugo.IsProduction }}{{ return }}{{ end }}{{ .Inner }}",
        "{{ .Inner | sha256 }}",
        "{{ .Inner | truncate 20 }}",
        '{{ .Inner | replaceRE "." "*" }}',
        '{{ cond hugo.IsServer .Inner "" }}',
        '{{ printf "<!-- %s -->" .Inner | safeHTML }}',
        "<!-- {{ .Inner }} -->",
        "<div hidden><p>{{ .Inner }}</p></div>",
        '<div style="display: none">{{ .Inner }}</div>',
        '<a title="{{ .Inner }}">a</a>',
        "<script>{{ .Inner }}</script>",
        '{{ partial "box" (dict "title" .Inner) }}',
        '{{ partial "unseen" . }}',
        '{{ partial "loop" . }}',
        "{{ if .Get 0 }}{{ .Inner }}",
    ],
)
def test_a_template_that_may_hide_its_text_is_not(template):
    assert not always_shows_inner(template, lambda name: PARTIALS.get(name, ""))


@pytest.mark.parametrize(
    ("text", "upstream"),
    [
        (use("own"), {"layouts/shortcodes/own.html": IN_PREVIEW}),
        (use("own"), {"layouts/shortcodes/own.html": "<div hidden>{{ .Inner }}</div>"}),
        (use("own"), {"layouts/shortcodes/own.html": WRAPPER, "layouts/shortcodes/own.en.html": IN_PREVIEW}),
        (use("own"), {"hugo.toml": 'theme = ["gone", "b"]', "themes/b/layouts/shortcodes/own.html": WRAPPER}),
        (use("unseen a={b}"), {}),
        (use("own.inline"), {}),
        (use("note"), {"layouts/_shortcodes/Note.html": IN_PREVIEW}),
        (use("note"), {"hugo.toml": 'theme = "own"', "themes/own/layouts/shortcodes/note.html": IN_PREVIEW}),
        (use("unseen", use("alert")), {}),
        (use("alert", use("unseen")), {}),
        (use("tab include=gone.md", use("unseen")), {}),
        (use("unseen", "{{< unseen `a`/>}} MARKER"), {}),
        (use("own a"), {"layouts/shortcodes/own.html": "{{ if add (.Get 0) 1 }}{{ .Inner }}{{ end }}"}),
    ],
)
@pytest.mark.parametrize("has_init", [True, False], ids=["init", "by hand"])
def test_text_that_may_be_hidden_is_in_no_file_and_is_reported(site, text, upstream, has_init):
    site.make(HUGO | page(text) | upstream, source={"format": "hugo"})
    if has_init:
        site = Site.from_init(site.path / "out", site.path / "up")
    assert leaks(site) == []
    assert any("is left out with its inner text" in line for line in site.lines("--all"))


@pytest.mark.parametrize(
    ("name", "upstream"),
    [
        ("own", {"layouts/shortcodes/own.html": WRAPPER}),
        ("own", {"hugo.toml": 'theme = "b"', "themes/b/layouts/_shortcodes/own.html": WRAPPER}),
        ("note", {"layouts/shortcodes/note.html": WRAPPER}),
        ("tab", {"hugo.toml": 'theme = "docsy"', "themes/docsy/layouts/shortcodes/tab.html": "{{ .Name }}"}),
    ],
)
def test_a_wrapper_keeps_its_text(site, name, upstream):
    site.make(HUGO | page(use(name, "Coots dive.")) | upstream, source={"format": "hugo"}).build()
    assert "Coots dive." in site.article("/a/").text()


def test_a_wrapper_that_starts_to_hide_its_text_is_a_new_finding(tmp_path):
    write(tmp_path / "up", HUGO | page(use("own", "MARKER")) | {"layouts/shortcodes/own.html": WRAPPER})
    site = Site.from_init(tmp_path / "out", tmp_path / "up")
    assert "docs/a/index.html" in leaks(site)
    write(tmp_path / "up", {"layouts/shortcodes/own.html": IN_PREVIEW})
    assert leaks(site) == []
    assert site.lines() == [
        'content/docs/a.md:6 unsupported-syntax: the shortcode "own" is left out with its inner text: '
        "layouts/shortcodes/own.html may hide it; add components/own.j2"
    ]


def test_init_keeps_a_built_in_name_from_showing_what_upstream_hides(tmp_path):
    write(tmp_path / "up", HUGO | page(use("note", "MARKER")) | {"layouts/shortcodes/note.html": IN_PREVIEW})
    output = guidebook("init", tmp_path / "up", "-o", tmp_path / "out").output
    assert "1 file with note, whose inner text is left out" in output
    shutil.rmtree(tmp_path / "up/layouts")
    site = Site(tmp_path / "out")
    assert leaks(site) == []
    way_out = '{% extends "built-in/note" %}'
    assert way_out in (site.path / "components/note.j2").read_text()
    write(site.path, {"components/note.j2": way_out})
    assert site.build().texts("/docs/a/", ".admonition") == ["Note MARKER"]


@pytest.mark.parametrize("name", ["unseen", "comment"])
def test_an_excerpt_does_not_end_inside_hidden_text(tmp_path, name):
    text = use(name, "MARKER\n\n<!--more-->\n\nMARKER")
    post = {"content/blog/b.md": f"---\ntitle: B\ndate: 2020-01-01\n---\nCoots dive.\n\n{text}\n\nRest."}
    write(tmp_path / "up", HUGO | page("") | post)
    site = Site.from_init(tmp_path / "out", tmp_path / "up")
    assert leaks(site) == []
    assert "Coots dive." in site.html("/blog/index.xml")


def test_a_translations_notice_names_no_hidden_section(site):
    pages = page(f"## Nests\n\nIn trees.\n\n{use('unseen')}") | {
        "content/docs/a.zh.md": "---\ntitle: 甲\n---\n苍鹭涉水。\n\n## 巢\n\n在树上。"
    }
    config = {"hugo.toml": "[languages.en]\n[languages.zh]"}
    site.make(config | pages, source={"format": "hugo"}, languages=["en", "zh"]).update()
    site.change(page(f"## Nests\n\nIn reeds.\n\n{use('unseen')}\n\n{use('comment', '## MARKER 2')}"))
    assert leaks(site) == []


def test_a_hand_written_template_takes_false_and_zero_for_false(site):
    text = "\n\n".join(use(f"gate show={each}", "MARKER") for each in ("false", "0"))
    files = {"components/gate.j2": "{{ inner if args.show else args.show }}"}
    assert leaks(site.make(HUGO | page(text), files=files, source={"format": "hugo"})) == []
    assert site.texts("/a/", "article p") == ["Herons wade.", "false", "0"]


@pytest.mark.parametrize(
    ("code", "is_shown"),
    [
        ("export default ({children}) => <b>{children}</b>", True),
        ("export default () => <></>", False),
        ("export default ({children}) => isPublic ? <Login /> : children", False),
        ("export default ({children}) => { if (!isStaff()) return <Login />; return children }", False),
        ("export default function Own({children}) { if (!isStaff()) return null; return children }", False),
        ("export default (props) => <>{isStaff && <p>{props.children}</p>}</>", False),
    ],
)
def test_a_sites_own_mdx_component_can_hide_its_children(site, code, is_shown):
    upstream = {
        "docusaurus.config.js": "module.exports = {}",
        "src/components/Own/index.js": code,
        "docs/a.md": "# A\n\nHerons wade.\n\n<Own>MARKER</Own>",
    }
    assert bool(leaks(site.make(upstream, source={"format": "docusaurus"}))) == is_shown


def test_mdx_that_may_hide_its_text_is_left_out_and_reported(site):
    hidden = [
        "{false && <p>MARKER</p>}",
        "{process.env.STAGE === 'dev' ? (\n  <Admonition>\n\n  MARKER {1}\n\n  </Admonition>\n) : null}",
        'Ask {isStaff && "MARKER"} first.',
        "import {Staff} from '@site/src/gates'\n\n<Staff>MARKER</Staff>",
        "export const Later = () => null\n\n<Later>MARKER</Later>",
    ]
    shown = (
        'export const Bold = ({children}) => <b>{children}</b>\n\n<Bold>Coots</Bold> `{a && <b>}` {"why?"}'
    )
    upstream = {
        "docusaurus.config.js": "module.exports = {}",
        "docs/a.md": f"# A\n\nHerons wade.\n\n{shown}",
        **{f"docs/b{number}.md": f"# B\n\n{text}\n\nThe end." for number, text in enumerate(hidden)},
    }
    write(site.path / "up", upstream)
    site = Site.from_init(site.path / "out", site.path / "up")
    assert leaks(site) == []
    assert "Coots {a && <b>} why?" in site.article("/docs/a/").text()
    assert all("The end." in site.html(f"/docs/b{number}/") for number in range(len(hidden)))
    assert sum("is left out with its inner text" in line for line in site.lines("--all")) == len(hidden)
    assert {each.stem for each in site.path.glob("components/*")} == {"Bold", "Later", "Staff"}


def test_a_statement_of_macros_that_may_hide_its_text_is_left_out_and_reported(site):
    hidden = [
        "{% if staff %}\n## MARKER\n{% if a %}b{% endif %} MARKER\n{% else %}MARKER{% endif %}",
        "{%- for each in [] -%}{% raw %}{% endfor %}{% endraw %}MARKER{%- endfor %}",
        '{% macro a() %}\n--8<-- "docs/MARKER.txt"\n{% endmacro %}',
        "{% set note %}MARKER{% endset %}",
        "{% filter truncate(0) %}{% filter indent %}a{% endfilter %}MARKER{% endfilter %}",
    ]
    upstream = {
        "mkdocs.yml": "plugins: [macros]",
        "docs/a.md": "# A\n\n{% set a = 1 %} Herons wade.\n\n{% if(staff) %}MARKER",
        **{f"docs/b{number}.md": f"# B\n\n{text}\n\nThe end." for number, text in enumerate(hidden)},
    }
    assert leaks(site.make(upstream, source={"format": "mkdocs"})) == []
    assert all("The end." in site.html(f"/b{number}/") for number in range(len(hidden)))
    assert sum("is left out with its inner text" in line for line in site.lines()) == len(hidden) + 1


def test_text_in_an_argument_that_the_built_in_template_lacks_is_reported_or_kept(site):
    template = {"layouts/shortcodes/alert.html": '<p>{{ .Get "text" }}</p>'}
    site.make(HUGO | page('{{< alert text="Coots" >}}') | template, source={"format": "hugo"})
    assert any("does not show all of its arguments" in line for line in site.lines())
    started = Site.from_init(site.path / "out", site.path / "up").build()
    assert "Coots" in started.article("/docs/a/").text()


def test_markdown_after_an_inline_tag_of_several_lines_is_rendered(site):
    template = {"layouts/shortcodes/since.html": '<span class="a">\n  Since {{ .Get 0 }}\n</span>\n'}
    write(site.path / "up", HUGO | page("{{< since 1 >}} Run `feed`.") | template)
    started = Site.from_init(site.path / "out", site.path / "up").build()
    assert "<code>feed</code>" in started.html("/docs/a/")

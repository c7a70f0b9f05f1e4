"""Generated shortcodes give the same text in Hugo and in Guidebook, or else hide their inner text and say so."""

import random
import re
import subprocess

import pytest
from selectolax.lexbor import LexborHTMLParser

from guidebook.book import assemble
from guidebook.site.opening import open_project
from tests.support.repos import write
from tests.support.sites import Site

ARGUMENTS = ["true", "false", '"true"', '"false"', "0", '"0"', "1", '"1"', "1.0", "1.10", "-2", "007", '""']
ARGUMENTS += ["a", '"a b"', "`false`", "False", '"x<y>&z"', "v1.2", "0.0", r'"q\"r"', '"10"', "9"]
CONSTANTS = ["true", "false", "0", "1", "1.0", "2", '""', '"a"', '"false"', '"1"', '" b "', "`true`"]
LOOKUPS = ['(.Get "a")', '(.Get "b")', '(.Get "B")', "(.Get 0)", "(.Get 1)", ".IsNamedParams"]
LOOKUPS += [
    ".Site.Params.Quiet",
    ".Site.Params.count",
    ".Site.Params.none",
    ".Page.Params.Zero",
    ".Page.Title",
]
LOOKUPS += ['(.Page.Param "quiet")', '(.Page.Param "deep.key")', ".Page.Params.own", ".Page.Params.draft"]
LOOKUPS += [".Site.Data.pond.Depth", ".Site.Data.pond.depth", "(isset .Params 1)", "(len .Params)"]
# Hugo stops at its first error, so these take values of any type.
CALLS = [f"({name} @ @)" for name in ("eq", "ne", "and", "or", "default", "lt", "ge", "print", "hasPrefix")]
CALLS += ["(not @)", "(eq @ @ @)", "(ne @ @ @)", "(cond (not @) @ @)", "(@ | default @)", "(in @ @)"]
CALLS += ["(in (slice @ @) @)", '(printf "%v-%s" @ (string @))', "(upper @)", '(trim @ " a")', "(chomp @)"]
CALLS += [
    '(replace @ "a" @)',
    "(len (string @))",
    '(delimit (split @ "") "+")',
    "(substr (print @ 123) 1 -1)",
]
CALLS += ['(isset .Site.Params "quiet")', '(strings.TrimPrefix "v" @)', "(htmlEscape @)"]
INNER = ["$.Inner", "$.Inner | markdownify", 'trim $.Inner " "', "$.Page.RenderString $.Inner"]
SITE = {
    "hugo.toml": 'disableKinds = ["taxonomy", "term"]\n[params]\nquiet = false\ncount = 1\ndeep = {key = "k"}',
    "data/pond.yaml": "Depth: 2",
    "layouts/_default/single.html": "{{ .Content }}",
    "layouts/partials/box.html": "<b>{{ with .title }}{{ . }}{{ end }}{{ .text }}</b>",
    "layouts/partials/gate.html": "{{ if .title }}{{ .text }}{{ end }}",
}
FRONT_MATTER = "---\ntitle: T\nzero: 0\nquiet: ''\nparams: {own: true}\n---\n"


def value(draw, depth=2):
    if not depth or draw.random() < 0.4:
        return draw.choice([*CONSTANTS, "$x", "$y", *LOOKUPS, *LOOKUPS[:5] * 3])
    return re.sub("@", lambda _: value(draw, depth - 1), draw.choice(CALLS))


def action(draw, code):
    code = re.sub(r"(?<![\w$])\.(?=[A-Z])", "$.", code)
    return draw.choice(["{{ ", "{{ ", "{{", "{{- "]) + code + draw.choice([" }}", " }}", "}}", " -}}"])


def body(draw, depth, further):
    """A piece of a template, from forms in which `@` is a value and `#` another piece."""
    forms = ["w", " w ", "\n", " ", "[@]", "[@]", "[INNER]", "[$x := @]", "[$x = @]", "[$y = @]", "[$x]"]
    forms += ["{{/* [$.Inner] */}}", " {{- /* c */ -}} ", *further]
    if depth:
        forms += ["[if @]#[end]", "[if @]#[else]#[end]", "[if @]#[else if @]#[else]#[end]"] * 2
        forms += ["[with @][.]#[else]#[end]", "[with $x := @]#[else with @][.][end]", "[with $.Inner]#[end]"]
        forms += ["[range $i, $x := slice @ @][$i]#[.][end]", "[range slice]#[else]#[end]"]
    text = "".join(draw.choices(forms, k=draw.randint(1, 3)))
    text = re.sub("@", lambda _: value(draw), text.replace("INNER", draw.choice(INNER)))
    text = re.sub(r"\[(.*?)\]", lambda found: action(draw, found[1]), text)
    return re.sub("#", lambda _: body(draw, depth - 1, further), text)


def use(draw, name):
    names = draw.choice([[], [""], ["", ""], ["a="], ["a=", "b="], ["a=", "B="]])
    arguments = " ".join(each + draw.choice(ARGUMENTS) for each in names)
    return f"{{{{< {name} {arguments} >}}}}INNER{{{{< /{name} >}}}}"


def generated(seed, further=()):
    """Return a site's files, and the template and the use that each line of its page tests."""
    draw, files, cases = random.Random(seed), dict(SITE), []
    for number in range(40):
        # Hugo refuses a closing tag if the template never names the inner text.
        template = f'{{{{ $_ := .Inner }}}}{{{{ $x := 1 }}}}{{{{ $y := "" }}}}({body(draw, 2, further)})'
        files[f"layouts/shortcodes/s{number}.html"] = template
        cases += [(template, use(draw, f"s{number}")) for _ in range(6)]
    lines = "".join(f"Case: {written}\n\n" for _, written in cases)
    return files | {"content/docs/a.md": FRONT_MATTER + lines}, cases


def case_texts(html):
    return [" ".join(each.split()) for each in LexborHTMLParser(html).text().split("Case:")[1:]]


def hugos_texts(hugo, folder):
    done = subprocess.run([hugo], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return case_texts((folder / "public/docs/a/index.html").read_text())


def our_texts(site):
    """Return the text of each case, and the numbers of the cases that have a finding."""
    with open_project(str(site.config_file)) as project:
        book = assemble(project)
        (guide,) = (page.guide for page in book.links if page.guide.path == "content/docs/a.md")
        lines = (each.origin.line for each in book.findings if each.code == "unsupported-syntax")
        reported = {(line - guide.first_line) // 2 for line in lines}
        return case_texts("".join(book.articles[guide].parts)), reported


@pytest.mark.parametrize("seed", range(4))
def test_a_translation_gives_what_hugo_gives(tmp_path, hugo, seed):
    files, cases = generated(seed)
    write(tmp_path / "up", files)
    ours, reported = our_texts(Site.from_init(tmp_path / "out", tmp_path / "up"))
    theirs = hugos_texts(hugo, tmp_path / "up")
    assert len(reported) < len(cases) / 10
    for number, (case, our, their) in enumerate(zip(cases, ours, theirs, strict=True)):
        assert our == their or (number in reported and ("INNER" in their or "INNER" not in our)), case


@pytest.mark.parametrize("seed", range(4))
def test_without_a_translation_only_text_that_hugo_shows_is_shown(tmp_path, hugo, seed):
    further = ["[$x = $.Inner]", "[$y = $x]", "[$y]", "[INNER]", "<!-- [$.Inner] -->"]
    further += [f'[partial "{name}" (dict "text" $.Inner "title" @)]' for name in ("box.html", "gate.html")]
    files, cases = generated(seed, further)
    site = Site(tmp_path).make(files, source={"format": "hugo"})
    ours, reported = our_texts(site)
    theirs = hugos_texts(hugo, tmp_path / "up")
    assert len(reported) == len(cases)
    assert len(cases) / 10 < ours.count("INNER") < len(cases)
    for case, our, their in zip(cases, ours, theirs, strict=True):
        assert "INNER" in their or "INNER" not in our, case

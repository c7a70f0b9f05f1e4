import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it.utils import read_fixture_file
from selectolax.lexbor import LexborHTMLParser

from guidebook.diagrams.queues.picture import picture_of
from guidebook.options import DiagramOptions
from guidebook.words import words_for
from tests.support.rendering import article_of, html_of
from tests.support.sites import FIXTURES

WORDS = words_for("en", {})
MANIFESTS = "kind: Queue\nmetadata: {name: a}\n---\nkind: Queue\nmetadata: {name: b}\nspec:\n  parent: a\n  deserved: {cpu: 1}\n"


def cases(name):
    return [
        pytest.param(text, expected, id=title)
        for _, title, text, expected in read_fixture_file(FIXTURES / "queues" / name)
    ]


def picture(text):
    return picture_of(text, WORDS, 5, invalid=False)


def problems(text, **settings):
    return [(each.code, each.line) for each in article_of(text, **settings).problems]


@pytest.mark.parametrize(("text", "expected"), cases("reclaim.md"))
def test_verdicts(text, expected):
    assert re.sub("at ancestorReclaimLevel .*, because ", "", picture(text).verdict) == expected.strip()


@pytest.mark.parametrize(("text", "expected"), cases("bounds.md"))
def test_bounds(text, expected):
    assert picture(text).faults == expected.splitlines()


def test_a_wrong_expectation_is_reported_and_the_checked_queues_marked():
    text = cases("reclaim.md")[1].values[0].replace("Level: 1}", "Level: 1, expect: allowed}")
    assert problems(f"```queue-tree\n{text}```") == [("queue-reclaim", 11)]
    assert problems(f"```queue-tree\n{text.replace('allowed', 'blocked')}```") == []
    assert re.findall(r'"([▲◆ ]+\S+?)<', picture(text).mermaid) == ["◆ queue-a", "◆ parent-b", "▲ ◆ queue-b"]


def test_the_picture_shows_inheritance_and_sums_in_the_pages_language():
    text = "```queue-tree\ncluster: {cpu: 8}\nqueues: {a: {queues: {b: {running: {p: {cpu: 500m}, q: {cpu: 1}}}}}}\n```"
    tree = LexborHTMLParser(html_of(article_of(text, language="zh")))
    assert tree.css(".gb-description p")[1].text() == "a，root 的子队列; 继承的上限: cpu=8; 已分配: cpu=1500m"
    assert tree.css_first("svg").attrs["aria-describedby"] == tree.css_first(".gb-description").id
    assert "cpu=1500m" in tree.css_first("svg").text()


@pytest.mark.parametrize(
    ("info", "mode", "shown", "found"),
    [
        ("queue-tree", "flagged", (0, 1), [("queue-bounds", 2)]),
        ("yaml queue-tree", "flagged", (1, 1), [("queue-bounds", 2)]),
        ("yaml queue-tree invalid", "flagged", (1, 1), []),
        ("yaml", "flagged", (1, 0), []),
        ("yaml", "all", (1, 1), []),
    ],
)
def test_which_fences_are_drawn(info, mode, shown, found):
    text, settings = f"```{info}\n{MANIFESTS}```", DiagramOptions(queue_trees=mode)
    html = html_of(article_of(text, diagrams=settings))
    assert (html.count("<pre>"), html.count("<svg"), "✖" in html) == (*shown, bool(shown[1]))
    assert problems(text, diagrams=settings) == found


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("queues:\n  a:\n    deserve: {cpu: 1}", 4, 'unknown key "deserve"; did you mean "deserved"?'),
        ("queues:\n  a:\n    deserved: {memory: 4GB}", 4, '"4GB" is no quantity'),
        ("queues: {a: {pending: {new: {cpu: 1}}}}\nreclaim: {pending: nwe}", 3, 'did you mean "new"?'),
        (
            "queues: " + "".join(f"{{q{n}: {{queues: " for n in range(40)) + "{}" + "}}" * 40,
            2,
            "nested more than 32 deep",
        ),
        ("", 1, "declares no queue"),
    ],
)
def test_what_cannot_be_read(text, line, message):
    (problem,) = article_of(f"```queue-tree\n{text}\n```").problems
    assert (problem.code, message in problem.message) == ("diagram-error", True)
    assert problem.line == max(line, 2)


def test_names_stay_text():
    name = 'a"] --> X["<b>*x*_y_ #35; `z`'
    svg = LexborHTMLParser(
        html_of(article_of(f"~~~queue-tree\n{yaml.dump({'queues': {name: {}}})}~~~"))
    ).css_first("svg")
    assert [node.text().replace(" ", "") for node in svg.css(".node")] == ["root", name.replace(" ", "")]


AMOUNTS = st.dictionaries(
    st.sampled_from(["cpu", "memory", "nvidia.com/gpu"]),
    st.sampled_from([0, 2, "500m", "64Gi", "1e3", 1.5]),
    max_size=2,
)
QUEUES = st.lists(
    st.tuples(
        st.integers(0, 9),
        st.fixed_dictionaries({}, optional=dict.fromkeys(["deserved", "guarantee", "capability"], AMOUNTS)),
    ),
    min_size=1,
    max_size=7,
)


@given(QUEUES)
def test_the_short_form_and_the_manifests_give_the_same_tree(queues):
    short = {"root": {}}
    parents = {}
    for number, (choice, fields) in enumerate(queues):
        name, parent = f"q{number}", list(short)[choice % len(short)]
        short[name] = short[parent].setdefault("queues", {})[name] = dict(fields)
        parents[name] = parent

    def manifests(holder):
        for name, fields in holder.get("queues", {}).items():
            spec = {
                key: {"resource": value} if key == "guarantee" else value
                for key, value in fields.items()
                if key != "queues"
            }
            yield {
                "apiVersion": "scheduling.volcano.sh/v1beta1",
                "kind": "Queue",
                "metadata": {"name": name},
                "spec": {"parent": parents[name], **spec},
            }
            yield from manifests(fields)

    one, other = picture(yaml.dump(short["root"])), picture(yaml.dump_all(manifests(short["root"])))
    assert (one.mermaid, one.faults, one.description) == (other.mermaid, other.faults, other.description)

import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it.utils import read_fixture_file
from selectolax.lexbor import LexborHTMLParser

from guidebook.config.options import DiagramOptions
from guidebook.errors import TextError
from guidebook.extensions.volcano.picture import picture_of
from guidebook.support.languages import words_for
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
    assert re.sub("at ancestorReclaimLevel .*, because ", "", picture(text).answer) == expected.strip()


@pytest.mark.parametrize(("text", "expected"), cases("bounds.md"))
def test_bounds(text, expected):
    assert picture(text).faults == expected.splitlines()


def test_a_wrong_expectation_is_reported():
    text = cases("reclaim.md")[1].values[0].replace("Level: 1}", "Level: 1, expect: allowed}")
    assert problems(f"```queue-tree\n{text}```") == [("queue-reclaim", 11)]
    assert problems(f"```queue-tree\n{text.replace('allowed', 'blocked')}```") == []


def shown(text, **settings):
    return LexborHTMLParser(html_of(article_of(text, **settings)))


def texts(tree, selector):
    return [" ".join(node.text(separator=" ").split()) for node in tree.css(selector)]


def fixture(name):
    return (FIXTURES / "diagrams" / name).read_text()


def test_each_mistake_is_reported_at_its_line():
    found = article_of(fixture("mistakes.md")).problems
    assert {each.code for each in found} == {"queue-misread", "queue-suspect"}
    assert [(each.line, each.message) for each in found] == [
        (12, 'the key "running" appears twice'),
        (29, 'two queues are named "dev", and are drawn as one; a name is unique in the cluster'),
        (40, 'queue "a" runs cpu 80, more than its real capability 4'),
        (56, 'queue "vision": its parent "reserch" is not declared; did you mean "research"?'),
        (58, 'queue "vision": a guarantee counts only under spec.guarantee.resource'),
        (59, 'queue "vision": Volcano has no field "spec.capabilty"; did you mean "capability"?'),
        (70, 'the key "queues" appears twice'),
        (78, 'reclaimable is "flase", which is neither true nor false, and is read as true'),
        (
            85,
            'queue "a": deserved nvidia.com/gpu 500m is no whole number, as pods and extended resources must be',
        ),
    ]


def test_the_real_capability_no_and_a_capability_of_zero():
    assert problems(fixture("verdicts.md")) == []
    assert texts(shown(fixture("verdicts.md")), ".gb-step--failed p") == ["cpu 5 > 4", ""]


def test_each_step_of_a_verdict_names_its_numbers():
    tree = shown(fixture("large-tree.md"))
    assert list(zip(texts(tree, ".gb-steps b"), texts(tree, ".gb-steps p"), strict=True))[1:] == [
        ("recommendation-inference-production", "cpu 48 < 96 memory 192Gi < 384Gi nvidia.com/gpu 8 < 12"),
        ("pretraining", ""),
        ("pretraining", "cpu 112 > 96 memory 448Gi > 384Gi nvidia.com/gpu 40 > 12"),
        ("computer-vision-foundation-models", "cpu 112 < 128 memory 448Gi < 512Gi nvidia.com/gpu 40 > 16"),
        ("machine-learning-research", "cpu 160 < 224 memory 640Gi < 896Gi nvidia.com/gpu 52 > 32"),
    ]
    assert "pretraining ▲ cpu +16 ▲ memory +64Gi ▲ gpu +28 ● ablation- sweep-0042" in texts(tree, ".node")


def test_the_table_says_what_is_inherited_once_and_sums_in_the_unit_of_the_limit():
    text = """```queue-tree
        cluster: {cpu: 8}
        queues:
          a: {queues: {b: {running: {p: {cpu: 500m}, q: {cpu: 1}}}}}
          c: {guarantee: {cpu: 2}, deserved: {cpu: 2}}
    """
    tree = shown(text, language="zh")
    assert texts(tree, "thead th") == ["队列", "资源", "已分配", "预留量", "应得量", "上限"]
    assert [texts(group, "tr:first-child td")[1:] for group in tree.css("tbody")] == [
        ["1.5", "", "", "8"],
        ["1.5", "", "", "6*"],
        ["1.5", "", "", ""],
        ["0", "2", "2", ""],
    ]
    assert tree.css_first("svg").attrs["aria-describedby"] == tree.css_first("figcaption").id


def test_a_tree_of_many_queues_joins_its_quiet_leaves_and_keeps_all_in_the_table():
    queues = {f"q{number}": {"deserved": {"cpu": 1}} for number in range(20)}
    queues["q19"]["running"] = {"p": {"cpu": 3}}
    tree = shown(f"```queue-tree\n{yaml.dump({'queues': queues}, sort_keys=False)}```")
    assert texts(tree, ".node") == ["root", "q0 q1 q2 q3 q4 and 14 more", "q19 ▲ cpu +2"]
    assert texts(tree, "details tbody th > b") == ["root", *queues]


@pytest.mark.parametrize(
    ("info", "mode", "counts", "found"),
    [
        ("queue-tree", "flagged", (0, 1), [("queue-bounds", 2)]),
        ("yaml queue-tree", "flagged", (1, 1), [("queue-bounds", 2)]),
        ("yaml queue-tree invalid", "flagged", (1, 1), []),
        ("yaml", "flagged", (1, 0), []),
        ("yaml", "all", (1, 1), []),
    ],
)
def test_which_fences_are_drawn(info, mode, counts, found):
    text, settings = f"```{info}\n{MANIFESTS}```", DiagramOptions(queue_trees=mode)
    html = html_of(article_of(text, diagrams=settings))
    assert (html.count("<pre>"), html.count("<svg"), "✖" in html) == (*counts, bool(counts[1]))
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
    assert (one.mermaid, one.faults, one.entries) == (other.mermaid, other.faults, other.entries)


CLUSTER = """kind: List
items:
  - {kind: Queue, metadata: {name: root}, spec: {weight: 1}}
  - {kind: Queue, metadata: {name: a}, spec: {weight: 3, priority: 5}, status: {allocated: {cpu: 7}}}
  - {kind: Queue, metadata: {name: b}, spec: {weight: 1}, status: {state: Closed}}
"""


def test_a_fence_draws_the_list_in_the_file_that_it_names(site):
    site.make({"a.md": "# A\n\n```queue-tree file=queues.yaml\n```\n", "queues.yaml": CLUSTER}).build()
    assert site.texts("/a/", ".gb-numbers small") == [
        "priority 5",
        "weight 3: 100%",
        "Closed",
    ]
    assert "7" in site.texts("/a/", ".gb-numbers td")


QUESTION = """queues: {a: {pending: {dive: {cpu: 2}}}, b: {running: {wade: {cpu: 8}}}}
reclaim: {pending: dive, victim: wade}
"""


def test_a_question_after_pasted_output_is_answered_with_or_without_dashes():
    assert picture(CLUSTER + QUESTION).answer == picture(f"{CLUSTER}---\n{QUESTION}").answer != ""
    assert "reclaim" in picture(CLUSTER + "reclam: {}").faults[0]


def test_a_queue_that_the_manifests_lack_gets_no_verdict():
    with pytest.raises(TextError, match='no manifest declares the queue "otters"'):
        picture(CLUSTER + QUESTION.replace(" b:", " otters:"))
    assert "otters" in picture(CLUSTER + "queues: {otters: {running: {wade: {cpu: 8}}}}").faults[0]


def test_pods_are_whole_and_bytes_are_readable():
    shown = picture(
        """
cluster: {memory: 263921584Ki, pods: 9}
queues:
  a: {deserved: {memory: 68719476736, pods: 2.5}, running: {wade: {memory: 12884901888}}}
  b: {deserved: {memory: 8000000000}, guarantee: {memory: 8000000001}}
"""
    )
    cells = [entry.lines[0].cells for entry in shown.entries]
    assert [cells[0]["capability"], cells[1]["deserved"], cells[1]["allocated"]] == [
        "≈251.7Gi",
        "64Gi",
        "12Gi",
    ]
    assert cells[2]["deserved"] == "8G"
    assert "2.5" in shown.faults[0]


def test_one_byte_over_is_shown_in_bytes():
    shown = picture(
        """
cluster: {memory: 64Gi}
queues:
  a: {deserved: {memory: 8Gi}, running: {wade: {memory: 8589934593}}}
"""
    )
    cells = shown.entries[1].lines[0].cells
    assert (cells["allocated"], cells["excess"]) == ("8589934593", "1")


def test_a_fence_does_not_draw_a_hidden_file(site):
    site.make({"a.md": "# A\n\n```queue-tree file=.q.yaml\nqueues: {a: {}}\n```\n", ".q.yaml": CLUSTER})
    assert site.lines() == ["a.md:3 queue-misread: .q.yaml is not drawn: it is a hidden file"]


@pytest.mark.parametrize(
    "fence",
    [
        "queue-tree\nqueues: {a: {deserved: {cpus: 1}}}",
        "queue-tree\nqueues: {a: {deserved: {memory: 240m}}}",
        "queue-tree\nqueues: {a: {deserved: {gpu: 1}}, b: {deserved: {nvidia.com/gpu: 1}}}",
        "queuetree\nqueues: {a: {}}",
    ],
)
def test_a_near_miss_is_an_error(fence):
    assert [code for code, _ in problems(f"```{fence}\n```")] == ["queue-misread"]


@pytest.mark.parametrize("mistake", ["reclaimable: perhaps", "weight: heavy", "weight: a: b"])
def test_a_mistake_in_a_named_file_is_at_its_line_there(site, mistake):
    queues = f"# One\n# Two\nkind: Queue\nmetadata: {{name: ducks}}\nspec:\n  {mistake}\n"
    page = "# A\n\n```queue-tree file=../queues.yaml\ntitle: Ponds\n```\n"
    site.make({"guides/a.md": page, "queues.yaml": queues})
    assert [(each["path"], each["line"]) for each in site.findings()] == [("queues.yaml", 6)]


def test_a_capability_takes_the_percentages_from_weights_and_bytes_are_suspect():
    text = "```queue-tree\nqueues: {a: {weight: 8, capability: {memory: 32}}, b: {weight: 2}}\n```"
    assert [each.message for each in article_of(text).problems] == [
        'queue "a": capability memory 32 is counted in bytes; add a unit such as Mi or Gi'
    ]
    assert set(re.findall(r"weight \d(?:: \d+%)?", shown(text).text(separator=" "))) == {
        "weight 8",
        "weight 2",
    }


def test_pods_can_be_added_to_a_manifests_queue_through_its_parent():
    manifests = "".join(
        f"kind: Queue\nmetadata: {{name: {name}}}\nspec: {{parent: {parent}}}\n---\n"
        for name, parent in (("a", "root"), ("b", "a"))
    )
    nested, flat = "{a: {queues: {b: {running: {p: {cpu: 3}}}}}}", "{b: {running: {p: {cpu: 3}}}}"
    first, second = (f"```queue-tree\n{manifests}queues: {each}\n```" for each in (nested, flat))
    assert problems(first) == []
    assert texts(shown(first), "td") == texts(shown(second), "td") != []


def test_shares_add_up_and_a_resource_without_bounds_has_no_bar():
    tree = shown("```queue-tree\nqueues: {a: {weight: 1, running: {p: {cpu: 10500m}}}, b: {weight: 7}}\n```")
    assert {"12.5%", "87.5%", "10.5"} <= set(tree.text(separator=" ").split())
    assert tree.css(".gb-bar > div") and not tree.css(".gb-bar > div:not([hidden])")


def test_a_verdict_on_weights_alone_is_suspect():
    queues = "{a: {weight: 3, pending: {p: {cpu: 1}}}, b: {running: {r: {cpu: 1}}}}"
    [found] = article_of(f"```queue-tree\nqueues: {queues}\nreclaim: {{pending: p, victim: r}}\n```").problems
    assert (found.code, "ignores weights" in found.message) == ("queue-suspect", True)


def test_a_weight_beside_shares_is_shown_and_an_annotated_hierarchy_is_suspect():
    text = (
        "```queue-tree\nkind: Queue\nmetadata: {name: a, annotations: {volcano.sh/hierarchy: root/b/a}}\n"
        "spec: {weight: 3}\n---\nqueues: {c: {deserved: {cpu: 1}}}\n```"
    )
    assert [(each.code, each.line) for each in article_of(text).problems] == [("queue-suspect", 3)]
    assert "weight 3" in shown(text).text(separator=" ")

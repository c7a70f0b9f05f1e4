"""A queue tree as Mermaid, with its legend, its verdict and a description in words."""

import re

from msgspec import Struct

from guidebook import limits
from guidebook.data import compose_yaml
from guidebook.diagrams.queues import rules
from guidebook.diagrams.queues.notation import Question, QueueTree, is_queue_manifest, read_tree
from guidebook.diagrams.queues.quantities import Resources
from guidebook.diagrams.queues.rules import ROOT, Queue, Queues, Verdict
from guidebook.errors import LimitError, TextError
from guidebook.findings import Problem
from guidebook.words import Words, built_in_words, say

# Each mark is a symbol and a kind of border, so that none depends on colour.
_MARKS = (
    ("over", "▲", "fill:#ffe2b8,stroke:#c25e00,stroke-width:3px"),
    ("checked", "◆", "stroke:#2f7de1,stroke-width:3px,stroke-dasharray:7 4"),
    ("fault", "✖", "fill:#ffd9d9,stroke:#e03131,stroke-width:4px,stroke-dasharray:2 3"),
)


class Picture(Struct, frozen=True):
    name: str
    mermaid: str
    # Each a kind of mark, its symbol and its meaning.
    legend: list[tuple[str, str, str]]
    description: list[str]
    faults: list[str]
    verdict: str
    allowed: bool
    problems: list[Problem]


def declares_hierarchy(text: str) -> bool:
    """Whether an ordinary example holds queues that can be drawn, one of them below another."""
    if "Queue" not in text or "parent" not in text:
        return False
    try:
        tree = read_tree(filter(is_queue_manifest, compose_yaml(text)))
    except TextError:
        return False
    return len(tree.queues) > 1 or any(queue.parent != ROOT for queue in tree.queues.values())


def picture_of(text: str, words: Words, max_depth: int, *, invalid: bool) -> Picture:
    tree = read_tree(compose_yaml(text))
    queues = tree.queues
    for name in queues:
        if len(rules.ancestors(queues, name)) >= limits.QUEUE_NESTING:
            raise LimitError(f"its queues are nested more than {limits.QUEUE_NESTING} deep")
    faults = list(rules.bounds_faults(queues, max_depth))
    question = tree.question
    verdict = _answer(queues, question) if question else None

    parents = {name: queue.parent for name, queue in queues.items() if name != ROOT}
    parents |= {name: ROOT for name in parents.values() if name not in queues and name != ROOT}
    allocated = rules.allocations(queues)
    marked = {
        "over": {name for name in queues if rules.over_deserved(queues[name], allocated[name])},
        "checked": set(verdict.checked if verdict else ()),
        "fault": {fault.queue for fault in faults},
    }
    has_pods = any(queue.running for queue in queues.values())
    facts = {
        name: _facts(queues, name, allocated.get(name) if has_pods else None, question, words)
        for name in (ROOT, *parents)
    }
    legend = [(kind, symbol, words[f"queue_{kind}"]) for kind, symbol, _ in _MARKS if marked[kind]]
    return Picture(
        name=tree.title or words["queue_tree"],
        mermaid=_mermaid(facts, parents, marked),
        legend=[("parent", "→", words["queue_arrow"]), *legend],
        description=[_sentence(name, parents.get(name), facts[name], marked, words) for name in facts],
        faults=[describe(fault, words) for fault in faults],
        verdict=_verdict_text(question, verdict, words) if question and verdict else "",
        allowed=bool(verdict and verdict.allowed),
        problems=_problems(tree, faults, verdict, invalid or tree.invalid),
    )


def describe(fault: rules.Fault, words: Words | None = None) -> str:
    """Without `words`, in English, as findings are."""
    values = {"queue": fault.queue, "field": fault.field, **fault.values}
    return say(words or built_in_words("en"), f"bound_{fault.reason}", **values)


def _answer(queues: Queues, asked: Question) -> Verdict:
    return rules.reclaim(queues, asked.asking, asked.pending, asked.giving, asked.victim, asked.level)


def _problems(
    tree: QueueTree, faults: list[rules.Fault], verdict: Verdict | None, invalid: bool
) -> list[Problem]:
    problems = (
        []
        if invalid
        else [
            Problem("queue-bounds", describe(fault), tree.line_of(fault), subject=fault.queue)
            for fault in faults
        ]
    )
    if invalid and not faults:
        problems.append(Problem("queue-bounds", "this tree is marked as invalid, but keeps all bounds", 1))
    if tree.question and verdict and tree.question.expected not in (None, verdict.allowed):
        expected, actual = ("blocked", "allowed") if verdict.allowed else ("allowed", "blocked")
        reason = _reason(tree.question, verdict, built_in_words("en"))
        problems.append(
            Problem(
                "queue-reclaim", f"expected {expected}, but reclaim is {actual}: {reason}", tree.question.line
            )
        )
    return problems


def _facts(
    queues: Queues, name: str, allocated: Resources | None, question: Question | None, words: Words
) -> list[str]:
    if name not in queues:
        return [] if name == ROOT else [words["queue_undeclared"]]
    queue: Queue = queues[name]
    inherited = {
        k: v for k, v in rules.inherited_capability(queues, name).items() if k not in queue.capability
    }
    amounts = {
        "guarantee": queue.guarantee,
        "deserved": queue.deserved,
        "capability": queue.capability,
        "inherited": inherited,
    }
    facts = [f"{words[f'queue_{key}']}: {_listed(each)}" for key, each in amounts.items() if each]
    if allocated is not None:
        facts.append(f"{words['queue_allocated']}: {_listed(allocated) or 0}")
    if not queue.reclaimable:
        facts.append(words["queue_not_reclaimable"])
    for state, pods in (("running", queue.running), ("pending", queue.pending)):
        for pod in pods:
            role = "victim" if question and pod is question.victim else state
            facts.append(f"{words[f'queue_{role}']}: {pod.name} ({_listed(pod.requests)})")
    return facts


def _listed(resources: Resources) -> str:
    return ", ".join(f"{name}={amount}" for name, amount in resources.items())


def _mermaid(facts: dict[str, list[str]], parents: dict[str, str], marked: dict[str, set[str]]) -> str:
    ids = {name: f"q{number}" for number, name in enumerate(facts)}
    lines = [
        '%%{init: {"flowchart": {"wrappingWidth": 380, "nodeSpacing": 30, "rankSpacing": 36}}}%%',
        "flowchart TD",
    ]
    for name, rows in facts.items():
        heading = " ".join([*(symbol for kind, symbol, _ in _MARKS if name in marked[kind]), name])
        lines.append(f'{ids[name]}["{"<br/>".join(map(_escaped, [heading, *rows]))}"]')
    lines += [f"{ids[parent]} --> {ids[name]}" for name, parent in parents.items()]
    for kind, _, style in _MARKS:
        if members := [ids[name] for name in facts if name in marked[kind]]:
            lines += [f"classDef {kind} {style}", f"class {','.join(members)} {kind}"]
    return "\n".join(lines)


def _escaped(text: str) -> str:
    """Mermaid's own entities, for all that it could read as syntax or as Markdown."""
    return re.sub(
        r"""["#%&*;<>`\\$\[\]{}|~]|(?<![^\W_])_|_(?![^\W_])""",
        lambda match: f"#{ord(match[0])};",
        " ".join(text.split()),
    )


def _sentence(
    name: str, parent: str | None, facts: list[str], marked: dict[str, set[str]], words: Words
) -> str:
    where = say(words, "queue_below", queue=name, parent=parent) if parent else name
    return "; ".join([where, *facts, *(words[f"queue_{kind}"] for kind in marked if name in marked[kind])])


def _verdict_text(question: Question, verdict: Verdict, words: Words) -> str:
    return say(
        words,
        "reclaim_allowed" if verdict.allowed else "reclaim_blocked",
        pending=question.pending.name,
        victim=question.victim.name,
        level=question.level,
        reason=_reason(question, verdict, words),
    )


def _reason(question: Question, verdict: Verdict, words: Words) -> str:
    return say(words, f"reclaim_{verdict.reason}", queue=verdict.decided_by, giving=question.giving)

"""Compute everything that a page shows for a queue tree, and the problems to report about it."""

from msgspec import Struct

from guidebook import limits
from guidebook.errors import LimitError, TextError
from guidebook.extensions.volcano.bounds import Fault, bounds_faults
from guidebook.extensions.volcano.chart import SYMBOLS, Marks, mermaid_of
from guidebook.extensions.volcano.hierarchy import ROOT, Queues, ancestors
from guidebook.extensions.volcano.notation import QueueTree, is_queue_manifest, manifests_in, read_tree
from guidebook.extensions.volcano.reclaim import Question, Verdict, decide
from guidebook.extensions.volcano.table import Entry, entries_of
from guidebook.findings import Problem
from guidebook.support.data import compose_yaml
from guidebook.support.languages import Words, built_in_words, say


class Picture(Struct, frozen=True):
    title: str
    mermaid: str
    marks: Marks
    # Maps each kind of highlight that the diagram uses to its symbol.
    symbols: dict[str, str]
    entries: list[Entry]
    faults: list[str]
    question: Question | None
    verdict: Verdict | None
    # The verdict in one sentence.
    answer: str
    problems: list[Problem]


def declares_hierarchy(text: str) -> bool:
    """Whether a code block declares queues worth drawing as a tree: several, or one with a parent."""
    if "Queue" not in text or "parent" not in text:
        return False
    try:
        tree = read_tree(filter(is_queue_manifest, manifests_in(compose_yaml(text))))
    except TextError:
        return False
    return len(tree.queues) > 1 or any(queue.parent != ROOT for queue in tree.queues.values())


def picture_of(text: str, words: Words, max_depth: int, *, invalid: bool) -> Picture:
    tree = read_tree(compose_yaml(text))
    queues, question = tree.queues, tree.question
    if any(len(ancestors(queues, name)) >= limits.QUEUE_NESTING for name in queues):
        raise LimitError(f"its queues are nested more than {limits.QUEUE_NESTING} deep")
    faults = [*bounds_faults(queues, max_depth), *sorted(tree.slips, key=tree.line_of)]
    verdict = decide(queues, question) if question else None
    entries = entries_of(queues)
    marks = {
        "over": {entry.queue.name for entry in entries if entry.excess},
        "pending": {question.asking} if question else set(),
        "victim": {question.giving} if question else set(),
        "path": _path(queues, question.asking, question.giving) if question else set(),
        "fault": {fault.queue for fault in faults if fault.queue},
    }
    return Picture(
        title=tree.title,
        mermaid=mermaid_of(entries, marks, question, words),
        marks=marks,
        symbols={kind: symbol for kind, symbol in SYMBOLS.items() if marks[kind]},
        entries=entries,
        faults=[fault.describe(words) for fault in faults if fault.reason != "passed_over"],
        question=question,
        verdict=verdict,
        answer=_answer(question, verdict, words) if question and verdict else "",
        problems=_fault_problems(tree, faults, invalid or tree.invalid)
        + _verdict_problems(question, verdict),
    )


def _path(queues: Queues, one: str, other: str) -> set[str]:
    """Return the queues on the path between two queues, through their nearest common ancestor."""
    up, down = ([name, *ancestors(queues, name), ROOT] for name in (one, other))
    return set(up) ^ set(down) | {next(name for name in up if name in down)}


def _fault_problems(tree: QueueTree, faults: list[Fault], invalid: bool) -> list[Problem]:
    if invalid:
        message = "this tree is marked as invalid, but keeps all bounds"
        return [] if faults else [Problem("queue-bounds", message, 1)]
    return [Problem(each.code, each.describe(), tree.line_of(each), subject=each.queue) for each in faults]


def _verdict_problems(question: Question | None, verdict: Verdict | None) -> list[Problem]:
    if not question or not verdict or question.expected in (None, verdict.allowed):
        return []
    expected, actual = ("blocked", "allowed") if verdict.allowed else ("allowed", "blocked")
    reason = _reason(question, verdict, built_in_words("en"))
    return [
        Problem("queue-reclaim", f"expected {expected}, but reclaim is {actual}: {reason}", question.line)
    ]


def _answer(question: Question, verdict: Verdict, words: Words) -> str:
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

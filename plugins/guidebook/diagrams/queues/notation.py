"""Reading a queue tree: from Volcano's manifests, from the short form, or from both."""

import re
from collections.abc import Iterable
from typing import NoReturn

import yaml
from msgspec import Struct
from msgspec.structs import replace

from guidebook import limits
from guidebook.data import node_at
from guidebook.diagrams.queues.quantities import Resources, parse_quantity
from guidebook.diagrams.queues.rules import ROOT, Fault, Pod, Queue, Queues
from guidebook.errors import LimitError, TextError
from guidebook.text import did_you_mean

_BOUNDS = ("deserved", "guarantee", "capability")
_TOP_KEYS = ("queues", "cluster", "reclaim", "invalid", "title")
_QUEUE_KEYS = (*_BOUNDS, "reclaimable", "running", "pending", "queues")
_RECLAIM_KEYS = ("pending", "victim", "ancestorReclaimLevel", "expect")


class Question(Struct, frozen=True):
    asking: str
    pending: Pod
    giving: str
    victim: Pod
    level: int
    expected: bool | None
    line: int


class QueueTree(Struct):
    queues: Queues = {}
    question: Question | None = None
    # Set by an example that is wrong on purpose.
    invalid: bool = False
    title: str = ""
    nodes: dict[str, yaml.Node] = {}

    def line_of(self, fault: Fault) -> int:
        node = self.nodes[fault.queue]
        return int(node_at(node, (fault.field,)).start_mark.line) + 1


def is_queue_manifest(document: yaml.Node) -> bool:
    fields = _fields(document)
    return _text(fields.get("kind")) == "Queue" and "volcano" in (
        _text(fields.get("apiVersion")) or "volcano"
    )


def read_tree(documents: Iterable[yaml.Node]) -> QueueTree:
    """Manifests of other kinds are passed over, as a Job often stands beside its queues."""
    tree = QueueTree()
    short_forms = []
    for document in documents:
        if is_queue_manifest(document):
            _add_manifest(tree, document)
        elif document.value and "kind" not in _fields(document):
            short_forms.append(_checked(document, _TOP_KEYS))
    for fields in short_forms:
        if "cluster" in fields:
            _add(tree, Queue(ROOT, capability=_resources(fields["cluster"])), fields["cluster"])
        _add_nested(tree, fields.get("queues"), ROOT, 1)
        tree.invalid |= _text(fields.get("invalid")).lower() in ("true", "yes")
        tree.title = _text(fields.get("title")) or tree.title
    if not tree.queues:
        raise TextError("it declares no queue")
    for fields in short_forms:
        if "reclaim" in fields:
            tree.question = _question(tree.queues, fields["reclaim"])
    return tree


def _add_manifest(tree: QueueTree, document: yaml.Node) -> None:
    fields = _fields(document)
    name = _text(_fields(fields.get("metadata")).get("name"))
    if not name:
        _refuse(document, "a Queue needs metadata.name")
    spec = _fields(fields.get("spec"))
    queue = Queue(
        name,
        _text(spec.get("parent")) or ROOT,
        _resources(spec.get("deserved")),
        _resources(_fields(spec.get("guarantee")).get("resource")),
        _resources(spec.get("capability")),
        _text(spec.get("reclaimable")).lower() != "false",
    )
    _add(tree, queue, fields.get("spec") or document)


def _add_nested(tree: QueueTree, node: yaml.Node | None, parent: str, depth: int) -> None:
    for key, value in _pairs(node):
        if depth > limits.QUEUE_NESTING:
            raise LimitError(
                f"its queues are nested more than {limits.QUEUE_NESTING} deep", key.start_mark.line + 1
            )
        name, fields = _text(key), _checked(value, _QUEUE_KEYS)
        running, pending = (
            [Pod(_text(pod), _resources(requests)) for pod, requests in _pairs(fields.get(state))]
            for state in ("running", "pending")
        )
        if name in tree.queues and fields.keys() <= {"running", "pending"} and (running or pending):
            # Pods for a queue that a manifest declares.
            known = tree.queues[name]
            tree.queues[name] = replace(
                known, running=known.running + running, pending=known.pending + pending
            )
            continue
        deserved, guarantee, capability = (_resources(fields.get(bound)) for bound in _BOUNDS)
        reclaimable = _text(fields.get("reclaimable")).lower() != "false"
        _add(tree, Queue(name, parent, deserved, guarantee, capability, reclaimable, running, pending), value)
        _add_nested(tree, fields.get("queues"), name, depth + 1)


def _add(tree: QueueTree, queue: Queue, node: yaml.Node) -> None:
    if queue.name in tree.queues:
        _refuse(node, f'queue "{queue.name}" is declared twice')
    if len(tree.queues) >= limits.QUEUES:
        raise LimitError(f"it has more than {limits.QUEUES} queues", node.start_mark.line + 1)
    tree.queues[queue.name] = replace(queue, parent=ROOT) if queue.name == ROOT else queue
    tree.nodes[queue.name] = node


def _question(queues: Queues, node: yaml.Node) -> Question:
    fields = _checked(node, _RECLAIM_KEYS)

    def find(key: str, state: str) -> tuple[str, Pod]:
        pods = [(queue.name, pod) for queue in queues.values() for pod in getattr(queue, state)]
        name = _text(fields.get(key))
        found = [(queue, pod) for queue, pod in pods if name in (pod.name, f"{queue}/{pod.name}")]
        if len(found) != 1:
            hint = "; write queue/pod" if found else did_you_mean(name, (pod.name for _, pod in pods))
            _refuse(fields.get(key, node), f'"{key}" must name one {state} pod{hint}')
        return found[0]

    level, expected = _text(fields.get("ancestorReclaimLevel")) or "0", _text(fields.get("expect")).lower()
    if not re.fullmatch(r"\d{1,4}", level):
        _refuse(fields["ancestorReclaimLevel"], "ancestorReclaimLevel must be 0, 1, 2 and so on")
    if expected not in ("", "allowed", "blocked"):
        _refuse(fields["expect"], '"expect" must be allowed or blocked')
    asking, giving = find("pending", "pending"), find("victim", "running")
    if asking[0] == giving[0]:
        _refuse(node, "the two pods are in one queue, and reclaim is between queues")
    line = fields.get("expect", node).start_mark.line + 1
    return Question(*asking, *giving, int(level), expected == "allowed" if expected else None, line)


def _resources(node: yaml.Node | None) -> Resources:
    resources = {}
    for name, amount in _pairs(node):
        quantity = parse_quantity(_text(amount))
        resources[_text(name)] = quantity or _refuse(
            amount, f'{_text(name)}: "{_text(amount)}" is no quantity such as 500m or 4Gi'
        )
    return resources


def _checked(node: yaml.Node, known: tuple[str, ...]) -> dict[str, yaml.Node]:
    for key, _ in _pairs(node):
        if _text(key) not in known:
            hint = did_you_mean(_text(key), known) or f"; expected {', '.join(known)}"
            _refuse(key, f'unknown key "{_text(key)}"{hint}')
    return _fields(node)


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    if node is None or node.tag.endswith(":null"):
        return []
    return list(node.value) if isinstance(node, yaml.MappingNode) else _refuse(node, 'expected "name: value"')


def _fields(node: yaml.Node | None) -> dict[str, yaml.Node]:
    return {_text(key): value for key, value in node.value} if isinstance(node, yaml.MappingNode) else {}


def _text(node: yaml.Node | None) -> str:
    return node.value if isinstance(node, yaml.ScalarNode) and not node.tag.endswith(":null") else ""


def _refuse(node: yaml.Node, message: str) -> NoReturn:
    raise TextError(message, node.start_mark.line + 1)

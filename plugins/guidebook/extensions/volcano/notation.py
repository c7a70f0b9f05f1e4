"""Parse a queue tree from Volcano's manifests, from Guidebook's short YAML notation, or from both."""

import re
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction

import yaml
from msgspec import Struct
from msgspec.structs import replace

from guidebook import limits
from guidebook.errors import LimitError, TextError
from guidebook.extensions.volcano.bounds import Fault
from guidebook.extensions.volcano.hierarchy import PODS, ROOT, Pod, Queue, Queues, weighted_shares
from guidebook.extensions.volcano.near_misses import (
    MISREAD,
    is_near_miss,
    misspelt_parents,
    misspelt_resources,
)
from guidebook.extensions.volcano.nodes import (
    fields_of,
    known_fields,
    line_of,
    pairs_of,
    refuse,
    resources_of,
    text_of,
)
from guidebook.extensions.volcano.quantities import Quantity, Resources
from guidebook.extensions.volcano.reclaim import Question
from guidebook.support.data import all_nodes, node_at, repeated_keys
from guidebook.support.text import did_you_mean, nearest

_TOP_KEYS = ("queues", "cluster", "reclaim", "invalid", "title")
_QUEUE_KEYS = (
    *("deserved", "guarantee", "capability", "reclaimable", "weight", "priority"),
    *("running", "pending", "queues"),
)
_RECLAIM_KEYS = ("pending", "victim", "ancestorReclaimLevel", "expect")
_MANIFEST_KEYS = ("apiVersion", "kind", "metadata", "spec", "status")
_LIST_KEYS = ("apiVersion", "kind", "metadata", "items")
_SPEC_KEYS = (
    *("parent", "deserved", "guarantee", "capability", "reclaimable"),
    *("affinity", "dequeueStrategy", "extendClusters", "priority", "type", "weight"),
)
# These mistakes are only warnings, since the diagram and the verdict still follow from the input.
_WARNINGS = ("unknown_field", "passed_over", "only_weights", "annotated_hierarchy")
# The booleans of YAML 1.1, which Kubernetes uses.
_TRUE, _FALSE = ("true", "yes", "y", "on"), ("false", "no", "n", "off")


class QueueTree(Struct):
    queues: Queues = {}
    question: Question | None = None
    # Whether the author marked the example as deliberately wrong.
    invalid: bool = False
    title: str = ""
    nodes: dict[str, yaml.Node] = {}
    # Input that could be read, but is probably a mistake.
    slips: list[Fault] = []

    def line_of(self, fault: Fault) -> int:
        return fault.line or line_of(node_at(self.nodes[fault.queue], (fault.field,)))

    def note(self, node: yaml.Node, reason: str, queue: str = "", **values: object) -> None:
        code = "queue-suspect" if reason in _WARNINGS else MISREAD
        self.slips.append(Fault(queue, reason, values, code=code, line=line_of(node)))


def manifests_in(documents: Iterable[yaml.Node]) -> Iterator[yaml.Node]:
    """Yield the documents, with each `List` replaced by its items."""
    for document in documents:
        fields = fields_of(document)
        items = fields.get("items")
        if text_of(fields.get("kind")).endswith("List") and isinstance(items, yaml.SequenceNode):
            yield from items.value
        else:
            yield document


def is_queue_manifest(document: yaml.Node) -> bool:
    fields = fields_of(document)
    return text_of(fields.get("kind")) == "Queue" and "volcano" in (
        text_of(fields.get("apiVersion")) or "volcano"
    )


def read_tree(documents: Iterable[yaml.Node]) -> QueueTree:
    """Parse a queue tree. Manifests of other kinds are skipped, and recorded in `QueueTree.slips`."""
    tree = QueueTree()
    short_forms = [fields for document in documents if (fields := _add_document(tree, document))]
    has_manifests = bool(tree.queues)
    for fields in short_forms:
        if has_manifests:
            _note_unknown_queues(tree, fields.get("queues"))
        if "cluster" in fields:
            root = tree.queues.get(ROOT, Queue(ROOT))
            tree.queues[ROOT] = replace(root, capability=_capability(fields["cluster"]))
            tree.nodes[ROOT] = fields["cluster"]
        _add_nested(tree, fields.get("queues"), ROOT, 1, set(tree.queues))
        tree.invalid |= _boolean(tree, fields, "invalid", default=False)
        tree.title = text_of(fields.get("title")) or tree.title
    if not tree.queues:
        raise TextError("it declares no queue")
    tree.slips += [*misspelt_parents(tree.queues), *misspelt_resources(tree.queues)]
    _count_pods(tree.queues)
    for fields in short_forms:
        if "reclaim" in fields:
            tree.question = _question(tree.queues, fields["reclaim"])
            if weighted_shares(tree.queues):
                tree.note(fields["reclaim"], "only_weights")
            for slip in (each for each in tree.slips if each.reason in ("near_queue", "unknown_queue")):
                if slip.queue in (tree.question.asking, tree.question.giving):
                    raise TextError(slip.describe(), tree.line_of(slip))
    return tree


def _add_document(tree: QueueTree, document: yaml.Node) -> dict[str, yaml.Node]:
    """Add a document's manifests to the tree, and return the document's short-notation keys, if any."""
    fields, manifests = fields_of(document), list(manifests_in([document]))
    is_short = "kind" not in fields and bool(document.value)
    is_list = manifests != [document]
    for manifest in () if is_short else manifests:
        if is_queue_manifest(manifest):
            _add_manifest(tree, manifest)
        elif kind := fields_of(manifest).get("kind"):
            is_near = text_of(kind) != "Queue" and is_near_miss(text_of(kind), "Queue")
            tree.note(kind, "near_kind" if is_near else "passed_over", kind=text_of(kind))
    if is_list:
        _note_unknown_fields(tree, "", "", document, (*_LIST_KEYS, *_TOP_KEYS))
    read = [document] if is_short else filter(is_queue_manifest, manifests)
    for node in [*([document] if is_list else []), *(node for each in read for node in all_nodes(each))]:
        for key in repeated_keys(node):
            tree.note(key, "repeated_key", key=key.value)
    # Look for short-notation keys in a manifest too. An author may paste a manifest and add `reclaim:` below
    # it without a `---` in between.
    return (
        known_fields(document, _TOP_KEYS)
        if is_short
        else {key: fields[key] for key in _TOP_KEYS if key in fields}
    )


def _note_unknown_queues(tree: QueueTree, node: yaml.Node | None) -> None:
    """Record a mistake if the short notation adds pods to a queue that no manifest declares."""
    for key, value in pairs_of(node):
        name, fields = text_of(key), fields_of(value)
        is_near = any(is_near_miss(name, each) for each in tree.queues)
        if name not in tree.queues and fields and fields.keys() <= {"running", "pending"} and not is_near:
            tree.note(key, "unknown_queue", name)


def _count_pods(queues: Queues) -> None:
    """Add a request of `pods: 1` to every pod, if any queue sets a bound on the resource `pods`."""
    if any(PODS in each.deserved | each.guarantee | each.capability for each in queues.values()):
        for pod in (pod for each in queues.values() for pod in (*each.running, *each.pending)):
            pod.requests.setdefault(PODS, Quantity(Fraction(1)))


def _add_manifest(tree: QueueTree, document: yaml.Node) -> None:
    fields = fields_of(document)
    name = text_of(fields_of(fields.get("metadata")).get("name"))
    if not name:
        refuse(document, "a Queue needs metadata.name")
    spec = fields_of(fields.get("spec"))
    _note_unknown_fields(tree, name, "", document, (*_MANIFEST_KEYS, *_TOP_KEYS))
    _note_unknown_fields(tree, name, "spec.", fields.get("spec"), _SPEC_KEYS)
    if (guarantee := spec.get("guarantee")) and guarantee.value and set(fields_of(guarantee)) != {"resource"}:
        tree.note(guarantee, "bare_guarantee", name)
    annotations = fields_of(fields_of(fields.get("metadata")).get("annotations"))
    if (path := annotations.get("volcano.sh/hierarchy")) and text_of(path).count("/") > 1:
        tree.note(path, "annotated_hierarchy", name)
    status = fields_of(fields.get("status"))
    queue = replace(
        _queue(tree, name, text_of(spec.get("parent")) or ROOT, spec, fields_of(guarantee).get("resource")),
        allocated=resources_of(status.get("allocated")),
        state=text_of(status.get("state")) or "Open",
    )
    _add(tree, queue, fields.get("spec") or document)


def _queue(
    tree: QueueTree, name: str, parent: str, fields: dict[str, yaml.Node], guarantee: yaml.Node | None
) -> Queue:
    """Read the fields that a manifest's `spec` and the short form have in common."""
    weight, capability = text_of(fields.get("weight")) or "0", _capability(fields.get("capability"))
    if not re.fullmatch(r"[0-9]{1,10}", weight):
        refuse(fields["weight"], "weight must be a whole number")
    written = resources_of(fields.get("capability"))
    return Queue(
        name,
        parent,
        resources_of(fields.get("deserved")),
        resources_of(guarantee),
        capability,
        _boolean(tree, fields, "reclaimable", name),
        zero_capability={key: each for key, each in written.items() if key not in capability},
        priority=text_of(fields.get("priority")).lstrip("0"),
        weight=int(weight),
    )


def _add_nested(
    tree: QueueTree, node: yaml.Node | None, parent: str, depth: int, earlier: Collection[str]
) -> None:
    """Add the queues that are written in the short notation, recursively.

    `earlier` has the names of the queues that previous documents declared. An entry with such a name may add
    pods to the existing queue.
    """
    for key, value in pairs_of(node):
        if depth > limits.QUEUE_NESTING:
            raise LimitError(f"its queues are nested more than {limits.QUEUE_NESTING} deep", line_of(key))
        name, fields = text_of(key), known_fields(value, _QUEUE_KEYS)
        running, pending = (
            [Pod(text_of(pod), resources_of(requests)) for pod, requests in pairs_of(fields.get(state))]
            for state in ("running", "pending")
        )
        # An entry may name an existing queue just to add pods to one of its children, as `a` does in
        # `a: {queues: {b: {running: …}}}`.
        is_addition = (running or pending) or (name in earlier and "queues" in fields)
        if name in tree.queues and fields.keys() <= {"running", "pending", "queues"} and is_addition:
            known = tree.queues[name]
            if name not in earlier or parent not in (ROOT, known.parent):
                tree.note(key, "same_name", name)
            tree.queues[name] = replace(
                known, running=known.running + running, pending=known.pending + pending
            )
            _add_nested(tree, fields.get("queues"), name, depth + 1, earlier)
            continue
        if fields.keys() <= {"running", "pending"} and name not in earlier:
            for near in [each for each in sorted(earlier) if is_near_miss(name, each)][:1]:
                tree.note(key, "near_queue", name, near=near)
        queue = _queue(tree, name, parent, fields, fields.get("guarantee"))
        _add(tree, replace(queue, running=running, pending=pending), value)
        _add_nested(tree, fields.get("queues"), name, depth + 1, earlier)


def _add(tree: QueueTree, queue: Queue, node: yaml.Node) -> None:
    if queue.name in tree.queues:
        hint = "; note that `cluster` declares it too" if queue.name == ROOT else ""
        refuse(node, f'queue "{queue.name}" is declared twice{hint}')
    if len(tree.queues) >= limits.QUEUES:
        raise LimitError(f"it has more than {limits.QUEUES} queues", line_of(node))
    tree.queues[queue.name] = replace(queue, parent=ROOT) if queue.name == ROOT else queue
    tree.nodes[queue.name] = node


def _capability(node: yaml.Node | None) -> Resources:
    """Return the capability without a CPU or memory of 0, which Volcano reads as no limit."""
    amounts = resources_of(node).items()
    return {name: amount for name, amount in amounts if amount.value or name not in ("cpu", "memory")}


def _boolean(
    tree: QueueTree, fields: dict[str, yaml.Node], key: str, queue: str = "", *, default: bool = True
) -> bool:
    node = fields.get(key)
    if text_of(node).lower() in (*_TRUE, *_FALSE):
        return text_of(node).lower() in _TRUE
    if node and not node.tag.endswith(":null"):
        tree.note(node, "no_boolean", queue, key=key, value=text_of(node), default=str(default).lower())
    return default


def _note_unknown_fields(
    tree: QueueTree, queue: str, prefix: str, node: yaml.Node | None, known: tuple[str, ...]
) -> None:
    for key, _ in pairs_of(node) if isinstance(node, yaml.MappingNode) else ():
        if text_of(key) not in known:
            near = nearest(text_of(key), known)
            tree.note(
                key, "near_field" if near else "unknown_field", queue, key=prefix + text_of(key), near=near
            )


def _question(queues: Queues, node: yaml.Node) -> Question:
    fields = known_fields(node, _RECLAIM_KEYS)

    def find(key: str, state: str) -> tuple[str, Pod]:
        pods = [(queue.name, pod) for queue in queues.values() for pod in getattr(queue, state)]
        name = text_of(fields.get(key))
        found = [(queue, pod) for queue, pod in pods if name in (pod.name, f"{queue}/{pod.name}")]
        if len(found) != 1:
            hint = "; write queue/pod" if found else did_you_mean(name, (pod.name for _, pod in pods))
            refuse(fields.get(key, node), f'"{key}" must name one {state} pod{hint}')
        return found[0]

    level = text_of(fields.get("ancestorReclaimLevel")) or "0"
    expected = text_of(fields.get("expect")).lower()
    if not re.fullmatch(r"\d{1,4}", level):
        refuse(fields["ancestorReclaimLevel"], "ancestorReclaimLevel must be 0, 1, 2 and so on")
    if expected not in ("", "allowed", "blocked"):
        refuse(fields["expect"], '"expect" must be allowed or blocked')
    asking, pending = find("pending", "pending")
    giving, victim = find("victim", "running")
    if asking == giving:
        refuse(node, "the two pods are in one queue, and reclaim is between queues")
    line = line_of(fields.get("expect", node))
    return Question(
        asking, pending, giving, victim, int(level), expected == "allowed" if expected else None, line
    )

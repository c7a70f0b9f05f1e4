"""Compute a queue tree's table, which has a row and a bar for each resource of each queue."""

from fractions import Fraction

from msgspec import Struct

from guidebook.extensions.volcano import hierarchy
from guidebook.extensions.volcano.hierarchy import Queue, Queues
from guidebook.extensions.volcano.quantities import ZERO, Quantity, Resources, amount_of
from guidebook.support.languages import Words, say

BOUNDS = ("guarantee", "deserved", "capability")


class Line(Struct, frozen=True):
    resource: str
    # The texts of the cells that are not empty, by column: the bounds, "allocated", "excess" and "real".
    cells: dict[str, str]
    # The positions of the bounds and the allocation on the bar, in percent. They can exceed 100.
    places: dict[str, float]


class Entry(Struct, frozen=True):
    queue: Queue
    depth: int
    is_declared: bool
    lines: list[Line]
    # Whether to show the queue's weight, and the share in percent that the weight gives, if it is known.
    is_weighted: bool = False
    share: float | None = None

    def facts(self, words: Words) -> list[str]:
        """Return short notes about the queue, such as its state, priority and share."""
        queue = self.queue
        facts = [] if self.is_declared else [words["queue_undeclared"]]
        facts += [queue.state] if queue.state != "Open" else []
        facts += [say(words, "queue_priority", priority=queue.priority)] if queue.priority else []
        if self.is_weighted:
            key = "queue_weight" if self.share is None else "queue_share"
            facts.append(say(words, key, weight=queue.weight or 1, share=f"{self.share or 0:g}"))
        return facts

    @property
    def excess(self) -> dict[str, str]:
        return {line.resource: line.cells["excess"] for line in self.lines if "excess" in line.cells}


def entries_of(queues: Queues) -> list[Entry]:
    allocated, real = hierarchy.allocations(queues), hierarchy.real_capabilities(queues)
    has_pods = any(queue.running or queue.allocated for queue in queues.values())
    shares = hierarchy.weighted_shares(queues)
    largest = _largest(
        [*(getattr(each, bound) for each in queues.values() for bound in BOUNDS), *allocated.values()]
    )
    entries = []
    for depth, queue in hierarchy.top_down(queues):
        own, inherited = real[queue.name], real[queue.parent] if depth else {}
        # Find the limits that are lower than the queue's own or inherited capability. Only those are shown as
        # "real" limits, so that an inherited capability is not repeated at every descendant.
        lowered = {
            name: limit
            for name, limit in own.items()
            if limit.value != (queue.capability.get(name) or inherited.get(name, limit)).value
        }
        used = allocated[queue.name] if has_pods else None
        shown = {*queue.guarantee, *queue.deserved, *queue.capability, *(used or ())}
        lines = [
            _line(name, queue, used, own.get(name), name in lowered, largest[name])
            for name in largest
            if name in shown
        ]
        is_declared = queue.name == hierarchy.ROOT or queue.name in queues
        # Kubernetes gives every queue the weight 1, so only a larger weight was surely meant.
        is_weighted = queue.name in shares or queue.weight > 1
        entries.append(Entry(queue, depth, is_declared, lines, is_weighted, shares.get(queue.name)))
    return entries


def _largest(amounts: list[Resources]) -> dict[str, Fraction]:
    names = dict.fromkeys(name for each in amounts for name in each)
    in_order = sorted(names, key=lambda name: (name != "cpu", name != "memory"))
    return {name: max(amount_of(each, name) for each in amounts) for name in in_order}


def _line(
    name: str,
    queue: Queue,
    used: Resources | None,
    real: Quantity | None,
    is_lowered: bool,
    largest: Fraction,
) -> Line:
    amounts = {bound: getattr(queue, bound)[name] for bound in BOUNDS if name in getattr(queue, bound)}
    cells = {bound: str(amount) for bound, amount in amounts.items()}
    limit = amounts.get("deserved") or real
    if real:
        amounts["capability"] = real
        if is_lowered:
            cells["real"] = real.like(queue.capability.get(name) or limit)
    if used is not None:
        amounts["allocated"] = used.get(name, ZERO)
        cells["allocated"] = amounts["allocated"].like(limit) if amount_of(used, name) else "0"
        if over := hierarchy.excess(queue, used).get(name):
            cells["excess"] = over.like(limit)
    # A bar without any bound to compare with would look full or idle by chance.
    if amounts.keys() == {"allocated"}:
        return Line(name, cells, {})
    # If the tree has usage to show, scale each bar so that the deserved amount is at its middle. Usage beyond
    # the deserved amount then starts at the same place in every row.
    share = amount_of(queue.deserved, name)
    whole = 2 * share if share and used is not None else largest
    return Line(name, cells, {key: float(100 * each.value / (whole or 1)) for key, each in amounts.items()})

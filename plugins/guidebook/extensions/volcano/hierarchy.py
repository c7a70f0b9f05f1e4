"""Queues, and the values computed from their hierarchy, such as each queue's usage and effective limits."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from guidebook.extensions.volcano.quantities import ZERO, Quantity, Resources, amount_of, total

ROOT = "root"
# The resource that counts pods. Each pod requests exactly 1 of it.
PODS = "pods"


class Pod(Struct, frozen=True):
    name: str
    requests: Resources


class Queue(Struct, frozen=True):
    name: str
    parent: str = ROOT
    deserved: Resources = {}
    guarantee: Resources = {}
    capability: Resources = {}
    reclaimable: bool = True
    running: list[Pod] = []
    pending: list[Pod] = []
    # The CPU and memory capabilities that are written as 0. They are kept out of `capability`, since
    # Volcano's scheduler treats 0 as no limit. Its admission webhook still treats 0 as a limit.
    zero_capability: Resources = {}
    # The usage from the manifest's `status.allocated`. It already includes the queue's children and the pods
    # in `running`.
    allocated: Resources = {}
    state: str = "Open"
    priority: str = ""
    weight: int = 0

    @property
    def amounts(self) -> list[Resources]:
        requests = (pod.requests for pod in (*self.running, *self.pending))
        return [self.deserved, self.guarantee, self.capability, self.allocated, *requests]


Queues = dict[str, Queue]


def ancestors(queues: Queues, name: str) -> list[str]:
    """Return the names of a queue's ancestors, nearest first and without `root`.

    The last name may be missing from `queues`, if a queue names a parent that is not declared.
    """
    found: dict[str, None] = {}
    while name in queues and (name := queues[name].parent) != ROOT and name not in found:
        found[name] = None
    return list(found)


def completed(queues: Queues) -> Queues:
    """Add `root`, and each parent that is named but not declared."""
    named = (ROOT, *(queue.parent for queue in queues.values()))
    return {name: Queue(name) for name in named} | queues


def children(queues: Queues) -> dict[str, list[Queue]]:
    found = defaultdict(list)
    for queue in queues.values():
        if queue.name != ROOT:
            found[queue.parent].append(queue)
    return found


def top_down(queues: Queues) -> Iterator[tuple[int, Queue]]:
    """Return each queue with its depth, parents before their children. Queues in a cycle come last."""
    below, unseen = children(queues), completed(queues)
    below[ROOT] += [queue for name, queue in unseen.items() if name not in queues and name != ROOT]

    def walk(name: str, depth: int) -> Iterator[tuple[int, Queue]]:
        if name in unseen:
            yield depth, unseen.pop(name)
            for child in below[name]:
                yield from walk(child.name, depth + 1)

    for name in list(unseen):
        yield from walk(name, 0)


def allocations(queues: Queues) -> dict[str, Resources]:
    """Return each queue's usage: the sum of its pods and children, or the reported usage if higher."""
    below, found = children(completed(queues)), dict[str, Resources]()
    for _, queue in reversed(list(top_down(queues))):
        parts = [pod.requests for pod in queue.running]
        summed = total([*parts, *(found.get(child.name, {}) for child in below[queue.name])])
        more = {name: each for name, each in queue.allocated.items() if each.value > amount_of(summed, name)}
        found[queue.name] = summed | more
    return found


def weighted_shares(queues: Queues) -> dict[str, float | None]:
    """Return each queue's share among its siblings in percent, computed from their weights.

    The result is empty if no queue has a weight, or if any queue sets `deserved`. A share is None if the
    queue or a sibling has a capability or a guarantee, since those can override the weights.

    A closed queue with no running pods is left out, since Volcano gives shares only to queues with jobs.
    """
    if any(each.deserved for each in queues.values()) or not any(each.weight for each in queues.values()):
        return {}
    shares: dict[str, float | None] = {}
    for siblings in children(queues).values():
        weights = {each.name: each.weight or 1 for each in siblings if each.state != "Closed" or each.running}
        is_bounded = any(queues[name].capability or queues[name].guarantee for name in weights)
        for name, weight in weights.items():
            shares[name] = None if is_bounded else round(100 * weight / sum(weights.values()), 1)
    return shares


def excess(queue: Queue, allocated: Resources) -> Resources:
    """Return how far the queue is over its deserved share, by resource."""
    return {
        name: Quantity(allocated[name].value - share.value, allocated[name].unit)
        for name, share in queue.deserved.items()
        if amount_of(allocated, name) > share.value
    }


def real_capabilities(queues: Queues) -> dict[str, Resources]:
    """Return the most that each queue can really get of each resource.

    That is the lower of its own capability and what its parent can get minus its siblings' guarantees.
    """
    guaranteed = {name: total(each.guarantee for each in below) for name, below in children(queues).items()}
    real: dict[str, Resources] = {}
    for depth, queue in top_down(queues):
        limits = real[queue.name] = dict(queue.capability)
        if queue.name == ROOT and limits:
            # A resource that the cluster's capability does not list counts as zero.
            named = (name for each in queues.values() for amounts in each.amounts for name in amounts)
            limits.update({name: ZERO for name in named if name not in (PODS, *queue.capability)})
        for name, above in real[queue.parent].items() if depth else ():
            unpromised = max(above.value - amount_of(guaranteed.get(queue.parent, {}), name), ZERO.value)
            left = Quantity(unpromised + amount_of(queue.guarantee, name), above.unit)
            if name not in limits or left.value < limits[name].value:
                limits[name] = left
    return real

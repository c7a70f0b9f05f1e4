"""Queues, and what follows from where each stands: its allocation and its real capability."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from guidebook.diagrams.queues.quantities import ZERO, Quantity, Resources, amount_of, total

ROOT = "root"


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


Queues = dict[str, Queue]


def ancestors(queues: Queues, name: str) -> list[str]:
    """Return a queue's ancestors, nearest first and without `root`. The last may be undeclared."""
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
    below: dict[str, list[Resources]] = {name: [] for name in completed(queues)}
    for name, queue in queues.items():
        for holder in {name, *ancestors(queues, name), ROOT}:
            below[holder] += [pod.requests for pod in queue.running]
    return {name: total(requests) for name, requests in below.items()}


def excess(queue: Queue, allocated: Resources) -> Resources:
    """Return how far the queue is over its deserved share, by resource."""
    return {
        name: Quantity(allocated[name].value - share.value, allocated[name].unit)
        for name, share in queue.deserved.items()
        if amount_of(allocated, name) > share.value
    }


def real_capabilities(queues: Queues) -> dict[str, Resources]:
    """Return the most that each queue can get: its capability, limited by the guarantees of the others."""
    guaranteed = {name: total(each.guarantee for each in below) for name, below in children(queues).items()}
    real: dict[str, Resources] = {}
    for depth, queue in top_down(queues):
        limits = real[queue.name] = dict(queue.capability)
        for name, above in real[queue.parent].items() if depth else ():
            unpromised = max(above.value - amount_of(guaranteed.get(queue.parent, {}), name), ZERO.value)
            left = Quantity(unpromised + amount_of(queue.guarantee, name), above.unit)
            if name not in limits or left.value < limits[name].value:
                limits[name] = left
    return real

"""Volcano's rules for a hierarchy of queues: the admission webhook's bounds, and the reclaim verdict."""

from collections.abc import Iterator

from msgspec import Struct

from guidebook.diagrams.queues.quantities import ZERO, Resources, total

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


class Fault(Struct, frozen=True):
    queue: str
    # A key of the words, and what fills it in.
    reason: str
    values: dict[str, object] = {}
    # The field of the queue that it is about.
    field: str = "parent"


class Verdict(Struct, frozen=True):
    allowed: bool
    # A key of the words, about the queue `decided_by`.
    reason: str
    decided_by: str
    checked: list[str]


def ancestors(queues: Queues, name: str) -> list[str]:
    """Nearest first, without `root`. The last may be a queue that is named but not declared."""
    found: dict[str, None] = {}
    while name in queues and (name := queues[name].parent) != ROOT and name not in found:
        found[name] = None
    return list(found)


def children(queues: Queues, name: str) -> list[Queue]:
    return [queue for queue in queues.values() if queue.parent == name and queue.name != ROOT]


def inherited_capability(queues: Queues, name: str) -> Resources:
    inherited: Resources = {}
    for ancestor in [ROOT, *reversed(ancestors(queues, name))]:
        if ancestor in queues and ancestor != name:
            inherited |= queues[ancestor].capability
    return inherited


def allocations(queues: Queues) -> dict[str, Resources]:
    below: dict[str, list[Resources]] = {name: [] for name in queues}
    for name, queue in queues.items():
        for holder in {name, *ancestors(queues, name), ROOT} & queues.keys():
            below[holder] += [pod.requests for pod in queue.running]
    return {name: total(requests) for name, requests in below.items()}


def over_deserved(queue: Queue, allocated: Resources) -> list[str]:
    return [name for name, share in queue.deserved.items() if allocated.get(name, ZERO).value > share.value]


def bounds_faults(queues: Queues, max_depth: int) -> Iterator[Fault]:
    for name, queue in queues.items():
        lineage = ancestors(queues, name)
        if name in lineage:
            yield Fault(name, "cycle")
            continue
        if len(lineage) >= max_depth:
            yield Fault(name, "too_deep", {"depth": len(lineage) + 1, "limit": max_depth})
        yield from _own_faults(queue, inherited_capability(queues, name))
        below = children(queues, name)
        if below and (queue.running or queue.pending):
            yield Fault(name, "not_leaf", field="running" if queue.running else "pending")
        if name != ROOT:
            yield from _sum_faults(queue, below)


def reclaim(queues: Queues, asking: str, pending: Pod, giving: str, victim: Pod, level: int) -> Verdict:
    """May `pending`, of the queue `asking`, take the resources of `victim`, of the queue `giving`?"""
    allocated = allocations(queues)
    asker, giver = queues[asking], queues[giving]
    asker_line, giver_line = (
        [a for a in ancestors(queues, name)[:level] if a in queues] for name in (asking, giving)
    )
    checked = [asking]

    def verdict(allowed: bool, reason: str, queue: str) -> Verdict:
        return Verdict(allowed, reason, queue, list(dict.fromkeys(checked)))

    def fits(name: str, limit: Resources) -> list[bool]:
        wanted = total([allocated[name], pending.requests])
        return [wanted[resource].value <= limit[resource].value for resource in _shared(pending, limit)]

    def within_deserved(name: str) -> bool:
        checked.append(name)
        return any(fits(name, queues[name].deserved))

    def is_over(name: str) -> bool:
        return bool(
            set(over_deserved(queues[name], allocated[name])) & set(_shared(victim, queues[name].deserved))
        )

    if not all(fits(asking, inherited_capability(queues, asking) | asker.capability)):
        return verdict(False, "over_capability", asking)
    if not any(map(within_deserved, [asking, *asker_line])):
        return verdict(False, "asks_too_much", asking)

    checked.append(giving)
    if not giver.reclaimable:
        return verdict(False, "not_reclaimable", giving)
    if not _shared(pending, victim.requests):
        return verdict(False, "nothing_shared", giving)
    for resource, floor in giver.guarantee.items():
        if (
            allocated[giving].get(resource, ZERO).value - victim.requests.get(resource, ZERO).value
            < floor.value
        ):
            return verdict(False, "below_guarantee", giving)

    has_share = bool(_shared(victim, giver.deserved))
    if has_share and not is_over(giving):
        return verdict(False, "not_over", giving)
    if not has_share and set(asker_line) & set(giver_line) and not _shared(pending, asker.deserved):
        return verdict(False, "no_claim", asking)

    decided_by = giving
    for step, ancestor in enumerate(giver_line):
        if ancestor not in asker_line[step : step + 1]:
            checked.append(ancestor)
            if _shared(victim, queues[ancestor].deserved):
                if not is_over(ancestor):
                    return verdict(False, "not_over", ancestor)
                decided_by = ancestor
    if decided_by != giving:
        return verdict(True, "both_over" if has_share else "over", decided_by)
    return verdict(True, "over" if has_share else "no_share", giving)


def _shared(pod: Pod, resources: Resources) -> list[str]:
    """The resources that the pod requests and that have a value. Zero is no value."""
    return [name for name, amount in pod.requests.items() if amount.value and resources.get(name, ZERO).value]


def _own_faults(queue: Queue, inherited: Resources) -> Iterator[Fault]:
    for resource, amount in queue.guarantee.items():
        if resource not in queue.deserved:
            yield Fault(queue.name, "no_deserved", {"resource": resource, "amount": amount}, "guarantee")
    unset = {resource: limit for resource, limit in inherited.items() if resource not in queue.capability}
    for field, reason, limits in (
        ("guarantee", "over_deserved", queue.deserved),
        ("deserved", "over_capability", queue.capability),
        ("deserved", "over_inherited", unset),
        ("capability", "over_inherited", inherited),
    ):
        for resource, amount in getattr(queue, field).items():
            if resource in limits and amount.value > limits[resource].value:
                yield Fault(
                    queue.name,
                    reason,
                    {"resource": resource, "amount": amount, "limit": limits[resource]},
                    field,
                )


def _sum_faults(parent: Queue, below: list[Queue]) -> Iterator[Fault]:
    for field in ("deserved", "guarantee"):
        for resource, amount in total(getattr(child, field) for child in below).items():
            limit = getattr(parent, field).get(resource, ZERO)
            if amount.value > limit.value:
                yield Fault(
                    parent.name,
                    "over_parent",
                    {"resource": resource, "amount": amount, "limit": limit},
                    field,
                )

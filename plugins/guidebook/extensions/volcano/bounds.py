"""Check a hierarchy of queues against Volcano's limits on resources and depth."""

import re
from collections.abc import Iterator

from msgspec import Struct

from guidebook.extensions.volcano import hierarchy
from guidebook.extensions.volcano.hierarchy import ROOT, Queue, Queues
from guidebook.extensions.volcano.quantities import ZERO, Resources, amount_of, total
from guidebook.support.languages import Words, built_in_words, say

# Matches the resources that Kubernetes counts in whole numbers: pods, and extended resources (those with a
# domain other than kubernetes.io).
_WHOLE_RESOURCE = re.compile(r"pods|(?!.*kubernetes\.io/).[^/\n]*+/.+")


class Fault(Struct, frozen=True):
    queue: str
    # The key of the message in the words file, and the values for its placeholders.
    reason: str
    values: dict[str, object] = {}
    # The queue's field that the fault is about.
    field: str = "parent"
    code: str = "queue-bounds"
    # The line to report, if not that of the field.
    line: int | None = None

    def describe(self, words: Words | None = None) -> str:
        """Return the message, in English unless `words` is given."""
        values = {"queue": self.queue, "field": self.field, **self.values}
        return say(words or built_in_words("en"), f"bound_{self.reason}", **values)


def bounds_faults(queues: Queues, max_depth: int) -> Iterator[Fault]:
    children = hierarchy.children(queues)
    for name, queue in queues.items():
        lineage = hierarchy.ancestors(queues, name)
        if name in lineage:
            yield Fault(name, "cycle")
            continue
        if len(lineage) >= max_depth:
            yield Fault(name, "too_deep", {"depth": len(lineage) + 1, "limit": max_depth})
        # Collect the capabilities that the queue inherits. Those of `root` are not included, since Volcano
        # lets a queue's capability exceed them.
        above = [queues[each].capability for each in reversed(lineage) if each in queues]
        yield from _own_faults(queue, {key: limit for each in above for key, limit in each.items()})
        yield from _unlikely_amounts(queue)
        if children[name] and (queue.running or queue.pending):
            yield Fault(name, "not_leaf", field="running" if queue.running else "pending")
        if name != ROOT:
            yield from _sum_faults(queue, children[name])
    yield from _overruns(queues)


def _own_faults(queue: Queue, inherited: Resources) -> Iterator[Fault]:
    for resource, amount in queue.guarantee.items():
        if resource not in queue.deserved:
            yield Fault(queue.name, "no_deserved", {"resource": resource, "amount": amount}, "guarantee")
    unset = {resource: limit for resource, limit in inherited.items() if resource not in queue.capability}
    for field, reason, limits in (
        ("guarantee", "over_deserved", queue.deserved),
        ("deserved", "over_capability", queue.capability | queue.zero_capability),
        ("deserved", "over_inherited", unset),
        ("capability", "over_inherited", inherited),
    ):
        for resource, amount in getattr(queue, field).items():
            if resource in limits and amount.value > limits[resource].value:
                shown = [str(amount), str(limits[resource])]
                # If rounding makes the amount and the limit look equal, show their exact values.
                shown = [amount.exact, limits[resource].exact] if shown[0] == shown[1] else shown
                values: dict[str, object] = {"resource": resource, "amount": shown[0], "limit": shown[1]}
                yield Fault(queue.name, reason, values, field)


def _unlikely_amounts(queue: Queue) -> Iterator[Fault]:
    amounts = [(field, getattr(queue, field)) for field in ("guarantee", "deserved", "capability")]
    amounts += [(field, pod.requests) for field in ("running", "pending") for pod in getattr(queue, field)]
    for field, resources in amounts:
        for resource, amount in resources.items():
            values = {"resource": resource, "amount": amount}
            if amount.value.denominator != 1 and _WHOLE_RESOURCE.fullmatch(resource):
                yield Fault(queue.name, "fraction", values, field, code="queue-suspect")
            elif resource == "memory" and not amount.unit and amount.value:
                # `parse_quantity` gives a unit to every amount of memory from 10,000 bytes up. An amount
                # without one is therefore tiny, and the author probably forgot a suffix such as `Gi`.
                yield Fault(queue.name, "few_bytes", values, field, code="queue-suspect")


def _sum_faults(parent: Queue, below: list[Queue]) -> Iterator[Fault]:
    for field in ("deserved", "guarantee"):
        limits: Resources = getattr(parent, field)
        for resource, amount in total(getattr(child, field) for child in below).items():
            if amount.value > amount_of(limits, resource):
                shown = amount.like(limits.get(resource))
                values = {"resource": resource, "amount": shown, "limit": limits.get(resource, ZERO)}
                yield Fault(parent.name, "over_parent", values, field)


def _overruns(queues: Queues) -> Iterator[Fault]:
    """Report each queue that uses more of a resource than `hierarchy.real_capabilities` allows.

    Skip a queue if one of its descendants is over its limit for the same resource.
    """
    allocated, real = hierarchy.allocations(queues), hierarchy.real_capabilities(queues)
    over = [
        (name, resource)
        for name in queues
        for resource, limit in real[name].items()
        if amount_of(allocated[name], resource) > limit.value
    ]
    explained = {
        (above, resource)
        for name, resource in over
        if name != ROOT
        for above in (*hierarchy.ancestors(queues, name), ROOT)
    }
    for name, resource in over:
        if (name, resource) not in explained:
            limit = real[name][resource]
            shown = {"amount": allocated[name][resource].like(limit), "limit": limit.like(limit)}
            field = "running" if queues[name].running else "capability"
            yield Fault(name, "overrun", {"resource": resource, **shown}, field, code="queue-suspect")

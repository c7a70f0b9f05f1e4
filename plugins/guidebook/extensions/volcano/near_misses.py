"""Names and amounts in a queue tree that are probably not what their author meant."""

import re
from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from guidebook.extensions.volcano.bounds import Fault
from guidebook.extensions.volcano.hierarchy import PODS, ROOT, Queues, ancestors

MISREAD = "queue-misread"
# Matches a number or a single letter in a name. Names that differ only in these, such as `team-a` and
# `team-b`, are not misspellings of each other.
_COUNTER = re.compile(r"\d+|(?<![a-z])[a-z](?![a-z])")
_STANDARD = ("cpu", "memory", PODS, "ephemeral-storage")


def is_near_miss(written: str, name: str) -> bool:
    written, name = written.lower(), name.lower()
    slips = OSA.distance(written, name)
    is_series = _COUNTER.sub("#", written) == _COUNTER.sub("#", name)
    return not slips or (slips <= (2 if len(name) > 8 else 1) and not is_series)


def misspelt_parents(queues: Queues) -> Iterator[Fault]:
    """Report each undeclared parent whose name looks like a misspelling of a declared queue.

    Other undeclared parents are accepted, since they may be declared outside the example.
    """
    for name, queue in queues.items():
        if queue.parent not in (ROOT, *queues):
            for meant in (each for each in (ROOT, *queues) if is_near_miss(queue.parent, each)):
                if queue.parent not in ancestors(queues, meant):
                    yield Fault(name, "near_parent", {"parent": queue.parent, "near": meant}, code=MISREAD)
                    break


def misspelt_resources(queues: Queues) -> Iterator[Fault]:
    """Report likely misspellings of resource names, and memory amounts in millibytes, such as `512m`."""
    uses = Counter(name for queue in queues.values() for amounts in queue.amounts for name in amounts)
    meant = {name: near for name in uses if (near := _meant_resource(name, uses))}
    for queue in queues.values():
        for name in dict.fromkeys(name for amounts in queue.amounts for name in amounts if name in meant):
            yield Fault(queue.name, "near_resource", {"resource": name, "near": meant[name]}, code=MISREAD)
        written = (each.get("memory") for each in queue.amounts if each is not queue.allocated)
        for amount in dict.fromkeys(each for each in written if each and each.unit == "m"):
            yield Fault(queue.name, "millibytes", {"amount": amount}, code=MISREAD)


def _meant_resource(name: str, uses: Counter[str]) -> str | None:
    if name in _STANDARD:
        return None
    ending = name.rpartition("/")[2]
    for other in uses:
        if other.endswith(f"/{name}") or (
            other != name
            and uses[other] > uses[name]
            and ending.lower().rstrip("s") == other.rpartition("/")[2].lower().rstrip("s")
            and is_near_miss(name, other)
        ):
            return other
    if name == "gpu":
        return None
    return next((each for each in _STANDARD if is_near_miss(name, each) or name == each[:3]), None)

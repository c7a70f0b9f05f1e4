"""Decide, as Volcano's capacity plugin does, whether a pending pod may reclaim a running pod's resources."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from guidebook.extensions.volcano import hierarchy
from guidebook.extensions.volcano.hierarchy import Pod, Queues
from guidebook.extensions.volcano.quantities import ZERO, Quantity, Resources, amount_of, total


class Question(Struct, frozen=True):
    asking: str
    pending: Pod
    giving: str
    victim: Pod
    level: int
    expected: bool | None
    line: int


class Comparison(Struct, frozen=True):
    resource: str
    amount: Quantity
    limit: Quantity

    @property
    def sign(self) -> Literal["<", "=", ">"]:
        difference = self.amount.value - self.limit.value
        return "=" if not difference else ">" if difference > 0 else "<"

    def __str__(self) -> str:
        return f"{self.resource} {self.amount.like(self.limit)} {self.sign} {self.limit.like(self.limit)}"


class Step(Struct, frozen=True):
    # The key of the check's description in the words file.
    check: str
    queue: str
    passed: bool
    comparisons: list[Comparison] = []


class Verdict(Struct, frozen=True):
    allowed: bool
    # The key of the reason's message in the words file. The message is about the queue `decided_by`.
    reason: str
    decided_by: str
    steps: list[Step]


def decide(queues: Queues, question: Question) -> Verdict:
    trial = _Trial(queues, question)
    reason, queue = trial.refusal_to_ask() or trial.refusal_to_give() or trial.consent()
    return Verdict(reason in ("over", "both_over", "no_share"), reason, queue, trial.steps)


class _Trial:
    """Runs the capacity plugin's checks in order, and records each in `steps`.

    The public methods return (reason, name of the deciding queue), or None if they find no reason to refuse.
    """

    def __init__(self, queues: Queues, question: Question) -> None:
        self.steps: list[Step] = []
        self._queues = queues
        self._question = question
        self._allocated = hierarchy.allocations(queues)
        self._above_asker, self._above_giver = (
            [each for each in hierarchy.ancestors(queues, name)[: question.level] if each in queues]
            for name in (question.asking, question.giving)
        )

    def refusal_to_ask(self) -> tuple[str, str] | None:
        asking, pod = self._question.asking, self._question.pending
        if self._queues[asking].state != "Open":
            self._note("open", asking, False)
            return "not_open", asking
        real = hierarchy.real_capabilities(self._queues)[asking]
        wanted = _compare(total([self._allocated[asking], pod.requests]), real, _requested(pod))
        if wanted and not self._note("capability", asking, all(each.sign != ">" for each in wanted), wanted):
            return "over_capability", asking
        if not any(map(self._is_within_share, [asking, *self._above_asker])):
            return "asks_too_much", asking
        return None

    def refusal_to_give(self) -> tuple[str, str] | None:
        question = self._question
        giver = self._queues[question.giving]
        if not self._note("reclaimable", giver.name, giver.reclaimable):
            return "not_reclaimable", giver.name
        if not set(_relevant(question.pending, question.victim.requests)) - {hierarchy.PODS}:
            self._note("shared", giver.name, False)
            return "nothing_shared", giver.name
        if not self._keeps_guarantee():
            return "below_guarantee", giver.name
        has_share = bool(_relevant(question.victim, giver.deserved))
        if not has_share and set(self._above_asker) & set(self._above_giver):
            has_claim = bool(_relevant(question.pending, self._queues[question.asking].deserved))
            if not self._note("claim", question.asking, has_claim):
                return "no_claim", question.asking
        apart = [
            name for level, name in enumerate(self._above_giver) if name not in self._above_asker[level:][:1]
        ]
        return next((("not_over", name) for name in (giver.name, *apart) if self._is_protected(name)), None)

    def consent(self) -> tuple[str, str]:
        over = [step.queue for step in self.steps if step.check == "over"]
        if not over:
            return "no_share", self._question.giving
        return "both_over" if over[0] == self._question.giving != over[-1] else "over", over[-1]

    def _is_within_share(self, name: str) -> bool:
        pod, deserved = self._question.pending, self._queues[name].deserved
        wanted = _compare(total([self._allocated[name], pod.requests]), deserved, _relevant(pod, deserved))
        check = "deserved" if wanted else "no_deserved"
        return self._note(check, name, any(each.sign != ">" for each in wanted), wanted)

    def _keeps_guarantee(self) -> bool:
        giver = self._queues[self._question.giving]
        rest = {
            name: Quantity(each.value - amount_of(self._question.victim.requests, name), each.unit)
            for name, each in self._allocated[giver.name].items()
        }
        kept = _compare(rest, giver.guarantee, giver.guarantee)
        return not kept or self._note("guarantee", giver.name, all(each.sign != "<" for each in kept), kept)

    def _is_protected(self, name: str) -> bool:
        deserved = self._queues[name].deserved
        if not _relevant(self._question.victim, deserved):
            return not self._note("no_share", name, True)
        # A deserved value of 0 means unset for CPU and memory, but is a real value for other resources.
        counted = (
            each
            for each in _requested(self._question.victim)
            if amount_of(deserved, each) or each not in ("cpu", "memory")
        )
        used = _compare(self._allocated[name], deserved, counted)
        return not self._note("over", name, any(each.sign == ">" for each in used), used)

    def _note(self, check: str, queue: str, passed: bool, comparisons: Iterable[Comparison] = ()) -> bool:
        self.steps.append(Step(check, queue, passed, list(comparisons)))
        return passed


def _compare(amounts: Resources, limits: Resources, names: Iterable[str]) -> list[Comparison]:
    return [Comparison(name, amounts.get(name, ZERO), limits[name]) for name in names if name in limits]


def _requested(pod: Pod) -> list[str]:
    return [name for name, amount in pod.requests.items() if amount.value]


def _relevant(pod: Pod, resources: Resources) -> list[str]:
    """Return the names of the resources that the pod requests and whose amount in `resources` is not zero."""
    return [name for name in _requested(pod) if amount_of(resources, name)]

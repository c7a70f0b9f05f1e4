"""Verdicts for the situations that the tests of Volcano's capacity plugin cover, in our own notation."""

import pytest

from guidebook.extensions.volcano.picture import picture_of
from guidebook.support.languages import words_for

# The queues, in which `p` waits and `v` may be its victim; the level; and whether Volcano evicts `v`.
C2, C1, G1, G2 = "{cpu: 2}", "{cpu: 1}", "{x.io/g: 1}", "{x.io/g: 2}"
CG, CG2 = "{cpu: 1, x.io/g: 1}", "{cpu: 1, x.io/g: 2}"
THREE_LEVELS = """
    ga: {deserved: {cpu: 2}, queues: {pa: {deserved: {cpu: 2}, queues: {a: {deserved: {cpu: 2}, pending: {p: C2}}}}}},
    gb: {deserved: {cpu: 3}, queues: {pb: {deserved: {cpu: 1}, queues: {b: {deserved: {cpu: 1}, running: {v: C2}}}}}}
"""
SCENARIOS = {
    "under its share": (
        "a: {deserved: C2, pending: {p: C2}}, b: {deserved: C2, running: {k: C2, v: C2}}",
        0,
        True,
    ),
    "over only on what it does not ask for": (
        """a: {deserved: {cpu: 2, x.io/g: 1}, running: {k: {cpu: 4}}, pending: {p: G1}},
        b: {deserved: {cpu: 2, x.io/g: 1}, running: {l: G1, v: G1}}""",
        0,
        True,
    ),
    "within its share of one resource": (
        """a: {deserved: {cpu: 2, memory: 2Gi}, running: {k: {cpu: 1, memory: 3Gi}}, pending: {p: {cpu: 1, memory: 1Gi}}},
        b: {deserved: {cpu: 0, memory: 0}, running: {v: {cpu: 1, memory: 1Gi}}}""",
        0,
        True,
    ),
    "over on every resource": (
        "a: {deserved: C1, running: {k: C1}, pending: {p: C1}}, b: {deserved: {cpu: 0}, running: {v: C1}}",
        0,
        False,
    ),
    "the victim has an unused share of GPUs": (
        """a: {deserved: {cpu: 2, x.io/g: 2}, running: {k: {cpu: 2, x.io/g: 1}}, pending: {p: {cpu: 2, x.io/g: 1}}},
        b: {deserved: {cpu: 2, x.io/g: 2}, running: {v: C2}}""",
        0,
        False,
    ),
    "the victim has no share of GPUs": (
        "a: {deserved: {cpu: 2, x.io/g: 1}, running: {k: C2}, pending: {p: CG}}, b: {deserved: C2, running: {l: C1, v: G1}}",
        0,
        True,
    ),
    "a share of GPUs protects the CPUs": (
        "a: {deserved: C2, pending: {p: C1}}, b: {deserved: G1, running: {v: {cpu: 4, x.io/g: 1}}}",
        0,
        False,
    ),
    "over its capability": (
        """a: {deserved: {cpu: 8, memory: 9Gi}, capability: {cpu: 8, memory: 9Gi}, running: {k: {cpu: 7, memory: 1Gi}},
        pending: {p: {cpu: 2, memory: 1Gi}}}, b: {running: {v: C2}}""",
        0,
        False,
    ),
    "siblings that count pods": (
        """t: {deserved: {cpu: 4, pods: 10}, capability: {cpu: 8, pods: 10}, queues: {
        a: {deserved: {cpu: 2, pods: 2}, pending: {p: C2}}, b: {deserved: {cpu: 2, pods: 2}, running: {k: C2, v: C2}}}}""",
        0,
        True,
    ),
    "a sibling without a share": (
        "t: {deserved: G2, queues: {a: {deserved: G2, pending: {p: CG2}}, b: {running: {k: CG2, v: CG2}}}}",
        0,
        True,
    ),
    "the parent's share": (
        "t: {deserved: G1, queues: {a: {pending: {p: CG}}}}, b: {running: {v: CG2}}",
        1,
        True,
    ),
    "another parent that is over": (
        """t: {deserved: G1, queues: {a: {pending: {p: CG}}}},
        u: {deserved: G1, queues: {b: {running: {k: CG, v: CG}}}}""",
        1,
        True,
    ),
    "a sibling of one with a share": (
        "t: {deserved: G2, queues: {a: {deserved: G2, pending: {p: CG}}, b: {running: {k: CG, v: CG}}}}",
        1,
        True,
    ),
    "the parent is over, and the queue is not": (
        """t: {deserved: G1, queues: {a: {deserved: G1, pending: {p: CG}}}},
        u: {deserved: G1, queues: {b: {deserved: G1, running: {v: CG}}, c: {running: {k: CG}}}}""",
        1,
        False,
    ),
    "leaves alone": (THREE_LEVELS, 0, True),
    "up to parents": (THREE_LEVELS, 1, True),
    "up to grandparents": (THREE_LEVELS, 2, False),
    "siblings without shares": (
        "t: {deserved: {cpu: 4}, queues: {a: {pending: {p: C2}}, b: {running: {v: C2}}}}",
        1,
        False,
    ),
    "cousins without shares": (
        "g: {deserved: {cpu: 4}, queues: {t: {queues: {a: {pending: {p: C2}}}}, u: {queues: {b: {running: {v: C2}}}}}}",
        2,
        False,
    ),
    "an uncle without a share": (
        "g: {deserved: C1, queues: {a: {pending: {p: C2}}, u: {deserved: C1, queues: {b: {running: {v: C2}}}}}}",
        2,
        False,
    ),
    "a deeper branch that is not over": (
        """t: {deserved: G1, queues: {a: {deserved: G1, pending: {p: CG}}}},
        g: {deserved: G2, queues: {u: {deserved: G1, queues: {b: {deserved: G1, running: {v: CG2}}}}}}""",
        2,
        False,
    ),
}


@pytest.mark.parametrize(("queues", "level", "is_allowed"), SCENARIOS.values(), ids=SCENARIOS)
def test_the_verdict_is_volcanos(queues, level, is_allowed):
    for name, requests in (("CG2", CG2), ("CG", CG), ("C2", C2), ("C1", C1), ("G1", G1), ("G2", G2)):
        queues = queues.replace(name, requests)
    text = f"queues: {{{queues}}}\nreclaim: {{pending: p, victim: v, ancestorReclaimLevel: {level}}}"
    assert picture_of(text, words_for("en", {}), 5, invalid=False).verdict.allowed == is_allowed

"""Diagrams of each common kind, with labels that are hard to fit."""

import random

WORDS = [
    "pond",
    "warden",
    "measures",
    "the",
    "water",
    "level",
    "every",
    "morning",
    "and",
    "opens",
    "sluice",
    "when",
    "Mallards",
    "WOMBAT",
    "illicit",
    "herons",
]
CHINESE = "苍鹭从南方飞回池塘并开始在芦苇丛中筑巢野鸭带着刚孵化的小鸭浅水区寻找食物"
LABELS = {
    "short": lambda rng: rng.choice(WORDS).title() + str(rng.randrange(100)),
    "long": lambda rng: " ".join(rng.choices(WORDS, k=rng.randint(6, 12))),
    "unbroken": lambda rng: "".join(word.title() for word in rng.choices(WORDS, k=rng.randint(4, 7))),
    "chinese": lambda rng: "".join(rng.choices(CHINESE, k=rng.randint(4, 24))),
}
# Each `§` becomes a label.
KINDS = {
    "flowchart": 'flowchart TB\nsubgraph s ["§"]\na["§"]\nend\nsubgraph t ["§"]\nb(x)\nend\na -->|"§"| c[("§")]\nb --> c --> d{"§"} --> e(("§"))\nd --> f(["`**§** 🦆`"])',
    "flowchart-lr": 'flowchart LR\nsubgraph s ["§"]\na\nend\nsubgraph t ["§"]\nb{{"§"}}\nend\na --> b -- "§" --> c[/"§"/] --> d["§"]\nstyle c font-weight:bold\nstyle d font-family:monospace',
    "sequence": "sequenceDiagram\ntitle §\nparticipant A as §\nactor B as §\nparticipant C as §\nA->>B: §\nloop §\nB->>B: §\nend\nalt §\nB-->>C: §\nelse §\nC->>A: §\nend\nNote over A,B: §\nNote right of C: §",
    "class": 'classDiagram\nclass A["§"]\nA : +§\nA : +run(§)\nA "1" --> "*" B : §\nB <|-- C\n<<interface>> B\nnote for A "§"',
    "state": 'stateDiagram-v2\n[*] --> A\nA --> B : §\nB --> A : §\nB : §\nstate "§" as C {\nD --> E\n}\nB --> C\nnote right of A\n§\nend note',
    "er": 'erDiagram\nA["§"] {\nstring name PK "§"\n}\nB["§"]\nA ||--o{ B : "§"\nA ||--|| C : "§"',
    "mindmap": "mindmap\n  root((§))\n    §\n      a[§]\n    b(§)\n    c{{§}}",
    "timeline": "timeline\ntitle §\nsection §\n§ : § : §\n§ : §\nsection §\n§ : §",
    "gantt": "gantt\ntitle §\ndateFormat YYYY-MM-DD\nsection §\n§ :a, 2026-01-01, 10d\n§ :b, after a, 20d\nsection §\n§ :after b, 5d",
    "pie": 'pie title §\n"§" : 50\n"§" : 30\n"§" : 20',
    "xychart": 'xychart-beta\ntitle "§"\nx-axis ["§", "§", "§", "§", "§"]\ny-axis "§" 0 --> 40\nbar [38, 12, 4, 2, 16]',
    "journey": "journey\ntitle §\nsection §\n§: 5: Me\n§: 3: Me, §\nsection §\n§: 4: Me",
}


def generated(seed):
    """Return a diagram of each kind with each sort of label, and one with all sorts, by name."""
    rng = random.Random(seed)
    sorts = LABELS | {"mixed": lambda rng: rng.choice(list(LABELS.values()))(rng)}
    return {
        f"{kind}/{sort}": "".join(label(rng) if each == "§" else each for each in template)
        for kind, template in KINDS.items()
        for sort, label in sorts.items()
    }

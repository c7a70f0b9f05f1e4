"""The three-way merge behind `adopt --keep-lines`."""

import pytest

from guidebook.editing.adding.merging import MergeError, merged_body

BASE = """# Ponds
Ducks need [a pump](pump.md) that runs all day and all night.

```sh
feed

rest
```

Herons come early in the morning, and leave at noon.

| Fish | Food |
|---|---|
| Carp | Oats |
"""


def test_each_side_keeps_its_blocks_and_the_guide_its_title_and_links():
    guide = BASE.replace("Carp", "Tench")
    copy = BASE.removeprefix("# Ponds\n").replace("pump.md", "/pump/").replace("rest", "sleep")
    assert merged_body(copy, guide, [guide, BASE]) == guide.replace("rest", "sleep")


@pytest.mark.parametrize(
    ("copy", "guide", "reason"),
    [
        (BASE.replace("feed", "eat"), BASE.replace("rest", "sleep"), "same or neighbouring"),
        (BASE.replace("noon", "one"), BASE.replace("noon", "two"), "same or neighbouring"),
        ("# Ponds\n\nAnother text.\n", BASE, "too far"),
        (BASE + "\nNew.\n", "New.\n\nNewer.\n\nNewest.\n\n" + BASE, "different places"),
    ],
)
def test_an_uncertain_merge_is_refused(copy, guide, reason):
    with pytest.raises(MergeError, match=reason):
        merged_body(copy, guide, [guide, BASE])

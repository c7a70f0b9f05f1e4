"""Which edits put a section behind, and which bring it back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guidebook.translations.sections import Text
from guidebook.translations.staleness import judge
from tests.support.translations import CAUGHT_UP, EDITED, ORIGINAL, TRANSLATION

LIMITS = "## Limits\n\nSet `capability` to cap what all its jobs may use together.\n\n"
LIMITS_ZH = "## 上限\n\n设置 `capability` 来限制其所有作业的资源总量。\n\n"
PROSE = "Every job waits its turn, and the scheduler looks at the oldest one first. " * 6


def behind(*states, has_own_script=True):
    verdict = None
    for original, translation in states:
        texts = Text("", original), Text("", translation)
        verdict = judge(verdict, *texts, has_own_script=has_own_script, is_next=True)
    return (
        "untranslated"
        if verdict.is_untranslated
        else [f"{each.kind} {each.title}" for each in verdict.behind]
    )


@pytest.mark.parametrize(
    ("target", "expected"),
    [("../guide/jobs.md", []), ("jobs/", []), ("/docs/guide/pods", ["changed Delete"])],
)
def test_another_spelling_of_a_link_is_no_change(target, expected):
    before, after = (f"{ORIGINAL}\nSee [more]({each})." for each in ("/docs/guide/jobs", target))
    assert behind((before, TRANSLATION), (after, TRANSLATION)) == expected


def before_delete(text, addition):
    return text.replace("## Delete", f"{addition}## Delete").replace("## 删除", f"{addition}## 删除")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A queue holds", "a Queue\n  holds"),
        ("room.", "room!"),
        ("an owner", "a **owner**"),
        ("an owner", "an `owner`"),
        ("an owner", "an <em>owner</em> <!-- who? -->"),
        ("## Create", "### Create {#make}"),
        ("## Create", "**Create**"),
        ("## Create", "Create\n------"),
        ("Run `vcctl", "1. Run `vcctl"),
        ("A queue can go once it is empty.", ":::note\nA queue can go once it is empty.\n:::"),
        ("```yaml\nspec:\n  weight", "```yml title=q\nspec:\n    weight"),
        ("# Queues\n", "# Queues\n\n## Queues\n"),
    ],
)
def test_no_change(old, new):
    assert old in ORIGINAL
    assert behind((ORIGINAL, TRANSLATION), (ORIGINAL.replace(old, new), TRANSLATION)) == []


@pytest.mark.parametrize(
    ("old", "new", "title"),
    [
        ("# Queues", "# Job queues", "Job queues"),
        ("an owner", "no owner", "Create"),
        ("of 1.5", "of 15", "Create"),
        ("of 1.5", "of -1.5", "Create"),
        ("`weight`", "`Weight`", "Create"),
        ("  weight:", "weight:", "Create"),
        ("spec:", "Spec:", "Create"),
        ("queue list", "queue --list", "Inspect"),
        ("each one", "[each one](list.md)", "Inspect"),
        ("## Delete", "## Remove", "Remove"),
    ],
)
def test_a_change(old, new, title):
    assert behind((ORIGINAL, TRANSLATION), (ORIGINAL.replace(old, new), TRANSLATION)) == [f"changed {title}"]


@pytest.mark.parametrize(
    ("original", "translation", "expected"),
    [
        (EDITED, CAUGHT_UP, []),
        (ORIGINAL, TRANSLATION, []),
        (EDITED, TRANSLATION.replace("每个", "所有"), ["changed Delete"]),
        (EDITED, TRANSLATION.replace("为空后", "为空后，"), ["changed Delete"]),
        (EDITED, TRANSLATION + "\n## 其他\n\n译者的补充。", ["changed Delete"]),
        (before_delete(EDITED, LIMITS), TRANSLATION, ["missing Limits", "changed Delete"]),
        (before_delete(EDITED, LIMITS), before_delete(TRANSLATION, LIMITS_ZH), ["changed Delete"]),
        (ORIGINAL.partition("## Delete")[0], TRANSLATION, ["removed 删除"]),
        (ORIGINAL.partition("## Delete")[0], TRANSLATION.partition("## 删除")[0], []),
        (ORIGINAL, TRANSLATION.partition("## 删除")[0], ["missing Delete"]),
    ],
)
def test_what_follows_a_change(original, translation, expected):
    assert behind((ORIGINAL, TRANSLATION), (EDITED, TRANSLATION), *[(original, translation)] * 2) == expected


def test_a_translation_may_come_first():
    ahead = before_delete(TRANSLATION, LIMITS_ZH)
    assert behind((ORIGINAL, ahead), (before_delete(ORIGINAL, LIMITS), ahead)) == []


@pytest.mark.parametrize(
    ("original", "translation", "expected"),
    [
        (ORIGINAL, TRANSLATION.replace("## ", "#### "), []),
        (ORIGINAL, TRANSLATION.replace("# 队列\n", "# 队列\n\n## 队列\n"), []),
        (ORIGINAL, TRANSLATION.replace("## 查看", "**查看**"), []),
        (ORIGINAL, TRANSLATION.replace("## 查看", "- 查看"), []),
        (ORIGINAL, before_delete(TRANSLATION, LIMITS_ZH), []),
        (f"{ORIGINAL}\n<!--\n## Later\n\n```\nx\n```\n-->", TRANSLATION, []),
        (before_delete(ORIGINAL, LIMITS), TRANSLATION, ["missing Limits"]),
        (ORIGINAL + PROSE, TRANSLATION, ["incomplete Delete"]),
        (f"{ORIGINAL}\n```\nkubectl delete q\n```", TRANSLATION, ["incomplete Delete"]),
        (EDITED, ORIGINAL.replace("# Queues", "# 队列"), "untranslated"),
    ],
)
def test_without_a_record_only_what_is_plainly_lacking(original, translation, expected):
    assert behind((original, translation)) == expected


def test_a_language_in_the_same_letters():
    english, french = (
        "# Queues\n\nA queue holds jobs until there is room.",
        "# Files\n\nUne file garde les jobs.",
    )
    assert behind((english, french), has_own_script=False) == []
    assert behind((english, english), has_own_script=False) == "untranslated"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["same", "changed", "both", "missing"]), min_size=1, max_size=9))
def test_exactly_the_sections_that_changed_alone_are_behind(fates):
    def page(template, new, present):
        return "# T\n" + "".join(
            template.format(number, "new" if fate in new else "old")
            for number, fate in enumerate(fates)
            if fate != "missing" or present
        )

    english, chinese = "## Step {0}\nIt is the {1} way to do it.\n", "## 步骤 {0}\n这是 {1} 的做法。\n"
    assert behind(
        (page(english, (), False), page(chinese, (), False)),
        (page(english, ("changed", "both"), True), page(chinese, ("both",), False)),
    ) == [f"{fate} Step {number}" for number, fate in enumerate(fates) if fate in ("changed", "missing")]


def test_thousands_of_sections_are_still_paired():
    english, chinese = (
        "".join(text.format(n) for n in range(3000)) for text in ("## A{0}\nb c\n", "## 甲{0}\n乙\n")
    )
    assert behind((english, chinese), (english.replace("A77\nb", "A77\nd"), chinese)) == ["changed A77"]

from collections import Counter

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from guidebook.editing.patch import patch_file
from tests.support.sites import FIXTURES

CASES = yaml.safe_load((FIXTURES / "backports.yaml").read_text())
LONG = ["A first long line.", "A second long line.", "- an item of a list", "Restart teh scheduler now."]
LINES = st.lists(st.sampled_from(["", "```", "}", "Restart the scheduler now.", *LONG]), max_size=8).map(
    "\n".join
)
ENDINGS = st.lists(st.sampled_from(["\n", "\r\n"]), min_size=9, max_size=9)


def carried(before, after, target):
    content, edits = patch_file(before, after, target.encode())
    return content.decode(), edits


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_an_edit_in_another_text(case):
    text, edits = carried(case["before"], case["after"], case["target"])
    assert [each.outcome for each in edits] == case["outcomes"]
    assert text == case.get("result", case["target"])
    assert carried(case["before"], case["after"], text)[0] == text


@given(LINES, LINES)
def test_a_copy_becomes_the_edited_text_and_that_stays(before, after):
    assert carried(before, after, before)[0] == after
    assert carried(before, after, after)[0] == after


@settings(max_examples=1000)
@given(LINES, LINES, LINES)
def test_carrying_an_edit_twice_changes_nothing_more_and_loses_no_line_that_it_keeps(before, after, target):
    once = carried(before, after, target)[0]
    assert carried(before, after, once)[0] == once
    had, kept, has = (Counter(each.split("\n")) for each in (target, after, once))
    assert all(has[line] >= min(had[line], kept[line]) for line in LONG)


@given(LINES, LINES, LINES, ENDINGS, st.sampled_from(["", "\ufeff"]))
def test_untouched_lines_keep_their_bytes(before, after, middle, endings, mark):
    top, bottom = "# The page's own title\nIts own first words.", "Its own last words.\nAnd a very last line."
    before, after, plain = (f"{top}\n{each}\n{bottom}" for each in (before, after, middle))
    lines = plain.split("\n")
    saved = [line + endings[number % 9] for number, line in enumerate(lines[:-1])] + lines[-1:]
    text, edits = carried(before, after, mark + "".join(saved))
    assert text.replace("\r", "") == mark + carried(before, after, plain)[0]
    assert text.startswith(mark + "".join(saved[:2]))
    assert text.endswith("".join(saved[-2:]))
    if all(each.outcome != "carried" for each in edits):
        assert text == mark + "".join(saved)


def test_each_row_of_a_long_table_is_found_by_its_own_words():
    def rows(word, version):
        return "".join(
            f"| flag-{n} | the {word} of this option is used | since {version} |\n" for n in range(2000)
        )

    assert carried(rows("valeu", "v2"), rows("value", "v2"), rows("valeu", "v1"))[0] == rows("value", "v1")

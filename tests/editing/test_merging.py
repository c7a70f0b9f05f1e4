import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from guidebook.editing.merging import carried
from tests.support.sites import FIXTURES

CASES = yaml.safe_load((FIXTURES / "backports.yaml").read_text())
LINES = st.lists(
    st.sampled_from(["", "```", "}", "A first long line.", "A second long line.", "- an item of a list"]),
    max_size=8,
).map("\n".join)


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

"""Each case of fixtures/markdown is a title, a text, and its HTML followed by its problems."""

import pytest
from markdown_it.utils import read_fixture_file

from tests.support.rendering import rendered
from tests.support.sites import FIXTURES

CASES = [
    pytest.param(file.stem, text, expected, id=f"{file.stem}: {title}")
    for file in sorted((FIXTURES / "markdown").glob("*.md"))
    for _, title, text, expected in read_fixture_file(file)
]


@pytest.mark.parametrize(("format_name", "text", "expected"), CASES)
def test_case(format_name, text, expected):
    assert rendered(text, format_name) == expected

"""A short run of the fuzzer. `benchmarks/scanners.py` runs it longer, and times each input."""

import re

import pytest

from benchmarks import patterns
from benchmarks.scanners import SCANNERS, inputs
from guidebook.errors import TextError
from guidebook.formats.docusaurus.javascript import Computed, exported_value, expression_value
from guidebook.formats.hugo.shortcodes import scan_components


@pytest.mark.parametrize("name", SCANNERS)
def test_a_scanner_gives_a_result_or_a_message(name):
    for number, text in enumerate(inputs(name, 60)):
        try:
            SCANNERS[name][0](text(8000 if number % 20 == 0 else 200))
        except TextError as error:
            assert error.message and error.line >= 1


@pytest.mark.parametrize(
    "text", ["a<b," * 8000, "(" * 8000, "/*" * 40_000], ids=["types", "nesting", "errors"]
)
def test_javascript_that_would_take_quadratic_time_is_refused(text):
    with pytest.raises(TextError, match=r"more than 200|too many syntax errors|not valid"):
        exported_value(f"export default {text}")


def test_nesting_after_a_backtick_that_is_not_closed_is_refused():
    with pytest.raises(TextError, match="more than 200 brackets"):
        exported_value("export default `" + ".replace(" * 2000)


def test_a_long_script_with_an_error_is_refused_at_its_line():
    with pytest.raises(TextError, match="not valid") as raised:
        exported_value("const a = 1\n" * 100 + "export default ]")
    assert raised.value.line == 101


def test_an_expression_expands_only_by_its_length():
    constants = "".join(f"const a{n + 1}=[a{n},a{n}];" for n in range(15))
    assert isinstance(expression_value(f"() => {{const a0=[1,1];{constants}return a15}}", {}), Computed)


def test_a_shortcode_is_found_after_many_that_are_not_closed():
    text = "{{< a " + '"{{< a \\" " ' * 13_000 + "}\n{{< b c >}}"
    assert [mark.name for mark in scan_components(text, None, "")] == ["b"]


def test_the_benchmark_finds_the_packages_patterns_and_how_they_are_run():
    found = {(use.place.split(":")[0], use.pattern.pattern[:3], use.method) for use in patterns.uses()}
    assert ("formats/mkdocs/directives.py", r"\{!", "finditer") in found
    assert ("formats/mdbook/summary.py", "#+[", "fullmatch") in found


def test_the_benchmark_repeats_what_two_parts_of_a_pattern_can_both_match():
    pattern = re.compile(r"\{!(\w+)!lines=([\d -]+)\s*\}")
    texts = (each.text(50) for each in patterns.inputs(pattern, 500))
    assert any(re.fullmatch(r"\{!\w+!lines=[\d -]* {50}\0?", text) for text in texts)

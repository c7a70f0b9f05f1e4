"""The text that `guidebook check` prints for a person."""

from guidebook.checks.reporting import as_grouped_lines
from guidebook.findings import Finding, Origin


def test_findings_are_grouped_with_the_largest_cause_first(site):
    two, three = "[x](marshland.md)\n", "[x](waterfowl.md)\n"
    site.make({"a.md": f"[x](heronry.md)\n{two}{three}", "b.md": two + three, "c.md": three})
    assert site.command("check").output.splitlines() == [
        'error broken-link in 3 places: "waterfowl.md" does not exist',
        "  up:a.md:3",
        "  up:b.md:2",
        "  up:c.md:1",
        "",
        'up:a.md:2: error broken-link: "marshland.md" does not exist',
        'up:b.md:1: error broken-link: "marshland.md" does not exist',
        'up:a.md:1: error broken-link: "heronry.md" does not exist',
        "6 errors, 0 warnings, 0 accepted",
        "",
        "What to do next:",
        "  guidebook edit FILE       Change an upstream guide, and keep the change as a correction",
        "  guidebook check --accept  Accept what is left, or only a --path or --code",
    ]
    assert site.command("check", "--accept").output == "0 errors, 0 warnings, 6 accepted\n"


def test_each_place_keeps_its_own_hint_and_stays_on_one_line():
    findings = [
        Finding("broken-link", "gone", Origin("up", "a\nb.md"), '; did you mean "c.md"?'),
        Finding("broken-link", "gone", Origin("up", "d/e.md"), '; did you mean "../c.md"?', accepted=True),
    ]
    heading, first, second, *_ = as_grouped_lines([*findings, findings[0]])
    assert heading == "error broken-link in 3 places: gone"
    assert "\n" not in first
    assert second == '  up:d/e.md:1: did you mean "../c.md"? (accepted)'

"""`guidebook translations`."""

import json
import re

import click
import msgspec

from guidebook.book import assemble
from guidebook.checks.reporting import markdown_code
from guidebook.cli.sites import carry_out, config_file_option, format_option, warn
from guidebook.editing.translating import plan_marking, translation_work
from guidebook.site.opening import open_project
from guidebook.support.templating import render_template
from guidebook.support.text import counted, one_line


@click.command()
@config_file_option
@click.argument("names", metavar="[PAGE]...", nargs=-1)
@click.option("--mark-current", is_flag=True, help="Record that these pages need no change.")
@format_option("text", "markdown", "json")
def translations(config_file: str | None, names: tuple[str, ...], mark_current: bool, style: str) -> None:
    """List what is missing and behind, or show it for PAGE: a file, an address or a page's id."""
    if mark_current and not names:
        raise click.UsageError("Name the pages that need no change.")
    if mark_current:
        carry_out(lambda site: plan_marking(site, names), config_file, dry_run=False)
        return
    with open_project(config_file) as project:
        work, warnings = translation_work(assemble(project), names)
    warn(warnings)
    if style == "json":
        click.echo(json.dumps({"pages": msgspec.to_builtins(work)}, indent=1))
    else:
        text = render_template(
            f"translations.{style}.j2",
            pages=work,
            is_detailed=bool(names),
            counted=counted,
            one_line=one_line,
            code=markdown_code,
            fenced=_fenced,
            harmless=_harmless,
        )
        click.echo(text.strip())


def _harmless(text: str) -> str:
    """Remove control characters, which a terminal could interpret as commands."""
    return "\n".join(one_line(line.expandtabs(4)) for line in text.split("\n"))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    return f"{fence}{language}\n{_harmless(text)}\n{fence}"

"""`guidebook init`."""

import json
import os
import re
from pathlib import Path
from typing import Any

import click
import yaml
from msgspec.structs import replace

from guidebook.cache import Cache, cache_folder
from guidebook.checks.baseline import write_baseline
from guidebook.cli.account import account
from guidebook.cli.host_setup import HOSTS, host_files, host_options, production_branches
from guidebook.cli.sites import opened_site
from guidebook.cli.starters import components_without_own_template, starter_files
from guidebook.cli.update import whole_book
from guidebook.disk import write_atomically
from guidebook.errors import GuidebookError, OptionError
from guidebook.formats.detection import detect
from guidebook.formats.model import Detected
from guidebook.options import parse_options
from guidebook.project import Project
from guidebook.publish.recording import updated_lock
from guidebook.sources.forge import is_remote, without_credentials
from guidebook.sources.lock import Lock, write_lock
from guidebook.sources.source import Source
from guidebook.templating import render_template
from guidebook.text import humanize


@click.command()
@click.argument("repo", required=False)
@click.option("--path", metavar="FOLDER", help="Where the guides are in the repository.")
@click.option("--ref", help="The branch, tag or commit to read.")
@click.option("--web-url", metavar="URL", help="Where the repository is browsed, if REPO does not tell.")
@click.option(
    "--default-version",
    metavar="VERSION",
    help='The version served without a prefix; "current" is the moving one.',
)
@click.option(
    "--host", type=click.Choice(HOSTS), help="Also write what this host needs. Without REPO, only that."
)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="Where to write (default: here).",
)
def init(
    repo: str | None,
    path: str | None,
    ref: str | None,
    web_url: str | None,
    default_version: str | None,
    host: str | None,
    output: Path,
) -> None:
    """Write a site that publishes REPO: a git URL, a bundle or a folder. Nothing is overwritten."""
    if repo:
        try:
            _write_site(
                repo, {"ref": ref, "web_url": web_url}, path, default_version, host, output.absolute()
            )
        except OptionError as error:
            raise GuidebookError(f"{str(error.where[-1]).replace('_', '-')}: {error.message}") from None
        _write_new(output, {"content/.gitkeep": "", ".gitignore": ".cache/\nsite/\n"}, quietly=True)
    elif not host:
        raise click.UsageError("Give REPO, or --host for a site that exists.")
    if host:
        _write_new(output, host_files(host, output))
        if not repo and host != "github":
            settings = yaml.safe_dump(host_options(host, output), default_flow_style=True, width=200)
            click.echo(f"Set `{settings.strip()[1:-1]}` under `guidebook` in mkdocs.yml.")
        elif host == "cloudflare":
            branches = ", ".join(production_branches(output))
            click.echo(
                f"Cloudflare's production branch must be in `preview.production_branches`: {branches}."
            )
    if repo:
        click.echo(f"Preview it with: mkdocs serve -f {output / 'mkdocs.yml'}")


def _write_site(
    repo: str,
    given: dict[str, str | None],
    path: str | None,
    default_version: str | None,
    host: str | None,
    folder: Path,
) -> None:
    for name in ("mkdocs.yml", "guidebook.lock", "guidebook.baseline"):
        if (folder / name).exists():
            raise GuidebookError(
                f"{folder / name} exists, and init overwrites nothing; choose another folder with -o"
            )
    place = {"repo": repo if is_remote(repo) else _from_folder(repo, folder)} | {
        key: value for key, value in given.items() if value
    }
    format_name, detected = _detect(place, path, folder)
    text = _configuration(detected, place, default_version, host_options(host, folder))

    (folder / "content").mkdir(parents=True, exist_ok=True)
    with opened_site(folder / "mkdocs.yml", text) as (config, project):
        # A token in the URL serves this once, and is written nowhere.
        sources = {
            name: replace(source, repo=place["repo"]) for name, source in project.options.sources.items()
        }
        book = whole_book(config, replace(project, options=replace(project.options, sources=sources)), Lock())
    if not book.links:
        raise GuidebookError(
            f"found no Markdown pages in {without_credentials(repo)}; name their folder with --path"
        )
    write_atomically(project.config_file, text.encode())
    write_lock(project.lock_file, updated_lock(book))
    write_baseline(project.baseline_file, book.findings)

    components = components_without_own_template(book)
    _write_new(folder, starter_files(components), quietly=True)

    click.echo(f"Wrote mkdocs.yml, content/, guidebook.lock and guidebook.baseline in {folder}.")
    click.echo(f"Found {book.extent} ({format_name} format).")
    for line in account(book, detected, components):
        click.echo(line)


def _from_folder(repo: str, folder: Path) -> str:
    path = Path(os.path.expanduser(repo))  # noqa: PTH111
    if not path.exists():
        raise GuidebookError(f"{without_credentials(repo)} does not exist")
    stays_absolute = path.is_absolute() and not folder.resolve().is_relative_to(path.resolve())
    return str(path) if stays_absolute else Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()


def _detect(place: dict[str, str], path: str | None, folder: Path) -> tuple[str, Detected]:
    options = parse_options({"sources": {"guides": place | {"path": path or ""}}})
    project = Project(
        options=options,
        name="",
        config_file=folder / "mkdocs.yml",
        cache=Cache(cache_folder(folder)),
        languages=("en",),
        docs_dir=folder / "content",
        site_dir=folder / "site",
    )
    return detect(Source("guides", options.sources["guides"], project, ()).moving_tree(), path)


def _configuration(
    detected: Detected, place: dict[str, str], default_version: str | None, for_host: dict[str, Any]
) -> str:
    public = {key: without_credentials(value) for key, value in place.items()}
    sources = {
        name: public | {key: value for key, value in source.items() if value != ""}
        for name, source in detected.sources.items()
    }
    options: dict[str, Any] = {"sources": sources} | {
        key: value for key, value in detected.options.items() if value not in (False, ["en"])
    }
    if default_version:
        options["versions"] = options.get("versions", {}) | {"default": default_version}
    if "from" in options.get("versions", {}):
        options["versions"] |= {"canonical": "default"}
    options |= for_host
    options["preview"] = options.get("preview", {}) | {"fail_on_errors": False}
    location = public.get("web_url") or (public["repo"] if public["repo"].strip("./") else str(Path.cwd()))
    name = detected.title or humanize(
        re.sub(r"\.(git|bundle)$", "", re.split(r"[/:\\]", location.rstrip("/"))[-1])
    )
    return render_template(
        "mkdocs.yml.j2",
        # The theme writes the site's name into pages as it is.
        name=json.dumps(re.sub(r'[<>"]', "", name), ensure_ascii=False),
        options=yaml.safe_dump(options, sort_keys=False, allow_unicode=True, width=200),
        site_url=detected.site_url,
        features=detected.theme_features,
    )


def _write_new(folder: Path, files: dict[str, str], *, quietly: bool = False) -> None:
    for name, text in files.items():
        exists = (folder / name).exists()
        if not exists:
            write_atomically(folder / name, text.encode())
        if not quietly:
            click.echo(f"Kept {name}, which exists." if exists else f"Wrote {name}.")

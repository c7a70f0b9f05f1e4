"""Replay a year of volcano-sh/volcano against its adopted website, and count the stops for a person.

Each week has one `guidebook update --hold-back`, and a build if a stored file changed. At a stop, the
script does what the report tells a person to do. It fails if the site does not build after a step.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import QUIET, run

URL = "https://github.com/volcano-sh/volcano"
GUIDES = "docs/user-guide"
# Each correction's guide, a mistake in it, and what is right.
CORRECTIONS = {
    "how_to_use_job_ttl": ("kind: job", "kind: Job"),
    "how_to_use_gpu_number": ("NVIDIA_VISIBLE_DEVICES: \u201c0\u201d", 'NVIDIA_VISIBLE_DEVICES: "0"'),
    "how_to_use_svc_plugin": ("`svc` enable pods", "`svc` enables pods"),
}


def output(folder: Path, *command: str | Path) -> str:
    return subprocess.run(
        command, cwd=folder, env=os.environ | QUIET, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


class Upstream:
    """A copy of the repository, whose branches can be set to where they were on a day."""

    def __init__(self, original: Path, folder: Path) -> None:
        self.folder = folder
        run(["git", "clone", "--quiet", "--bare", "--shared", "--no-tags", original, folder], folder.parent)
        lines = self.git("for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads").splitlines()
        tips = dict(map(str.split, lines))
        self.git("symbolic-ref", "HEAD", "refs/heads/master")
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self._tips = {name: tip for name, tip in tips.items() if re.fullmatch(r"master|release-[\d.]+", name)}
        self.git("branch", "--delete", "--force", *(tips.keys() - {"master"}))
        self.last_day = self._day_of(tips["master"])
        # Git does not record when a branch was made, so take the day of the commit that it left master at.
        self._made = {
            name: self._day_of(self.git("merge-base", tip, tips["master"]))
            for name, tip in self._tips.items()
            if name != "master"
        }

    def git(self, *arguments: str) -> str:
        return output(self.folder, "git", *arguments).strip()

    def go_to(self, day: datetime) -> None:
        for name, tip in self._tips.items():
            if self._made.get(name, day) <= day:
                commit = self.git("rev-list", "-1", "--first-parent", f"--before={day.isoformat()}", tip)
                self.git("update-ref", f"refs/heads/{name}", commit)

    def _day_of(self, commit: str) -> datetime:
        return datetime.fromisoformat(self.git("log", "-1", "--format=%cI", commit))


def adopt(website: Path, site: Path, keep: int | None) -> None:
    """Make the site as it is on the first day, with all its findings accepted."""
    if (website / "mkdocs.yml").is_file():
        shutil.copytree(website, site, symlinks=True, ignore=shutil.ignore_patterns("site"))
        # The lock file knows pages that upstream has yet to write.
        (site / "guidebook.lock").unlink()
    else:
        run(["git", "clone", "--quiet", "--shared", website, site], site.parent)
        run(["guidebook", "init", "."], site)
        run(["guidebook", "add", URL, "--path", GUIDES, "--adopt"], site)
    if keep:
        edit(site / "mkdocs.yml", "versions: {", f"versions: {{keep: {keep}, ")
    run(["guidebook", "update"], site)
    run(["guidebook", "check", "--accept"], site)


def write_corrections(upstream: Upstream, site: Path) -> None:
    work, folder = site.with_name("work"), site / "corrections/volcano"
    run(["git", "clone", "--quiet", "--shared", "--no-checkout", upstream.folder, work], site.parent)
    run(["git", "checkout", "--quiet", "master", "--", GUIDES], work)
    folder.mkdir(parents=True, exist_ok=True)
    for name, (wrong, right) in CORRECTIONS.items():
        edit(work / GUIDES / f"{name}.md", wrong, right)
        (folder / f"{name}.patch").write_text(output(work, "git", "diff", "--", f"{GUIDES}/{name}.md"))


def edit(file: Path, old: str, new: str) -> None:
    if old not in (text := file.read_text()):
        raise SystemExit(f'{file} does not have "{old}"')
    file.write_text(text.replace(old, new, 1))


def decide(site: Path, report: dict[str, Any]) -> list[str]:
    """Do what a person would do about the held pins and the errors, and return each action."""
    errors = [*report["errors"], *(error for pin in report["held_back"] for error in pin["errors"])]
    if failures := [pin["failure"] for pin in report["held_back"] if pin["failure"]]:
        raise SystemExit(f"No single command mends this: {failures}")
    actions = []
    for path in sorted({each["path"] for each in errors if each["code"] == "correction-unfit"}):
        (site / path).unlink()
        actions.append(f"rm {path}")
    lost = (re.search(r'"([^"]+: null)"', each["message"]) for each in errors if each["code"] == "url-lost")
    for line in sorted({found[1] for found in lost if found}):
        config, heading = site / "mkdocs.yml", "      redirects:\n"
        if heading not in config.read_text():
            edit(config, "      sources:\n", f"{heading}      sources:\n")
        edit(config, heading, f"{heading}        {line}\n")
        actions.append(f"redirects: {line}")
    if any(each["code"] not in ("correction-unfit", "url-lost") for each in errors):
        command = ["guidebook", "update", *(pin["pin"] for pin in report["held_back"]), "--accept"]
        run(command, site)
        actions.append(" ".join(command))
    return actions


def stored_files(site: Path) -> dict[Path, bytes]:
    files = [site / "mkdocs.yml", *site.glob("guidebook.*"), *site.glob("corrections/*/*.patch")]
    return {file: file.read_bytes() for file in files}


def replay(upstream: Upstream, site: Path, days: list[datetime]) -> None:
    built, stops, builds = dict[Path, bytes](), 0, 0

    def build_if_changed() -> None:
        nonlocal built, builds
        if (files := stored_files(site)) != built:
            run(["mkdocs", "build", "--quiet"], site)
            built, builds = files, builds + 1

    build_if_changed()
    for day in days:
        upstream.go_to(day)
        report = json.loads(output(site, "guidebook", "update", "--hold-back", "--format", "json"))
        print(f"{day:%Y-%m-%d}: {len(report['pins'])} pins moved, {len(report['pages'])} pages", flush=True)
        build_if_changed()
        if report["held_back"]:
            stops += 1
            for pin in report["held_back"]:
                for each in pin["errors"]:
                    print(f"  {pin['pin']} held: {each['path']}: {each['code']}: {each['message']}")
            print(f"  stop {stops}: {'; '.join(decide(site, report))}", flush=True)
            build_if_changed()
    corrections = len(list(site.glob("corrections/*/*.patch")))
    print(f"{len(days)} weeks, {builds} builds, {stops} stops for a person, {corrections} corrections left")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("volcano", type=Path, help="a full clone of volcano-sh/volcano")
    parser.add_argument(
        "website", type=Path, help="a clone of volcano-sh/website, which may be adopted already"
    )
    parser.add_argument(
        "--weeks", type=int, default=52, help="how many weeks before the last commit to start"
    )
    parser.add_argument("--steps", type=int, help="stop after this many weeks")
    parser.add_argument("--keep", type=int, help="how many releases the site keeps (default: all)")
    parser.add_argument("--folder", type=Path, help="work in this new folder, and keep it")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = (arguments.folder or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        upstream, site = Upstream(arguments.volcano.resolve(), folder / "volcano.git"), folder / "site"
        # The site keeps the real URL, which git turns into the copy's. No other setting may claim that URL.
        settings = f'[url "{upstream.folder.as_uri()}"]\ninsteadOf = {URL}\n[safe]\ndirectory = *\n'
        (folder / "gitconfig").write_text(settings)
        os.environ["GIT_CONFIG_GLOBAL"] = str(folder / "gitconfig")
        first, *days = (upstream.last_day - timedelta(weeks=each) for each in range(arguments.weeks, -1, -1))
        upstream.go_to(first)
        adopt(arguments.website.resolve(), site, arguments.keep)
        write_corrections(upstream, site)
        replay(upstream, site, days[: arguments.steps])


if __name__ == "__main__":
    main()

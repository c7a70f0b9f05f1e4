import contextlib
import gzip
import io
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from unittest import mock
from urllib.parse import unquote, urljoin, urlsplit

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from selectolax.lexbor import LexborHTMLParser

from guidebook.cli.main import main
from guidebook.site.logs import captured_logs
from tests.support.repos import write

ROOT = Path(__file__).parents[2]
PROGRESS = "guidebook: reading and checking the sources"
FIXTURES = ROOT / "tests/fixtures"
PALETTES = [
    {"scheme": name, "toggle": {"icon": "material/circle", "name": name}} for name in ("default", "slate")
]


@dataclass
class Result:
    status: int
    output: str


def guidebook(*arguments):
    """Run the command in this process."""
    output = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["guidebook", *map(str, arguments)]),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        try:
            main()
        except SystemExit as end:
            return Result(end.code, output.getvalue())
    raise AssertionError("the command did not exit")


def run(module, *arguments, **options):
    """Run `mkdocs` or `guidebook` in a process of its own."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120, **options
    )
    return Result(done.returncode, done.stdout)


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def leaks(site):
    """The built files that have MARKER in their names or contents. Search has its terms in lower case."""
    # The theme's own scripts and styles use the word.
    usual = re.compile(r"assets/(javascripts|stylesheets)/|^(js|css|webfonts)/|^search/.*\.js$")
    found = []
    for name, content in snapshot(site.out).items():
        text = name.encode() + (gzip.decompress(content) if name.endswith(".gz") else content)
        if b"MARKER" in text or (b"marker" in text.lower() and not usual.search(name)):
            found.append(name)
    return sorted(found)


class Site:
    """A folder with a mkdocs.yml. By default its one source is the folder `up` beside that."""

    def __init__(self, path):
        self.path = path
        self.config_file = path / "mkdocs.yml"
        self.out = path / "site"

    @classmethod
    def from_init(cls, path, *arguments):
        result = guidebook("init", *arguments, "-o", path)
        assert result.status == 0, result.output
        return cls(path)

    def make(self, upstream=None, *, files=None, source=None, mkdocs=None, **options):
        for folder in ("content", "up"):
            (self.path / folder).mkdir(parents=True, exist_ok=True)
        write(self.path / "up", upstream or {})
        write(self.path, files or {})
        options = {"sources": {"up": {"repo": "up", **(source or {})}}, **options}
        config = {
            "site_name": "Test",
            "docs_dir": "content",
            "theme": {"name": "material", "font": False},
            **(mkdocs or {}),
        }
        config["plugins"] = ["search", *config.get("plugins", ()), {"guidebook": options}]
        self.config_file.write_text(yaml.safe_dump(config, sort_keys=False, allow_unicode=True))
        return self

    def change(self, upstream):
        write(self.path / "up", upstream)
        return self

    def configure(self, **options):
        config = yaml.safe_load(self.config_file.read_text())
        config["plugins"][-1]["guidebook"].update(options)
        self.config_file.write_text(yaml.safe_dump(config, sort_keys=False, allow_unicode=True))
        return self

    def try_build(self, env=None, **overrides):
        with mock.patch.dict(os.environ, env or {}), captured_logs() as logs:
            status, last = 0, []
            try:
                config = load_config(str(self.config_file), **overrides)
                config.plugins.on_startup(command="build", dirty=False)
                build(config)
            except Abort as abort:
                status, last = abort.exit_code, [abort.message]
        return Result(status, "\n".join([*(message for _, _, message in logs if message != PROGRESS), *last]))

    def build(self, env=None, **overrides):
        result = self.try_build(env, **overrides)
        assert result.status == 0, result.output
        return self

    def command(self, name, *arguments):
        return guidebook(name, "-f", self.config_file, *arguments)

    def update(self, *arguments):
        result = self.command("update", *arguments)
        assert result.status == 0, result.output
        return result.output

    def findings(self, *arguments, code=None):
        result = self.command("check", "--format", "json", *arguments)
        assert result.status in (0, 1), result.output
        return [each for each in json.loads(result.output)["findings"] if code in (None, each["code"])]

    def lines(self, *arguments, code=None):
        return [
            f"{each['path']}:{each['line']} {each['code']}: {each['message']}"
            for each in self.findings(*arguments, code=code)
        ]

    def file(self, address):
        path = self.out / unquote(address).strip("/")
        return path if path.is_file() else path / "index.html"

    def html(self, address):
        return self.file(address).read_text()

    def page(self, address):
        return LexborHTMLParser(self.html(address))

    def article(self, address):
        return self.page(address).css_first("article")

    def texts(self, address, selector):
        return [" ".join(node.text().split()) for node in self.page(address).css(selector)]

    def hrefs(self, address, selector="article a:not(.headerlink, .md-content__button)", attribute="href"):
        """Resolved, as a browser would at that address."""
        return [urljoin(address, node.attrs[attribute]) for node in self.page(address).css(selector)]

    def addresses(self):
        return [
            page["address"]
            for page in json.loads((self.out / "guidebook-manifest.json").read_text())["pages"]
        ]

    def nav(self, address="/"):
        def items(parent):
            for item in (
                child
                for child in parent.iter()
                if child.tag == "li" and "md-nav__item" in child.attrs["class"]
            ):
                label = " ".join(item.css_first(".md-ellipsis").text().split())
                below = (
                    item.css_first("nav.md-nav:not(.md-nav--secondary) > ul")
                    if "nested" in item.attrs["class"]
                    else None
                )
                yield {label: list(items(below))} if below else label

        return list(items(self.page(address).css_first(".md-nav--primary > ul")))

    def searched(self, root="/"):
        """The titles and the text that an edition's search has."""
        files = [
            self.file(f"{root}search/index.json"),
            *sorted(self.out.glob(f"{root[1:]}search/text-*.json")),
        ]
        return "\n".join(file.read_text() for file in files)

    def search_pages(self, root="/"):
        """From the address of each page in an edition's search to its title."""
        return {
            f"/{address}": title
            for address, title, *_ in json.loads(self.html(f"{root}search/index.json"))["pages"]
        }

    def redirect(self, address):
        """Where the stub at an address leads, or None for a page."""
        found = re.search(r'http-equiv="refresh" content="0; url=([^"]*)"', self.html(address))
        return found and unquote(urljoin(address, unescape(found[1])))

    def dead_links(self, base="/"):
        dead, checked = [], set()
        for path in sorted(self.out.rglob("*.html")):
            address = base + path.relative_to(self.out).as_posix().replace("%", "%25").replace("#", "%23")
            for node in LexborHTMLParser(path.read_text()).css("a[href], link[href], [src]"):
                url = urlsplit(urljoin(address, node.attrs.get("href") or node.attrs.get("src") or ""))
                if not url.scheme and not url.netloc and url.path not in checked:
                    checked.add(url.path)
                    if not (url.path.startswith(base) and self.file(url.path.removeprefix(base)).is_file()):
                        dead.append((address, url.path))
        return dead

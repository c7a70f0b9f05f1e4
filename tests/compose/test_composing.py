"""The core gives the whole site without MkDocs."""

import json
import subprocess
import sys

from tests.support.repos import write

PROGRAM = """
import sys
from pathlib import Path

for name in ("mkdocs", "properdocs", "material"):
    sys.modules[name] = None

import msgspec

from guidebook.book import assemble
from guidebook.support.cache import Cache
from guidebook.compose.editions import composer
from guidebook.compose.model import ComposedEdition
from guidebook.compose.search import search_page
from guidebook.config.options import parse_options
from guidebook.config.project import OwnContent, Project

here = Path.cwd()
project = Project(
    options=parse_options({"sources": {"up": {"repo": "up"}}}),
    name="Test",
    config_file=here / "mkdocs.yml",
    cache=Cache(here / "cache"),
    languages=("en", "zh"),
    docs_dir=here / "content",
    site_dir=here / "site",
    own=OwnContent(pages=("index.md",)),
)
book = assemble(project)
editions = list(map(composer(book), book.editions))
assert msgspec.json.decode(msgspec.json.encode(editions), type=list[ComposedEdition]) == editions
page = editions[1].pages["g/a"]
print(msgspec.json.encode([editions[1], [search_page(page, [], page.html, page.meta)]]).decode())
"""


def test_a_site_is_composed_where_mkdocs_cannot_be_imported(tmp_path):
    write(tmp_path, {"up/g/a.md": "# A\n[b](b.md)", "up/g/b.md": "# B", "content/index.md": "# Home"})
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True)
    edition, entries = json.loads(done.stdout or done.stderr)
    page = edition["pages"]["g/a"]
    assert {name: each["kind"] for name, each in edition["pages"].items()} == {
        "g/a": "guide",
        "g/b": "guide",
        "g/index": "listing",
        "index": "guide",
    }
    assert '<a href="../b/">b</a>' in page["html"]
    assert [choice["address"] for choice in page["menus"]["languages"]] == ["g/a/", "zh/g/a/"]
    assert page["menus"]["notice"]["kind"] == "untranslated"
    assert [(entry["label"], len(entry["children"])) for entry in edition["navigation"]] == [
        ("Home", 0),
        ("G", 2),
    ]
    assert [entry["address"] for entry in entries] == ["zh/g/a/"]

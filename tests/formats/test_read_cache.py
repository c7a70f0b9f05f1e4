import time

import pytest

from guidebook.catalog.loading import read_cache
from guidebook.config.options import SourceOptions
from guidebook.formats.docusaurus import reader
from guidebook.reading.model import Request
from guidebook.sources.folder import FolderTree
from tests.support.repos import write

OLD = "versioned_docs/version-1"


@pytest.mark.parametrize(
    ("change", "is_read_again"),
    [
        ({"docs/a.md": "Another version"}, False),
        ({f"{OLD}/g/a.md": "Edited"}, True),
        ({f"{OLD}/g/a.md": None}, True),
        ({f"{OLD}/g/new.md": ""}, True),
        ({"docs/_partial.md": "Edited"}, True),
        ({"versioned_sidebars/version-1-sidebars.json": "{}"}, True),
    ],
)
def test_a_source_is_kept_until_something_that_it_read_changes(tmp_path, monkeypatch, change, is_read_again):
    monkeypatch.setattr(read_cache, "CLOCK_SECONDS", 0)
    write(
        tmp_path,
        {"docs/a.md": "", "docs/_partial.md": "", f"{OLD}/g/a.md": "import P from '@site/docs/_partial.md'"},
    )
    memory = read_cache.ReadCache()

    def guides():
        time.sleep(0.03)
        request = Request(FolderTree("up", tmp_path), SourceOptions(""), ("en",))
        volume = memory.read(reader.read, request, "1", "1")
        time.sleep(0.03)
        return volume.guides

    first = guides()
    write(tmp_path, change)
    assert (guides() is not first) == is_read_again

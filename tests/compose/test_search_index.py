"""The search index of an edition."""

import json

from guidebook.compose.search import SEARCH_INDEX, SearchPage, search_files
from guidebook.support.cache import Cache


def test_each_of_many_pages_has_a_character_of_its_own(tmp_path):
    pages = [SearchPage(f"p{number}/", "queue", [], "", 1, [], []) for number in range(15_000)]
    index = json.loads(search_files(pages, Cache(tmp_path))[SEARCH_INDEX])
    assert index["terms"] == "queue"
    assert len(set(index["postings"]) - {" "}) == len(pages)


def test_a_pages_boost_is_its_weight(site):
    site.make({"a.md": "---\nsearch: {boost: 2.5}\n---\n# A", "b.md": "# B"}).build()
    pages = json.loads(site.html(SEARCH_INDEX))["pages"]
    weights = {address: weight for address, _, _, _, weight, _ in pages}
    assert (weights["a/"], weights["b/"]) == (2.5, 1)

"""The search index of an edition that is too large to build in a test."""

import json

from guidebook.compose.search import SEARCH_INDEX, SearchPage, search_files
from guidebook.support.cache import Cache


def test_each_of_many_pages_has_a_character_of_its_own(tmp_path):
    pages = [SearchPage(f"p{number}/", "queue", [], "", 1, [], []) for number in range(15_000)]
    index = json.loads(search_files(pages, Cache(tmp_path))[SEARCH_INDEX])
    assert index["terms"] == "queue"
    assert len(set(index["postings"]) - {" "}) == len(pages)

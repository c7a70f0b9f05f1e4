"""The search index of an edition."""

import json
from itertools import accumulate, islice

from guidebook.compose.search import SEARCH_INDEX, SearchPage, search_files
from guidebook.reading.markdown.model import Section
from guidebook.support.cache import Cache


def test_each_term_lists_its_pages_and_each_stem_its_words(tmp_path):
    titles = ["Queues", "Cafés", "minAvailable queue", "层级队列"]
    pages = [SearchPage(f"p{number}/", title, [], "", 1, [], []) for number, title in enumerate(titles)]
    index = json.loads(search_files(pages, "Pond", Cache(tmp_path))[SEARCH_INDEX])
    gaps = iter(index["gaps"])
    found = {
        term: list(accumulate(islice(gaps, count)))
        for term, count in zip(index["terms"].split(), index["counts"], strict=True)
    }
    assert found == {
        "queue,queues": [0, 2],
        "cafes": [1],
        "minavailable": [2],
        "min": [2],
        "available": [2],
        "层级": [3],
        "级队": [3],
        "队列": [3],
    }


def test_a_level_has_the_count_and_the_flags_also_from_the_cache(tmp_path):
    text = "ant " * 40 + "bee bee. cod"
    pages = [SearchPage("empty/", "", [], "", 1, [], [])] * 300
    pages.append(SearchPage("p/", "Ant elk", [], "", 1, ["ant", "cod"], [Section("", "", text)]))
    for _ in ("cold", "cached"):
        index = json.loads(search_files(pages, "Pond", Cache(tmp_path))[SEARCH_INDEX])
        assert (index["terms"], index["gaps"]) == ("ant bee cod elk", [300] * 4)
        assert [divmod(ord(each) - ord("0"), 4) for each in index["levels"]] == [
            (7, 3),
            (2, 0),
            (1, 2),
            (0, 1),
        ]


def test_a_pages_boost_is_its_weight(site):
    site.make({"a.md": "---\nsearch: {boost: 2.5}\n---\n# A", "b.md": "# B"}).build()
    pages = json.loads(site.html(SEARCH_INDEX))["pages"]
    weights = {address: weight for address, _, _, _, weight, *_ in pages}
    assert (weights["a/"], weights["b/"]) == (2.5, 1)

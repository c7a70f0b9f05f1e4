"""Type queries from a built site's own pages into its search box, and count those that find their page.

It also measures the theme's own search and MaterialX's Pagefind, which have the same box.
With `--questions`, it asks that site's questions of questions.tsv too.
"""

import argparse
import gzip
import json
import random
import re
import shutil
import threading
import time
from collections import defaultdict
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Page, Response, TimeoutError, sync_playwright
from selectolax.lexbor import LexborHTMLParser

# Each query, with the addresses that answer it.
Queries = dict[str, set[str]]
_FIELD = re.compile(r"[a-z]\w*(\.[a-z]\w*)+|[a-z]+[A-Z]\w+")
_FIRST_THREE = """() => [...document.querySelectorAll(".md-search-result__item")]
    .slice(0, 3).map(item => item.querySelector("a").href)"""
_TYPE = """query => new Promise(resolve => {
    const box = document.querySelector(".gb-search"), input = box.querySelector("input")
    const start = performance.now(), shown = new MutationObserver(() => {
        shown.disconnect()
        requestAnimationFrame(() => resolve(performance.now() - start))
    })
    shown.observe(box, { attributeFilter: ["data-shown"] })
    input.value = query
    input.dispatchEvent(new Event("input"))
})"""


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def queries_of(site: Path, root: str) -> dict[str, Queries]:
    """Return titles, titles with a letter missing, and the field names that only one page has."""
    manifest = json.loads((site / "guidebook-manifest.json").read_text())
    edition = next(each for each in manifest["pages"] if each["address"] == root)
    titles: Queries = defaultdict(set)
    fields: Queries = defaultdict(set)
    texts = {}
    for page in manifest["pages"]:
        is_own = (page["version"], page["language"]) == (edition["version"], edition["language"])
        if is_own and page.get("digest") and not page["id"].startswith("~"):
            article = LexborHTMLParser((site / page["address"][1:] / "index.html").read_text()).css_first(
                "article"
            )
            # The site's `pages` option may give a page another title than its file does.
            heading = article.css_first("h1") if article else None
            titles[heading.text().strip() if heading else page["title"]].add(page["address"])
            texts[page["address"]] = article.text().lower() if article else ""
            for code in article.css(":not(pre) > code") if article else ():
                if _FIELD.fullmatch(code.text()):
                    fields[code.text()].add(page["address"])
    if edition["language"].startswith("zh"):
        return {"Chinese titles": {title: each for title, each in titles.items() if not title.isascii()}}
    chooser = random.Random(1)
    places = {
        title: [at for at, letter in enumerate(title) if letter.isalpha()]
        for title in titles
        if len(title) > 4
    }
    typos = {
        title[:at] + title[at + 1 :]: titles[title]
        for title, some in places.items()
        for at in chooser.sample(some, min(1, len(some)))
    }
    unique = {
        name: each
        for name, each in fields.items()
        if sum(name.lower() in text for text in texts.values()) == 1
    }
    return {"Titles": titles, "Titles with a typo": typos, "Field names": unique}


def first_three(page: Page, query: str) -> set[str]:
    page.fill(".md-search__input", "")
    page.keyboard.insert_text(query)
    page.keyboard.press("End")
    if page.locator(".gb-search").count():
        page.wait_for_function(
            "query => document.querySelector('.gb-search').dataset.shown === query", arg=query
        )
    else:
        page.wait_for_timeout(600)
    return {unquote(urlsplit(url).path).removesuffix("index.html") for url in page.evaluate(_FIRST_THREE)}


def questions_of(name: str, is_chinese: bool) -> dict[str, str]:
    """Return a site's questions in one language, each with a pattern for the addresses that answer it."""
    lines = Path(__file__).with_name("questions.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {text: pattern for site, text, pattern in rows if site == name and text.isascii() != is_chinese}


def key_times(page: Page, query: str) -> list[float]:
    """Type with the CPU slowed four times, and return the milliseconds from each key to its results."""
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    times = [page.evaluate(_TYPE, query[:length]) for length in range(1, len(query) + 1)]
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return times


def ask(page: Page, questions: dict[str, str]) -> None:
    missed = [
        text
        for text, pattern in questions.items()
        if not any(re.search(pattern, address) for address in first_three(page, text))
    ]
    print(f"  Questions: {len(questions) - len(missed)} of {len(questions)}", *map(repr, missed))
    if page.locator(".gb-search").count():
        times = key_times(page, max(questions, key=len))
        print(f"  A key, slowed four times: median {median(times):.0f} ms, at most {max(times):.0f} ms")


def measure(page: Page, origin: str, site: Path, root: str, count: int, name: str) -> None:
    responses: list[Response] = []
    page.on("response", lambda response: responses.append(response))

    def loaded() -> str:
        files = {
            site / urlsplit(each.url).path[1:]
            for each in responses
            if re.search("search|pagefind|guidebook.*js", each.url)
        }
        return (
            f"{sum(len(gzip.compress(each.read_bytes())) for each in files if each.is_file()) / 1000:.0f} kB"
        )

    page.goto(origin + root, wait_until="networkidle")
    kinds, before, start = queries_of(site, root), loaded(), time.perf_counter()
    page.click(".md-search__input")
    page.keyboard.type(next(iter(next(iter(kinds.values())))))
    try:
        page.wait_for_selector(".md-search-result__item")
    except TimeoutError:
        print("The first query found nothing.")
    seconds = time.perf_counter() - start
    page.wait_for_timeout(500)
    print(f"{root}: {before} with the page; {loaded()} and {seconds:.1f} s to the first results (gzip)")
    for kind, queries in kinds.items():
        chosen = random.Random(2).sample(sorted(queries), min(count, len(queries)))
        missed = [query for query in chosen if not queries[query] & first_three(page, query)]
        print(f"  {kind}: {len(chosen) - len(missed)} of {len(chosen)}", *map(repr, missed[:3]))
    if questions := questions_of(name, "Chinese titles" in kinds):
        ask(page, questions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="a site that Guidebook built, with an empty `site_url` path")
    parser.add_argument("pages", nargs="+", help="the address of one page in each edition to measure")
    parser.add_argument("--queries", type=int, default=40, help="how many of each kind")
    parser.add_argument("--questions", default="", metavar="NAME", help="a site's name in questions.tsv")
    arguments = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=arguments.site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for root in arguments.pages:
            page = browser.new_page()
            page.route(lambda url: not url.startswith(origin), lambda route: route.abort())
            measure(page, origin, arguments.site, root, arguments.queries, arguments.questions)


if __name__ == "__main__":
    main()

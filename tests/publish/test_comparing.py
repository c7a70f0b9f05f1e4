"""Each side of a comparison is that side's own text."""

import json

from hypothesis import example, given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from guidebook.review.report.comparing import compared
from guidebook.review.report.reading import read_article
from guidebook.review.report.writing import comparison_html
from tests.support.sites import guidebook

WORDS = st.sampled_from(["Queue", "Queues", "hold", "a", " ", " ", ".", "队列", "资源", "&lt;", "<b>4</b>"])
TEXT = st.lists(WORDS, max_size=6).map("".join)


def tagged(tag, inner, most=1):
    return st.lists(inner, min_size=1, max_size=most).map(lambda parts: f"<{tag}>{''.join(parts)}</{tag}>")


LEAVES = st.one_of(
    *(tagged(tag, TEXT) for tag in ("h1", "h2", "p")),
    tagged("pre", TEXT.map(lambda text: f"{text}\n"), 3),
    tagged("table", tagged("tr", tagged("td", TEXT, 3), 3)),
)
BLOCKS = st.recursive(
    LEAVES,
    lambda inner: tagged("blockquote", inner, 2) | tagged("ul", tagged("li", inner | TEXT), 3),
    max_leaves=4,
)
# Each block is on one side, on both, or stands against another.
PAIRS = st.lists(
    st.tuples(BLOCKS, BLOCKS).flatmap(
        lambda two: st.sampled_from([two, two, (two[0], two[0]), (two[0], ""), ("", two[1])])
    ),
    max_size=4,
)


def text_of(html, without="del, ins"):
    tree = LexborHTMLParser(f"<body>{html}")
    for node in tree.css(without):
        node.decompose(recursive=False)
    return "".join(tree.text().split())


@settings(max_examples=150)
@given(PAIRS)
@example([("<h1>Queue</h1><p>Queues hold</p>", "<h1>Queue</h1><p>Queues keep</p>")])
def test_each_side_is_its_own_text(pairs):
    old, new = ("".join(pair[side] for pair in pairs) for side in (0, 1))
    blocks = compared(*(read_article(f"<article>{html}</article>", "/a/") for html in (old, new)))
    html = comparison_html(blocks, "a", lambda url, side: url)
    assert (text_of(html, without="ins"), text_of(html, without="del")) == (text_of(old), text_of(new))
    assert text_of(old) == text_of(new) or any(block.has_changes for block in blocks)


def test_a_replaced_image_of_docs_dir_changes_its_page(site, tmp_path):
    files = {"content/pond.md": "# Pond\n![Duck](duck.svg)", "content/index.md": "# Home"}
    for name in ("old", "new"):
        duck = f'<svg xmlns="http://www.w3.org/2000/svg"><title>{name}</title></svg>'
        site.make(files=files | {"content/duck.svg": duck}).build(site_dir=str(tmp_path / name))
    result = guidebook("diff", tmp_path / "old", tmp_path / "new", "--format", "json")
    assert json.loads(result.output)["changed"] == ["/pond/"]

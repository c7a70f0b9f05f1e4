"""Read the site's own `docs_dir`: the pages shown in every version, standalone pages, and blog posts."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from guidebook.catalog.formats import OWN_FORMAT
from guidebook.config.options import SourceOptions
from guidebook.config.project import Project, nav_targets
from guidebook.errors import OptionError
from guidebook.findings import SITE
from guidebook.reading.meta_files import MetaFiles
from guidebook.reading.model import STANDALONE, Guide, LinkRules, Outline, Request, SourceVersion, Withheld
from guidebook.reading.posts import Blog, Post, Term, named_authors, names_in, unknown_author_keys
from guidebook.reading.reader import Reader
from guidebook.reading.redirects_file import read_redirects
from guidebook.reading.withholding import draft_rule
from guidebook.sources.folder import OwnTree
from guidebook.sources.tree import is_below, join
from guidebook.support.file_names import is_markdown
from guidebook.support.text import slug
from guidebook.support.values import is_true, mapping, sequence, text_of

_TITLE = re.compile(r"(?m)^(?:# |.++\n==)")
_DATED_NAME = re.compile(r"\d{4}-\d\d-\d\d")


def own_sources(project: Project) -> list[SourceVersion]:
    """Return the versioned and the standalone pages of `docs_dir`."""
    options = SourceOptions(repo=str(project.docs_dir), format=OWN_FORMAT.name, trusted=True)
    tree = OwnTree(SITE, project.docs_dir, planned=project.planned)
    links = LinkRules(static=("",), route="{page}")
    reader = Reader(Request(tree, options, project.languages))
    # A file listed in `nav` is a separate page, even if it is named like a translation.
    listed = set(map(join, nav_targets(project.own.nav)))
    reader.find_translations("", unless=listed)
    shown = {*project.own.pages, *project.own.files}
    files = tree.files("")
    for path in (each for each in files if each not in shown and not project.own.is_source):
        is_draft = path in project.own.drafts
        why = Withheld(f"`{'draft_docs' if is_draft else 'exclude_docs'}` names it", is_draft)
        reader.withhold(path, why, reader.original_id(path, path) if is_markdown(path) else "")
    # If `docs_dir` is also configured as a source, its pages are published through that source and not from
    # here. Still mark its drafts as withheld, so that MkDocs does not copy their images.
    for path in filter(is_markdown, files if project.own.is_source else ()):
        if draft := draft_rule(reader.text(path).meta):
            reader.withhold(path, draft)
    guides = MetaFiles(reader, "", files, project.own.meta_file).guides(
        reader.by_id("", list(project.own.pages))
    )
    if project.options.plain_docs_dir:
        labels = dict(_nav_labels(project.own.nav))
        guides = [_as_in_mkdocs(each, labels.get(each.path)) for each in guides]
    blog = _blog(project, reader)
    apart = {
        each.id
        for each in guides
        if is_true(each.meta.get("standalone")) or (blog and is_below(each.id, blog.address))
    }
    standalone = [_standalone(each, blog, reader) for each in guides if each.id in apart]
    return [
        SourceVersion(
            tree=tree,
            options=options,
            guides=[each for each in guides if each.id not in apart],
            folders=("",),
            links=links,
            redirects=read_redirects(reader, "_redirects"),
            withheld=reader.withheld,
            findings=reader.findings,
        ),
        SourceVersion(
            tree=tree,
            options=replace(options, versioned=False, replace=True),
            guides=standalone,
            folders=("",),
            links=links,
            outline=Outline(complete=True),
            blogs=[blog] if blog else [],
        ),
    ]


def _as_in_mkdocs(guide: Guide, label: str | None) -> Guide:
    """Title a page by its label in `nav`, and sort it by its file name, before any subfolder."""
    order = posixpath.basename(posixpath.dirname(guide.id)) if guide.route.is_index else f"0 {guide.id}"
    by_name = "Home" if guide.id.lower() in ("index", "readme") else guide.default_title
    # MkDocs takes a heading as the title only if nothing stands above it, not even a comment.
    heading = _TITLE.search(guide.body)
    is_below_text = (
        heading and guide.body[: heading.start()].strip() and "8<" not in guide.body[: heading.start()]
    )
    title = guide.title or label or (by_name if is_below_text else None)
    return replace(guide, title=title, default_title=by_name, nav=replace(guide.nav, order=order))


def _nav_labels(nav: object) -> Iterator[tuple[str, str]]:
    for item in sequence(nav):
        for label, target in mapping(item).items():
            yield from [(join(target), str(label))] if isinstance(target, str) else _nav_labels(target)


def _blog(project: Project, reader: Reader) -> Blog | None:
    if not project.options.blog:
        return None
    if not (folder := join(project.options.blog)) or not reader.tree.is_folder(folder):
        raise OptionError(("blog",), f'`docs_dir` has no folder "{project.options.blog}"')
    return Blog(
        address=folder,
        archive=f"{folder}/archive",
        tag_lists=(f"{folder}/tags",),
        feeds={f"{folder}/rss.xml": "rss", f"{folder}/atom.xml": "atom"},
    )


def _standalone(guide: Guide, blog: Blog | None, reader: Reader) -> Guide:
    title = text_of(mapping(guide.meta.get("hero")).get("title")) or guide.default_title
    guide = replace(guide.as_standalone(guide.route.slug), default_title=title)
    if not blog or guide.route.slug == blog.address or not is_below(guide.id, join(STANDALONE, blog.address)):
        return guide
    tags = (
        Term(name, name, f"{blog.address}/tags/{slug(name)}" if slug(name) else "")
        for name in names_in(guide.meta.get("tags"))
    )
    named = _DATED_NAME.match(posixpath.basename(guide.id.removesuffix("/index")))
    written = guide.meta.get("date") or (named and named[0])
    for key, hint in unknown_author_keys(guide.meta):
        line = reader.line_with(guide.path, f"{key}:")
        reader.report("front-matter", f'an author has no key "{key}"', guide.path, line, hint, subject=key)
    # Leave the date empty for a translation that has none. It later gets the date of its original.
    is_original = guide.language == reader.languages[0]
    date = reader.date_of_post(written, guide.path) if written or is_original else None
    return replace(guide, post=Post(blog.address, date, named_authors(guide.meta), tuple(tags)))

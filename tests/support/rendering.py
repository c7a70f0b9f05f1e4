import re

from guidebook.catalog.formats import formats
from guidebook.config.options import SourceOptions
from guidebook.reading.front_matter import Digests
from guidebook.reading.markdown.model import RenderJob, Settings
from guidebook.reading.markdown.rendering import render
from guidebook.reading.model import Guide, GuideRoute, SourceVersion
from guidebook.reading.withholding import Withholding
from guidebook.render.articles import additions
from guidebook.render.components.expansion import expanded_job
from guidebook.render.components.library import Library
from guidebook.sources.folder import FolderTree
from guidebook.support.languages import words_for
from tests.support.sites import FIXTURES

# The files that a text can include.
FILES = FIXTURES / "markdown/files"


def article_of(text, format_name="github", includes=None, language="en", **settings):
    rules = formats()[format_name].components
    library = rules and Library(rules.folder, FILES / "components", {})
    settings = Settings(
        format=format_name,
        words=words_for(language, {}),
        iframe_hosts=("www.youtube.com", "www.youtube-nocookie.com", "player.vimeo.com"),
        kept_classes=library.classes if library else (),
        **settings,
    )
    job = RenderJob(text, includes or {}, settings)
    if rules:
        guide = guide_of(text, language)
        job = expanded_job(job, guide, rules, library, Withholding([guide.source]))[0]
    return render(job, formats()[format_name].syntax(), additions())


def guide_of(text, language):
    empty = {"digests": Digests("", ""), "default_title": ""}
    guide = Guide(id="a", route=GuideRoute("a"), path="a.md", language=language, body=text, **empty)
    SourceVersion(tree=FolderTree("up", FILES), options=SourceOptions("up"), guides=[guide], folders=("",))
    return guide


def html_of(article):
    return article.html([link.url for link in article.links])


def rendered(text, format_name):
    article = article_of(text, format_name)
    html = re.sub(r'(?s)<a class="headerlink".*?</a>|<script>\{\n.*?</script>', "", html_of(article))
    problems = [f"{problem.line}: {problem.code}: {problem.message}" for problem in article.problems]
    return "".join(f"{line}\n" for line in [*filter(str.strip, html.split("\n")), *problems])

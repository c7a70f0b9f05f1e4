import re

from guidebook.formats.known import FORMATS
from guidebook.markdown.model import RenderJob, Settings
from guidebook.markdown.rendering import render
from guidebook.words import words_for


def article_of(text, format_name="github", includes=None, language="en", **settings):
    settings = Settings(
        format=format_name, words=words_for(language, {}), iframe_hosts=("www.youtube.com",), **settings
    )
    return render(RenderJob(text, includes or {}, settings), FORMATS[format_name].syntax())


def html_of(article):
    return article.html([link.url for link in article.links])


def rendered(text, format_name):
    article = article_of(text, format_name)
    html = re.sub(r'<a class="headerlink".*?</a>', "", html_of(article))
    problems = [f"{problem.line}: {problem.code}: {problem.message}" for problem in article.problems]
    return "".join(f"{line}\n" for line in [*filter(str.strip, html.split("\n")), *problems])

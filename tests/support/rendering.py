import re

from guidebook.markdown.model import Manuscript, Settings
from guidebook.markdown.rendering import render
from guidebook.words import words_for


def article_of(text, dialect="github", includes=None, language="en", **settings):
    settings = Settings(
        dialect=dialect, words=words_for(language, {}), iframe_hosts=("www.youtube.com",), **settings
    )
    return render(Manuscript(text, includes or {}, settings))


def html_of(article):
    return article.html([link.url for link in article.links])


def rendered(text, dialect):
    article = article_of(text, dialect)
    html = re.sub(r'<a class="headerlink".*?</a>', "", html_of(article))
    problems = [f"{problem.line}: {problem.code}: {problem.message}" for problem in article.problems]
    return "".join(f"{line}\n" for line in [*filter(str.strip, html.split("\n")), *problems])

"""Guidebook's partials among the theme's and the site's."""

import json

import pytest

from guidebook.errors import GuidebookError
from guidebook.site.material import internals

EDITIONS = {"languages": ["en", "zh"], "versions": {"names": ["latest", "v1"]}}
OWN = {"content/own.md": "# Own"}


def themed(site, templates, *features, **options):
    files = {f"theme/{name}": text for name, text in {"unused.txt": "", **templates}.items()}
    theme = {"name": "material", "custom_dir": "theme", "features": list(features)}
    return site.make(
        files=files | OWN, mkdocs={"theme": theme, "repo_url": "https://github.com/acme/tool"}, **options
    )


def shape(node):
    """The elements, attributes and words, without the white space."""
    if node.tag == "-text":
        return node.text().split()
    attributes = {name: sorted((value or "").split()) for name, value in node.attributes.items()}
    return [node.tag, attributes, *filter(None, map(shape, node.iter(include_text=True)))]


@pytest.mark.parametrize(
    "features",
    [
        [],
        ["navigation.prune"],
        ["navigation.sections", "navigation.expand"],
        ["navigation.tabs", "navigation.sections", "navigation.prune"],
        ["toc.integrate"],
    ],
)
def test_the_quick_navigation_and_header_are_materials_own(site, features):
    files = {
        f"{folder}/{name}.md": f"# {name}\n## Part\n### Below"
        for folder in ("a", "a/b", "c")
        for name in "xy"
    }
    site.change(files | {"c/x.md": "---\nicon: material/circle\nstatus: new\nsubtitle: Sub\n---\n"})

    def sidebars(templates):
        themed(site, templates, *features, source={"trusted": True}).build()
        return {
            address: list(map(shape, site.page(address).css(".md-sidebar, header")))
            for address in site.addresses()
        }

    ours = sidebars({})
    assert "\n          " not in site.page("/a/x/").css_first(".md-nav--primary > ul").html
    assert ours == sidebars(
        {f"partials/{name}.html": f'{{% include "theme/partials/{name}.html" %}}' for name in ("nav", "toc")}
    )
    assert "\n          " in site.page("/a/x/").css_first(".md-nav--primary > ul").html


def test_a_site_overrides_a_partial(site):
    templates = {
        "guidebook/menus.html": "<p id=mine>{{ guidebook.menus.versions | map(attribute='label') | join(' ') }}</p>"
    }
    assert themed(site, templates, **EDITIONS).build().texts("/zh/own/", "header #mine, .gb-menus") == [
        "latest v1"
    ]


def test_the_sites_own_items_of_the_navigation_are_used(site):
    templates = {
        "partials/nav-item.html": "{% macro render(item, path, level) %}<li class=mine>{{ item.title }}{% endmacro %}"
    }
    assert themed(site, templates).build().texts("/own/", ".mine") == ["Own"]


def test_a_main_template_that_overrides_every_block_keeps_it_all(site):
    blocks = "".join(
        f"{{% block {name} %}}{{% endblock %}}" for name in ("header", "hero", "extrahead", "announce")
    )
    main = f'{{% extends "base.html" %}}{blocks}{{% block content %}}{{{{ page.content }}}}{{% endblock %}}'
    page = themed(site, {"main.html": main}, **EDITIONS).build(strict=True).page("/zh/v1/own/")
    parts = (".gb-menus", ".gb-banner", "article .gb-notice", "link[href*=guidebook]")
    assert [len(page.css(part)) for part in parts] == [1, 1, 1, 1]


def test_a_template_with_no_place_for_a_partial_is_named(site):
    output = themed(site, {"main.html": "<html>{{ page.content }}"}, **EDITIONS).try_build(strict=True).output
    assert "no place for guidebook/menus.html" in output


def test_each_edition_searches_its_own_index_however_the_settings_are_spaced(site):
    settings = (
        '<script id="__config" type="application/json">{"search":"s.js",\n"base" :"{{ base_url }}"}</script>'
    )
    themed(
        site,
        {"main.html": f'{{% extends "base.html" %}}{{% block config %}}{settings}{{% endblock %}}'},
        **EDITIONS,
    ).build()
    assert json.loads(site.texts("/zh/own/", "#__config")[0])["base"] == "../../zh/"
    with pytest.raises(GuidebookError, match="the theme's block `config` is not as Guidebook knows it"):
        internals.with_own_search(settings.replace("base", "root"), "../", "zh/")

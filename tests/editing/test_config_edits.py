"""Edits of mkdocs.yml add exactly what was planned, or are refused."""

import pytest
import yaml

from guidebook.editing.config_edits import with_options
from guidebook.errors import PasteError

NEW = {"sources": {"new": {"repo": "../new"}}}


def edited(folder, text, options=NEW):
    return with_options(folder / "mkdocs.yml", text.encode(), options).decode()


@pytest.mark.parametrize(
    "text",
    [
        "site_name: 中文  # ours",
        "plugins: [search, guidebook]\nnav: []",
        "plugins: []",
        "plugins:\n- guidebook:\n    sources:\n      a: {repo: a, format: &plain github}\n      b:\n        repo: b\n        format: *plain\n",
        "x: &usual {repo: a}\nplugins:\n- guidebook:\n    sources:\n      a:\n        <<: *usual\n",
        "plugins:\n- search\n- guidebook\n\n# Next\nnav: []",
        "plugins:\n    - macros:\n        a: |\n          text\n# Next\nx: !ENV [A, b]",
        "plugins:\n  search:\n  tags: {}\nx: !!python/name:a.b",
        "plugins:\n- guidebook: {sources: {g: {repo: g}}, languages: [en], }",
        "\ufeffplugins:\r\n  - guidebook:\r\n      sources:\r\n        g:\r\n          repo: g  # ours\r\n      llms: true\r\n",
    ],
)
def test_an_edit_only_adds_to_the_configuration(tmp_path, text):
    result = edited(tmp_path, text)
    rest = iter(result)
    assert all(character in rest for character in text)
    plugins = yaml.load(result, yaml.BaseLoader)["plugins"]
    assert (plugins if isinstance(plugins, dict) else plugins[-1])["guidebook"]["sources"]["new"] == {
        "repo": "../new"
    }


@pytest.mark.parametrize(
    "text",
    [
        "extra: {all: &all {a: {repo: a}}}\nplugins:\n- guidebook:\n    sources: *all\n",
        "plugins:\n- guidebook:\n    sources: &all\n      a: {repo: a}\nextra: {all: *all}\n",
        "extra: &usual {sources: {a: {repo: a}}}\nplugins:\n- guidebook:\n    <<: *usual\n",
        "INHERIT: list.yml\n",
        "INHERIT: !ENV [BASE, list.yml]\n",
    ],
)
def test_an_edit_that_would_change_more_is_refused(tmp_path, text):
    (tmp_path / "list.yml").write_text("plugins: [search, guidebook]")
    with pytest.raises(PasteError) as refusal:
        edited(tmp_path, text)
    assert yaml.safe_load(refusal.value.lines) == {"guidebook": NEW}


def test_inherited_plugins_are_extended_from_the_sites_own_file(tmp_path):
    (tmp_path / "base.yml").write_text("plugins: {search: {}, guidebook: {sources: {a: {repo: a}}}}")
    assert yaml.safe_load(edited(tmp_path, "INHERIT: base.yml")) == {
        "INHERIT": "base.yml",
        "plugins": {"guidebook": NEW},
    }


def test_a_value_is_replaced_unless_a_comment_would_go(tmp_path):
    text = "plugins:\n- guidebook:\n    languages:\n    - en{}\n    - de\n    llms: true\n"
    wanted = {"languages": ["en", "zh"]}
    assert edited(tmp_path, text.format(""), wanted).endswith("    languages: [en, zh]\n    llms: true\n")
    with pytest.raises(PasteError):
        edited(tmp_path, text.format("  # first"), wanted)

"""What `init --host netlify` does to a `netlify.toml` that exists."""

import tomllib

import pytest

from guidebook.editing.starting.netlify_settings import switched
from tests.support.repos import write
from tests.support.sites import guidebook

PLUGIN = {"package": "/netlify/guidebook-cache"}
BUILD = {"command": "mkdocs build", "publish": "site", "environment": {"PYTHON_VERSION": "3.13"}}
OLD = """\
[build.environment]
  NODE_VERSION = "20"  # For the functions

[build]
  base = "website"
  command = "npm run build"
  publish = "build"

[context.deploy-preview]
  command = "npm run preview"
  environment = { PYTHON_VERSION = "3.8" }

[[plugins]]
  package = "lighthouse"

[[headers]]
  for = "/*"
"""


def init(site, content):
    write(site.path, {"netlify.toml": content})
    result = guidebook("init", "--host", "netlify", "-o", site.path)
    assert result.status == 0, result.output
    return result.output, (site.path / "netlify.toml").read_bytes()


def test_it_builds_the_site_and_keeps_the_rest(site):
    output, content = init(site.make({"a.md": "# A"}), b"\xef\xbb\xbf" + OLD.replace("\n", "\r\n").encode())
    assert tomllib.loads(content.decode("utf-8-sig")) == {
        "build": BUILD | {"base": ".", "environment": {"NODE_VERSION": "20", "PYTHON_VERSION": "3.13"}},
        "context": {"deploy-preview": {"command": "mkdocs build", "environment": BUILD["environment"]}},
        "plugins": [{"package": "lighthouse"}, PLUGIN],
        "headers": [{"for": "/*"}],
    }
    assert content.startswith(b"\xef\xbb\xbf") and b"# For the functions\r\n" in content
    assert '-  command = "npm run build"' in output and '+  command = "mkdocs build"' in output
    assert "host: netlify" in site.config_file.read_text()
    output, again = init(site, content)
    assert again == content and "netlify.toml" not in output and "mkdocs.yml" not in output


@pytest.mark.parametrize(
    "text", ["", "plugins = []", 'build.command = "hugo"', 'build = {publish = "public"}']
)
def test_other_spellings(site, text):
    _, content = init(site.make({"a.md": "# A"}), text)
    assert tomllib.loads(content.decode()) == {"build": BUILD, "plugins": [PLUGIN]}


@pytest.mark.parametrize("text", ["[build", "build = 1", "[plugins]"])
def test_a_faulty_file_stays(site, text):
    output, content = init(site.make({"a.md": "# A"}), text)
    assert "correct netlify.toml:1" in output and content == text.encode()


def test_a_command_that_names_its_own_output_keeps_that_folder():
    text = (
        '[build]\ncommand = "mkdocs build -d public"\npublish = "public/"\n[context.next]\npublish = "old"\n'
    )
    settings = tomllib.loads(switched(text.encode(), "site", ".").decode())
    assert (settings["build"]["publish"], settings["context"]["next"]["publish"]) == ("public/", "public")

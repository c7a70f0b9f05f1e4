"""The project itself: its layers, its manual, its own site and its package."""

import ast
import json
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter
from typing import get_args

import jsonschema_rs
import msgspec
import pytest

from guidebook import limits
from guidebook.catalog.formats import formats
from guidebook.cli.commands import guidebook as command
from guidebook.config.options import Options
from guidebook.extension import default_severities
from guidebook.site.schema import options_schema
from guidebook.support.data import load_yaml
from guidebook.support.languages import built_in_words
from tests.support.repos import Repo, git
from tests.support.sites import ROOT, Site, run

PACKAGE = ROOT / "plugins/guidebook"
# Each may import only what stands before it. The modules beside `book.py` and `build.py` come first.
LAYERS = [
    "support",
    "config",
    "stored",
    "sources",
    "diagrams",
    "reading",
    "formats",
    "extension",
    "catalog",
    "render",
    "links",
    "translations",
    "checks",
    "book",
    "compose",
    "publish",
    "review",
    "build",
    "editing",
    "authoring",
    "extensions",
    "site",
    "cli",
    "__main__",
]


def imports():
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (
                    (file.relative_to(PACKAGE), (prefix + alias.name).split(".")) for alias in node.names
                )


def layer(parts):
    name = parts[0].removesuffix(".py")
    return LAYERS.index(name) if name in LAYERS else 0


def test_imports_go_one_way():
    assert [
        (str(file), name)
        for file, name in imports()
        if name[0] == "guidebook" and layer(name[1:]) > layer(file.parts)
    ] == []


def test_no_modules_import_each_other():
    graph = defaultdict(set)
    for file, name in imports():
        paths = [
            "/".join(name[1:length]) + end for length in (len(name), -1) for end in (".py", "/__init__.py")
        ]
        if name[0] == "guidebook":
            graph[file.as_posix()].add(next(path for path in paths if (PACKAGE / path).is_file()))
    assert len(list(TopologicalSorter(graph).static_order())) > 300


def test_only_the_internals_use_private_parts_of_other_libraries():
    private = re.compile(r"\b(?!self\b|cls\b)\w+\._[a-z]")
    files = {
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.glob("site/**/*.py")
        if private.search(file.read_text())
    }
    assert files <= {"site/internals.py", "site/material/internals.py"}


def test_only_site_and_cli_know_mkdocs():
    knowing = {(file.parts[0], *name[:3]) for file, name in imports() if name[0] in ("mkdocs", "material")}
    # Material's icons are a library of drawings, and need no MkDocs.
    assert {each for each in knowing if each[0] not in ("site", "cli")} == {
        ("formats", "material", "extensions", "emoji")
    }


def test_only_formats_names_a_format():
    # GitHub and MkDocs are also a host and our own host, so only their use as a value counts.
    # The test below covers the extensions' formats.
    only_formats = "|".join(set(formats()) - {"github", "mkdocs", "crd", "helm", "generated"})
    pattern = re.compile(
        rf"(?i:\b({only_formats})\b)|[\"'](github|mkdocs)[\"']|formats\.(github|mkdocs)|dialect"
    )
    found = {
        (file.relative_to(PACKAGE).as_posix(), match[0])
        for file in PACKAGE.rglob("*.py")
        for match in pattern.finditer(file.read_text())
        if file.relative_to(PACKAGE).parts[0] not in ("formats", "reading") and file.name != "formats.py"
    }
    options = {
        (name, '"github"')
        for name in [
            "config/options.py",
            "sources/forge.py",
            "cli/check.py",
            "editing/starting/planning.py",
            "editing/starting/host_setup.py",
            "editing/starting/configuration.py",
        ]
    }
    assert found == {*options, ("site/logs.py", '"mkdocs"'), ("extension.py", "formats.github")}


def test_only_the_list_of_formats_imports_one():
    importers = {
        file.as_posix()
        for file, name in imports()
        if name[:2] == ["guidebook", "formats"]
        and name[2] in formats()
        and file.parts[:2] != ("formats", name[2])
    }
    assert importers == {"catalog/formats.py", "extension.py"}


def test_only_the_extensions_know_kubernetes_and_volcano():
    naming = {
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.rglob("*.py")
        if re.search(r"(?i)volcano|kubernetes|k8s|(?<![a-z])(crds?|helm)(?![a-z])", file.read_text())
    }
    assert {name for name in naming if not name.startswith("extensions/")} == {"config/options.py"}
    assert {file.parts[0] for file, name in imports() if name[:2] == ["guidebook", "extensions"]} == {
        "extensions"
    }


def is_condition(node):
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.BoolOp(values=values):
            return any(map(is_condition, values))
        case ast.Call(func=function):
            return is_condition(function)
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return bool(re.match(r"_?(is|has)_|(bool|startswith|endswith)$", name))
    return False


def test_no_condition_is_used_as_a_factor():
    assert [
        f"{file.name}: {ast.unparse(node)}"
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        if is_condition(node.left) or is_condition(node.right)
    ] == []


def test_the_commands_are_thin():
    assert sum(len(file.read_text().splitlines()) for file in PACKAGE.glob("cli/**/*.py")) <= 1300


def test_the_files_that_the_manual_names_exist():
    text = "".join((ROOT / f"docs/{page}.md").read_text() for page in ("architecture", "performance"))
    names = re.findall(r"`([\w/]+(?:\.py|/))`", text)
    assert len(names) > 20
    assert [name for name in names if not any((folder / name).exists() for folder in (PACKAGE, ROOT))] == []


def option_names(kind):
    for field in msgspec.structs.fields(kind):
        yield field.encode_name
        for inner in (field.type, *get_args(field.type)):
            if isinstance(inner, type) and issubclass(inner, msgspec.Struct) and inner is not kind:
                yield from option_names(inner)


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("options", set(option_names(Options))),
        ("findings", set(default_severities())),
        (
            "commands",
            {
                name
                for each in command.commands.values()
                for option in each.params
                for name in option.opts
                if name[0] == "-"
            },
        ),
        (
            "commands",
            {
                name
                for file in PACKAGE.rglob("*.py")
                for name in re.findall(r"GUIDEBOOK_[A-Z_]*[A-Z]", file.read_text())
            },
        ),
        ("limits", {name for name in vars(limits) if name.isupper()}),
    ],
)
def test_the_manual_names_everything(page, names):
    text = (ROOT / f"docs/{page}.md").read_text()
    assert [name for name in names if not re.search(rf"[`.]{name}[` _]", text)] == []


def test_the_version_is_the_changelogs_newest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert re.search(r"(?m)^## (.+)", (ROOT / "CHANGELOG.md").read_text())[1] == project["version"]


def test_the_schema_for_editors_is_current():
    assert json.loads((ROOT / "docs/schema.json").read_text()) == options_schema(), "run `make schema`"


@pytest.mark.parametrize("name", ["mkdocs.yml", "examples/volcano/mkdocs.yml", "examples/hami/mkdocs.yml"])
def test_the_schema_takes_real_configurations_and_finds_a_typo(name):
    config = load_yaml((ROOT / name).read_text())
    validator = jsonschema_rs.validator_for(options_schema())
    assert validator.is_valid(config)
    next(each for each in config["plugins"] if "guidebook" in each)["guidebook"]["langauges"] = ["en"]
    assert not validator.is_valid(config)


def test_the_manuals_program_runs(site):
    site.make({"a.md": "# Queues\n[x](gone.md)"})
    program = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text())[1]
    done = subprocess.run([sys.executable, "-c", program], cwd=site.path, capture_output=True, text=True)
    assert re.fullmatch(r"2 pages\na\.md 2 broken-link\n", done.stdout), done.stderr


def test_the_pre_commit_hook_fails_on_a_broken_link(site):
    [hook] = load_yaml((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert hook["always_run"], "pre-commit would skip a commit that only deletes files"
    site.make({"a.md": "[x](gone.md)"})
    assert run(*hook["entry"].split(), cwd=site.path).status == 1
    assert run(*hook["entry"].split(), cwd=site.change({"a.md": "# A"}).path).status == 0


def test_chinese_has_every_word():
    assert built_in_words("zh").keys() == built_in_words("en").keys()


@pytest.fixture
def fresh_copy(tmp_path):
    """The files that git knows of, in a repository without history."""
    names = git(ROOT, "ls-files", "--cached", "--others", "--exclude-standard", "-z").split("\0")
    return Repo(
        tmp_path / "copy", {name: (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()}
    )


def test_the_own_site_has_two_versions_and_both_languages(fresh_copy):
    site = Site(fresh_copy.path).build(strict=True)
    assert {"/manual/options/", "/zh/queues/", "/v0.1/queues/", "/zh/v0.1/"} <= set(site.addresses())
    assert len(site.page("/zh/queues/").css(".gb-queues")) == len(site.page("/queues/").css(".gb-queues")) > 3
    assert site.dead_links() == []


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_the_installed_package_builds_a_site_under_both_commands(fresh_copy, site, tmp_path, kind):
    def pip(*arguments):
        subprocess.run(
            [
                sys.executable,
                "-m",
                "pip",
                "--quiet",
                *arguments,
                "--no-deps",
                "--no-build-isolation",
                "--no-index",
            ],
            check=True,
        )

    if kind == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, fresh_copy.path)
    pip("install", "--target", tmp_path / "installed", next(tmp_path.glob("*.whl"), f"git+{fresh_copy.url}"))
    site.make({"a.md": "```queue-tree\nqueues: {a: {}}\n```"}, languages=["en", "zh"])
    # With -S, the checkout's editable install is out of sight.
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib")])
    }
    for program in ("mkdocs", "properdocs"):
        subprocess.run(
            [sys.executable, "-S", "-m", program, "build", "--strict", "--quiet"],
            cwd=site.path,
            env=environment,
            check=True,
        )
        assert site.page("/zh/a/").css(".gb-queues svg")
        assert site.dead_links() == []

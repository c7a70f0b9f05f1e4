"""A site of two sources, each with two releases of its own."""

from tests.support.repos import Repo


def release(repo, tag, files):
    repo.commit(files)
    repo.git("tag", tag)


def portal(site, folder):
    site.repos = {name: Repo(folder / name, {"use.md": ""}) for name in ("pump", "filter")}
    text = "# Using the pump\n\nSwitch it on once the pond is full of water.\n\nIt moves {} litres an hour through the hose."
    release(
        site.repos["pump"],
        "v2.0.0",
        {"use.md": text.format(200), "prime.md": "# Priming\nFill the impeller."},
    )
    release(site.repos["pump"], "v2.1.0", {"use.md": text.format(300), "prime.md": None})
    release(site.repos["filter"], "v0.7.0", {"use.md": "# Using the filter\nRinse the gravel."})
    release(site.repos["filter"], "v0.7.1", {"use.md": "# Using the filter\nRinse the gravel weekly."})
    release(
        site.repos["filter"],
        "v0.9.0",
        {"use.md": "# Using the filter\nRinse the sponge. See [the pump](../pump/use.md)."},
    )
    sources = {
        name: {
            "repo": str(repo.path),
            "web_url": f"https://github.com/pond/{name}",
            "into": name,
            "release_ref": "v{major}.{minor}.*",
            "versions": {"default": "newest"},
        }
        for name, repo in site.repos.items()
    }
    settings = {"site_url": "https://pond.example.org/"}
    return site.make(
        files={"content/index.md": "# Home"}, sources=sources, languages=["en", "zh"], mkdocs=settings
    )

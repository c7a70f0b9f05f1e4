"""Build one Docusaurus checkout with Guidebook and with its peers, and print medians and ratios."""

import argparse
import os
import platform
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

import peers
import product
import scaling
from checkout import copy_documents
from measuring import megabytes, peak_megabytes, remove, seconds

Samples = dict[str, list[float]]

# Each a measure, and the one that it is divided by.
RATIOS = (
    ("Guidebook, cold (s)", "Docusaurus, cold (s)"),
    ("Guidebook, cold (s)", "Zensical, cold (s)"),
    ("Guidebook, whole site (s)", "Docusaurus, whole site (s)"),
    ("Guidebook, whole site from the cache (s)", "Guidebook, whole site (s)"),
    ("Portal of 30 sources (s)", "Portal of 3 sources (s)"),
    *(
        (f"{shape}, 10x ({unit})", f"{shape}, 1x ({unit})")
        for shape in ("More versions", "One edition")
        for unit in ("s", "MB")
    ),
)


def own_builds(checkout: Path, work: Path, runs: int, samples: Samples) -> None:
    documents = copy_documents(checkout, work / "documents")
    site = product.documentation_alone(product.new_site(documents))
    cacheable = product.with_cacheable_hook(site)
    original = _largest_page(documents)
    for _ in range(runs):
        samples["Guidebook, cold (s)"].append(seconds(product.BUILD, product.make_cold(site)))
        samples["Guidebook, nothing changed (s)"].append(seconds(product.BUILD, site))
        samples["Guidebook, one page changed (s)"].append(product.after_edit(site, original))
        samples["Guidebook, warm check (s)"].append(seconds(product.CHECK, site))
        samples["Cacheable hook, one page changed (s)"].append(seconds(product.BUILD, cacheable))
    samples["Guidebook, memory (MB)"].append(peak_megabytes(product.BUILD, product.make_cold(site)))
    samples["Guidebook, output (MB)"].append(megabytes(site / "site"))


def peer_builds(checkout: Path, work: Path, runs: int, samples: Samples) -> None:
    docusaurus, docusaurus_site = peers.docusaurus(checkout, work)
    commands, material_sites = peers.material_sites(checkout, work)
    hugo, hugo_site = peers.hugo(checkout, work)

    def clear() -> None:
        remove(
            *(docusaurus_site / name for name in ("build", ".docusaurus", "node_modules")),
            work / "node_modules/.cache",
        )
        remove(hugo_site / "public", *(each / name for each in material_sites for name in ("site", ".cache")))

    for turn in range(runs):
        print(f"peers, run {turn + 1} of {runs}", file=sys.stderr)
        clear()
        samples["Docusaurus, cold (s)"].append(seconds(docusaurus, docusaurus_site))
        samples["Docusaurus, warm (s)"].append(seconds(docusaurus, docusaurus_site))
        samples["Zensical, cold (s)"].append(seconds([commands / "zensical", "build"], *material_sites))
        samples["MkDocs Material, cold (s)"].append(seconds([commands / "mkdocs", "build"], *material_sites))
        samples["Hugo (s)"].append(seconds(hugo, hugo_site))
    clear()
    samples["Docusaurus, memory (MB)"].append(peak_megabytes(docusaurus, docusaurus_site))
    samples["Docusaurus, output (MB)"].append(megabytes(docusaurus_site / "build"))
    if not (checkout / "package-lock.json").exists():
        print("Docusaurus's whole site is left out: the checkout has no package-lock.json", file=sys.stderr)
        return
    docusaurus, theirs = peers.whole_docusaurus(checkout, work)
    samples["Docusaurus, whole site (s)"].append(seconds(docusaurus, theirs))


def whole_site(checkout: Path, work: Path, runs: int, samples: Samples) -> None:
    """Build the whole website cold, and then as CI does: into an empty folder, with one page changed."""
    remove(work / "whole")
    website = shutil.copytree(checkout, work / "whole", ignore=shutil.ignore_patterns("node_modules"))
    site = product.new_site(website)
    # Output is deleted last, since some file systems are slow to create files just after a deletion.
    used = work / "whole-used"
    remove(used)
    used.mkdir()
    for number in range(runs):
        (site / ".cache").rename(used / f"cache-{number}")
        samples["Guidebook, whole site (s)"].append(seconds(product.BUILD, site))
        (site / "site").rename(used / f"cold-{number}")
        cached = product.after_edit(site, _largest_page(website))
        samples["Guidebook, whole site from the cache (s)"].append(cached)
        (site / "site").rename(used / f"cached-{number}")
    remove(used)


def _largest_page(website: Path) -> Path:
    return max((website / "docs").rglob("*.md"), key=lambda page: page.stat().st_size)


def scale(checkout: Path, work: Path, _runs: int, samples: Samples) -> None:
    for shape, make in (
        ("More versions", scaling.with_more_versions),
        ("One edition", scaling.as_one_edition),
    ):
        for factor in (1, 10):
            print(f"{shape}, {factor}x", file=sys.stderr)
            site = product.documentation_alone(product.new_site(make(checkout, work / "scaled", factor)))
            samples[f"{shape}, {factor}x (s)"].append(seconds(product.BUILD, product.make_cold(site)))
            samples[f"{shape}, {factor}x (MB)"].append(peak_megabytes(product.BUILD, product.make_cold(site)))
            remove(site, work / "scaled")


def portals(checkout: Path, work: Path, runs: int, samples: Samples) -> None:
    for sources in (3, 30):
        site = scaling.portal(checkout, work / "portal", sources)
        for _ in range(runs):
            samples[f"Portal of {sources} sources (s)"].append(
                seconds(product.BUILD, product.make_cold(site))
            )


def report(samples: Samples) -> None:
    medians = {name: median(values) for name, values in samples.items() if values}
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Measure | Median | Range |\n|---|--:|--:|")
    for name, value in medians.items():
        print(f"| {name} | {value:.2f} | {min(samples[name]):.2f} to {max(samples[name]):.2f} |")
    print("\n| Ratio | Measured |\n|---|--:|")
    for ours, theirs in (pair for pair in RATIOS if set(pair) <= medians.keys()):
        print(f"| {ours} / {theirs} | {medians[ours] / medians[theirs]:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a Docusaurus site's repository")
    parser.add_argument(
        "--work", type=Path, default=Path(".cache/benchmark"), help="where to install and build"
    )
    parser.add_argument("--runs", type=int, default=3, help="how often to time each build")
    parts = {"own": own_builds, "whole": whole_site, "peers": peer_builds, "scale": scale, "portal": portals}
    parser.add_argument("--only", choices=parts, action="append", help="run this part; can be repeated")
    arguments = parser.parse_args()
    checkout, work = arguments.checkout.resolve(), arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    samples: Samples = defaultdict(list)
    for name in arguments.only or parts:
        parts[name](checkout, work, arguments.runs, samples)
    report(samples)


if __name__ == "__main__":
    main()

"""Build one Docusaurus checkout with Guidebook and with its peers, and print medians and ratios."""

import argparse
import os
import platform
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

import peers
import product
import scaling
from checkout import PLUGIN, copy_documents, locales
from measuring import megabytes, peak_megabytes, remove, seconds

Samples = dict[str, list[float]]

# Each a measure, what it is held against, and the largest ratio that meets the target.
TARGETS = (
    ("Guidebook, cold (s)", "Docusaurus, cold (s)", 0.1),
    ("Guidebook, cold (s)", "Zensical, cold (s)", 0.5),
    ("Guidebook, whole site (s)", "Docusaurus, whole site (s)", 0.1),
    ("Guidebook, nothing changed (s)", "Hugo (s)", 1),
    ("Guidebook, one page changed (s)", "Hugo (s)", 1),
    ("Guidebook, edit under serve (s)", "Hugo (s)", 0.2),
    ("Guidebook, translation's edit under serve (s)", "Hugo (s)", 0.2),
    ("Guidebook, warm check (s)", "Hugo (s)", 1),
    ("Cacheable hook, nothing changed (s)", "Guidebook, nothing changed (s)", 1.5),
    ("Cacheable hook, one page changed (s)", "Guidebook, one page changed (s)", 1.5),
    ("Any hook, edit under serve (s)", "Hugo (s)", 0.5),
    ("Guidebook, memory (MB)", "Docusaurus, memory (MB)", 0.25),
    ("Guidebook, output (MB)", "Docusaurus, output (MB)", 1),
    *(
        (f"{shape}, 10x ({unit})", f"{shape}, 1x ({unit})", limit)
        for shape in ("More versions", "One edition")
        for unit, limit in (("s", 12), ("MB", 10))
    ),
)


def compare(checkout: Path, work: Path, runs: int, samples: Samples) -> None:
    docusaurus, docusaurus_site = peers.docusaurus(checkout, work)
    commands, material_sites = peers.material_sites(checkout, work)
    hugo, hugo_site = peers.hugo(checkout, work)
    documents = copy_documents(checkout, work / "documents")
    site = product.documentation_alone(product.new_site(documents))
    cacheable = product.with_hook(site, "cacheable", is_cacheable=True)
    original = max((documents / "docs").rglob("*.md"), key=lambda page: page.stat().st_size)
    translations = [
        documents / "i18n" / locale / PLUGIN / "current" / original.relative_to(documents / "docs")
        for locale in locales(documents)[1:]
    ]

    def clear() -> None:
        remove(
            *(docusaurus_site / name for name in ("build", ".docusaurus", "node_modules")),
            work / "node_modules/.cache",
        )
        remove(hugo_site / "public", *(each / name for each in material_sites for name in ("site", ".cache")))
        product.make_cold(site)

    # In turns, so that a slow minute of the machine falls on all alike.
    for turn in range(runs):
        print(f"run {turn + 1} of {runs}", file=sys.stderr)
        clear()
        samples["Docusaurus, cold (s)"].append(seconds(docusaurus, docusaurus_site))
        samples["Docusaurus, warm (s)"].append(seconds(docusaurus, docusaurus_site))
        samples["Zensical, cold (s)"].append(seconds([commands / "zensical", "build"], *material_sites))
        samples["MkDocs Material, cold (s)"].append(seconds([commands / "mkdocs", "build"], *material_sites))
        samples["Hugo (s)"].append(seconds(hugo, hugo_site))
        samples["Guidebook, cold (s)"].append(seconds(product.BUILD, site))
        samples["Guidebook, nothing changed (s)"].append(seconds(product.BUILD, site))
        samples["Guidebook, one page changed (s)"].append(product.after_edit(site, original))
        samples["Guidebook, warm check (s)"].append(seconds(product.CHECK, site))
        samples["Cacheable hook, one page changed (s)"].append(seconds(product.BUILD, cacheable))
        samples["Cacheable hook, nothing changed (s)"].append(seconds(product.BUILD, cacheable))
    hooked = product.with_hook(site, "hooked", is_cacheable=False)
    samples["Any hook, edit under serve (s)"] += product.served_rebuilds(hooked, [original] * 5)
    samples["Guidebook, edit under serve (s)"] += product.served_rebuilds(site, [original] * 5)
    for translation in [page for page in translations if page.exists()][:1]:
        samples["Guidebook, translation's edit under serve (s)"] += product.served_rebuilds(
            site, [translation] * 5
        )
    clear()
    samples["Docusaurus, memory (MB)"].append(peak_megabytes(docusaurus, docusaurus_site))
    samples["Guidebook, memory (MB)"].append(peak_megabytes(product.BUILD, site))
    samples["Docusaurus, output (MB)"].append(megabytes(docusaurus_site / "build"))
    samples["Guidebook, output (MB)"].append(megabytes(site / "site"))


def whole_site(checkout: Path, work: Path, runs: int, samples: Samples) -> None:
    """The website as it is, with its own configuration and its own packages."""
    docusaurus, theirs = peers.whole_docusaurus(checkout, work)
    site = product.new_site(theirs)
    for turn in range(runs):
        print(f"whole site, run {turn + 1} of {runs}", file=sys.stderr)
        remove(*(theirs / name for name in ("build", ".docusaurus", "node_modules/.cache")))
        samples["Docusaurus, whole site (s)"].append(seconds(docusaurus, theirs))
        samples["Guidebook, whole site (s)"].append(seconds(product.BUILD, product.make_cold(site)))


def scale(checkout: Path, work: Path, samples: Samples) -> None:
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


def report(samples: Samples) -> None:
    medians = {name: median(values) for name, values in samples.items() if values}
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Measure | Median | Range |\n|---|--:|--:|")
    for name, value in medians.items():
        print(f"| {name} | {value:.2f} | {min(samples[name]):.2f} to {max(samples[name]):.2f} |")
    print("\n| Ratio | Measured | At most | Met |\n|---|--:|--:|---|")
    for ours, theirs, limit in (target for target in TARGETS if target[0] in medians):
        ratio = medians[ours] / medians[theirs]
        print(f"| {ours} / {theirs} | {ratio:.3f} | {limit} | {'yes' if ratio <= limit else 'no'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a Docusaurus site's repository")
    parser.add_argument(
        "--work", type=Path, default=Path(".cache/benchmark"), help="where to install and build"
    )
    parser.add_argument("--runs", type=int, default=3, help="how often to time each build")
    parser.add_argument("--only", choices=("peers", "whole", "scale"), help="run one part")
    arguments = parser.parse_args()
    checkout, work = arguments.checkout.resolve(), arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    samples: Samples = defaultdict(list)
    if arguments.only in (None, "peers"):
        compare(checkout, work, arguments.runs, samples)
    if arguments.only in (None, "whole") and (checkout / "package-lock.json").exists():
        whole_site(checkout, work, arguments.runs, samples)
    elif arguments.only in (None, "whole"):
        print("the whole site is left out: the checkout has no package-lock.json", file=sys.stderr)
    if arguments.only in (None, "scale"):
        scale(checkout, work, samples)
    report(samples)


if __name__ == "__main__":
    main()

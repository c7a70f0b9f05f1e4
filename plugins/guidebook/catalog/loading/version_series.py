"""The list of a site's versions, and the list of each separately versioned source."""

from msgspec import Struct

from guidebook.config.options import OwnVersionOptions
from guidebook.errors import OptionError
from guidebook.reading.model import HeldVersions
from guidebook.sources.releases import newest_first
from guidebook.sources.source import Source
from guidebook.support.text import did_you_mean

# The separator between a source's name and its version, as in `pump@v2.0`. Neither may contain an `@`.
OF_SOURCE = "@"


class VersionSeries(Struct, frozen=True):
    """The versions in one version menu: the site's, or those of a separately versioned source."""

    # Empty for the site's own series.
    source: str
    # The development version first, and then the releases from newest to oldest.
    names: list[str]
    default: str
    development: str

    def release(self, name: str) -> str:
        """Return a name that is unique across the site: `pump@v2.0` for `v2.0` of the source `pump`."""
        return f"{self.source}{OF_SOURCE}{name}" if self.source else name

    def after(self, name: str) -> list[str]:
        """Return the versions that are newer than `name`, the oldest first."""
        return self.names[: self.names.index(name)][::-1]

    @property
    def newest(self) -> str:
        return next((name for name in self.names if name != self.development), self.development)


def version_series(
    name: str, options: OwnVersionOptions, source: Source | None, held: HeldVersions
) -> VersionSeries:
    """Return the version list of the source called `name`, or the site's version list if `name` is empty."""
    where = ("sources", name, "versions") if name else ("versions",)
    has_development = not options.names or options.current in options.names
    releases = [each for each in dict.fromkeys(options.names) if each != options.current]
    if source and not options.names:
        if held.chosen_by_code and not source.options.release_ref:
            message = (
                f"{held.chosen_by_code}, and Guidebook runs no code, so it cannot tell which versions "
                "are withheld; list those to publish under `names`" + ("" if name else ", in place of `from`")
            )
            raise OptionError(where, message)
        found = source.release_names() if source.options.release_ref else held.releases
        releases = [each for each in found if each != options.current]
        has_development = held.has_development or bool(source.options.release_ref) or not releases
    listed, releases = releases, _in_order(releases)[: options.keep]
    names = [*([options.current] if has_development else []), *releases]
    keywords: dict[str | None, str] = {own: each for each, own in held.releases.items()}
    first = options.current if has_development else min(releases or names, key=listed.index, default="")
    keywords |= {None: first, "current": options.current, "newest": (releases or names)[0]}
    default = options.default if options.default in names else keywords.get(options.default)
    if default is None or default not in names:
        message = f'there is no version "{options.default}"{did_you_mean(options.default or "", names)}'
        raise OptionError((*where, "default"), message)
    return VersionSeries(name, names, default, options.current)


def _in_order(releases: list[str]) -> list[str]:
    """Put the newest release first. A name without a number, such as "stable", keeps its place."""
    numbered = [each for each in releases if any(map(str.isdigit, each))]
    ordered = dict(zip(numbered, newest_first(numbered), strict=True))
    return [ordered.get(each, each) for each in releases]

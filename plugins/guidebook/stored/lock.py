"""`guidebook.lock`: pinned commits, published addresses and headings, and the state of translations."""

from datetime import date
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Annotated, get_args

from msgspec import Meta, Struct, json, to_builtins
from msgspec.structs import astuple, fields

from guidebook.stored.records import read_records, records_content

FORMAT_VERSION = 4

# The development (unreleased) version is stored as "" instead of by its label, such as `latest`. A site can
# then change the label without invalidating its lock file.
DEVELOPMENT = ""


class Pin(Struct, frozen=True, array_like=True, tag="pin"):
    source: str
    version: str
    repo: str
    # `wanted` is the option `ref` or `release_ref` as configured, such as `release-{major}.{minor}`. `ref` is
    # the git ref that it resolved to, such as `refs/heads/release-1.2`.
    wanted: str
    ref: str
    # Empty when the source has no ref for this version.
    commit: Annotated[str, Meta(pattern="^([0-9a-f]{40}|[0-9a-f]{64})?$")]


class Published(Struct, frozen=True, array_like=True, tag="address"):
    address: Annotated[str, Meta(pattern="^/")]
    version: str
    language: str
    id: str
    title: str
    # A similarity hash of the page's text, for recognising it after a move. Empty for a generated page list.
    fingerprint: str
    # The page's new address, if `update` has seen it move.
    moved_to: str = ""
    # Whether the address belongs to the default version, whose addresses contain no version name. None in
    # records from format 1 of the lock file.
    is_default: bool | None = None
    # Whether the page is unlisted. Reports must not reveal its address, even after the page is removed.
    is_unlisted: bool = False


class TranslationState(Struct, frozen=True, array_like=True, tag="translation"):
    version: str
    language: str
    id: str
    # `original` is the digest of the original text that the translation is fully up to date with, or "" if
    # there is none. `translation` is the digest of the translation's text.
    original: str
    translation: str
    # A digest of the original's words when this record was written. Format 1 of the lock file lacks this
    # field and those below.
    wording: str = ""
    # Space-separated `original key:translated key` pairs, which tell from which original text each section
    # was translated. A key is a digest of one section; see `translations/sections.py`.
    sections: str = ""
    # The value of `default_lang_commit` in the translation's front matter when this record was written.
    commit: str = ""


class Headings(Struct, frozen=True, array_like=True, tag="headings"):
    language: str
    id: str
    # The versions in which the page has exactly these headings. "*" stands for addresses without a version.
    versions: tuple[str, ...]
    # Maps each heading's anchor, in page order, to a MinHash of the text under that heading.
    anchors: dict[str, str]
    # Maps each former anchor to where it leads now, as (page id, anchor). An empty id means this page.
    earlier: dict[str, tuple[str, str]] = {}


class ReplacedFile(Struct, frozen=True, array_like=True, tag="replaced"):
    version: str
    language: str
    id: str
    digest: str


class LastChange(Struct, frozen=True, array_like=True, tag="changed"):
    # A digest of a page's id and text. Versions in which the page is identical share one record.
    text: str
    day: date


class MovedPost(Struct, frozen=True, array_like=True, tag="post"):
    address: str
    # The address at which the blog post was first published.
    first: str


class SettingsFile(Struct, frozen=True, array_like=True, tag="settings"):
    source: str
    path: str


class Renamed(Struct, frozen=True, array_like=True, order=True, tag="renamed"):
    """Records that upstream renamed a guide or folder, while mkdocs.yml still refers to the old id."""

    source: str
    old: str
    new: str
    # The guide's new id within its source, before `into` and `prefix` are applied. The keys of the `rename`
    # option have this form. Empty for a folder.
    name: str


class Excluded(Struct, frozen=True, array_like=True, tag="excluded"):
    """A local guide that an `exclude` pattern keeps off the site. Only a digest of its path is stored.

    The path itself may be private.
    """

    source: str
    pattern: str
    path_digest: str
    fingerprint: str


class Lock(Struct, frozen=True):
    pins: tuple[Pin, ...] = ()
    addresses: tuple[Published, ...] = ()
    translations: tuple[TranslationState, ...] = ()
    headings: tuple[Headings, ...] = ()
    replaced: tuple[ReplacedFile, ...] = ()
    changes: tuple[LastChange, ...] = ()
    moved_posts: tuple[MovedPost, ...] = ()
    settings_files: tuple[SettingsFile, ...] = ()
    renames: tuple[Renamed, ...] = ()
    excluded: tuple[Excluded, ...] = ()

    def is_like(self, other: "Lock") -> bool:
        """Whether both have the same records, in any order."""
        pairs = zip(astuple(self), astuple(other), strict=True)
        return all(set(map(json.encode, own)) == set(map(json.encode, theirs)) for own, theirs in pairs)


# The type of record in each field of `Lock`.
_KINDS = {field.name: get_args(field.type)[0] for field in fields(Lock)}


def read_lock(path: Path, *, merges_conflicts: bool = False) -> Lock:
    _, records = read_records(path, reduce(or_, _KINDS.values()), FORMAT_VERSION, merges_conflicts)
    return Lock(
        **{name: tuple(each for each in records if isinstance(each, kind)) for name, kind in _KINDS.items()}
    )


def lock_content(path: Path, lock: Lock) -> bytes:
    """Return the lock file's new content. The file's existing comments are kept."""
    records = [_as_written(record) for some in astuple(lock) for record in some]
    return records_content(path, records, FORMAT_VERSION)


def _as_written(record: object) -> object:
    """Return a record as it is written to the file. `is_unlisted` is omitted if false, to save space."""
    is_short = isinstance(record, Published) and not record.is_unlisted
    return to_builtins(record)[:-1] if is_short else record

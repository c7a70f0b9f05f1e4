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

# The development version has no name in the lock file or in a format's results, so that it can be renamed.
DEVELOPMENT = ""


class Pin(Struct, frozen=True, array_like=True, tag="pin"):
    source: str
    version: str
    repo: str
    # `ref` or `release_ref` as configured, and the full ref that it led to.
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
    # Empty for a generated list of a chapter's pages.
    fingerprint: str
    # The page's new address, if `update` has seen it move.
    moved_to: str = ""
    # Whether the address has no version in it, and so belongs to the default version. None in format 1.
    is_default: bool | None = None
    # Whether the page is unlisted. Reports must not reveal its address, even after the page is removed.
    is_unlisted: bool = False


class TranslationState(Struct, frozen=True, array_like=True, tag="translation"):
    version: str
    language: str
    id: str
    # The digest of the original that the translation fully matches, if any, and the translation's digest.
    original: str
    translation: str
    # A digest of the original's wording at the time. This and the later fields are missing in format 1.
    wording: str = ""
    # For each section of the translation: the key of the original section that it translates, and its own
    # key.
    sections: str = ""
    # The translation's `default_lang_commit` at the time.
    commit: str = ""


class Headings(Struct, frozen=True, array_like=True, tag="headings"):
    language: str
    id: str
    # The versions in which the page has exactly these headings. "*" stands for addresses without a version.
    versions: tuple[str, ...]
    # The anchors in order, each with a MinHash sketch of its section.
    anchors: dict[str, str]
    # Where earlier anchors lead: a page id, which is empty for this page, and an anchor.
    earlier: dict[str, tuple[str, str]] = {}


class ReplacedFile(Struct, frozen=True, array_like=True, tag="replaced"):
    version: str
    language: str
    id: str
    digest: str


class LastChange(Struct, frozen=True, array_like=True, tag="changed"):
    # A digest of a page's id and text, which all versions with that text share.
    text: str
    day: date


class MovedPost(Struct, frozen=True, array_like=True, tag="post"):
    address: str
    # The address that it was first published at.
    first: str


class SettingsFile(Struct, frozen=True, array_like=True, tag="settings"):
    source: str
    path: str


class Renamed(Struct, frozen=True, array_like=True, order=True, tag="renamed"):
    """An upstream rename of a guide or folder that the options still name by its old id."""

    source: str
    old: str
    new: str
    # The guide's new id relative to its source, in the form of a key of the `rename` option. Empty for a
    # folder.
    name: str


class Excluded(Struct, frozen=True, array_like=True, tag="excluded"):
    """A local guide that a pattern of `exclude` withholds. Its name may be private, and is not stored."""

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
    """Leave out the last field of an address record unless it is set, since few lines need it."""
    is_short = isinstance(record, Published) and not record.is_unlisted
    return to_builtins(record)[:-1] if is_short else record

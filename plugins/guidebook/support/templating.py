"""Render Guidebook's own Jinja templates. The HTML and XML templates escape their values."""

import marshal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

import jinja2
from jinja2.bccache import Bucket

from guidebook.support.cache import Cache, key_of
from guidebook.support.languages import say
from guidebook_templates import FOLDER


class CompiledTemplates(jinja2.BytecodeCache):
    """Stores Jinja's compiled templates in Guidebook's cache, keyed by each template's name and source."""

    def __init__(self, store: Cache) -> None:
        self._store = store

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := self._store.get(key_of(bucket.key, bucket.checksum), bytes):
            bucket.code = _unpacked(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._store.put(key_of(bucket.key, bucket.checksum), marshal.dumps(bucket.code))


# Cache the unmarshalled code, so that every version and language reuses one code object per template. Python
# speeds up a code object once it has run several times.
_unpacked = lru_cache(maxsize=256)(marshal.loads)


def render_template(name: str, /, **values: object) -> str:
    return _template(name).render(values)


@cache
def _template(name: str) -> jinja2.Template:
    template = _environment().get_template(name)
    # Jinja copies the globals for each rendering, which is much faster from a dict than from its `ChainMap`.
    template.globals = dict(template.globals)
    return template


@contextmanager
def templates_cached_in(store: Cache) -> Iterator[None]:
    """Within this `with` block, save compiled templates in `store`, so that later builds can reuse them."""
    _environment().bytecode_cache = CompiledTemplates(store)
    try:
        yield
    finally:
        _environment().bytecode_cache = None


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        autoescape=jinja2.select_autoescape(["html", "xml.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals["say"] = say
    return environment

"""Spreading work over every core, with the same results as doing it in order."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import msgspec

from guidebook import environment
from guidebook.cache import Cache
from guidebook.errors import GuidebookError

Job = TypeVar("Job")
Result = TypeVar("Result")

# A worker gets its function and all jobs when it starts, which costs a forked one nothing.
_work: ContextVar[tuple[Callable[[Any], Any], Sequence[Any]]] = ContextVar("work")


def parallel_map(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    *,
    batch: int = 1,
    meanwhile: Callable[[], object] = lambda: None,
) -> Iterator[Result]:
    """`batch` is how many jobs are worth handing to another process. `meanwhile` is done while they work."""
    count = min(_worker_count(), len(jobs) // batch)
    if count < 2:
        yield from map(function, jobs)
        return
    pool = ProcessPoolExecutor(count, _start_method(), _start, (function, jobs))
    try:
        results = pool.map(_run, range(len(jobs)), chunksize=batch)
        meanwhile()
        yield from results
    except BrokenProcessPool:
        raise GuidebookError(
            "a worker process died, perhaps for lack of memory; GUIDEBOOK_JOBS=1 builds in one process"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _always(result: object) -> bool:
    return True


def cached_map(
    function: Callable[[Job], Result],
    jobs: dict[str, Job],
    kind: type[Result],
    cache: Cache,
    *,
    batch: int,
    lasts: Callable[[Result], bool] = _always,
    prepare: Callable[[list[Job]], None] = lambda jobs: None,
    meanwhile: Callable[[], object] = lambda: None,
) -> dict[str, Result]:
    """The result for each cache key, worked out only where the cache has none, and kept if it `lasts`.

    `prepare` sees the jobs that are left, and can load once what each worker would.
    """
    results = {key: found for key in jobs if (found := cache.get(key, kind)) is not None}
    missing = {key: job for key, job in jobs.items() if key not in results}
    prepare(list(missing.values()))
    done = parallel_map(
        partial(_kept, function, cache, lasts), list(missing.items()), batch=batch, meanwhile=meanwhile
    )
    for key, packed in zip(missing, done, strict=True):
        cache.mark_used(key)
        results[key] = msgspec.msgpack.decode(packed, type=kind)
    return results


def _kept(
    function: Callable[[Job], Result], cache: Cache, lasts: Callable[[Result], bool], item: tuple[str, Job]
) -> bytes:
    """Packed once, for the cache and for the way back from a worker."""
    key, job = item
    result = function(job)
    packed = msgspec.msgpack.encode(result)
    if lasts(result):
        cache.put_packed(key, packed)
    return packed


@contextmanager
def warming(cache: Cache, function: Callable[[], None]) -> Iterator[None]:
    """Meanwhile, a spare core fills a new cache through `function`, as far as it gets."""
    context = _start_method()
    if not cache.is_new or _worker_count() < 2 or context.get_start_method() != "fork":
        yield
        return
    process = context.Process(target=_quietly, args=(function,), daemon=True)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


def _quietly(function: Callable[[], None]) -> None:
    """The build does the same work again, and reports any fault then."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(Exception):
        function()


def _worker_count() -> int:
    if multiprocessing.current_process().daemon:
        return 1
    if (asked := environment.jobs()) is not None:
        return asked
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_method() -> Any:
    asked = environment.start_method()
    # Forking beside other threads, as under `mkdocs serve`, can copy a lock that one of them holds.
    return multiprocessing.get_context(asked or ("spawn" if threading.active_count() > 1 else None))


def _start(function: Callable[[Any], Any], jobs: Sequence[Any]) -> None:
    # The collector would touch, and so copy, all the memory that a fork shares with its parent.
    gc.freeze()
    _work.set((function, jobs))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(number: int) -> Any:
    function, jobs = _work.get()
    return function(jobs[number])


@contextmanager
def rare_collections() -> Iterator[None]:
    """A build keeps most of what it makes, and the collector would walk all of it again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(300_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)

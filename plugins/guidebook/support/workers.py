"""Run jobs in parallel on all CPU cores, and return their results in the order of the jobs."""

import gc
import multiprocessing
import os
import re
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from guidebook.errors import GuidebookError

Job = TypeVar("Job")
Result = TypeVar("Result")

# In a worker process: the function to run and the list of all jobs. They are passed once, when the worker
# starts. A forked worker inherits them, so nothing is pickled.
_work: ContextVar[tuple[Callable[[Any], Any], Sequence[Any]]] = ContextVar("work")
_on_pause: ContextVar[Callable[[], None] | None] = ContextVar("on_pause", default=None)


@contextmanager
def pausing_for(urgent_work: Callable[[], None] | None) -> Iterator[None]:
    """Make `pause` call `urgent_work`, for the duration of this block and on this thread only."""
    token = _on_pause.set(urgent_work)
    try:
        yield
    finally:
        _on_pause.reset(token)


def pause() -> None:
    """Let urgent work run now, such as the page that a browser is waiting for."""
    if urgent_work := _on_pause.get():
        with pausing_for(None):
            urgent_work()


def parallel_map(function: Callable[[Job], Result], jobs: Sequence[Job], batch: int = 1) -> Iterator[Result]:
    """Yield each job's result, in order. `batch` is the fewest jobs worth sending to another process."""
    for result in _results(function, jobs, batch):
        yield result
        pause()


def _results(function: Callable[[Job], Result], jobs: Sequence[Job], batch: int) -> Iterator[Result]:
    count = min(_worker_count(), len(jobs) // batch)
    if count < 2:
        yield from map(function, jobs)
        return
    pool = ProcessPoolExecutor(count, _start_method(), _start, (function, jobs))
    try:
        yield from pool.map(_run, range(len(jobs)), chunksize=batch)
    except BrokenProcessPool:
        raise GuidebookError(
            "a worker process died, perhaps for lack of memory; GUIDEBOOK_JOBS=1 builds in one process"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def configured_jobs() -> int | None:
    written = os.environ.get("GUIDEBOOK_JOBS")
    if written and not re.fullmatch(r"\d{1,9}", written):
        raise GuidebookError(f'GUIDEBOOK_JOBS must be a number, not "{written}"')
    return int(written) if written else None


def configured_start_method() -> str | None:
    written = os.environ.get("GUIDEBOOK_START_METHOD")
    if written and written not in multiprocessing.get_all_start_methods():
        raise GuidebookError(f'GUIDEBOOK_START_METHOD: there is no start method "{written}" here')
    return written


def _worker_count() -> int:
    if multiprocessing.current_process().daemon:
        return 1
    if (asked := configured_jobs()) is not None:
        return asked
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_method() -> Any:
    asked = configured_start_method()
    # Use "spawn" if other threads are running, as under `mkdocs serve`. A fork could copy a lock that one of
    # those threads holds, and the worker would then wait for that lock for ever.
    return multiprocessing.get_context(asked or ("spawn" if threading.active_count() > 1 else None))


def _start(function: Callable[[Any], Any], jobs: Sequence[Any]) -> None:
    # Exclude the existing objects from garbage collection. A collection writes to each object, which would
    # force a forked worker to copy the memory that it shares with its parent.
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


def skip_next_collection() -> None:
    """Avoid a slow garbage collection at the end of a build.

    This moves all objects to the oldest generation, which the collector rarely scans.
    """
    gc.freeze()
    gc.unfreeze()


@contextmanager
def rare_collections() -> Iterator[None]:
    """Run the garbage collector rarely, since a build keeps most of what it allocates."""
    usual = gc.get_threshold()
    gc.set_threshold(300_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)

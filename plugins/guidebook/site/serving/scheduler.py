"""Run all builds on one thread. A build of a single page interrupts the build of the whole site."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue

from guidebook.support.workers import pausing_for

# After building a single page, wait this long before starting a full build. This gives the browser time to
# load that page.
_QUIET_SECONDS = 0.4


class _Stopped(BaseException):
    """Raised to stop a running build.

    It is a `BaseException`, so that `except Exception` does not catch it.
    """


class Scheduler:
    def __init__(self, build_site: Callable[[], None]) -> None:
        self._build_site = build_site
        self._urgent: Queue[Callable[[], None]] = Queue()
        self._thread = threading.Thread(target=self._run, name="guidebook", daemon=True)
        self._not_before = 0.0
        self._is_stopping = False
        # Whether a build of the whole site has been asked for, and has not begun.
        self.is_site_wanted = False
        self._is_site_building = False

    @property
    def is_settled(self) -> bool:
        return not (self.is_site_wanted or self._is_site_building)

    def start(self) -> None:
        self._not_before = time.monotonic() + _QUIET_SECONDS
        self._thread.start()

    def stop(self) -> None:
        """Stop the running build the next time it calls `pause`, and wait for the thread to end."""
        self._is_stopping = True
        self._urgent.put(lambda: None)
        if self._thread.is_alive():
            self._thread.join()

    def want_site(self) -> None:
        self.is_site_wanted = True
        self._urgent.put(lambda: None)

    def run_now(self, job: Callable[[], None]) -> None:
        """Run a job on the build thread and wait for it. A running full build is paused for the job."""
        done = threading.Event()

        def run() -> None:
            try:
                job()
            finally:
                self._not_before = time.monotonic() + _QUIET_SECONDS
                done.set()

        self._urgent.put(run)
        done.wait()

    def _run(self) -> None:
        while not self._is_stopping:
            wait = max(self._not_before - time.monotonic(), 0) if self.is_site_wanted else None
            try:
                job = self._urgent.get(timeout=wait)
            except Empty:
                job = self._run_site
            job()

    def _run_site(self) -> None:
        self._is_site_building, self.is_site_wanted = True, False
        with suppress(_Stopped), pausing_for(self._run_urgent):
            self._build_site()
        self._is_site_building = False

    def _run_urgent(self) -> None:
        if self._is_stopping:
            raise _Stopped
        while not self._urgent.empty():
            self._urgent.get()()

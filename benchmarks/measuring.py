"""Timing a command, and weighing all its processes."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

Command = Sequence[str | Path]
QUIET = {"NO_MKDOCS_2_WARNING": "1"}


def run(command: Command, folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, env=os.environ | QUIET, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(
            f"{' '.join(map(str, command))} failed in {folder}:\n{(done.stdout + done.stderr)[-3000:]}"
        )


def seconds(command: Command, *folders: Path) -> float:
    """To run the command in every folder, as many at a time as there are cores."""
    # So that no tool pays for writing out the files of the one before it.
    os.sync()
    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda folder: run(command, folder), folders))
    return time.perf_counter() - start


def peak_megabytes(command: Command, folder: Path) -> float:
    """The sum of all processes' resident memory, in which shared pages count once for each."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run, command, folder)
        while not running.done():
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(child.memory_info().rss for child in psutil.Process().children(recursive=True))
                )
            time.sleep(0.05)
        running.result()
    return peak / 1e6


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def remove(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)

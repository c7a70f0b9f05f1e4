"""Capture the logs of each edition's build, so that the main process prints each message once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

# A logger's name, a level and a message.
Record = tuple[str, int, str]

_ROOTS = ("mkdocs", "properdocs")


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.records: list[Record] = []

    def emit(self, record: logging.LogRecord) -> None:
        # Drop MkDocs' own info messages, which are about a temporary folder.
        if record.levelno >= logging.WARNING or not record.name.endswith(".commands.build"):
            self.records.append((record.name, record.levelno, record.getMessage()))


def show_new(records: list[Record], shown: set[Record]) -> None:
    for record in records:
        if record not in shown:
            shown.add(record)
            logging.getLogger(record[0]).log(record[1], record[2])


@contextmanager
def copied_logs() -> Iterator[list[Record]]:
    """Yield a list of what is logged in this block. The messages are still printed."""
    collector, loggers = _Collector(), list(map(logging.getLogger, _ROOTS))
    for logger in loggers:
        logger.addHandler(collector)
    try:
        yield collector.records
    finally:
        for logger in loggers:
            logger.removeHandler(collector)


@contextmanager
def captured_logs() -> Iterator[list[Record]]:
    """Yield a list of what is logged in this block, and print none of it."""
    collector = _Collector()
    saved = [(logger, logger.handlers, logger.propagate) for logger in map(logging.getLogger, _ROOTS)]
    for logger, _, _ in saved:
        logger.handlers, logger.propagate = [collector], False
    try:
        yield collector.records
    finally:
        for logger, handlers, propagate in saved:
            logger.handlers, logger.propagate = handlers, propagate

"""The loop of a worker process."""

import traceback
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.processes import exit_with_parent

if TYPE_CHECKING:
    from fqgview.library.library import Library

Paths = tuple[Path, ...]


@dataclass(frozen=True, slots=True)
class Report:
    """From a job that is still running."""

    value: object


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a job gave no result."""

    message: str
    trace: str = ""  # Only for a bug.


def serve(connection: Connection) -> None:
    exit_with_parent()
    while True:
        try:
            job, reports = connection.recv()
        except (EOFError, OSError):
            return
        try:
            connection.send(job(lambda value: connection.send(Report(value))) if reports else job())
        except (FqgviewError, OSError) as error:
            connection.send(Failure(str(error)))
        except Exception as error:
            connection.send(Failure(f"unexpected {type(error).__name__}", traceback.format_exc()))


def open_library(paths: Paths) -> "Library":
    """Each job opens the index anew, so none holds on to one that was rebuilt or forgotten."""
    from fqgview.library.library import Library

    return Library(paths)

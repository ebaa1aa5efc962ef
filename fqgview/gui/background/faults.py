"""The log of unexpected failures."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from fqgview import paths

_LARGEST_LOG = 1_000_000


def log_path() -> Path:
    return paths.log_folder() / "fqgview.log"


def log(message: str, trace: str) -> str:
    """Record a failure, and return what to tell the user."""
    with suppress(OSError):  # On a full disk the message alone has to do.
        file = paths.private_file(log_path())
        mode = "a" if file.stat().st_size < _LARGEST_LOG else "w"
        with file.open(mode, encoding="utf-8", errors="replace") as stream:
            stream.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {message}\n{trace}\n")
        return f"{message} (details are in {file})"
    return message

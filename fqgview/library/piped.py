"""Mail from standard input, which lies in a private folder for as long as the program runs."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fqgview.library.index.locks import Lock
from fqgview.paths import cache_folder

_NAME = "standard input"


def is_piped(path: Path) -> bool:
    return path.name == _NAME and path.parent.parent == cache_folder("piped").resolve()


@contextmanager
def piped_mail() -> Iterator[Path]:
    _remove_abandoned()
    with tempfile.TemporaryDirectory(dir=cache_folder("piped")) as folder, Lock(Path(folder, "lock")):
        path = Path(folder, _NAME).resolve()
        path.touch(mode=0o600)
        with path.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield path


def _remove_abandoned() -> None:
    """What a killed process left behind."""
    for mail in cache_folder("piped").glob(f"*/{_NAME}"):
        lock = Lock(mail.with_name("lock"))
        if lock.acquire(seconds=0):
            lock.release()
            shutil.rmtree(mail.parent, ignore_errors=True)

"""Mail from standard input, which lies in a private folder for as long as the program runs."""

import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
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
    """A file with all of standard input. Call it from the main thread."""
    with (
        tempfile.TemporaryDirectory(dir=cache_folder("piped"), ignore_cleanup_errors=True) as folder,
        _removing_on_signals(folder),
        Lock(Path(folder, "lock")),
    ):
        path = Path(folder, _NAME).resolve()
        path.touch(mode=0o600)
        with path.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield path


@contextmanager
def _removing_on_signals(folder: str) -> Iterator[None]:
    """A thread is woken to do it, because Python's handlers do not run while Qt waits or SQLite works."""
    named = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP"))
    ending = [number for number in named if number and signal.getsignal(number) is not signal.SIG_IGN]
    reader, writer = socket.socketpair()

    def wait() -> None:
        with reader:
            while received := reader.recv(1):
                if received[0] in ending:
                    shutil.rmtree(folder, ignore_errors=True)
                    os._exit(128 + received[0])

    waiter = threading.Thread(target=wait, daemon=True)
    waiter.start()
    writer.setblocking(False)
    earlier_wakeup = signal.set_wakeup_fd(writer.fileno())
    earlier = {number: signal.signal(number, lambda *_: waiter.join()) for number in ending}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(earlier_wakeup)
        writer.close()
        waiter.join()


def remove_abandoned() -> None:
    """What a killed process left behind."""
    for mail in cache_folder("piped").glob(f"*/{_NAME}"):
        lock = Lock(mail.with_name("lock"))
        if lock.acquire(seconds=0):
            lock.release()
            shutil.rmtree(mail.parent, ignore_errors=True)

"""How worker processes start and end."""

import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.context import BaseContext

_MOST_WORKERS = 61  # Windows cannot wait for more.


def cores() -> int:
    """How many worker processes can run at once."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, _MOST_WORKERS)


def quickest_context() -> BaseContext:
    """A fork starts with everything imported, but is safe only on Linux and with no other thread."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    return multiprocessing.get_context("fork" if can_fork else "spawn")


def exit_with_parent() -> None:
    """Call first in a new process. Ctrl+C is left to the parent, and its death ends this one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()

"""Messages and progress on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fqgview.text.display import one_line


def say(text: str) -> None:
    print(f"fqgview: {one_line(text)}", file=sys.stderr)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """A line that is rewritten in place, on a terminal only."""
    width = 0

    def show(text: str) -> None:
        nonlocal width
        if sys.stderr.isatty():
            print(f"\r{text:{width}}\r", end="", file=sys.stderr, flush=True)
            width = len(text)

    try:
        yield show
    finally:
        show("")

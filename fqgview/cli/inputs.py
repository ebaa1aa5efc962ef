"""Turns the paths on a command line into mail."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from fqgview.cli.terminal import say, status_line
from fqgview.errors import FqgviewError, UnreadableError
from fqgview.library.piped import is_piped, piped_mail, remove_abandoned
from fqgview.paths import resource
from fqgview.processes import cores

if TYPE_CHECKING:
    from fqgview.library.library import Library


@contextmanager
def mail_paths(options: Namespace) -> Iterator[list[Path]]:
    remove_abandoned()
    paths = [Path(text).expanduser() for text in options.paths if text != "-"]
    # Among others, a missing path is left to the library, which may know it from when it was there.
    if paths and not any(map(os.path.lexists, paths)):
        if not _is_indexed(paths[0]):
            raise FqgviewError(f"{paths[0]}: no such file or folder")
        if options.command != "window":  # A script could not tell old mail from new.
            raise FqgviewError(
                f"{paths[0]}: unavailable; its index is kept until you run `fqgview forget` on it"
            )
    with ExitStack() as stack:
        piped = [stack.enter_context(piped_mail())] if "-" in options.paths else []
        yield [*paths, *[resource("demo")] * options.demo, *piped]


def _is_indexed(path: Path) -> bool:
    from fqgview.library.library import Library

    with Library([path]) as library:
        if library.version():
            with suppress(FqgviewError):  # A file that has been deleted is erased now.
                library.refresh()
        return library.is_indexed(library.roots[0])


def piped_message_id(paths: Sequence[Path]) -> str | None:
    """The message that a mail client piped in is the one to open at."""
    for path in filter(is_piped, paths):
        from fqgview.mail.decode.mime import decode
        from fqgview.mail.source import RawMail
        from fqgview.mail.stores.reader import StoreReader

        items = StoreReader().read(path)
        if isinstance(first := next(items, None), RawMail) and next(items, None) is None:
            try:
                return decode(first.data).message_id
            except UnreadableError:  # The window lists it with its reason.
                pass
    return None


@contextmanager
def indexed(options: Namespace) -> Iterator["Library"]:
    """The library, up to date, once what could not be read has been reported."""
    from fqgview.library.library import Library

    if not (options.paths or options.demo):
        raise FqgviewError("name a mailbox or a folder, or use --demo")
    with mail_paths(options) as paths, Library(paths) as library:
        with status_line() as show:
            library.refresh(
                lambda at: show(
                    f"Indexing: {at.done / at.total:.0%}, {at.messages:,} messages"
                    if at.total
                    else "Updating the index"
                ),
                workers=cores(),
            )
        for problem in library.problems():
            say(f"not read: {problem}")
        yield library

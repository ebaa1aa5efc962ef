"""Reads a file with whichever source plugin recognises it."""

import io
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from fqgview import plugins
from fqgview.errors import FqgviewError, Problem
from fqgview.mail.source import HEAD_BYTES, MailSource, RawMail
from fqgview.mail.stores.eml import EmlSource
from fqgview.mail.stores.flags import is_draft, is_lone_draft
from fqgview.mail.stores.folders import explain_os_error, folder_name, may_be_message_file, why_not_read
from fqgview.mail.stores.mbox import MboxSource, split_mbox
from fqgview.mail.stores.state_files import read_state
from fqgview.mail.stores.streams import file_chunks, regular_chunks
from fqgview.plugins import Kind, PluginError

_ONE_MESSAGE_A_FILE = ("eml", "emlx", "msg")
_SAVED = (".eml", ".msg")
_SMALL_FILE_BYTES = 65_536


class StoreReader:
    """Holds the installed sources. `problems` lists those that failed to load, or failed later."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._sources: dict[str, MailSource] = {}
        installed = plugins.installed(Kind.SOURCE)
        # Other people's sources are asked first, so that they can take over a format; then the commonest.
        for name in sorted(installed, key=lambda n: (installed[n].module.startswith("fqgview."), n != "eml")):
            try:
                self._sources[name] = plugins.create(Kind.SOURCE, name)
            except PluginError as error:
                self.problems.append(Problem("plugins", str(error)))

    def read(self, path: Path, shown: str = "", start: int = 0) -> Iterator[RawMail | Problem]:
        """Folders are named after `shown`. A Problem's `where` is its place inside the file, if any.

        An mbox is read from `start`, which must be the `RawMail.start` of one of its messages.
        """
        try:
            with io.FileIO(path) as stream:
                beginning = stream.read(_SMALL_FILE_BYTES)
                is_whole = not stream.read(1)
        except FileNotFoundError:
            return  # A client has just moved it.
        except OSError as error:
            yield Problem("", explain_os_error(error, path))
            return
        head = beginning[:HEAD_BYTES]
        for name, source in list(self._sources.items()):
            if self._recognises(name, path, head):
                holds_many = name not in _ONE_MESSAGE_A_FILE and not _is_one_message(source, path)
                outer = folder_name(shown if holds_many else shown.rpartition(os.sep)[0])
                items = _guarded(name, source, path, beginning if is_whole else None, start)
                yield from _as_filed(items, path, outer, holds_many)
                return
        if reason := why_not_read(path, head):
            yield Problem("", reason)

    def holds_mail(self, path: Path) -> bool:
        """Whether a source finds a message in it, whatever a state file says, and drafts included."""
        try:
            with path.open("rb") as stream:
                head = stream.read(HEAD_BYTES)
        except OSError:
            return False
        return any(
            isinstance(item, RawMail)
            for name, source in list(self._sources.items())
            if self._recognises(name, path, head)
            for item in _guarded(name, source, path, None, 0)
        )

    def _recognises(self, name: str, path: Path, head: bytes) -> bool:
        try:
            return self._sources[name].recognises(path, head)
        except Exception as error:
            self.problems.append(
                Problem("plugins", str(PluginError(Kind.SOURCE, name, f"failed: {error!r}")))
            )
            del self._sources[name]
            return False


def _as_filed(
    items: Iterable[RawMail | Problem], path: Path, outer: str, holds_many: bool
) -> Iterator[RawMail | Problem]:
    """With their whole folder names and the flags from a state file, and without drafts."""
    state = read_state(path)
    for item in items:
        if isinstance(item, Problem):
            yield item
            continue
        for mail in state.apply(item) if state else [item]:
            folder = f"{outer}/{mail.folder}".strip("/")
            is_unsent = is_draft(mail, folder)
            # A store's own drafts go without saying, but a file that somebody saved must not just vanish.
            is_saved = is_unsent and not state and path.suffix.lower() in _SAVED and path.parent.name != "cur"
            if not is_unsent or (is_saved and is_lone_draft(mail, folder)):
                start = mail.start if holds_many else None
                yield RawMail(mail.data, bool(mail.read), folder, bool(mail.starred), start)
            elif is_saved:
                yield Problem("", "an unsent draft")


def refuse_to_overwrite_mail(file: Path) -> None:
    """Raise FqgviewError if the file, which is about to be written, holds any message."""
    if file.is_file() and StoreReader().holds_mail(file):
        raise FqgviewError(f"{file} holds mail, and will not be overwritten")


def _is_one_message(source: MailSource, path: Path) -> bool:
    """Whether a file that begins like an mbox is a saved message, and so belongs to the folder it lies in."""
    if type(source) is not MboxSource or not may_be_message_file(path):
        return False
    try:
        return len(list(islice(split_mbox(regular_chunks(file_chunks(path))), 2))) == 1
    except OSError:  # Reading it will report that.
        return False


def _items(source: MailSource, path: Path, content: bytes | None, start: int) -> Iterator[RawMail | Problem]:
    if content and type(source) is EmlSource:  # A Maildir's many small files are not worth opening twice.
        return source.read_chunks(path, [content])
    return source.read(path, start) if type(source) is MboxSource else source.read(path)


def _guarded(
    name: str, source: MailSource, path: Path, content: bytes | None, start: int
) -> Iterator[RawMail | Problem]:
    """What the source gives, with any failure of it turned into a Problem."""
    try:
        for item in _items(source, path, content, start):
            if not (isinstance(item, Problem) or _is_raw_mail(item)):
                raise PluginError(
                    Kind.SOURCE, name, f"gave {type(item).__name__} in place of a message's bytes"
                )
            yield item
    except FileNotFoundError:
        return
    except (FqgviewError, OSError) as error:
        yield Problem("", str(error))
    except Exception as error:
        yield Problem("", str(PluginError(Kind.SOURCE, name, f"failed: {error!r}")))


def _is_raw_mail(item: object) -> bool:
    return isinstance(item, RawMail) and isinstance(item.data, bytes) and isinstance(item.folder, str)

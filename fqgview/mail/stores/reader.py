"""Reads a file with whichever source plugin recognises it."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from fqgview import plugins
from fqgview.errors import FqgviewError, Problem
from fqgview.mail.source import HEAD_BYTES, MailSource, RawMail
from fqgview.mail.stores.eml import EmlSource
from fqgview.mail.stores.folders import folder_name, why_not_read
from fqgview.plugins import Kind, PluginError

_ONE_MESSAGE_A_FILE = ("eml", "emlx", "msg")
_SMALL_FILE_BYTES = 65_536


class StoreReader:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._sources: dict[str, MailSource] = {}
        installed = plugins.installed(Kind.SOURCE)
        # Other people's sources are asked first, so that they can take over a format.
        for name in sorted(installed, key=lambda name: installed[name].module.startswith("fqgview.")):
            try:
                self._sources[name] = plugins.create(Kind.SOURCE, name)
            except PluginError as error:
                self.problems.append(Problem("plugins", str(error)))

    def read(self, path: Path, shown: str = "") -> Iterator[RawMail | Problem]:
        """Folders are named after `shown`. A Problem's `where` is its place inside the file, if any."""
        try:
            with io.FileIO(path) as stream:
                start = stream.read(_SMALL_FILE_BYTES)
                is_whole = not stream.read(1)
        except FileNotFoundError:
            return  # A client has just moved it.
        except OSError as error:
            yield Problem("", error.strerror or str(error))
            return
        head = start[:HEAD_BYTES]
        for name, source in list(self._sources.items()):
            if self._recognises(name, path, head):
                holds_many = name not in _ONE_MESSAGE_A_FILE
                outer = folder_name(shown if holds_many else shown.rpartition(os.sep)[0])
                for item in _guarded(name, source, path, start if is_whole else None):
                    if isinstance(item, RawMail):
                        item = RawMail(item.data, bool(item.read), f"{outer}/{item.folder}".strip("/"))
                    yield item
                return
        if reason := why_not_read(path, head):
            yield Problem("", reason)

    def _recognises(self, name: str, path: Path, head: bytes) -> bool:
        try:
            return self._sources[name].recognises(path, head)
        except Exception as error:
            self.problems.append(
                Problem("plugins", str(PluginError(Kind.SOURCE, name, f"failed: {error!r}")))
            )
            del self._sources[name]
            return False


def refuse_to_overwrite_mail(file: Path) -> None:
    if file.is_file() and any(isinstance(item, RawMail) for item in StoreReader().read(file)):
        raise FqgviewError(f"{file} holds mail, and will not be overwritten")


def _guarded(name: str, source: MailSource, path: Path, content: bytes | None) -> Iterator[RawMail | Problem]:
    try:
        # A Maildir has many small files, which are not worth opening twice.
        for item in (
            source.read_chunks(path, [content])
            if content and type(source) is EmlSource
            else source.read(path)
        ):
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

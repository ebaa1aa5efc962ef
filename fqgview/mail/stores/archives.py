"""Mail inside gzip and zip files, read in place."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fqgview import limits
from fqgview.errors import Problem, UnreadableError
from fqgview.mail.source import HEAD_BYTES, RawMail
from fqgview.mail.stores.eml import EmlSource
from fqgview.mail.stores.emlx import EmlxSource
from fqgview.mail.stores.folders import folder_name, why_not_read
from fqgview.mail.stores.mbox import MboxSource
from fqgview.mail.stores.streams import Stream, stream_chunks

_DAMAGE = (EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error)


class GzipSource:
    """A gzipped mbox or message."""

    def recognises(self, path: Path, head: bytes) -> bool:
        return head.startswith(b"\x1f\x8b")

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        with gzip.open(path) as stream:
            yield from _read_member(path.with_suffix(""), stream, _Allowance(path))


class ZipSource:
    """Mail inside a zip file."""

    def recognises(self, path: Path, head: bytes) -> bool:
        return head.startswith(b"PK\x03\x04")

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        allowance = _Allowance(path)
        try:
            archive = zipfile.ZipFile(path)
        except zipfile.BadZipFile as error:
            raise UnreadableError(f"damaged zip archive: {error}") from error
        with archive:
            for member in archive.infolist():
                if not member.is_dir() and not member.filename.startswith("__MACOSX/"):
                    yield from _read_zipped(archive, member, allowance)


class _Allowance:
    """Counts what an archive expands to."""

    def __init__(self, path: Path) -> None:
        self._left = max(path.stat().st_size * limits.ARCHIVE_EXPANSION, limits.MESSAGE_BYTES)

    def spend(self, chunk: bytes) -> bytes:
        self._left -= len(chunk)
        if self._left < 0:
            raise _ExpandsTooFarError(f"over the limit of {limits.ARCHIVE_EXPANSION}-fold archive expansion")
        return chunk


class _ExpandsTooFarError(UnreadableError):
    pass


def _read_zipped(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: _Allowance
) -> Iterator[RawMail | Problem]:
    name = Path(member.filename)
    folder = folder_name(str(name if name.suffix.lower() == ".mbox" else name.parent))
    try:
        with archive.open(member) as stream:
            for item in _read_member(name, stream, allowance):
                if isinstance(item, Problem):
                    yield Problem(f"{member.filename} {item.where}".strip(), item.reason)
                else:
                    yield replace(item, folder=item.folder or folder)
    except _ExpandsTooFarError:
        raise
    except (UnreadableError, *_DAMAGE) as error:
        yield Problem(member.filename, str(error))


def _read_member(name: Path, stream: Stream, allowance: _Allowance) -> Iterator[RawMail | Problem]:
    try:
        head = allowance.spend(stream.read(HEAD_BYTES))
        for source in MboxSource(), EmlxSource(), EmlSource():
            if source.recognises(name, head):
                yield from source.read_chunks(
                    name, chain([head], map(allowance.spend, stream_chunks(stream)))
                )
                return
    except _DAMAGE as error:
        raise UnreadableError(f"damaged archive: {error}") from error
    if reason := why_not_read(name, head, packed=True):
        yield Problem("", reason)

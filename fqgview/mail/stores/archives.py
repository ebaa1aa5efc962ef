"""Mail inside gzip, tgz and zip files, read in place."""

import gzip
import io
import tarfile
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
from fqgview.mail.stores.folders import (
    OLM_NOT_READ,
    folder_name,
    is_never_mail,
    may_be_message_file,
    why_not_read,
)
from fqgview.mail.stores.mbox import MboxSource
from fqgview.mail.stores.streams import Stream, stream_chunks

_DAMAGE = (EOFError, OSError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
_TAR_MAGIC = slice(257, 262)


class GzipSource:
    """A gzipped mbox or message, or a .tgz of them."""

    def recognises(self, path: Path, head: bytes) -> bool:
        return head.startswith(b"\x1f\x8b")

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        budget = _ExpansionBudget(path)
        try:
            with gzip.open(path) as stream:
                is_tar = stream.read(_TAR_MAGIC.stop)[_TAR_MAGIC] == b"ustar"
                stream.seek(0)
                counted = _CountedStream(stream, budget)
                yield from _read_tar(counted) if is_tar else _read_stream(path.with_suffix(""), counted)
        except _DAMAGE as error:
            raise UnreadableError(f"damaged archive: {error}") from error


class ZipSource:
    """Mail inside a zip file."""

    def recognises(self, path: Path, head: bytes) -> bool:
        return head.startswith(b"PK\x03\x04")

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        budget = _ExpansionBudget(path)
        try:
            archive = zipfile.ZipFile(path)
        except zipfile.BadZipFile as error:
            raise UnreadableError(f"damaged zip archive: {error}") from error
        with archive:
            if (
                any("com.microsoft.__Messages/" in name for name in archive.namelist())
                or path.suffix.lower() == ".olm"
            ):
                raise UnreadableError(OLM_NOT_READ)
            for member in archive.infolist():
                try:
                    with archive.open(member) as stream:
                        yield from _read_member(member.filename, _CountedStream(stream, budget))
                except _DAMAGE as error:  # Unlike in a gzip file, the members after it can still be read.
                    yield Problem(member.filename, f"damaged archive: {error}")


class _ExpansionBudget:
    """Counts what an archive expands to, and refuses it past the limit."""

    def __init__(self, path: Path) -> None:
        self._left = max(path.stat().st_size * limits.ARCHIVE_EXPANSION, limits.MESSAGE_BYTES)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise UnreadableError(f"over the limit of {limits.ARCHIVE_EXPANSION}-fold archive expansion")


class _CountedStream(io.BufferedIOBase):
    """A stream whose bytes are spent from a budget as they are read."""

    def __init__(self, stream: Stream, budget: _ExpansionBudget) -> None:
        self._stream, self._budget = stream, budget

    def read(self, size: int | None = -1, /) -> bytes:
        data = self._stream.read(-1 if size is None else size)
        self._budget.spend(len(data))
        return data


def _read_tar(stream: Stream) -> Iterator[RawMail | Problem]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and not member.issparse() and (content := archive.extractfile(member)):
                yield from _read_member(member.name, content)


def _read_member(name: str, stream: Stream) -> Iterator[RawMail | Problem]:
    """One file of an archive, whose folders become mail folders."""
    path = Path(name)
    if name.endswith("/") or any(map(is_never_mail, path.parts)):
        return
    for item in _read_stream(path, stream, with_folder=True):
        yield Problem(f"{name} {item.where}".strip(), item.reason) if isinstance(item, Problem) else item


def _read_stream(path: Path, stream: Stream, with_folder: bool = False) -> Iterator[RawMail | Problem]:
    head = stream.read(HEAD_BYTES)
    for source in MboxSource(), EmlxSource(), EmlSource():
        if source.recognises(path, head):
            holds_many = isinstance(source, MboxSource) and not may_be_message_file(path)
            folder = folder_name(str(path if holds_many else path.parent)) if with_folder else ""
            for item in source.read_chunks(path, chain([head], stream_chunks(stream))):
                yield item if isinstance(item, Problem) or item.folder else replace(item, folder=folder)
            return
    if reason := why_not_read(path, head, packed=True):
        yield Problem("", reason)

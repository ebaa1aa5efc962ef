"""Reading a message's attachments: their bytes, a preview, and a copy to save or to open."""

import sys
import time
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fqgview import limits
from fqgview.mail import attachments
from fqgview.mail.decode.charsets import to_text
from fqgview.mail.file_types import file_name, require_openable
from fqgview.mail.message import Attachment, Message
from fqgview.present.formatted.blocks import code_block
from fqgview.present.formatted.text import FormattedText
from fqgview.present.pages.rows import Row, Style, pieces, text_row
from fqgview.services.serving import Paths, open_library
from fqgview.text.display import printable


def without_text(message: Message) -> Message:
    """Enough to find it and its attachments by, and quick to send to a worker."""
    return replace(message, body="", spans=(), unseen="")


def attachment_bytes(paths: Paths, message: Message, number: int) -> bytes:
    """Raises FqgviewError if the mail has gone, or does not hold all of the attachment."""
    from fqgview.mail.decode import mime

    return mime.attachment_content(_raw(paths, message), number, map(Path, message.sources))


def text_preview(paths: Paths, message: Message, number: int) -> list[Row]:
    """The beginning of the file as plain text, whatever markup it holds."""
    content = attachment_bytes(paths, message, number)
    start, is_cut = content[: limits.PREVIEW_BYTES], len(content) > limits.PREVIEW_BYTES
    if is_cut:
        start = start.rpartition(b"\n")[0] or start
    text = printable(to_text(start, "")).rstrip()
    rows = list(pieces(text_row(Style.CODE, code_block(FormattedText(text)).text)))
    if is_cut:
        rows.append(Row(Style.NOTE, "This is only the beginning. Save the file to read the rest."))
    return rows


def save_attachment(paths: Paths, message: Message, number: int, folder: Path) -> Path:
    return _write(message.attachments[number], attachment_bytes(paths, message, number), folder)


def copy_to_open(paths: Paths, message: Message, number: int, folder: Path) -> Path:
    """Write a copy that only the user can read, and that cannot be run. What could run is refused."""
    attachment, content = message.attachments[number], attachment_bytes(paths, message, number)
    require_openable(attachment, content)
    file = _write(attachment, content, folder)
    file.chmod(0o400)  # Its program then says that changes cannot be kept here.
    return file


def _write(attachment: Attachment, content: bytes, folder: Path) -> Path:
    file = attachments.save_attachment(folder, file_name(attachment), content)
    _label_as_foreign(file, sys.platform)
    return file


def _label_as_foreign(file: Path, platform: str) -> None:
    """As a browser does, so that an office program runs no macro in it. Some drives cannot hold the label."""
    if platform == "win32":
        with suppress(OSError):
            Path(f"{file}:Zone.Identifier").write_bytes(b"[ZoneTransfer]\r\nZoneId=3\r\n")
    elif platform == "darwin":
        import ctypes  # Python has `os.setxattr` only on Linux.

        value = f"0081;{int(time.time()):x};fqgview;".encode()
        size = ctypes.c_size_t(len(value))
        ctypes.CDLL(None).setxattr(bytes(file), b"com.apple.quarantine", value, size, 0, 0)


@lru_cache(maxsize=1)  # A message's pictures are asked for one by one.
def _raw(paths: Paths, message: Message) -> bytes:
    with open_library(paths) as library:
        return library.raw(message)

"""The text of attachments, for search: plain text, PDF and .docx."""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.decode.charsets import to_text
from fqgview.mail.decode.content import MessageContent
from fqgview.mail.decode.mime import attachment_content
from fqgview.mail.decode.parts import Part
from fqgview.mail.file_types import Preview, file_name, file_type
from fqgview.mail.message import Attachment, Message

MOST_BYTES = 30 * limits.MEGABYTE
MOST_CHARACTERS = limits.MEGABYTE
MOST_SECONDS = 20

_PLAIN = "text"
_DOCUMENTS = {
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
_MARKUP_OR_ENCODED = frozenset(["htm", "html", "xhtml", "mht", "mhtml", "svg", "eml", "asc"])
_DOCUMENT_READER = Path(__file__).with_name("document_reader.py")


class FileText(NamedTuple):
    """What could be read of an attachment."""

    name: str
    text: str
    flaw: str = ""  # Why that is not all of it.


def kind_of(attachment: Attachment) -> str | None:
    """One of "text", "pdf" and "docx", or None if its text is not searched."""
    suffix = PurePath(file_name(attachment)).suffix[1:].lower()
    if suffix in _DOCUMENTS.values():
        return suffix
    if attachment.media_type in _DOCUMENTS:
        return _DOCUMENTS[attachment.media_type]
    is_plain = file_type(attachment).preview is Preview.TEXT and suffix not in _MARKUP_OR_ENCODED
    return _PLAIN if is_plain else None


def file_texts(message: Message, data: bytes, numbers: Iterable[int], store: Path) -> Iterator[FileText]:
    """One for each of these attachments. `data` is the message's bytes, from the file `store`."""
    parts = MessageContent(Part(data)).attachments
    for number in numbers:
        attachment, part = message.attachments[number], parts[number]
        try:
            limits.require(attachment.size, MOST_BYTES, "bytes in a file that is searched")
            content = part.content() if attachment.checksum else attachment_content(data, number, [store])
            if (kind := kind_of(attachment) or _PLAIN) == _PLAIN:
                text = to_text(content, part.parameters.get("charset", ""))
            else:
                text = _document_text(kind, content)
        except UnreadableError as error:
            yield FileText(file_name(attachment), "", str(error))
        else:
            too_long = limits.describe(MOST_CHARACTERS, "characters") if len(text) > MOST_CHARACTERS else ""
            yield FileText(file_name(attachment), text[:MOST_CHARACTERS].replace("\0", " "), too_long)


def _document_text(kind: str, content: bytes) -> str:
    """In a process of its own, so that a file that crashes or hangs its library costs only itself."""
    arguments = kind, str(MOST_CHARACTERS), str(MOST_SECONDS)
    done = subprocess.run(
        [sys.executable, "-P", _DOCUMENT_READER, *arguments], input=content, capture_output=True, check=False
    )
    if done.stderr.startswith(b"Timeout"):
        raise UnreadableError(limits.describe(MOST_SECONDS, "seconds for reading a file"))
    if done.returncode:
        raise UnreadableError("it is damaged or encrypted")
    if not (text := done.stdout.decode()).strip():
        raise UnreadableError("it holds no text, and may be a scan")
    return text

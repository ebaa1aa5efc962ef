"""What kind of file an attachment is: its plain name, its preview, and whether it may be opened."""

from enum import Enum, auto
from pathlib import PurePath
from typing import NamedTuple

from fqgview.errors import UnreadableError
from fqgview.mail.attachments import safe_name
from fqgview.mail.images import DRAWN_TYPES, require_small
from fqgview.mail.message import Attachment


class Preview(Enum):
    """How fqgview itself can show a file."""

    NONE = auto()
    TEXT = auto()
    PICTURE = auto()


class FileType(NamedTuple):
    """A kind of file. Only documents may be opened: a type that is not known might run."""

    name: str
    opens: bool = False
    preview: Preview = Preview.NONE


def _document(name: str, preview: Preview = Preview.NONE) -> FileType:
    return FileType(name, True, preview)


def _source(name: str) -> FileType:
    return FileType(name, False, Preview.TEXT)


_TYPES = {
    suffix: kind
    for suffixes, kind in {
        "pdf": _document("PDF document"),
        "doc docx": _document("Word document"),
        "xls xlsx": _document("Excel workbook"),
        "ppt pptx": _document("PowerPoint presentation"),
        "odt rtf pages": _document("Text document"),
        "ods numbers": _document("Spreadsheet"),
        "odp": _document("Presentation"),
        "epub": _document("E-book"),
        "png jpg jpeg gif bmp": _document("Picture", Preview.PICTURE),
        "webp heic tif tiff avif": _document("Picture"),
        "mp3 wav ogg m4a flac opus": _document("Sound"),
        "mp4 mov webm mkv avi": _document("Video"),
        "zip 7z rar tar gz tgz bz2 xz zst": _document("Archive"),
        "txt text md": _document("Text", Preview.TEXT),
        "log": _document("Log", Preview.TEXT),
        "csv tsv": _document("Table as text", Preview.TEXT),
        "patch diff": _document("Patch", Preview.TEXT),
        "json yaml yml toml": _document("Data as text", Preview.TEXT),
        "ics": _document("Calendar event", Preview.TEXT),
        "vcf": _document("Contact", Preview.TEXT),
        "eml": _document("Message", Preview.TEXT),
        "msg": _document("Outlook message"),
        # A browser would run their scripts, and fetch what they name.
        "html htm xhtml mht mhtml": _source("Web page"),
        "svg": _source("SVG drawing"),
        "xml": _source("XML data"),
        "c h cc cpp hpp java rs go v sv vhd vhdl m tex sql cmake": _source("Source code"),
        "py r sh bash pl rb js php tcl lua bat cmd ps1 vbs command": _source("Script"),
        "ini cfg conf": _source("Settings"),
        "asc": _source("PGP key or signature"),
        "docm xlsm pptm": FileType("Office document with macros"),
        "exe com scr msi dll jar apk app appimage deb rpm pkg": FileType("Program"),
        "lnk url desktop": FileType("Shortcut"),
        "iso img dmg": FileType("Disk image"),
    }.items()
    for suffix in suffixes.split()
}
_SUFFIXES = {
    "application/pdf": "pdf", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/bmp": "bmp",
    "image/webp": "webp", "image/svg+xml": "svg", "text/plain": "txt", "text/html": "html",
    "text/calendar": "ics", "message/rfc822": "eml", "application/zip": "zip",
}  # fmt: skip
# Windows, Unix and macOS programs, scripts, shortcuts and launchers.
_PROGRAM_STARTS = (
    b"MZ\x90", b"MZP\0", b"MZx\0", b"MZ\0", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe", b"#!", b"L\0\0\0\x01\x14\x02\0", b"[Desktop Entry]",
)  # fmt: skip


def file_name(attachment: Attachment) -> str:
    """A safe name. One that the sender did not give is made from the type."""
    name = safe_name(attachment.name or ("picture" if attachment.media_type.startswith("image/") else ""))
    suffix = _SUFFIXES.get(attachment.media_type)
    return f"{name}.{suffix}" if suffix and not PurePath(name).suffix else name


def file_type(attachment: Attachment) -> FileType:
    """By the name, as the system's programs go by that, whatever type the mail declares."""
    suffix = PurePath(file_name(attachment)).suffix[1:].lower()
    kind = _TYPES.get(suffix) or FileType(f"{suffix.upper()} file" if suffix.isalnum() else "File")
    if all(attachment.pixels):
        return kind._replace(preview=Preview.PICTURE)
    if suffix not in _TYPES and attachment.is_text:
        return kind._replace(preview=Preview.TEXT)
    return kind


def why_not_drawn(attachment: Attachment) -> str:
    """Empty for a picture that can be drawn, as far as can be told without its bytes."""
    if not all(attachment.pixels):
        if not attachment.checksum and attachment.size and attachment.media_type in DRAWN_TYPES:
            return ""  # Its store keeps it apart from the message.
        is_usual = attachment.media_type in DRAWN_TYPES
        return "damaged or emptied" if is_usual else "only PNG, JPEG, GIF and BMP are drawn"
    try:
        require_small(attachment.size, *attachment.pixels)
    except UnreadableError as error:
        return str(error)
    return ""


def require_openable(attachment: Attachment, content: bytes) -> None:
    """Refuse what could run: by its name, and by its first bytes."""
    if not file_type(attachment).opens or content.lstrip().startswith(_PROGRAM_STARTS):
        raise UnreadableError(f"“{file_name(attachment)}” could run as a program, so it can only be saved")

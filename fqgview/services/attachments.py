"""Reading a message's attachments: their bytes, a preview, and a copy to open."""

from functools import lru_cache
from pathlib import Path

from fqgview import limits
from fqgview.mail.message import Message
from fqgview.present.pages.rows import Row, Style, pieces
from fqgview.services.serving import Paths, open_library


def attachment_bytes(paths: Paths, message: Message, number: int) -> bytes:
    """Raises FqgviewError if the mail has gone, or does not hold all of the attachment."""
    from fqgview.mail.decode import mime

    return mime.attachment_content(_raw(paths, message), number, map(Path, message.sources))


def text_preview(paths: Paths, message: Message, number: int) -> list[Row]:
    """The beginning of the file as plain text, whatever markup it holds."""
    from fqgview.mail.decode.charsets import to_text
    from fqgview.present.formatted.code import code_block
    from fqgview.present.formatted.text import FormattedText
    from fqgview.present.pages.rows import text_row
    from fqgview.text.display import printable

    content = attachment_bytes(paths, message, number)
    kept = (
        content
        if len(content) <= limits.PREVIEW_BYTES
        else content[: limits.PREVIEW_BYTES].rpartition(b"\n")[0]
    )
    text = printable(to_text(kept or content[: limits.PREVIEW_BYTES], "")).rstrip()
    rows = list(pieces(text_row(Style.CODE, code_block(FormattedText(text)).text)))
    if len(content) > limits.PREVIEW_BYTES:
        rows.append(Row(Style.NOTE, "This is only the beginning. Save the file to read the rest."))
    return rows


def copy_to_open(paths: Paths, message: Message, number: int, folder: Path) -> Path:
    """Write a copy that only the user can read, and that cannot be run. What could run is refused."""
    from fqgview.mail.attachments import save_attachment
    from fqgview.mail.file_types import file_name, require_openable

    attachment, content = message.attachments[number], attachment_bytes(paths, message, number)
    require_openable(attachment, content)
    file = save_attachment(folder, file_name(attachment), content)
    file.chmod(0o400)  # Its program then says that changes cannot be kept here.
    return file


@lru_cache(maxsize=1)  # A message's pictures are asked for one by one.
def _raw(paths: Paths, message: Message) -> bytes:
    with open_library(paths) as library:
        return library.raw(message)

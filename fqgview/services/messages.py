"""What is done with single messages: showing the source, saving, replying, finding the archive."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fqgview.export.mailfiles import MailFile, incomplete, mbox
from fqgview.graph.model import Post
from fqgview.mail.message import Message
from fqgview.present.pages.message import sent_page, source_page
from fqgview.present.pages.rows import Row
from fqgview.services.attachments import attachment_bytes
from fqgview.services.people import my_addresses
from fqgview.services.serving import Paths, open_library
from fqgview.text.counts import counted

if TYPE_CHECKING:
    from fqgview.export.archive_links import ArchiveLink
    from fqgview.export.replying import Reply


def reply_to(paths: Paths, post: Post, subject: str, quoted: str, to_all: bool) -> "Reply":
    from fqgview.export.replying import reply

    with open_library(paths) as library:
        source = library.raw(post.message) if post.message else b""
        return reply(post, subject, source, quoted, my_addresses(library), to_all=to_all)


def find_archive(paths: Paths, message: Message) -> "ArchiveLink | None":
    from fqgview.export.archive_links import archive_link

    with open_library(paths) as library:
        return archive_link(library.raw(message), message.body, message.message_id)


def save_mail(paths: Paths, messages: Sequence[Message], file: Path, kind: MailFile) -> list[str]:
    """Returns what the file lacks."""
    from fqgview.mail.stores.reader import refuse_to_overwrite_mail

    refuse_to_overwrite_mail(file)
    with open_library(paths) as library:
        sources = [(message, library.raw(message)) for message in messages]
    file.write_bytes(
        sources[0][1] if kind is MailFile.MESSAGE else mbox(sources, for_git=kind is MailFile.PATCHES)
    )
    lacking = len(incomplete(messages))
    return (
        [f"the saved copy of {counted(lacking, 'message')} lacks an attachment's content"] if lacking else []
    )


def message_pages(paths: Paths, message: Message) -> tuple[list[Row], list[Row]]:
    with open_library(paths) as library:
        return sent_page(message), source_page(library.raw(message))


def save_attachment(paths: Paths, message: Message, number: int, folder: Path) -> Path:
    from fqgview.mail import attachments
    from fqgview.mail.file_types import file_name

    content = attachment_bytes(paths, message, number)
    return attachments.save_attachment(folder, file_name(message.attachments[number]), content)

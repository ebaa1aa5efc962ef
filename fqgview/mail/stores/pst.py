"""Outlook .pst and .ost files, through libpff."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fqgview import limits
from fqgview.errors import Problem, UnreadableError
from fqgview.mail.outlook.compose import attachment_name, is_mail, to_mail
from fqgview.mail.outlook.items import TAGS, Item, Tag
from fqgview.mail.source import RawMail

_NODE_TYPE_MASK = 0x1F
_SEARCH_FOLDER = 3  # It only lists mail that lies in other folders.
_OBJECT = 0x0D
_EMBEDDED_MESSAGE = 5


class PstSource:
    """Outlook data files; needs the pst extra."""

    def recognises(self, path: Path, head: bytes) -> bool:
        return head.startswith(b"!BDN") and head[8:10] in (b"SM", b"SO")

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        try:
            import pypff
        except ImportError as error:
            raise UnreadableError(
                "reading Outlook .pst files needs the 'pst' extra: run `pipx inject fqgview libpff-python`, "
                "or `pip install libpff-python` where fqgview is installed"
            ) from error
        with path.open("rb") as stream:
            try:
                file = pypff.open_file_object(stream)
                top = _item(file.message_store.record_sets[0]).binary(Tag.TOP_FOLDER)[-4:]
                yield from _read_tree(file.root_folder, int.from_bytes(top, "little"))
            except OSError as error:
                raise UnreadableError(f"damaged Outlook data file: {_cause(error)}") from error


def _read_tree(root: Any, top: int) -> Iterator[RawMail | Problem]:
    """Folders are named from the one that Outlook shows as the top."""
    pending = [(root, index, "") for index in reversed(range(root.number_of_sub_folders))]
    seen = set()
    while pending:
        parent, index, path = pending.pop()
        try:
            folder = parent.get_sub_folder(index)
            if folder.identifier in seen or folder.identifier & _NODE_TYPE_MASK == _SEARCH_FOLDER:
                continue
            seen.add(folder.identifier)
            path = "" if folder.identifier == top else f"{path}/{folder.name or ''}".strip("/")
            pending += [(folder, index, path) for index in reversed(range(folder.number_of_sub_folders))]
            for index in range(folder.number_of_sub_messages):
                yield from _read_message(folder, index, path)
        except OSError as error:
            yield Problem(path, f"damaged folder: {_cause(error)}")


def _read_message(folder: Any, index: int, path: str) -> Iterator[RawMail | Problem]:
    where = f"{path} message {index + 1}".strip()
    try:
        message = folder.get_sub_message(index)
        item = _item(message.record_sets[0])
        if not is_mail(item):
            return
        recipients = tuple(map(_item, message.recipients.record_sets)) if message.recipients else ()
        attachments = tuple(_attachments(message))
        yield to_mail(Item(item.properties, recipients, attachments), path)
    except OSError as error:
        yield Problem(where, f"damaged message: {_cause(error)}")
    except UnreadableError as error:
        yield Problem(where, str(error))
    else:
        for attachment in attachments:
            if attachment.number(Tag.ATTACHMENT_METHOD) == _EMBEDDED_MESSAGE:
                name = attachment_name(attachment, item.code_page)
                yield Problem(where, f"libpff cannot open the attached message '{name}'; save it as .msg")


def _attachments(message: Any) -> Iterator[Item]:
    size = 0
    for index in range(message.number_of_attachments):
        attachment = _item(message.get_attachment(index).record_sets[0])
        own_size = len(attachment.binary(Tag.ATTACHMENT_DATA))
        if size + own_size > limits.MESSAGE_BYTES:
            yield Item(attachment.properties | {Tag.ATTACHMENT_DATA: (0, b"")}, unread_size=own_size)
        else:
            size += own_size
            yield attachment


def _item(record_set: Any) -> Item:
    return Item(
        {
            entry.entry_type: (entry.value_type, entry.data or b"")
            for entry in record_set.entries
            if entry.entry_type in TAGS and entry.value_type != _OBJECT
        }
    )


def _cause(error: OSError) -> str:
    """libpff reports its whole call stack, as sentences that each begin with a function's name."""
    return str(error).split(". ")[0].rpartition(": ")[2]

"""Outlook .pst and .ost files, through libpff."""

import ctypes
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from fqgview import limits
from fqgview.errors import Problem, UnreadableError
from fqgview.mail.outlook.compose import attachment_name, is_mail, to_mail
from fqgview.mail.outlook.items import Item, Tag, stored_tags
from fqgview.mail.source import RawMail

_NODE_TYPE_MASK = 0x1F
_SEARCH_FOLDER = 3  # It only lists mail that lies in other folders.
_OBJECT = 0x0D
_NAME_ENTRIES = 3
_EMBEDDED_MESSAGE = 5


class PstSource:
    """Outlook data files."""

    def recognises(self, path: Path, head: bytes) -> bool:
        return head.startswith(b"!BDN") and head[8:10] in (b"SM", b"SO")

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        try:
            import pypff
        except ImportError as error:
            raise UnreadableError(
                "reading Outlook .pst files needs libpff: run `pipx inject fqgview libpff-python`, "
                "or `pip install libpff-python` where fqgview is installed"
            ) from error
        with path.open("rb") as stream:
            try:
                file = pypff.open_file_object(stream)
                tags = _tags(file)
                top = _item(file.message_store.record_sets[0], tags).binary(Tag.TOP_FOLDER)[-4:]
                yield from _read_tree(file.root_folder, int.from_bytes(top, "little"), tags)
            except OSError as error:
                raise UnreadableError(f"damaged Outlook data file: {_cause(error)}") from error


def _read_tree(root: Any, top: int, tags: dict[int, Tag]) -> Iterator[RawMail | Problem]:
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
                yield from _read_message(folder, index, path, tags)
        except OSError as error:
            yield Problem(path, f"damaged folder: {_cause(error)}")


def _read_message(folder: Any, index: int, path: str, tags: dict[int, Tag]) -> Iterator[RawMail | Problem]:
    where = f"{path} message {index + 1}".strip()
    try:
        message = folder.get_sub_message(index)
        if not is_mail(_item(message.record_sets[0], tags)):
            return
        items = _MessageItems(tags)
        yield to_mail(items.read(message), path)
    except OSError as error:
        yield Problem(where, f"damaged message: {_cause(error)}")
    except UnreadableError as error:
        yield Problem(where, str(error))
    else:
        for name in items.unopened:
            yield Problem(where, f"libpff cannot open the attached message '{name}'; save it as .msg")


class _MessageItems:
    """Reads a message with those attached to it, and counts their files against the limit."""

    def __init__(self, tags: dict[int, Tag]) -> None:
        self._item = partial(_item, tags=tags)
        self.unopened: list[str] = []
        self._bytes = 0

    def read(self, message: Any, depth: int = 0) -> Item:
        limits.require(depth, limits.MIME_DEPTH // 2, "nested attachments")
        item = self._item(message.record_sets[0])
        recipients = tuple(map(self._item, message.recipients.record_sets)) if message.recipients else ()
        stored = map(message.get_attachment, range(message.number_of_attachments))
        return Item(
            item.properties, recipients, tuple(self._attachment(each, item, depth) for each in stored)
        )

    def _attachment(self, stored: Any, message: Item, depth: int) -> Item:
        attachment = self._item(stored.record_sets[0])
        if attachment.number(Tag.ATTACHMENT_METHOD) == _EMBEDDED_MESSAGE:
            with suppress(OSError, AttributeError):  # Damage, or a build that does not export the function.
                return Item(attachment.properties, embedded=self.read(attached_message(stored), depth + 1))
            self.unopened.append(attachment_name(attachment, message.code_page))
        size = len(attachment.binary(Tag.ATTACHMENT_DATA))
        if self._bytes + size > limits.MESSAGE_BYTES:
            return Item(attachment.properties | {Tag.ATTACHMENT_DATA: (0, b"")}, unread_size=size)
        self._bytes += size
        return attachment


def attached_message(attachment: Any) -> Any:
    """The binding lacks libpff's function for this. Called directly, it makes the message a sub-item."""
    import pypff

    library = ctypes.PyDLL(pypff.__file__)
    if not isinstance(attachment, pypff.attachment):
        raise OSError("not an attachment")
    handle = ctypes.c_void_p.from_address(id(attachment) + object.__basicsize__)  # Its first field.
    message = ctypes.c_void_p()
    if library.libpff_attachment_get_item(handle, ctypes.byref(message), None) != 1:
        raise OSError("the attached message is missing")
    library.libpff_item_free(ctypes.byref(message), None)
    return attachment.get_sub_item(0)


def _tags(file: Any) -> dict[int, Tag]:
    entries = file.name_to_id_map.record_sets[0].entries if file.name_to_id_map else ()
    return stored_tags(
        next((entry.data or b"" for entry in entries if entry.entry_type == _NAME_ENTRIES), b"")
    )


def _item(record_set: Any, tags: dict[int, Tag]) -> Item:
    return Item(
        {
            tags[entry.entry_type]: (entry.value_type, entry.data or b"")
            for entry in record_set.entries
            if entry.entry_type in tags and entry.value_type != _OBJECT
        }
    )


def _cause(error: OSError) -> str:
    """libpff reports its whole call stack, as sentences that each begin with a function's name."""
    return str(error).split(". ")[0].rpartition(": ")[2]

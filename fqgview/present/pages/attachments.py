"""The files that came with a message, as rows at the end of its card."""

from collections.abc import Iterator

from fqgview.mail.file_types import Preview, file_name, file_type, why_not_drawn
from fqgview.mail.message import Attachment, Message, Picture, SpanKind
from fqgview.present.formatted.blocks import PlacedPicture
from fqgview.present.formatted.text import FormattedText, Ink
from fqgview.present.pages.block_rows import block_rows
from fqgview.present.pages.rows import Command, CommandKind, Hotspot, Row, Style, text_row
from fqgview.present.wording import file_size, short_line

_THUMBNAIL = 220, 140


def attachment_rows(post: int, message: Message) -> Iterator[Row]:
    """A picture that is drawn in its place is not listed again, nor a second copy of an invitation."""
    placed = {Picture.parse(span.value).attachment for span in message.spans if span.kind is SpanKind.PICTURE}
    listed: set[tuple[int, int]] = set()
    for number, attachment in enumerate(message.attachments):
        is_drawn = file_type(attachment).preview is Preview.PICTURE and not why_not_drawn(attachment)
        content = attachment.checksum, attachment.size
        is_second_invitation = content in listed and file_name(attachment).endswith(".ics")
        if (is_drawn and number in placed) or is_second_invitation:
            continue
        listed.add(content)
        yield _file_row(post, number, attachment, is_drawn)
        if is_drawn:
            yield from block_rows([_thumbnail(post, number, attachment)])


def _file_row(post: int, number: int, attachment: Attachment, is_drawn: bool) -> Row:
    kind, name = file_type(attachment), short_line(file_name(attachment))
    has_preview = is_drawn or kind.preview is Preview.TEXT
    never_opened = " (this type is never opened)" * (not kind.opens)
    actions = [
        *[("Preview", CommandKind.PREVIEW_ATTACHMENT, "Show it here")] * has_preview,
        *[("Open", CommandKind.OPEN_ATTACHMENT, "Open a copy with the system's program")] * kind.opens,
        ("Save", CommandKind.SAVE_ATTACHMENT, f"Save it in a folder{never_opened}"),
    ]
    text = FormattedText.join(
        [name, "  ", FormattedText.inked(f"{kind.name}, {file_size(attachment.size)}", Ink.REMARK)]
    )
    hotspots = []
    for label, command, tip in actions:
        text = FormattedText.join([text, "   ", FormattedText.inked(label, Ink.ACTION)])
        hotspots.append(
            Hotspot(len(text.text) - len(label), len(text.text), Command(command, post, number), tip)
        )
    row = text_row(Style.ATTACHMENT, text)
    row.hotspots = tuple(hotspots)
    return row


def _thumbnail(post: int, number: int, attachment: Attachment) -> PlacedPicture:
    width, height = attachment.pixels
    scale = min(1, _THUMBNAIL[0] / width, _THUMBNAIL[1] / height) if width and height else 0
    size = (max(1, round(width * scale)), max(1, round(height * scale))) if scale else (_THUMBNAIL[0], 0)
    return PlacedPicture(post, number, short_line(file_name(attachment)), *size)

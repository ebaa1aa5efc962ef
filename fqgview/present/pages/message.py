"""The pages of dialogs: a message as it was sent, its raw source, and what could not be read."""

from collections.abc import Sequence
from email.utils import format_datetime

from fqgview.errors import Problem
from fqgview.mail.message import Message
from fqgview.present.pages.rows import Row, Style, pieces


def header_text(message: Message) -> str:
    fields = {
        "From": str(message.sender or ""),
        "To": ", ".join(map(str, message.to)),
        "Cc": ", ".join(map(str, message.cc)),
        "Bcc": ", ".join(map(str, message.bcc)),
        "Date": format_datetime(message.date) if message.date else "",
        "Subject": message.subject,
        "Stored in": ", ".join(message.sources),
    }
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value)


def problems_page(problems: Sequence[Problem]) -> list[Row]:
    rows = []
    for problem in problems:
        rows += [Row(Style.HEADING, problem.where), *pieces(Row(Style.PROSE, problem.reason, continues=True))]
    return rows or [Row(Style.NOTE, "Everything was read.")]


def sent_page(message: Message) -> list[Row]:
    rows = [Row(Style.QUOTED, header_text(message)), Row(Style.CODE, message.body)]
    if message.unseen:
        rows += [
            Row(Style.HEADING, "Text that a mail client would not show"),
            Row(Style.CODE, message.unseen),
        ]
    return [piece for row in rows for piece in pieces(row)]


def source_page(source: bytes) -> list[Row]:
    return list(pieces(Row(Style.CODE, source.decode(errors="backslashreplace").replace("\r\n", "\n"))))

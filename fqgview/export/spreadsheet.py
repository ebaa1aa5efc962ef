"""A chronology as CSV, in which no mail text is a formula. docs/export.md describes the columns."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import count

from fqgview.export.protocol import Content
from fqgview.mail.message import Person
from fqgview.present.chronology import ChronologyEntry, ChronologyLine, entries, in_date_order
from fqgview.present.selection import GAP, Selection
from fqgview.text.display import printable

_COLUMNS = (
    "date", "utc", "from", "to", "cc", "bcc", "subject", "sentence", "pinned", "note", "recovered",
    "message_id", "quoted_in", "source", "conversation", "number", "time_doubt",
)  # fmt: skip
_LONGEST_CELL = 32_000  # Excel holds 32,767 characters.
# Where a spreadsheet expects semicolons, it also starts a cell after each of those and on each line.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[ \"]*+[=+\-@＝＋－＠])", re.MULTILINE)


class CsvExporter:
    """Spreadsheet: a chronology, with a row for each selected sentence."""

    suffix = "csv"
    content = Content.CHRONOLOGY

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        # Without the byte order mark, Excel takes the text for its own code page.
        yield "\ufeff" + ",".join(_COLUMNS) + "\r\n"
        listed = in_date_order(entry for selection in selections for entry in entries(selection))
        numbers = count(1)
        for entry in listed:
            rows = io.StringIO()
            writer = csv.writer(rows, quoting=csv.QUOTE_ALL)
            writer.writerows(map(_cell, _row(entry, line, next(numbers))) for line in entry.lines or [None])
            yield rows.getvalue()


def _row(entry: ChronologyEntry, line: ChronologyLine | None, number: int) -> list[str]:
    cited, date, utc = entry.citation, entry.citation.date, entry.moment.utc
    quoter = cited.quoted_in
    quoted_in = ", ".join(filter(None, (quoter.short(), quoter.message_id))) if quoter else ""
    return [
        date.isoformat() if date else "",
        f"{utc:%Y-%m-%d %H:%M:%S}" if utc else "",
        str(cited.sender or ""),
        *map(_people, (cited.to, cited.cc, cited.bcc)),
        entry.subject,
        f"{GAP} " * line.is_after_gap + line.sentence.text if line else "",
        "yes" if line and line.pinned else "",
        line.note if line else "",
        ", ".join(filter(None, ("yes", entry.caution))) if cited.recovered else "",
        cited.message_id or "",
        quoted_in,
        "\n".join(cited.on_file.files),
        entry.conversation,
        str(number),
        entry.moment.doubt,
    ]


def _people(people: Iterable[Person]) -> str:
    return "; ".join(map(str, people))


def _cell(text: str) -> str:
    text = _FORMULA.sub("'", printable(text).expandtabs())
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"

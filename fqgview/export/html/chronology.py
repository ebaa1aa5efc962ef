"""A chronology as a table."""

from collections.abc import Iterable, Iterator
from html import escape

from fqgview.export.html.conversation import fields_html, note_html
from fqgview.export.html.formatting import BlockHtml
from fqgview.mail.message import Person
from fqgview.present.chronology import ChronologyEntry, ChronologyLine, entries, in_date_order, overview
from fqgview.present.formatted.formatter import Formatter
from fqgview.present.selection import Selection
from fqgview.present.wording import date_text
from fqgview.text.display import one_line, printable

_HEADINGS = {"Date": 14, "From and to": 29, "What was written": 57}  # With their shares of the width.


def chronology_html(selections: Iterable[Selection], *, on_paper: bool) -> Iterator[str]:
    rows: dict[ChronologyEntry, str] = {}
    for selection in selections:
        formatter, blocks = (
            Formatter(selection.graph),
            BlockHtml(selection, on_paper, selection.annotations.pinned),
        )
        for entry in entries(selection):
            rows[entry] = _row(entry, "".join(_line(line, formatter, blocks) for line in entry.lines))
    listed = in_date_order(rows)
    legend = ' <span class="marked">(highlighted)</span>' * any(
        line.pinned for each in listed for line in each.lines
    )
    headings = "".join(f'<th align="left" width="{share}%">{text}</th>' for text, share in _HEADINGS.items())
    yield (
        f'<h1>Chronology</h1>\n<p class="note">{overview(listed)}{legend}</p>\n'
        f'<table class="chronology" width="100%" cellspacing="0">\n<thead><tr>{headings}</tr></thead>\n'
    )
    yield from (rows[entry] for entry in listed)
    yield "</table>\n"


def _row(entry: ChronologyEntry, lines: str) -> str:
    cited = entry.citation
    day, _, hour = date_text(cited.date).partition(" ")
    when = (
        f'<p>{day}</p><p class="note">{hour}</p>' + '<p class="note"><b>recovered</b></p>' * cited.recovered
    )
    sender = cited.sender or Person("Unknown author", "")
    address = [("From", one_line(sender.address))] if sender.name and sender.address else []
    people = f"<p><b><bdi>{escape(one_line(sender.label))}</bdi></b></p>"
    people += fields_html([*address, *cited.recipients()])
    said = f"<p><b>{escape(one_line(entry.subject))}</b></p>{lines}"
    if entry.caution:
        said += f'<p class="note">This {escape(entry.caution)}.</p>'
    cells = (when, people, said + fields_html(cited.whereabouts()))
    return "<tr>" + "".join(f'<td class="entry" valign="top">{cell}</td>' for cell in cells) + "</tr>\n"


def _line(line: ChronologyLine, formatter: Formatter, blocks: BlockHtml) -> str:
    if line.is_excerpt:
        return f"<pre>{escape(printable(line.sentence.text))}</pre>"
    said = "".join(map(blocks.block, formatter.sentences([line.sentence.index])))
    return said + note_html(line.note)

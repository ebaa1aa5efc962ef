"""A chronology as a table."""

from collections.abc import Iterable, Iterator
from html import escape

from fqgview.export.html.conversation import fields_html, note_html
from fqgview.present.chronology import ChronologyEntry, ChronologyLine, entries, in_date_order, overview
from fqgview.present.citation import date_text
from fqgview.present.selection import Selection
from fqgview.text.display import one_line, printable

_HEADINGS = {"Date": 13, "From and to": 27, "What was written": 60}  # With their shares of the width.


def chronology_html(selections: Iterable[Selection]) -> Iterator[str]:
    listed = in_date_order(entry for selection in selections for entry in entries(selection))
    headings = "".join(f'<th align="left" width="{share}%">{text}</th>' for text, share in _HEADINGS.items())
    yield (
        f'<h1>Chronology</h1>\n<p class="note">{overview(listed)}</p>\n'
        f'<table class="chronology" width="100%" cellspacing="0">\n<thead><tr>{headings}</tr></thead>\n'
    )
    yield from map(_row, listed)
    yield "</table>\n"


def _row(entry: ChronologyEntry) -> str:
    cited = entry.citation
    day, _, hour = date_text(cited.date).partition(" ")
    when = (
        f'<p>{day}</p><p class="note">{hour}</p>' + '<p class="note"><b>recovered</b></p>' * cited.recovered
    )
    sender = escape(one_line(str(cited.sender or "Unknown author")))
    people = f"<p><b><bdi>{sender}</bdi></b></p>{fields_html(cited.recipients())}"
    said = f"<p><b>{escape(one_line(entry.subject))}</b></p>{''.join(map(_line, entry.lines))}"
    if entry.caution:
        said += f'<p class="note">This {escape(entry.caution)}.</p>'
    cells = (when, people, said + fields_html(cited.whereabouts()))
    return "<tr>" + "".join(f'<td class="entry" valign="top">{cell}</td>' for cell in cells) + "</tr>\n"


def _line(line: ChronologyLine) -> str:
    text = escape(printable(line.sentence.text))
    if line.pinned:
        text = f'<span class="pinned">{text}</span> <span class="note">(pinned)</span>'
    said = f"<pre>{text}</pre>" if line.sentence.kind == "code" else f'<p dir="auto">{text}</p>'
    return said + note_html(line.note)

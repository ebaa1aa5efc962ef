"""A chronology as a table."""

from collections.abc import Iterable, Iterator
from html import escape

from fqgview.export.html.conversation import GAP_HTML, fields_html, note_html
from fqgview.export.html.formatting import BlockHtml
from fqgview.mail.message import Person
from fqgview.present.chronology import ChronologyEntry, ChronologyLine, entries, in_date_order, overview
from fqgview.present.formatted.formatter import Formatter
from fqgview.present.selection import Selection
from fqgview.present.wording import date_text
from fqgview.text.display import one_line, printable

_HEADINGS = {"No. and time": 18, "From and to": 28, "What was written": 54}  # With their shares of the width.
_TABLE = '<table class="chronology" width="100%" cellspacing="0">'


def chronology_html(selections: Iterable[Selection], *, on_paper: bool) -> Iterator[str]:
    """The heading, then each row. On paper each is a table of its own, so that pages can end between them."""
    lines: dict[ChronologyEntry, str] = {}
    for selection in selections:
        formatter = Formatter(selection.graph)
        blocks = BlockHtml(selection, on_paper, selection.annotations.pinned)
        for entry in entries(selection):
            lines[entry] = "".join(_line(line, formatter, blocks) for line in entry.lines)
    listed = in_date_order(lines)
    recovered = sum(entry.citation.recovered for entry in listed)
    pinned = sum(line.pinned for entry in listed for line in entry.lines)
    counts = overview(len(listed), recovered, len({entry.conversation for entry in listed}), pinned)
    legend = ' <span class="marked">(highlighted)</span>' * bool(pinned)
    headings = "".join(f'<th align="left" width="{share}%">{text}</th>' for text, share in _HEADINGS.items())
    yield (
        f'<h1>Chronology</h1>\n<p class="note">{counts}{legend} · Times are in UTC</p>\n'
        f"{_TABLE}\n<thead><tr>{headings}</tr></thead>\n{'</table>' * on_paper}"
    )
    for number, entry in enumerate(listed, 1):
        row = _row(number, entry, lines[entry])
        yield f"{_TABLE}{row}</table>" if on_paper else row
    if not on_paper:
        yield "</table>\n"


def _row(number: int, entry: ChronologyEntry, lines: str) -> str:
    cited, (time, doubt) = entry.citation, entry.when()
    day, _, hour = time.partition(" ")
    when = f"<p><b>{number}</b></p><p>{day}{'<br>' * bool(hour)}{hour}</p>"
    when += "".join(
        f'<p class="note"><b>{text}</b></p>' for text in (doubt, "recovered" * cited.recovered) if text
    )
    sender = cited.sender or Person("Unknown author", "")
    address = [("From", one_line(sender.address))] if sender.name and sender.address else []
    people = f"<p><b><bdi>{escape(one_line(sender.label))}</bdi></b></p>"
    people += fields_html([*address, *cited.recipients()])
    said = f"<p><b>{escape(one_line(entry.subject))}</b></p>{lines}"
    if entry.caution:
        said += f'<p class="note">This {escape(entry.caution)}.</p>'
    as_written = [("Dated", date_text(cited.date))] if hour else []
    cells = (when, people, said + fields_html([*as_written, *cited.whereabouts()]))
    sized = zip(cells, _HEADINGS.values(), strict=True)
    return (
        "<tr>"
        + "".join(f'<td class="entry" valign="top" width="{w}%">{c}</td>' for c, w in sized)
        + "</tr>\n"
    )


def _line(line: ChronologyLine, formatter: Formatter, blocks: BlockHtml) -> str:
    if line.is_excerpt:
        said = f"<pre>{escape(printable(line.sentence.text))}</pre>"
    else:
        said = "".join(map(blocks.block, formatter.sentences([line.sentence.index])))
    return GAP_HTML * line.is_after_gap + said + note_html(line.note)

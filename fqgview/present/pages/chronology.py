"""The messages of a chronology as cards."""

from fqgview.present.chronology import ChronologyEntry
from fqgview.present.clocks import Doubt
from fqgview.present.formatted.text import SentenceSpan
from fqgview.present.pages.rows import Destination, Row, Style, card, pieces
from fqgview.present.selection import GAP
from fqgview.present.wording import dotted, short_line, some_names, time_text

# Each pinned sentence of the page goes by this number, since a page of many threads has no others.
PINNED = 0


def chronology_card(entry: ChronologyEntry) -> list[Row]:
    """Who wrote to whom and when, the sentences with their notes, and a click that leads to each."""
    cited = entry.citation
    start = Destination(entry.conversation, entry.anchor)
    author = Row(
        Style.AUTHOR,
        short_line(cited.sender.label if cited.sender else "", 80) or "Unknown author",
        recovered=cited.recovered,
        date=_time(entry),
        warning="recovered from quotes" if cited.recovered else "",
        command=start,
    )
    recipients = some_names(short_line(person.label, 60) for person in (*cited.to, *cited.cc))
    about = dotted(short_line(entry.subject), recipients and f"to {recipients}", entry.caution)
    rows = [Row(Style.NOTE, about, continues=True, command=start)] if about else []
    for line in entry.lines:
        text, place = line.sentence.text, Destination(entry.conversation, line.anchor)
        style = Style.CODE if line.sentence.kind == "code" else Style.PROSE
        spans = (SentenceSpan(0, len(text), PINNED),) if line.pinned else ()
        rows += [Row(Style.NOTE, GAP, command=place)] * line.is_after_gap
        rows += pieces(Row(style, text, spans=spans, command=place))
        if line.note:
            rows += pieces(Row(Style.OWN_NOTE, line.note, command=place))
    return card(author, rows)


def _time(entry: ChronologyEntry) -> str:
    """In the reader's time zone."""
    doubt = entry.moment.doubt
    if doubt in (Doubt.TIME, Doubt.DATE):
        return time_text(entry.citation.date) or doubt
    return dotted(time_text(entry.moment.utc), doubt)

"""The whole conversation: a card for each message, with quotes and asides folded, and the reader's notes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from fqgview.graph.model import Alteration, Graph, Post
from fqgview.mail.message import Message
from fqgview.present.formatted.blocks import CardBlock, FoldedAside, FoldedQuote, Paragraph, ShownBlock
from fqgview.present.formatted.formatter import Formatter
from fqgview.present.formatted.recipients import recipients_text
from fqgview.present.formatted.text import FormattedText, Ink, Inked
from fqgview.present.pages.attachments import attachment_rows
from fqgview.present.pages.block_rows import block_rows
from fqgview.present.pages.message import header_text
from fqgview.present.pages.quotes import changed_stretches, quoted_end, quoted_start
from fqgview.present.pages.rows import (
    Command,
    CommandKind,
    Row,
    Style,
    author_row,
    card,
    pieces,
    text_row,
)
from fqgview.present.wording import (
    author_name,
    authors,
    capitalised,
    dotted,
    new_subject,
    recovery_note,
    short_line,
    some_names,
)
from fqgview.quoting.lines import Zone

_GREETINGS = (Zone.GREETING, Zone.SIGN_OFF)
_UNTOLD_ANSWERS = "announced answers inside this text, which cannot be told apart. Some of it may be theirs."


def thread_cards(graph: Graph) -> list[list[Row]]:
    """For each post, its card."""
    formatter = Formatter(graph)
    return [card(_opening(graph, post), _body(formatter, post)) for post in graph.posts]


class NoteRows:
    """Puts each note under the row where its sentence ends. Rows are made once, so views keep their place."""

    def __init__(self, graph: Graph, notes: Mapping[int, str]) -> None:
        self._notes = {sentence: note for sentence, note in notes.items() if note}
        self._posts = {graph.post_of(graph.sentences[sentence]).index for sentence in self._notes}
        self._rows: dict[int, list[Row]] = {}

    def added_to(self, rows: list[Row]) -> list[Row]:
        if not rows or rows[0].post not in self._posts:
            return rows
        spans = ((span, row) for row in rows for part in (row, *row.folded) for span in part.spans)
        last = {span.sentence: row for span, row in spans if span.sentence in self._notes}
        noted = []
        for row in rows:
            noted.append(row)
            for sentence in (sentence for sentence, its_row in last.items() if its_row is row):
                noted += self._rows_of(sentence, rows[0])
        return noted

    def _rows_of(self, sentence: int, opening: Row) -> list[Row]:
        if sentence not in self._rows:
            note = Row(
                Style.OWN_NOTE, self._notes[sentence], command=Command(CommandKind.EDIT_NOTE, sentence)
            )
            self._rows[sentence] = card(opening, pieces(note))[1:-1]
        return self._rows[sentence]


def _opening(graph: Graph, post: Post) -> Row:
    row = author_row(post)
    if post.parent is not None:
        parent = graph.posts[post.parent]
        verb = "forwarding" if post.index in parent.forwarded_by else "replying to"
        row.note = f"{verb} {author_name(parent)}"
    if post.message:
        row.warning = "encrypted" if post.message.encrypted else ""
        show = Row(
            Style.BUTTON, "Show as sent, or as source", command=Command(CommandKind.SHOW_MESSAGE, post.index)
        )
        row.folded = Row(Style.QUOTED, header_text(post.message)), show
    elif header := header_text(Message(sender=post.author, to=post.to, cc=post.cc, subject=post.subject)):
        row.folded = (Row(Style.QUOTED, header),)
    return row


def _body(formatter: Formatter, post: Post) -> Iterator[Row]:
    graph = formatter.graph
    event = post.message and post.message.invitation
    is_titled = post.message and event and event.title and event.title in post.message.subject
    if not is_titled and (subject := new_subject(graph, post)):
        yield text_row(Style.PROSE, FormattedText.inked(subject, Ink.NAME), continues=True)
    if post.recovered:
        yield from _provenance(graph, post)
    if recipients := recipients_text(graph, post):
        yield text_row(Style.RECIPIENTS, recipients)
    blocks = _with_closing_together(list(formatter.post(post)))
    last_said = max((n for n, block in enumerate(blocks) if isinstance(block, ShownBlock)), default=-1)
    for is_aside, run in groupby(enumerate(blocks), lambda each: isinstance(each[1], FoldedAside)):
        if is_aside:
            yield _aside_row([block for _, block in run if isinstance(block, FoldedAside)])
            continue
        for number, block in run:
            if isinstance(block, FoldedQuote):
                yield _quote_row(graph, block, is_answered_below=number < last_said)
            elif not isinstance(block, FoldedAside):
                yield from block_rows([block])
    if post.message:
        yield from _enclosures(post, post.message)


def _with_closing_together(blocks: list[CardBlock]) -> list[CardBlock]:
    """The sign-off, signature and footer become neighbours, though a quote may stand between them."""
    end = len(blocks)
    while end and isinstance(blocks[end - 1], FoldedAside | FoldedQuote):
        end -= 1
    return [*blocks[:end], *sorted(blocks[end:], key=lambda block: isinstance(block, FoldedQuote))]


def _provenance(graph: Graph, post: Post) -> Iterator[Row]:
    """What the reader should know of a recovered message before believing it."""
    sources = post.forwarded_by or post.quoted_by
    command = Command(CommandKind.GO_TO_POST, sources[0]) if sources else None
    yield Row(Style.NOTE, recovery_note(graph, post), command=command)
    if who := authors(graph, post.may_hold_answers_of):
        yield _caution(f"{who} {_UNTOLD_ANSWERS}")
    if not post.blocks:
        yield Row(Style.NOTE, "This message adds no text.")


def _caution(text: str) -> Row:
    return text_row(Style.NOTE, FormattedText.inked(text, Ink.CAUTION))


def _enclosures(post: Post, message: Message) -> Iterator[Row]:
    if message.encrypted:
        yield Row(Style.NOTE, "This message is encrypted. Open it in your mail client to read it.")
    elif not (post.blocks or message.invitation or message.spans):
        yield Row(Style.NOTE, "This message has no text.")
    yield from (_caution(short_line(capitalised(flaw), 400)) for flaw in message.flaws)
    yield from attachment_rows(post.index, message)


def _aside_row(folds: Sequence[FoldedAside]) -> Row:
    """A few words of courtesy take no more room than a label for them, and say more."""
    asides = [fold.aside for fold in folds]
    labels = [
        short_line(aside.text, 60) if aside.zone in _GREETINGS else aside.zone.value for aside in asides
    ]
    labels += ["picture" for fold in folds if fold.aside.zone in _GREETINGS and len(fold.blocks) > 1]
    blocks = [block for fold in folds for block in fold.blocks]
    return Row(Style.FOLD, note=dotted(*dict.fromkeys(labels)), folded=tuple(_quiet_rows(blocks)))


def _quiet_rows(blocks: Iterable[ShownBlock]) -> Iterator[Row]:
    for block in blocks:
        yield from (
            [text_row(Style.QUOTED, block.text)] if isinstance(block, Paragraph) else block_rows([block])
        )


def _quote_row(graph: Graph, fold: FoldedQuote, *, is_answered_below: bool) -> Row:
    quote = fold.quote
    fragments = [graph.fragments[fragment] for fragment in quote.fragments]
    first = next((fragment for fragment in fragments if (fragment.post,) == quote.posts[:1]), None)
    folded = [row for alteration in quote.alterations for row in _alteration_rows(alteration)]
    folded.append(Row(Style.QUOTED, quote.text.strip("\n")))
    folded += _quiet_rows(fold.pictures)
    if first:
        command = Command(CommandKind.GO_TO_SENTENCE, first.sentences[0])
        folded.append(Row(Style.BUTTON, "Go to where this was written", command=command))
    return Row(
        Style.QUOTE if is_answered_below else Style.FOLD,
        some_names((author_name(graph.posts[post]) for post in quote.posts), most=1) or "Quote",
        note=quoted_end(graph, quote) if is_answered_below else quoted_start(graph, quote),
        warning="wording differs" if quote.alterations else "",
        folded=tuple(folded),
    )


def _alteration_rows(alteration: Alteration) -> Iterator[Row]:
    removed, added = changed_stretches(alteration.original, alteration.quoted)
    for label, text, stretches, ink in (
        ("Original: ", alteration.original or "(nothing like it)", removed, Ink.REMOVED),
        ("As quoted: ", alteration.quoted, added, Ink.ADDED),
    ):
        changes = (Inked(len(label) + start, len(label) + end, ink) for start, end in stretches)
        yield Row(Style.QUOTED, label + text, inks=(Inked(0, len(label), Ink.NAME), *changes))

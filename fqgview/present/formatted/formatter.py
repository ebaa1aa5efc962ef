"""Puts a post, or some sentences, together as blocks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import groupby

from fqgview.graph.model import Aside, BodyRange, Graph, Post, Quote, Said, Sentence
from fqgview.mail.message import BodySpan, SpanKind
from fqgview.present.formatted.blocks import (
    CardBlock,
    FoldedAside,
    FoldedQuote,
    Paragraph,
    ShownBlock,
    code_block,
)
from fqgview.present.formatted.invitations import invitation_table
from fqgview.present.formatted.passages import Passages
from fqgview.present.formatted.pictures import Anchor, Placement, place_pictures
from fqgview.present.formatted.tables import BodyTable, table_around
from fqgview.present.formatted.text import FormattedText, Ink
from fqgview.quoting.lines import Zone
from fqgview.text.patterns import BULLET

_MARKERS_ONLY_IN_LISTS = "o+§"  # In plain text these more often begin a sentence.
_BULLETS = "•◦▪"
_OUTLINE = (SpanKind.HEADING, SpanKind.LIST_ITEM)
_NOTHING = Placement()


class Formatter:
    """Formats the posts and sentences of one conversation."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._passages = Passages(graph)
        self._tables = cache(partial(BodyTable, self._passages))

    def post(self, post: Post) -> Iterator[CardBlock]:
        """All of a post in order: its invitation, its text and pictures, and what is folded."""
        if table := invitation_table(self.graph, post):
            yield table
        run: list[Sentence | Aside] = []
        for table_range, group in groupby(self._anchors(post), self._table_of):
            anchors = list(group)
            parts = [anchor for anchor in anchors if not isinstance(anchor, Quote)]
            if table_range and any(isinstance(part, Sentence) for part in parts):
                yield from self._flush(run)
                yield from self._placement(parts[0]).before
                yield from self._table(table_range, parts)
                for placement in map(self._placement, parts):
                    yield from (*placement.inside, *placement.after)
                continue
            for anchor in anchors:
                placement = self._placement(anchor)
                if placement.before or not isinstance(anchor, Sentence):
                    yield from (*self._flush(run), *placement.before)
                if isinstance(anchor, Sentence):
                    run.append(anchor)
                else:
                    yield self._folded(anchor, placement.inside)
                if placement.after:
                    yield from (*self._flush(run), *placement.after)
        yield from self._flush(run)
        yield from self._pictures.get(post.index, _NOTHING).after

    def sentences(self, sentences: Iterable[int]) -> Iterator[ShownBlock]:
        """Consecutive sentences, or one alone. A part of a table comes with the table's headings."""
        for table, group in groupby((self.graph.sentences[i] for i in sentences), self._table_of):
            run = list(group)
            yield from self._table(table, run) if table else self._text_blocks(run)

    def sentence(self, sentence: Sentence) -> FormattedText:
        """As one stretch of text, wherever it stands."""
        return self._passages.sentence(sentence, [])[0]

    @cached_property
    def _pictures(self) -> dict[BodyRange | int, Placement]:
        return place_pictures(self.graph)

    def _placement(self, anchor: Anchor) -> Placement:
        return self._pictures.get(anchor.source, _NOTHING) if self._pictures and anchor.source else _NOTHING

    def _anchors(self, post: Post) -> Iterator[Anchor]:
        for block in post.blocks:
            if isinstance(block, Said):
                yield from (self.graph.sentences[i] for i in self.graph.fragments[block.fragment].sentences)
            else:
                yield block

    def _table_of(self, anchor: Anchor) -> BodyRange | None:
        return None if isinstance(anchor, Quote) else table_around(self._passages, anchor.source)

    def _table(self, table: BodyRange, parts: Sequence[Sentence | Aside]) -> Iterator[ShownBlock]:
        if self._tables(table).is_drawn and (blocks := self._tables(table).blocks(parts)):
            yield from blocks
        else:
            yield from self._text_blocks(parts)

    def _folded(self, anchor: Aside | Quote, pictures: list[ShownBlock]) -> CardBlock:
        if isinstance(anchor, Quote):
            return FoldedQuote(anchor, tuple(pictures))
        if anchor.zone is Zone.STRUCK:
            return Paragraph(FormattedText.inked(anchor.text.strip(), Ink.STRUCK))
        return FoldedAside(anchor, (Paragraph(self._passages.aside(anchor)), *pictures))

    def _flush(self, run: list[Sentence | Aside]) -> list[ShownBlock]:
        blocks = list(self._text_blocks(run))
        run.clear()
        return blocks

    def _text_blocks(self, parts: Sequence[Sentence | Aside]) -> Iterator[ShownBlock]:
        for kind, group in groupby(parts, lambda part: part.kind if isinstance(part, Sentence) else "aside"):
            run = list(group)
            sentences = [part for part in run if isinstance(part, Sentence)]
            if kind == "code":
                texts = (text for each in sentences for text in (self._code_gap(each), self.sentence(each)))
                yield code_block(FormattedText.join(list(texts)[1:]))
            elif kind == "prose":
                yield from self._paragraphs(sentences)
            else:
                yield from (Paragraph(self._passages.aside(part)) for part in run if isinstance(part, Aside))

    def _code_gap(self, sentence: Sentence) -> str:
        """A fragment's first sentence has no gap of its own."""
        before = self.graph.sentences[sentence.index - 1].source
        if sentence.gap or not (sentence.source and before and before.post == sentence.source.post):
            return sentence.gap if "\n" in sentence.gap else "\n"
        return "\n" * max(
            1, min(2, self._passages.message(before.post).body.count("\n", before.end, sentence.source.start))
        )

    def _paragraphs(self, sentences: list[Sentence]) -> Iterator[Paragraph]:
        """One ends at a line break, at an edge of a heading or a list's item, and with its fragment."""
        opening: Paragraph | None = None
        texts: list[FormattedText | str] = []
        last_outline: list[BodySpan] = []
        for sentence in sentences:
            source, gap = sentence.source, sentence.gap
            spans = [span for span in self._passages.spans(source) if span.kind in _OUTLINE]
            start = source.start if source else 0
            breaks = sorted({span.start for span in spans if span.start > start})
            for at, text in zip([start, *breaks], self._passages.sentence(sentence, breaks), strict=True):
                outline = [span for span in spans if span.start <= at < span.end]
                is_first = (
                    at == start and sentence.index == self.graph.fragments[sentence.fragment].sentences[0]
                )
                if opening and not is_first and "\n" not in gap and outline == last_outline:
                    texts += [gap, text]
                else:
                    if opening:
                        yield replace(opening, text=FormattedText.join(texts))
                    opening = _opening(
                        text, outline, at, continues=bool(opening) and (at > start or gap in (" ", "\n"))
                    )
                    texts = [opening.text]
                last_outline = outline
        if opening:
            yield replace(opening, text=FormattedText.join(texts))


def _opening(text: FormattedText, outline: list[BodySpan], at: int, *, continues: bool) -> Paragraph:
    """The start of a paragraph that stands at this offset of its body, inside these headings and items."""
    heading = next((int(span.value) for span in outline if span.kind is SpanKind.HEADING), 0)
    items = [span for span in outline if span.kind is SpanKind.LIST_ITEM]
    depth = max((int(span.value) for span in items), default=0)
    is_item = any(span.start == at for span in items)
    may_have_marker = is_item or text.text[:1] not in _MARKERS_ONLY_IN_LISTS
    marker = BULLET.match(text.text[:12].lower() if is_item else text.text) if may_have_marker else None
    if marker and is_item and marker[0][1] == " ":
        text = text._replace(text=_BULLETS[(depth - 1) % len(_BULLETS)] + text.text[1:])
    if marker and not heading:
        return Paragraph(text, continues or (is_item and depth > 1), 0, max(depth, 1), marker.end())
    return Paragraph(text, continues, heading, depth)

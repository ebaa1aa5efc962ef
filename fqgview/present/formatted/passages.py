"""Formats the stretches of one conversation's bodies: sentences, asides and the cells of tables."""

import re
from collections import Counter
from collections.abc import Container
from functools import cache

from fqgview.graph.model import Aside, BodyRange, Graph, Post, Quote, Said, Sentence
from fqgview.mail.message import BodySpan, Message, SpanKind
from fqgview.mail.spans import SpanIndex
from fqgview.present.formatted.inline import formatted, spans_in_text, with_short_urls, with_struck_words
from fqgview.present.formatted.text import FormattedText, SentenceSpan

_QUOTE_MARKS = re.compile(r"\n(?:> ?)+")
_NO_MESSAGE = Message()
_TABULAR = (SpanKind.TABLE, SpanKind.TABLE_CELL)


class Passages:
    """Looks up the spans of a graph's messages, and applies them."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._index = cache(lambda post: SpanIndex(self.message(post).spans))
        self._plain_colours = cache(self._find_plain_colours)

    def message(self, post: int) -> Message:
        return self.graph.posts[post].message or _NO_MESSAGE

    def spans(self, source: BodyRange | None) -> list[BodySpan]:
        return self._index(source.post).over(source.start, source.end) if source else []

    def sentence(self, sentence: Sentence, breaks: list[int]) -> list[FormattedText]:
        """The sentence in one part, or in several if it is to be broken at some offsets of its body."""
        text, source = with_struck_words(sentence), sentence.source
        parts = [text]
        if source and (spans := [s for s in self.spans(source) if s.kind is not SpanKind.STRUCK]):
            body = self.message(source.post).body
            plain = self._plain_colours(self.graph.fragments[sentence.fragment].post)
            ranges = list(zip([source.start, *breaks], [*breaks, source.end], strict=True))
            if breaks:
                parts = [self.stretch(BodyRange(source.post, *each), one_line=True) for each in ranges]
            else:
                parts = [formatted(text, spans_in_text(text.text, body, *ranges[0], spans), plain)]
        if sentence.kind == "prose":
            parts = list(map(with_short_urls, parts))
        return [part._replace(spans=(SentenceSpan(0, len(part.text), sentence.index),)) for part in parts]

    def aside(self, aside: Aside) -> FormattedText:
        plain = self._plain_colours(aside.source.post) if aside.source and self.spans(aside.source) else ()
        return self._applied(aside.text.strip("\n"), aside.source, plain)

    def stretch(self, source: BodyRange, *, one_line: bool = False) -> FormattedText:
        """A range of an HTML body, without its quote marks."""
        text = _QUOTE_MARKS.sub("\n", self.message(source.post).body[source.start : source.end])
        return self._applied(" ".join(text.split()) if one_line else text.strip(), source)

    def _applied(self, text: str, source: BodyRange | None, plain: Container[str] = ()) -> FormattedText:
        if not (source and (spans := [span for span in self.spans(source) if span.kind not in _TABULAR])):
            return FormattedText(text)
        moved = spans_in_text(text, self.message(source.post).body, source.start, source.end, spans)
        return formatted(FormattedText(text), moved, plain)

    def _find_plain_colours(self, index: int) -> set[str]:
        """A colour that all of a message is written in, like Outlook's blue, sets nothing apart."""
        post = self.graph.posts[index]
        if _answers_inline(post):
            return set()
        covered: Counter[str] = Counter()
        total = 0
        for fragment in post.fragments:
            for sentence in self.graph.fragments[fragment].sentences:
                if source := self.graph.sentences[sentence].source:
                    total += source.end - source.start
                    for span in self.spans(source):
                        if span.kind is SpanKind.COLOUR:
                            covered[span.value] += min(span.end, source.end) - max(span.start, source.start)
        return {colour for colour, length in covered.items() if length > 0.9 * total}


def _answers_inline(post: Post) -> bool:
    kinds = [type(block) for block in post.blocks]
    return Quote in kinds and Said in kinds[kinds.index(Quote) :]

"""Makes a graph in which what the user withholds is nowhere, and in which all else keeps its number."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from fqgview.graph.model import Aside, Block, BodyRange, Graph, Post, Quote, Sentence
from fqgview.mail.message import Attachment, BodySpan, Message, Picture, SpanKind
from fqgview.text.words import words
from fqgview.userdata.anchors import PHRASE_WORDS, phrase_hashes, word_count
from fqgview.userdata.annotations import Annotations
from fqgview.userdata.model import WITHHELD_KINDS

WITHHELD = "[withheld]"

_WITHHELD_FILE = Attachment(WITHHELD, "application/octet-stream", 0)
_AROUND_TEXT = (SpanKind.TABLE, SpanKind.PREFORMATTED)  # These spans say nothing of the words inside them.


def without_withheld(graph: Graph, annotations: Annotations) -> Graph:
    """With "[withheld]" for each such sentence, and in the quotes, bodies and subjects that repeat one.

    Of a withheld message the people, the date and the subject stay.
    """
    if not (annotations.withheld or any(mark.kind in WITHHELD_KINDS for mark in annotations.places)):
        return graph
    return _Redaction(graph, annotations).graph()


def holding_withheld(graph: Graph, annotations: Annotations) -> set[str]:
    """The keys of the messages whose own source has any of it."""

    def telling(message: Message) -> object:
        return message.subject, message.body, message.attachments, message.invitation

    pairs = zip(graph.posts, without_withheld(graph, annotations).posts, strict=True)
    messages = ((old.message, new.message) for old, new in pairs if old.message and new.message)
    return {old.key for old, new in messages if telling(old) != telling(new)}


class Secrets:
    """Tells whether a text that is no sentence, such as a subject or a signature, repeats withheld words."""

    def __init__(self, graph: Graph, annotations: Annotations) -> None:
        secrets = [words(graph.sentences[index].text) for index in annotations.withheld]
        self._phrases = {hash for said in secrets for hash, _ in phrase_hashes(said)}
        # The conversation may have only a part of what a mark withholds.
        marks = (mark for mark in annotations.places if mark.kind in WITHHELD_KINDS)
        self._phrases.update(hash for mark in marks for hash in mark.value.split())
        self._short = {f" {' '.join(said)} " for said in secrets if 0 < word_count(said) < PHRASE_WORDS}

    def are_in(self, text: str) -> bool:
        said = words(text)
        spaced = f" {' '.join(said)} "
        # A sentence of one word counts only where it is the whole text.
        has_short = spaced in self._short or any(s in spaced for s in self._short if " " in s.strip())
        return has_short or any(hash in self._phrases for hash, _ in phrase_hashes(said))

    def unless_secret(self, text: str) -> str:
        return WITHHELD if self.are_in(text) else text


class _Cut(NamedTuple):
    start: int
    end: int
    text: str  # What stands there instead.


class _Body:
    """A message's body with some ranges replaced."""

    def __init__(self, body: str, cuts: Iterable[_Cut]) -> None:
        self._cuts: list[_Cut] = []
        for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end)):
            if self._cuts and cut.start < (last := self._cuts[-1]).end:
                self._cuts[-1] = last._replace(end=max(last.end, cut.end))
            else:
                self._cuts.append(cut)
        self._shifts = [0, *accumulate(len(text) - (end - start) for start, end, text in self._cuts)]
        kept_from = [0, *(cut.end for cut in self._cuts)]
        pieces = (
            body[begin : cut.start] + cut.text for begin, cut in zip(kept_from, self._cuts, strict=False)
        )
        self.text = "".join(pieces) + body[kept_from[-1] :]

    def moved(self, offset: int) -> int:
        """One inside a cut goes to the start of what stands there."""
        passed = bisect_right(self._cuts, offset, key=lambda cut: cut.end)
        following = self._cuts[passed].start if passed < len(self._cuts) else offset
        return min(offset, following) + self._shifts[passed]

    def spans(self, spans: Iterable[BodySpan]) -> tuple[BodySpan, ...]:
        """Without those in a cut, since a link's target or a picture may say what the words did."""
        return tuple(
            replace(span, start=self.moved(span.start), end=self.moved(span.end))
            for span in spans
            if span.kind in _AROUND_TEXT or not self._is_cut(span)
        )

    def _is_cut(self, span: BodySpan) -> bool:
        if span.start == span.end:
            return any(cut.start <= span.start <= cut.end for cut in self._cuts)
        return any(cut.start < span.end and span.start < cut.end for cut in self._cuts)


class _Redaction:
    def __init__(self, graph: Graph, annotations: Annotations) -> None:
        self._graph, self._sentences, self._posts = graph, annotations.withheld, annotations.withheld_posts
        self._fragments = {graph.sentences[index].fragment for index in self._sentences}
        self._secrets = Secrets(graph, annotations)
        messages = filter(None, (graph.posts[post].message for post in self._posts))
        self._files = {(file.size, file.checksum) for message in messages for file in message.attachments}
        cuts = defaultdict(list)
        for post, cut in self._cuts():
            cuts[post].append(cut)
        self._bodies = {p.index: _Body(p.message.body, cuts[p.index]) for p in graph.posts if p.message}

    def graph(self) -> Graph:
        return replace(
            self._graph,
            subject=self._secrets.unless_secret(self._graph.subject),
            posts=tuple(map(self._post, self._graph.posts)),
            sentences=tuple(map(self._sentence, self._graph.sentences)),
        )

    def _is_secret(self, post: Post, block: Block) -> bool:
        match block:
            case Aside():
                return post.index in self._posts or self._secrets.are_in(block.text)
            case Quote():
                is_traced = self._fragments.intersection(block.fragments) or self._posts & {*block.posts}
                return bool(is_traced) or post.index in self._posts or self._secrets.are_in(block.text)
        return False

    def _cuts(self) -> Iterator[tuple[int, _Cut]]:
        """By post, the ranges of its body that go. In a quote, recovered sentences that are shown stay."""
        shown: dict[int, list[BodyRange]] = defaultdict(list)
        for sentence in self._graph.sentences:
            if (source := sentence.source) and sentence.index in self._sentences:
                yield source.post, _Cut(source.start, source.end, WITHHELD)
            elif source:
                shown[source.post].append(source)
        for post in self._graph.posts:
            if post.message and post.index in self._posts:
                whole = BodyRange(post.index, 0, len(post.message.body))
                yield from ((post.index, cut) for cut in _cuts_around(whole, shown[post.index]))
            for block in post.blocks:
                if isinstance(block, Aside | Quote) and block.source and self._is_secret(post, block):
                    at = block.source.post
                    yield from ((at, cut) for cut in _cuts_around(block.source, shown[at]))

    def _moved(self, source: BodyRange | None) -> BodyRange | None:
        if source is None:
            return None
        body = self._bodies[source.post]
        return BodyRange(source.post, body.moved(source.start), body.moved(source.end))

    def _sentence(self, sentence: Sentence) -> Sentence:
        if sentence.index in self._sentences:
            return replace(sentence, text=WITHHELD, kind="prose", source=None, struck=())
        struck = tuple(replace(each, text=self._secrets.unless_secret(each.text)) for each in sentence.struck)
        return replace(sentence, source=self._moved(sentence.source), struck=struck)

    def _post(self, post: Post) -> Post:
        return replace(
            post,
            message=post.message and self._message(post.index, post.message),
            blocks=tuple(self._block(post, block) for block in post.blocks),
            subject=self._secrets.unless_secret(post.subject),
        )

    def _block(self, post: Post, block: Block) -> Block:
        if not isinstance(block, Aside | Quote):
            return block
        if not self._is_secret(post, block):
            return replace(block, source=self._moved(block.source))
        if isinstance(block, Aside):
            return replace(block, text=WITHHELD, source=None)
        quoted = (
            index for fragment in block.fragments for index in self._graph.fragments[fragment].sentences
        )
        text = " ".join(self._sentence(self._graph.sentences[index]).text for index in quoted)
        return replace(block, text=text or WITHHELD, alterations=(), source=self._moved(block.source))

    def _message(self, post: int, message: Message) -> Message:
        is_whole, body = post in self._posts, self._bodies[post]
        files = (_WITHHELD_FILE if (f.size, f.checksum) in self._files else f for f in message.attachments)
        message = replace(message, attachments=tuple(files))
        is_event_secret = is_whole or self._secrets.are_in(repr(message.invitation))
        return replace(
            message,
            subject=self._secrets.unless_secret(message.subject),
            body=body.text,
            spans=body.spans(span for span in message.spans if not _shows_withheld_file(message, span)),
            unseen="",
            invitation=None if is_event_secret else message.invitation,
            flaws=() if is_whole else message.flaws,  # They may name a file.
        )


def _shows_withheld_file(message: Message, span: BodySpan) -> bool:
    number = Picture.parse(span.value).attachment if span.kind is SpanKind.PICTURE else None
    return number is not None and message.attachments[number] is _WITHHELD_FILE


def _cuts_around(whole: BodyRange, kept: Sequence[BodyRange]) -> Iterator[_Cut]:
    """All of a range but the kept ones."""
    position = whole.start
    for source in sorted(kept, key=lambda source: source.start):
        if source.end > position and source.start < whole.end:
            if source.start > position:
                yield _Cut(position, source.start, "\n")
            position = source.end
    if position < whole.end:
        yield _Cut(position, whole.end, WITHHELD if position == whole.start else "\n")

"""Carries a body's emphasis, colours and links over to the text that was cut from it."""

from collections.abc import Container, Sequence

from fqgview.graph.model import Sentence
from fqgview.mail.message import BodySpan, SpanKind
from fqgview.mail.spans import Alignment
from fqgview.present.formatted.text import FormattedText, Ink, Inked
from fqgview.present.links import Link, disguised_site, find_links, safe_target
from fqgview.present.palette import has_hue

_INKS = {
    SpanKind.BOLD: Ink.BOLD,
    SpanKind.HEADING: Ink.BOLD,
    SpanKind.ITALIC: Ink.ITALIC,
    SpanKind.UNDERLINE: Ink.UNDERLINE,
    SpanKind.STRUCK: Ink.STRUCK,
    SpanKind.MONOSPACE: Ink.MONOSPACE,
    SpanKind.SUPERSCRIPT: Ink.SUPERSCRIPT,
    SpanKind.SUBSCRIPT: Ink.SUBSCRIPT,
}
_COLOURED_INKS = {SpanKind.COLOUR: Ink.COLOURED, SpanKind.HIGHLIGHT: Ink.MARKER_PEN}
_LONGEST_URL, _SHORT_URL = 200, 70


def with_struck_words(sentence: Sentence) -> FormattedText:
    """The sentence's text with its struck words put back."""
    parts: list[FormattedText | str] = []
    text, position = sentence.text, 0
    for struck in sentence.struck:
        at = struck.offset
        words = struck.text if sentence.kind == "code" else " ".join(struck.text.split())
        before = " " if text[at - 1 : at].strip() else ""
        after = " " if text[at : at + 1].isalnum() else ""
        parts += [text[position:at] + before, FormattedText.inked(words, Ink.STRUCK), after]
        position = at
    return FormattedText.join([*parts, text[position:]]) if parts else FormattedText(text)


def spans_in_text(text: str, body: str, start: int, end: int, spans: Sequence[BodySpan]) -> list[BodySpan]:
    """The spans of `body[start:end]` as ranges of the text that was cut from there."""
    alignment = Alignment(text, body, start, end)
    places = ((alignment.in_text(span.start, span.end), span) for span in spans)
    return [BodySpan(*place, span.kind, span.value) for place, span in places if place]


def formatted(text: FormattedText, spans: Sequence[BodySpan], plain_colours: Container[str]) -> FormattedText:
    """The text under these spans of it. A link keeps its words, and loses the target spelled after them."""
    inks = [Inked(span.start, span.end, _INKS[span.kind]) for span in spans if span.kind in _INKS]
    inks += (
        Inked(span.start, span.end, _COLOURED_INKS[span.kind], span.value)
        for span in spans
        if span.kind in _COLOURED_INKS and has_hue(span.value) and span.value not in plain_colours
    )
    links = (Link(s.start, s.end, safe_target(s.value)) for s in spans if s.kind is SpanKind.LINK)
    text = FormattedText(text.text, (*text.inks, *inks), tuple(link for link in links if link.target))
    return _with_warnings(_without_targets(text, spans))


def _without_targets(text: FormattedText, spans: Sequence[BodySpan]) -> FormattedText:
    targets = [span for span in spans if span.kind is SpanKind.LINK_TARGET]
    if targets and targets[0].end - targets[0].start == len(text.text):  # Cut off from its words.
        return FormattedText("↗", links=tuple(Link(0, 1, url.target) for url in find_links(text.text)[:1]))
    starts = (span.start - (text.text[span.start - 1 : span.start] == " ") for span in targets)
    return _edited(
        text, [(start, span.end, FormattedText()) for start, span in zip(starts, targets, strict=True)]
    )


def _with_warnings(text: FormattedText) -> FormattedText:
    """Neighbours with one target are one link, or its words could be split to hide the site they name."""
    links: list[Link] = []
    for link in text.links:
        if links and links[-1].target == link.target and link.start <= links[-1].end:
            link = link._replace(start=links.pop().start)
        links.append(link)
    edits = []
    for link in links:
        if site := disguised_site(text.text[link.start : link.end], link.target):
            warning = FormattedText.inked(f"[leads to {site}]", Ink.CAUTION)
            edits.append((link.end, link.end, FormattedText.join([" ", warning])))
    return _edited(text._replace(links=tuple(links)), edits)


def linked(words: str, target: str) -> FormattedText:
    return formatted(FormattedText(words), [BodySpan(0, len(words), SpanKind.LINK, target)], ())


def with_short_urls(text: FormattedText) -> FormattedText:
    """A URL that would fill several lines shows only its beginning. Pointing and copying give all of it."""
    if len(text.text) <= _LONGEST_URL or "://" not in text.text:
        return text
    edits = []
    for url in find_links(text.text):
        if url.end - url.start > _LONGEST_URL and not any(
            link.start < url.end and url.start < link.end for link in text.links
        ):
            start = url.target[: max(_SHORT_URL, url.target.find("/", len("https://")) + 1)]
            if len(start) < _LONGEST_URL and "/" in start[len("https://") :]:  # The host is shown whole.
                short = FormattedText(start + "…", links=(Link(0, len(start) + 1, url.target),))
                edits.append((url.start, url.end, short))
    return _edited(text, edits)


def _edited(text: FormattedText, edits: list[tuple[int, int, FormattedText]]) -> FormattedText:
    """Each edit replaces a range."""
    if not edits:
        return text
    kept, position = [], 0
    for start, end, _ in edits:
        kept.append((position, max(position, start)))
        position = max(position, end)
    *parts, rest = text.cut([*kept, (position, len(text.text))])
    return FormattedText.join(
        [*(each for part, edit in zip(parts, edits, strict=True) for each in (part, edit[2])), rest]
    )

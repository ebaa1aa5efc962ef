"""Decides where each picture of a conversation stands: in a card's text, in a signature or in a quote."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from fqgview.graph.model import Aside, BodyRange, Graph, Quote, Said, Sentence
from fqgview.mail.file_types import file_name, why_not_drawn
from fqgview.mail.images import LOGO_PIXELS, shown_size
from fqgview.mail.message import Message, Picture, SpanKind
from fqgview.present.formatted.blocks import Paragraph, PlacedPicture, ShownBlock
from fqgview.present.formatted.inline import linked
from fqgview.present.formatted.text import FormattedText, Ink, Inked
from fqgview.present.links import safe_target, site_of
from fqgview.quoting.lines import BOILERPLATE, Zone
from fqgview.text.display import one_line

Anchor = Sentence | Aside | Quote

_HOLDS_LOGOS = {Zone.SIGN_OFF, Zone.SIGNATURE, *BOILERPLATE}
_BLANK = re.compile(r"[>\s]*+")
_ICON_PIXELS = 10_000  # Just above a signature, anything larger may be a small screenshot.


@dataclass
class Placement:
    """The pictures around a sentence, an aside or a quote."""

    before: list[ShownBlock] = field(default_factory=list)
    inside: list[ShownBlock] = field(default_factory=list)  # Folded with it.
    after: list[ShownBlock] = field(default_factory=list)


def place_pictures(graph: Graph) -> dict[BodyRange | int, Placement]:
    """By the source of what they stand at; or by the post, if that has no text at all."""
    placements: dict[BodyRange | int, Placement] = defaultdict(Placement)
    own: dict[int, list[tuple[BodyRange, Anchor]]] = defaultdict(list)
    recovered: dict[int, list[tuple[BodyRange, Anchor]]] = defaultdict(list)
    for post in graph.posts:
        for block in post.blocks:
            sentences = graph.fragments[block.fragment].sentences if isinstance(block, Said) else ()
            for anchor in [graph.sentences[i] for i in sentences] if isinstance(block, Said) else [block]:
                if anchor.source:
                    (own if post.message else recovered)[anchor.source.post].append((anchor.source, anchor))
    for post in graph.posts:
        if message := post.message:
            spans = [span for span in message.spans if span.kind is SpanKind.PICTURE]
            written, quoted = _Anchors(own[post.index]), _Anchors(recovered[post.index] if spans else [])
            links = {s.start: s.value for s in message.spans if s.start == s.end and s.kind is SpanKind.LINK}
            for span in spans:
                picture = Picture.parse(span.value)
                home = _home(message.body, span.start, _area(message, picture), written, quoted, placements)
                blocks = placements[post.index].after if home is None else home
                blocks += _blocks(post.index, message, picture, safe_target(links.get(span.start, "")))
    return dict(placements)


def _blocks(post: int, message: Message, picture: Picture, link: str) -> Iterator[ShownBlock]:
    """The picture, or a line that stands for one that is not drawn."""
    description = one_line(picture.description)
    if picture.attachment is None:
        # A small one that its writer did not describe is a spacer or an ornament.
        if description or link or not 0 < max(picture.width, picture.height) <= 48:
            yield _stand_in(description, "not in the mail", link)
        return
    attachment = message.attachments[picture.attachment]
    description = description or one_line(file_name(attachment))
    if reason := why_not_drawn(attachment):
        yield _stand_in(description, reason, link)
        return
    yield PlacedPicture(post, picture.attachment, description, *_size(message, picture))
    if link:  # A click on the picture shows it, so its link needs words.
        yield Paragraph(linked(site_of(link) or "link", link), continues=True)


def _stand_in(description: str, reason: str, link: str) -> Paragraph:
    words = f"Picture: {description}" if description else "Picture"
    text = FormattedText.join(["[", linked(words, link) if link else words, f" ({reason})]"])
    return Paragraph(text._replace(inks=(Inked(0, len(text.text), Ink.REMARK), *text.inks)))


def _size(message: Message, picture: Picture) -> tuple[int, int]:
    return shown_size(
        picture, (0, 0) if picture.attachment is None else message.attachments[picture.attachment].pixels
    )


def _area(message: Message, picture: Picture) -> float:
    """In pixels. Where it is not known, a remote picture counts as a logo, and a file by its bytes."""
    width, height = _size(message, picture)
    if width or height:
        return (width or height) * (height or width / 2)
    return LOGO_PIXELS if picture.attachment is None else 2 * message.attachments[picture.attachment].size


class _Anchors:
    """What stands in one body, in order."""

    def __init__(self, anchors: list[tuple[BodyRange, Anchor]]) -> None:
        self._anchors = sorted(anchors, key=lambda pair: pair[0].start)

    def around(self, offset: int) -> tuple[tuple[BodyRange, Anchor] | None, tuple[BodyRange, Anchor] | None]:
        """The last that starts before the offset, and the next."""
        at = bisect_right(self._anchors, offset - 1, key=lambda pair: pair[0].start)
        return self._anchors[at - 1] if at else None, self._anchors[at] if at < len(self._anchors) else None


def _home(
    body: str,
    offset: int,
    area: float,
    written: _Anchors,
    quoted: _Anchors,
    placements: dict[BodyRange | int, Placement],
) -> list[ShownBlock] | None:
    """The list that a picture at this offset belongs in."""
    above, below = written.around(offset)
    quotes = [pair[0] for pair in (above, below) if pair and isinstance(pair[1], Quote)]
    if above and above[0] in quotes:
        # Outlook's history has no quote marks, and goes on to the end.
        is_quoted = offset < above[0].end or _is_marked(body, offset) or not _is_marked(body, above[0].end)
    else:
        is_quoted = bool(quotes) and _is_marked(body, offset)
    if is_quoted:
        above, below = quoted.around(offset)
        above = (
            above
            if above and (offset < above[0].end or _BLANK.fullmatch(body, above[0].end, offset))
            else None
        )
        below = below if below and _BLANK.fullmatch(body, offset, below[0].start) else None
        if not (above or below):
            return placements[quotes[0]].inside
    for source, anchor in filter(None, (above, below)) if area <= LOGO_PIXELS else ():
        is_begun = source.start < offset
        if isinstance(anchor, Aside) and anchor.zone in _HOLDS_LOGOS:
            leads_it = area <= _ICON_PIXELS or "\n" not in body[offset : source.start]
            if is_begun or (leads_it and anchor.zone is Zone.SIGNATURE):
                return placements[source].inside
    if above:
        return placements[above[0]].after
    return placements[below[0]].before if below else None


def _is_marked(body: str, offset: int) -> bool:
    return body.startswith(">", body.rfind("\n", 0, offset) + 1)

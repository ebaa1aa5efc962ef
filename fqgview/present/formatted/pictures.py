"""Decides where each picture of a conversation stands: in a card's text, in a signature or in a quote."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from fqgview.graph.model import Aside, BodyRange, Graph, Quote, Said, Sentence
from fqgview.mail.file_types import file_name, why_not_drawn
from fqgview.mail.message import Message, Picture, SpanKind
from fqgview.present.formatted.blocks import Paragraph, PlacedPicture, ShownBlock
from fqgview.present.formatted.text import FormattedText
from fqgview.present.pages.marks import Ink
from fqgview.quoting.zones.model import BOILERPLATE, Zone
from fqgview.text.display import one_line

Anchor = Sentence | Aside | Quote

_HOLDS_LOGOS = {Zone.SIGN_OFF, Zone.SIGNATURE, *BOILERPLATE}
_LOGO_PIXELS = 60_000  # As 300 by 200, or a banner of 600 by 100.
_LOGO_BYTES = 30_000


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
            for span in spans:
                picture = Picture.parse(span.value)
                home = _home(
                    message.body, span.start, _is_logo(message, picture), written, quoted, placements
                )
                blocks = placements[post.index].after if home is None else home
                for shown in _blocks(post.index, message, picture):
                    if not (isinstance(shown, Paragraph) and shown in blocks[-1:]):
                        blocks.append(shown)
    return dict(placements)


def _blocks(post: int, message: Message, picture: Picture) -> Iterator[ShownBlock]:
    """The picture, or a line that stands for one that is not drawn."""
    description = one_line(picture.description)
    if picture.attachment is None:
        # A small one that its writer did not describe is a spacer or an ornament.
        if description or not 0 < max(picture.width, picture.height) <= 48:
            yield _stand_in(description, "not in the mail")
        return
    attachment = message.attachments[picture.attachment]
    description = description or one_line(file_name(attachment))
    if reason := why_not_drawn(attachment):
        yield _stand_in(description, reason)
    else:
        yield PlacedPicture(post, picture.attachment, description, *_size(message, picture))


def _stand_in(description: str, reason: str) -> Paragraph:
    return Paragraph(
        FormattedText.inked(f"[Picture{f': {description}' * bool(description)} ({reason})]", Ink.REMARK)
    )


def _size(message: Message, picture: Picture) -> tuple[int, int]:
    """As the writer set it, but in the picture's own proportions."""
    if picture.attachment is None or not all(real := message.attachments[picture.attachment].pixels):
        return picture.width, picture.height
    scale = picture.width / real[0] or picture.height / real[1] or 1
    return max(1, round(real[0] * scale)), max(1, round(real[1] * scale))


def _is_logo(message: Message, picture: Picture) -> bool:
    width, height = _size(message, picture)
    if width or height:
        return (width or height) * (height or width / 2) <= _LOGO_PIXELS
    return picture.attachment is None or message.attachments[picture.attachment].size <= _LOGO_BYTES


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
    is_logo: bool,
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
        above = above if above and not body[above[0].end : offset].strip("> \t\n") else None
        below = below if below and not body[offset : below[0].start].strip("> \t\n") else None
        if not (above or below):
            return placements[quotes[0]].inside
    for source, anchor in filter(None, (above, below)) if is_logo else ():
        is_begun = source.start < offset
        if isinstance(anchor, Aside) and anchor.zone in _HOLDS_LOGOS:
            is_on_its_line = "\n" not in body[offset : source.start]
            if is_begun or (is_on_its_line and anchor.zone is not Zone.SIGN_OFF):
                return placements[source].inside
    if above:
        return placements[above[0]].after
    return placements[below[0]].before if below else None


def _is_marked(body: str, offset: int) -> bool:
    return body.startswith(">", body.rfind("\n", 0, offset) + 1)

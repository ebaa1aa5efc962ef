"""Draws what a row says: a node's card, a count's label or a topic's heading. Each row's top is at y = 0."""

from typing import NamedTuple

from fqgview.analysis.model import Verdict
from fqgview.graph.model import Post
from fqgview.present.graph import labels
from fqgview.present.graph.choice import Landmark
from fqgview.present.graph.model import GraphOutline
from fqgview.present.graph.rows import CountRow, NodeRow, TopicRow, is_closer
from fqgview.present.graph.shapes import BoxShape, LineShape, Shape, TextRun, TextShape
from fqgview.present.graph.style import GraphStyle
from fqgview.present.wording import short_line
from fqgview.text.counts import counted

_TITLE_LINES = 3


class _Tag(NamedTuple):
    """A word in a rounded box."""

    text: str
    fill: str = ""  # Empty for an outline.


class CardTypesetter:
    """Turns the contents of an outline's rows into shapes, between a left and a right edge."""

    def __init__(self, outline: GraphOutline, style: GraphStyle) -> None:
        self._outline, self._style, self._face, self._palette = outline, style, style.face, style.palette
        self._margin = style.em(0.15)  # Above and below a card.
        self._padding = style.em(0.2)  # Inside it.
        self._inset = style.em(0.5)
        self.count_height = 2 * style.em(0.72)
        self.heading_height = style.em(1.7)
        self.node_middle = self._margin + self._padding + style.face.line / 2  # Of its first line.

    def node_height(self, lines: int) -> int:
        return lines * self._face.line + 2 * (self._margin + self._padding)

    def card(self, left: float, right: float, height: float) -> BoxShape:
        return BoxShape(left, self._margin, right - left, height - 2 * self._margin, self._style.em(0.4))

    def more_label(self, node: NodeRow) -> str:
        """What stands at the end of a post that has further fragments to open, or has had them opened."""
        if node.more and node.fragment is not None:
            return f"+{node.more}"
        return "less" if node.is_last and node.post in self._outline.state.spread else ""

    def more_width(self, node: NodeRow) -> float:
        """Of the corner of the card that this label takes."""
        label = self.more_label(node)
        return self._face.width(label, small=True) + 2 * self._inset if label else 0

    def lines(self, node: NodeRow, left: float, right: float, most_lines: int) -> list[list[TextRun]]:
        """A node's text in lines: any subject, then the author and the sentence."""
        room = right - left - 2 * self._inset
        indent = sum(map(self._tag_width, self._tags(node)))
        reserve = max(0, self.more_width(node) - self._inset)
        title, said = self._title(node), self._said(node, with_context=most_lines > 1)
        if not title or not said or most_lines == 1:
            return self._face.wrap(title or said, room, most_lines, indent=indent, reserve=reserve)
        return [
            *self._face.wrap(title, room, _TITLE_LINES, indent=indent),
            *self._face.wrap(said, room, most_lines, reserve=reserve),
        ]

    def node(self, node: NodeRow, left: float, right: float, lines: list[list[TextRun]]) -> list[Shape]:
        style, palette = self._style, self._palette
        card = self.card(left, right, self.node_height(len(lines)))
        recovered = self._outline.graph.posts[node.post].recovered
        shapes: list[Shape] = []
        if self._outline.in_summary(node):
            shapes.append(card._replace(fill=palette.highlight, opacity=0.55))
        else:
            shapes.append(card._replace(fill=palette.line, opacity=0.1))
        if recovered:
            shapes.append(card._replace(stroke=palette.line, dashed=True))
        x, middle = left + self._inset, self.node_middle
        for tag in self._tags(node):
            shapes += self._tag(tag, x, middle)
            x += self._tag_width(tag)
        for line in lines:
            shapes.append(TextShape(x, style.baseline(middle), tuple(line)))
            x, middle = left + self._inset, middle + self._face.line
        if label := self.more_label(node):
            x, y = right - self.more_width(node) + self._inset, style.baseline(middle - self._face.line)
            shapes.append(TextShape(x, y, (TextRun(label, palette.muted),), small=True))
        return shapes

    def count(self, count: CountRow, left: float, right: float) -> list[Shape]:
        middle, left = self.count_height / 2, left + self._inset
        shapes: list[Shape] = []
        if is_closer(count):
            shapes.append(self._chevron(left, middle, is_open=True))
            left += self._style.em(0.9)
        for tag in self._new_tags(count):
            shapes += self._tag(tag, left, middle)
            left += self._tag_width(tag)
        wordings = labels.count_labels(self._outline, count)
        fitting = (text for text in wordings if self._face.width(text, small=True) <= right - left)
        label = next(fitting, self._face.elided(wordings[-1], right - left, small=True))
        baseline = self._style.baseline(middle - 0.5)
        return [*shapes, TextShape(left, baseline, (TextRun(label, self._palette.muted),), small=True)]

    def heading(self, heading: TopicRow, left: float, right: float) -> list[Shape]:
        style, palette = self._style, self._palette
        middle, left = self.heading_height / 2 + 1, left + self._inset
        shapes: list[Shape] = [self._chevron(left, middle, is_open=not heading.posts)]
        left += style.em(0.9)
        for tag in self._new_tags(heading):
            shapes += self._tag(tag, left, middle)
            left += self._tag_width(tag)
        note = f" · {counted(len(heading.posts), 'message')}" if heading.posts else ""
        room = right - left - self._face.width(note, small=True)
        label = self._face.elided(
            labels.topic_label(self._outline, heading.topic), room, bold=True, small=True
        )
        runs = TextRun(label, palette.muted, bold=True), TextRun(note, palette.muted)
        return [*shapes, TextShape(left, style.baseline(middle - 0.5), runs, small=True)]

    def _title(self, node: NodeRow) -> list[TextRun]:
        palette = self._palette
        if not node.is_first:
            return []
        if patch := self._outline.choice.patches.get(node.post):
            number = TextRun(f"{short_line(patch.number) or 'Patch'} ", palette.text, bold=True)
            return [number, TextRun(short_line(patch.title), palette.text)]
        subject = labels.title(self._outline, node.post)
        return [TextRun(f"Subject: {subject}", palette.muted)] if subject else []

    def _said(self, node: NodeRow, *, with_context: bool) -> list[TextRun]:
        """The author and the sentence. The code that a patch begins with is left to its title."""
        graph, palette = self._outline.graph, self._palette
        sentence = None if node.sentence is None else graph.sentences[node.sentence]
        is_prose = sentence is not None and sentence.kind == "prose"
        if node.is_first and node.post in self._outline.choice.patches and not is_prose:
            return []
        text = labels.sentence_text(sentence) if sentence else labels.NO_TEXT
        byline = self._byline(graph.posts[node.post]) if node.is_first else []
        before, after = (
            labels.context_texts(self._outline, sentence) if sentence and with_context else ("", "")
        )
        ink = palette.text if is_prose else palette.muted
        runs = *byline, TextRun(before, palette.muted), TextRun(text, ink), TextRun(after, palette.muted)
        return [run for run in runs if run.text]

    def _byline(self, post: Post) -> list[TextRun]:
        name, palette = labels.short_name(post), self._palette
        if post.recovered:
            return [TextRun(f"{name} ", palette.text, bold=True), TextRun("(as quoted): ", palette.muted)]
        return [TextRun(f"{name}: ", palette.text, bold=True)]

    def _tags(self, node: NodeRow) -> list[_Tag]:
        """What settles something is solid, and what does not is outlined. Hues are left to the topics."""
        outline, solid = self._outline, self._palette.text
        tags = []
        if landmark := labels.landmark(outline, node):
            tags.append(_Tag(landmark, solid if landmark in (Landmark.ASKED, Landmark.ENDED) else ""))
        if node.is_first:
            if verdict := labels.verdict(outline, node.post):
                tags.append(_Tag(verdict, solid if verdict is Verdict.APPLIED else ""))
            if node.post in outline.state.new:
                tags.append(_Tag("new", self._style.accent))
        return tags

    def _new_tags(self, content: CountRow | TopicRow) -> list[_Tag]:
        new = labels.new_posts_in(self._outline, content)
        return [_Tag(f"{new:,} new", self._style.accent)] if new else []

    def _tag_width(self, tag: _Tag) -> float:
        """With the gap after it."""
        return self._face.width(tag.text, small=True) + self._style.em(1.2)

    def _tag(self, tag: _Tag, x: float, middle: float) -> list[Shape]:
        style, palette = self._style, self._palette
        height, width = style.em(1.15), self._tag_width(tag) - style.em(0.4)
        box = BoxShape(x, middle - height / 2, width, height, style.em(0.3), tag.fill or palette.surface)
        ink = palette.surface if tag.fill else palette.text
        return [
            box._replace(stroke="" if tag.fill else palette.muted),
            TextShape(x + style.em(0.4), style.baseline(middle - 0.7), (TextRun(tag.text, ink),), small=True),
        ]

    def _chevron(self, x: float, y: float, *, is_open: bool) -> LineShape:
        arm = 0.24 * self._face.size
        down = (x - arm / 2, y - arm / 2), (x + arm / 2, y + arm / 2), (x + 1.5 * arm, y - arm / 2)
        onward = (x, y - arm), (x + arm, y), (x, y + arm)
        return LineShape(down if is_open else onward, self._palette.muted, 1.2)

"""Many conversations' briefs and summaries on one page."""

from dataclasses import replace

from fqgview.analysis.brief import needs_brief
from fqgview.analysis.length import word_counts
from fqgview.analysis.model import Analysis
from fqgview.analysis.pending_requests import in_context
from fqgview.graph.model import Graph, Sentence
from fqgview.library.model import RequestRow
from fqgview.present.brief import outline
from fqgview.present.focus import Focus
from fqgview.present.formatted.text import Ink, Inked
from fqgview.present.pages.brief import brief_card
from fqgview.present.pages.rows import Command, CommandKind, Destination, Hotspot, Row, Style, card, pieces
from fqgview.present.summary import Summary, without_dropped
from fqgview.present.wording import NO_SUBJECT, credit, dotted, overview, short_line
from fqgview.userdata.anchors import sentence_anchors
from fqgview.userdata.annotations import UNMARKED, Annotations


class DigestEntry:
    """One conversation's card in the digest: its brief, then what the summary adds to that."""

    def __init__(
        self,
        analysis: Analysis,
        matching: frozenset[int],
        annotations: Annotations,
        news: Focus | None,
        request: tuple[int, ...] = (),
    ) -> None:
        """With `news`, it is confined to that. The sentences of a `request` are always there."""
        graph = analysis.graph
        anchors = sentence_anchors(graph)
        self.summary = digest_summary(analysis, annotations, news)
        self.of_matches = digest_summary(analysis, annotations, news, matching)

        def leading_out(hotspot: Hotspot) -> Hotspot:
            """The digest is no conversation, so a click must name the one to open."""
            if not isinstance(command := hotspot.command, Command):
                return hotspot
            is_to_post = command.kind is CommandKind.GO_TO_POST
            sentences = graph.sentences_of(graph.posts[command.target]) if is_to_post else [command.target]
            return hotspot._replace(command=Destination(graph.id, anchors[sentences[0]] if sentences else ""))

        title = Row(Style.TITLE, short_line(graph.subject) or NO_SUBJECT, command=Destination(graph.id))
        about = dotted(overview(graph), f"{len(news.posts):,} new" if news else "")
        *self._opening, self._end = card(title, [Row(Style.NOTE, about, continues=True)])
        self._request: list[Row] = []
        self._in_request = frozenset(request)
        if request:
            first = graph.sentences[request[0]]
            said = replace(first, text=" ".join(graph.sentences[index].text for index in request))
            rows, _ = _sentence_rows(graph, said, Destination(graph.id, anchors[first.index]), UNMARKED)
            self._request = [replace(row, label="" if n else "Request") for n, row in enumerate(rows)]
        brief = outline(without_dropped(analysis, annotations), news)
        self._brief = brief_card(graph, brief)[1:-1]
        for row in (row for outer in self._brief for row in (outer, *outer.folded)):
            row.hotspots = tuple(map(leading_out, row.hotspots))
        self._in_brief = brief.sentences if brief else frozenset()
        self._more = Row(Style.HEADING, "More from the summary", in_card=True)
        self._sentences = [
            _sentence_rows(graph, sentence, Destination(graph.id, anchor), annotations)
            for sentence, anchor in zip(graph.sentences, anchors, strict=True)
        ]

    def rows(self, summary: Summary) -> list[Row]:
        """For `summary` or for `of_matches`, which has no brief."""
        brief, shown = (self._brief, self._in_brief) if summary is self.summary else ([], frozenset())
        request = [] if self._in_request <= shown else self._request
        shown |= self._in_request
        rest = [row for index in summary.sentences() for row in self._sentences[index][index in shown]]
        return [*self._opening, *request, *brief, *([self._more] if brief and rest else []), *rest, self._end]


def request_passage(analysis: Analysis, request: RequestRow | None) -> tuple[int, ...]:
    """The sentences that show the request for which a conversation is listed."""
    return in_context(analysis.graph, request.sentence) if request else ()


def digest_summary(
    analysis: Analysis, annotations: Annotations, news: Focus | None, matching: frozenset[int] | None = None
) -> Summary:
    """A conversation too short for a brief keeps its question and each answer, however short the summary."""
    among = matching if not news else news.sentences if matching is None else news.sentences & matching
    if matching is None and not needs_brief(analysis):
        kept = _best_of_each_post(without_dropped(analysis, annotations))
        annotations = replace(annotations, pinned=annotations.pinned | kept)
    return Summary(analysis, word_counts(analysis.graph), among, annotations)


def _best_of_each_post(analysis: Analysis) -> frozenset[int]:
    graph = analysis.graph
    best: dict[int, int] = {}
    for sentence in reversed(analysis.ranking):
        post = graph.post_of(graph.sentences[sentence])
        if not (post.message and post.message.automatic):
            best[post.index] = sentence
    return frozenset(best.values())


def _sentence_rows(
    graph: Graph, sentence: Sentence, place: Destination, annotations: Annotations
) -> tuple[list[Row], list[Row]]:
    """As it is shown, and as it is shown under a brief that has it already: only for the sake of its note."""
    name = f"{credit(graph.post_of(sentence))}:"
    row = Row(
        Style.CODE if sentence.kind == "code" else Style.PROSE,
        name + ("\n" if sentence.kind == "code" else " ") + sentence.text,
        in_card=True,
        inks=(Inked(0, len(name), Ink.NAME),),
        command=place,
    )
    rows = list(pieces(row))
    if note := annotations.notes.get(sentence.index):
        rows += pieces(Row(Style.OWN_NOTE, note, in_card=True, command=place))
    return rows, rows if note else []

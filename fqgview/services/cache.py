"""A conversation whose graph and analysis are worked out once, when first needed, and kept in the index."""

import pickle
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fqgview.analysis.brief import needs_topics
from fqgview.analysis.model import Analysis, Options, Understanding
from fqgview.analysis.pending_requests import PendingRequest, in_context, pending_requests
from fqgview.graph.model import Aside, BodyRange, Edge, Fragment, Graph, Post, Quote, Sentence
from fqgview.library.model import Conversation, Findings, RequestRow
from fqgview.library.results import CLOSE_READING, NewResults
from fqgview.mail.message import Message
from fqgview.present import brief
from fqgview.present.wording import credit, short_line
from fqgview.userdata.anchors import lasting_name

if TYPE_CHECKING:
    from fqgview.library.library import Library

EMPTY_GRAPH = Graph("", "", "en", posts=(), fragments=(), sentences=(), edges=())
_DEFAULTS = Options()
_GRAPH, _OVERVIEW, _WITH_TOPICS = "graph", "overview", "overview with topics"  # The kinds of result.
_OUTDATED = b""
_NUMEROUS = Sentence, BodyRange, Fragment, Edge, Post, Quote, Aside  # They are packed to load fast.


@dataclass(frozen=True, eq=False)
class CachedConversation(Conversation):
    """Any process can work on it. Whoever has the library then passes `new` to `Library.remember`."""

    stored: Mapping[str, bytes] = field(kw_only=True)
    new: NewResults = field(kw_only=True)

    @classmethod
    def read(cls, library: "Library", id: str) -> "CachedConversation":
        conversation = library.conversation(id)
        own = {each.name: getattr(conversation, each.name) for each in fields(conversation)}
        stored = library.analyses(conversation.revision)
        new = NewResults(conversation.revision, is_read_closely=CLOSE_READING in stored)
        return cls(**own, stored=stored, new=new)

    @cached_property
    def graph(self) -> Graph:
        if stored := self._load(_GRAPH):
            return _with_messages(stored, {message.key: message for message in self.messages})
        from fqgview.graph.build import build_graph

        graph = build_graph(self.messages, self.id)
        bare = replace(graph, posts=tuple(replace(post, message=None) for post in graph.posts))
        self._store(_GRAPH, bare)
        self.new.graph = graph
        return graph

    @property
    def close_reading(self) -> Understanding | None:
        """What a language model made of it."""
        found: Understanding | None = self._load(CLOSE_READING)
        return found

    def adopt(self, close_reading: Understanding) -> None:
        """From now on every analysis follows this, and so does the list."""
        self._store(CLOSE_READING, close_reading)
        self.new.is_read_closely = True
        self.new.analyses.update(dict.fromkeys((_OVERVIEW, _WITH_TOPICS), _OUTDATED))
        self.overview()

    def analysis(self, options: Options, *, topics: bool = True, clues: bool = True) -> Analysis:
        """Worked out from the graph each time."""
        from fqgview.analysis.analyse import analyse

        reading = self.close_reading if options.reader == _DEFAULTS.reader else None
        return analyse(self.graph, options, reading, topics=topics, clues=clues)

    def overview(self, options: Options = _DEFAULTS, *, topics: bool = False) -> Analysis:
        """Without clue words, which the list, the digest and the chronology do not show.

        Only that of the built-in methods is kept, since nothing tells when a plugin has changed.
        """
        kind = _WITH_TOPICS if topics else _OVERVIEW
        is_usual = _is_usual(options, topics)
        stored: Analysis | None = self._load(kind) if is_usual else None
        if stored:
            return replace(stored, graph=self.graph)
        analysis = self.analysis(options, topics=topics, clues=False)
        if is_usual:
            self._store(kind, replace(analysis, graph=EMPTY_GRAPH))
            self.new.findings = _findings(analysis)
        return analysis

    def has_overview(self, options: Options) -> bool:
        """Whether it is in the index already."""
        return bool(self.stored.get(_OVERVIEW)) and _is_usual(options, topics=False)

    def for_brief(self, options: Options) -> Analysis:
        """With topics only if the brief is told by topic."""
        return self.overview(options, topics=needs_topics(self.graph))

    def _load(self, kind: str) -> Any:
        data = self.new.analyses.get(kind, self.stored.get(kind))
        return pickle.loads(zlib.decompress(data)) if data else None

    def _store(self, kind: str, value: object) -> None:
        from fqgview.library.index.records import packed

        data, _ = packed(value, also=_NUMEROUS)
        self.new.analyses[kind] = zlib.compress(data, level=1)


def _is_usual(options: Options, topics: bool) -> bool:
    relevant = options if topics else replace(options, segmenter=_DEFAULTS.segmenter, topics=None)
    return relevant == _DEFAULTS


def _with_messages(bare: Graph, messages: Mapping[str, Message]) -> Graph:
    """The index has the messages already, and their flags change while the graph stays the same."""
    return replace(bare, posts=tuple(replace(post, message=messages.get(post.key)) for post in bare.posts))


def _findings(analysis: Analysis) -> Findings:
    graph = analysis.graph
    requests = tuple(_request_row(graph, request) for request in pending_requests(analysis))
    return Findings(brief.preview(analysis), analysis.status, requests)


def _request_row(graph: Graph, request: PendingRequest) -> RequestRow:
    """It names its writer, unless the list's row names nobody else."""
    post = graph.post_of(graph.sentences[request.sentence])
    said = " ".join(graph.sentences[index].text for index in in_context(graph, request.sentence))
    has_other_writers = any(other.message and other.author != post.author for other in graph.posts)
    text = short_line(f"{credit(post)}: {said}" if has_other_writers else said, 400)
    words, due = request.deadline or ("", None)
    return RequestRow(
        request.person, request.is_own, text, request.sentence, words, due, lasting_name(post.key)
    )

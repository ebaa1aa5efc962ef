"""Opening a conversation, and summarising others for the list and the digest."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from fqgview.analysis.model import Analysis, Options
from fqgview.errors import FqgviewError
from fqgview.library.model import Conversation, Flag
from fqgview.library.search.query import Property, Query, parse
from fqgview.plugins import Kind, PluginError, describe, installed
from fqgview.present import matches
from fqgview.present.focus import Focus, Unread, new_posts, news_among, resolve
from fqgview.present.pages.digest import DigestEntry, request_passage
from fqgview.present.thread import PreparedThread
from fqgview.services.batch import for_each
from fqgview.services.cache import CachedConversation
from fqgview.services.marking import annotations_of
from fqgview.services.overlays import requests_for
from fqgview.services.serving import Paths, open_library
from fqgview.services.versions import with_history
from fqgview.userdata import store
from fqgview.userdata.anchors import sentence_anchors
from fqgview.userdata.annotations import SENTENCE_KINDS, Annotations
from fqgview.userdata.flags import FlagMarks
from fqgview.userdata.positions import saved_position
from fqgview.userdata.topic_edits import TopicEdits, apply_edits, carry_names


def preload_engine() -> None:
    from fqgview.analysis import analyse

    analyse.warm_up()


def describe_methods() -> dict[tuple[Kind, str], str]:
    """The first line of each one's documentation. Finding that out loads it, which the window must not do."""
    about = {}
    for kind in (Kind.SUMMARIZER, Kind.SEGMENTER):
        for name in installed(kind):
            try:
                about[kind, name] = describe(kind, name)
            except PluginError as error:
                about[kind, name] = str(error)
    return about


def open_thread(
    paths: Paths, id: str, options: Options, query: str, recut: TopicEdits | None
) -> PreparedThread:
    """`recut` holds a topic count that the user has just asked for."""
    with open_library(paths) as library:
        conversation = CachedConversation.read(library, id)
        request = requests_for(library, [conversation.revision], query).get(conversation.revision)
        analysis, edits, annotations = _marked(conversation, options, recut)
        analysis = with_history(library, analysis)
    graph = analysis.graph
    if recut:
        edits = carry_names(edits, analysis, sentence_anchors(graph))
    left_at = None
    with suppress(FqgviewError):  # The analysis holds the reason.
        left_at = saved_position([post.key for post in graph.posts])
    hits = matches.hits(parse(query), graph, conversation.extras)
    if hits.landing is None:
        hits = replace(
            hits, landing=request.sentence if request else _first_marked(parse(query), annotations)
        )
    return PreparedThread(
        analysis, conversation.revision, edits, unread_keys(conversation), hits, left_at, annotations
    )


def with_marks(conversation: CachedConversation, options: Options) -> tuple[Analysis, Annotations]:
    """With the user's topic edits. A store that cannot be read is only one of the analysis's problems."""
    analysis, edits, annotations = _marked(conversation, options)
    if edits.named:
        analysis = apply_edits(analysis, sentence_anchors(analysis.graph), edits)
    return analysis, annotations


def preview(paths: Paths, ids: Sequence[str], query: str) -> dict[str, str]:
    """Work out what the list shows of each conversation, and return the text that the query found there."""

    def snippet(conversation: CachedConversation) -> list[str]:
        overview = conversation.overview()
        return [matches.snippet(parse(query), overview.graph, overview.ranking, conversation.extras)]

    with open_library(paths) as library:
        results = for_each(library, ids, snippet)
        # A string is the reason for a failure, which opening the conversation gives again.
        return {each.id: found[0] for each, found in results if not isinstance(found, str)}


def digest_entries(
    paths: Paths, ids: Sequence[str], options: Options, query: str, only_new: bool = False
) -> list[DigestEntry | str]:
    """For each conversation its entry, or why it has none."""
    entries: list[DigestEntry | str] = []

    def entry(conversation: CachedConversation) -> DigestEntry:
        analysis = with_history(library, conversation.for_brief(options))
        entries.extend(analysis.problems)
        matching = matches.matching(parse(query), analysis.graph)
        news = news_in(conversation, analysis) if only_new else None
        request = request_passage(analysis, requests.get(conversation.revision))
        return DigestEntry(analysis, matching, annotations_of(analysis.graph), news, request)

    with open_library(paths) as library:
        requests = requests_for(library, [row.revision for row in library.rows(ids)], query)
        for _, found in for_each(library, ids, entry):
            entries.append(
                f"a conversation is left out of the digest: {found}" if isinstance(found, str) else found
            )
    return entries


def news_in(conversation: Conversation, analysis: Analysis) -> Focus | None:
    """What is new since the user last read it. None if that is nothing, or everything."""
    graph = analysis.graph
    return resolve(Unread(), analysis, (), news_among(graph, new_posts(graph, unread_keys(conversation))))


def _marked(
    conversation: CachedConversation, options: Options, recut: TopicEdits | None = None
) -> tuple[Analysis, TopicEdits, Annotations]:
    """Cut into as many topics as the options say, or else the user did."""
    problems: tuple[str, ...] = ()
    graph = conversation.graph
    try:
        marks = store.marks_in(graph, *store.TOPIC_KINDS, *SENTENCE_KINDS)
    except FqgviewError as error:
        marks, problems = [], (str(error),)
    edits = recut or store.edits_among(marks)
    analysis = conversation.analysis(replace(options, topics=options.topics or edits.count))
    on_sentences = [mark for mark in marks if mark.kind in SENTENCE_KINDS]
    annotations = Annotations(problem=problems[0]) if problems else Annotations.locate(graph, on_sentences)
    return replace(analysis, problems=analysis.problems + problems), edits, annotations


def _first_marked(query: Query, annotations: Annotations) -> int | None:
    """The first sentence with a note or a pin, if the query asks for those."""
    marked = {Property.NOTE: annotations.notes.keys(), Property.PIN: annotations.pinned}
    return min((s for asked, found in marked.items() if asked in query.leaves() for s in found), default=None)


def unread_keys(conversation: Conversation) -> frozenset[str]:
    flags = {message.key: message.read for message in conversation.messages}
    with suppress(FqgviewError):
        marks = FlagMarks(Flag.READ, flags)
        flags = {key: marks.is_set(key, read) for key, read in flags.items()}
    return frozenset(key for key, read in flags.items() if not read)

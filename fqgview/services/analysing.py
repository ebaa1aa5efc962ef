"""Opening a conversation, and summarising others for the list and the digest."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from fqgview.analysis.brief import needs_brief
from fqgview.analysis.model import Analysis, Options
from fqgview.errors import FqgviewError
from fqgview.graph.model import Graph
from fqgview.library.model import Conversation
from fqgview.library.search.query import parse
from fqgview.plugins import Kind, PluginError, describe, installed
from fqgview.present import brief, matches
from fqgview.present.pages.digest import DigestEntry
from fqgview.present.thread import PreparedThread
from fqgview.services.listing import unread_among
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.positions import saved_position
from fqgview.userdata.topic_edits import TopicEdits, carry_names, sentence_anchors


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
        conversation = library.conversation(id)
    keys = [message.key for message in conversation.messages]
    problems: tuple[str, ...] = ()
    try:
        marks, edits = store.read_marks(keys), recut or store.topic_edits(keys)
    except FqgviewError as error:
        marks, edits, problems = {}, recut or TopicEdits(), (str(error),)
    analysis = analysed(conversation, replace(options, topics=edits.count))
    if recut:
        edits = carry_names(edits, analysis, sentence_anchors(analysis.graph))
    try:
        left_at = saved_position([post.key for post in analysis.graph.posts])
    except FqgviewError as error:
        left_at, problems = None, (*problems, str(error))
    flagged = [message.key for message in conversation.messages if not message.read]
    return PreparedThread.prepare(
        replace(analysis, problems=analysis.problems + problems),
        conversation.revision,
        edits,
        frozenset(unread_among(keys, flagged, marks)),
        matches.hits(parse(query), analysis.graph),
        left_at,
    )


def preview(paths: Paths, ids: Sequence[str], query: str) -> dict[str, str]:
    """Work out what the list shows of each conversation, and return the text that the query found there."""
    snippets = {}
    with open_library(paths) as library:
        for row in library.rows(ids):
            with suppress(FqgviewError):  # Opening the conversation gives the reason.
                conversation = library.conversation(row.id)
                if row.best_sentence is None:
                    analysis = analysed(conversation, Options(topics=1))
                    status = analysis.status if needs_brief(analysis) else None
                    library.remember(analysis.graph, conversation.revision, brief.preview(analysis), status)
                snippets[row.id] = matches.snippet(parse(query), _graph(conversation))
    return snippets


def digest_entries(paths: Paths, ids: Sequence[str], options: Options, query: str) -> list[DigestEntry | str]:
    """For each conversation its entry, or why it has none."""
    entries: list[DigestEntry | str] = []
    with open_library(paths) as library:
        for id in ids:
            try:
                analysis = analysed(library.conversation(id), replace(options, topics=1))
                entries += [
                    *analysis.problems,
                    DigestEntry(analysis, matches.matching(parse(query), analysis.graph)),
                ]
            except FqgviewError as error:
                entries.append(f"a conversation is left out of the digest: {error}")
    return entries


def analysed(conversation: Conversation, options: Options) -> Analysis:
    from fqgview.analysis.analyse import analyse

    return analyse(_graph(conversation), options)


@lru_cache(maxsize=1)
def _graph(conversation: Conversation) -> Graph:
    from fqgview.graph.build import build_graph

    return build_graph(conversation.messages, conversation.id)

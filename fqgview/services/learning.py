"""Finds the recovered messages of conversations, so that the index can count and search them."""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import TYPE_CHECKING

from fqgview.graph.model import Graph
from fqgview.library.model import Conversation
from fqgview.library.search.query import Property, parse
from fqgview.services.batch import for_each
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store

if TYPE_CHECKING:
    from fqgview.library.library import Library

_NOTHING_RECOVERED = Graph("", "", "en", posts=(), fragments=(), sentences=(), edges=())
_ROUND_SECONDS = 1.5
_MOST_IN_ROUND = 1_000


def find_recovered(
    library: "Library",
    ids: Sequence[str],
    processes: int = 0,
    progress: Callable[[int], None] = lambda _: None,
) -> None:
    for done, (conversation, graph) in enumerate(for_each(library, ids, _graph, processes), 1):
        # Why a conversation has no graph is said when it is opened.
        library.remember(_NOTHING_RECOVERED if isinstance(graph, str) else graph, conversation.revision)
        progress(done)
    library.finish_learning()


def find_some_recovered(paths: Paths, query: str) -> int:
    """Work for a moment, first on what the query needs. Returns how many conversations are left."""
    with open_library(paths) as library:
        newest, left = library.unlearned(_MOST_IN_ROUND)
        ids = (
            library.undecided(query, store.mark_lookup(parse(query).mentions(Property.UNREAD)))[
                :_MOST_IN_ROUND
            ]
            or newest
        )
        deadline = monotonic() + _ROUND_SECONDS
        for conversation, graph in for_each(library, ids, _graph, at_once=1):
            library.remember(_NOTHING_RECOVERED if isinstance(graph, str) else graph, conversation.revision)
            left -= 1
            if monotonic() > deadline:
                break
        if not left:
            library.finish_learning()
        return left


def _graph(conversation: Conversation) -> Graph:
    from fqgview.graph.build import build_graph

    return build_graph(conversation.messages, conversation.id)

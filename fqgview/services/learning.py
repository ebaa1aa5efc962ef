"""Finds the recovered messages of conversations, so that the index can count and search them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fqgview.errors import UnreadableError
from fqgview.graph.model import Graph

if TYPE_CHECKING:
    from fqgview.library.library import Library

_EMPTY = Graph("", "", "en", posts=(), fragments=(), sentences=(), edges=())


def find_recovered(library: "Library", ids: Sequence[str]) -> None:
    from fqgview.graph.build import build_graph

    for row in library.rows(ids):
        try:
            conversation = library.conversation(row.id)
            library.remember(build_graph(conversation.messages), conversation.revision)
        except UnreadableError:  # Said when it is opened.
            library.remember(_EMPTY, row.revision)

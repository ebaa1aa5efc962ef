"""Adds to a patch series what the conversations of its other versions say."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from fqgview.analysis.model import Analysis
from fqgview.analysis.patches.model import History, Series, Version, VersionPlace
from fqgview.errors import FqgviewError, UnreadableError
from fqgview.graph.model import Graph
from fqgview.services.cache import CachedConversation
from fqgview.userdata.anchors import sentence_anchors

if TYPE_CHECKING:
    from fqgview.library.library import Library


def with_history(library: "Library", analysis: Analysis) -> Analysis:
    if (series := analysis.series) and not series.is_stray:
        with suppress(FqgviewError):  # Another version cannot be read. This one still can.
            return replace(
                analysis, series=replace(series, history=_history(library, analysis.graph, series))
            )
    return analysis


def _history(library: "Library", graph: Graph, series: Series) -> History | None:
    from fqgview.analysis.patches.changes import changelog, comments_on

    version, posts = series.latest, {post.key: post.index for post in graph.posts}
    places = tuple(
        replace(place, post=posts.get(place.key) if place.conversation == graph.id else None)
        for place in library.versions_of(graph.id, graph.posts[version.post].key)
    )
    own = next((number for number, place in enumerate(places) if place.post == version.post), None)
    if own is None:  # The index has yet to link it.
        return None
    history = History(places, own, _read(library, places[-1], graph)[1])
    if own or version.number > 1:
        history = replace(history, changelog=changelog(graph, version))
    if own:
        old_graph, old = _read(library, places[own - 1], graph)
        comments = comments_on(old_graph, old, sentence_anchors(old_graph), graph, version)
        history = replace(history, comments=tuple(comments))
    return history


def _read(library: "Library", place: VersionPlace, graph: Graph) -> tuple[Graph, Version]:
    """The version and its graph, which is the one at hand if it is in that conversation."""
    from fqgview.analysis.patches.series import all_series

    if place.post is None:
        conversation = CachedConversation.read(library, place.conversation)
        graph = conversation.graph
        library.remember([conversation.new])
    for series in all_series(graph):
        for version in series.versions:
            if graph.posts[version.post].key == place.key:
                return graph, version
    raise UnreadableError("this version is no longer in the mail")

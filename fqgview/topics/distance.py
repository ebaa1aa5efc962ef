"""How far apart fragments are in the conversation."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from fqgview.analysis.arrays import Ints, Sparse
from fqgview.graph.model import Graph

# The lengths of links, in quarters of a reply.
REPLY = 4
WEAK_REPLY = 8
FARTHEST = 24
# In a short thread the next message is mostly about the same. The longer the thread, the more
# discussions run side by side, so that link is one quarter longer for every so many messages.
MESSAGES_PER_QUARTER = 2
# Likewise the parts of one message belong to different discussions. Their link to it is half as long.
MOST_TO_OWN_MESSAGE = 6
SEARCHES_AT_ONCE = 16


def distances(graph: Graph, starts: Ints) -> NDArray[np.int8]:
    """Fragments by starts: the length of the shortest way, in either direction, up to FARTHEST."""
    distinct, columns = np.unique(starts, return_inverse=True)
    links, size = _links(graph), len(graph.fragments)
    found = np.empty((size, len(distinct)), np.int8)
    for first in range(0, len(distinct), SEARCHES_AT_ONCE):
        part = slice(first, first + SEARCHES_AT_ONCE)
        lengths = dijkstra(links, indices=distinct[part], limit=FARTHEST)
        found[:, part] = np.minimum(lengths[:, :size], FARTHEST).T
    return found[:, columns]


def _links(graph: Graph) -> Sparse:
    """The nodes are the fragments and, after them, the posts."""
    size = len(graph.fragments)
    links = [(edge.source, edge.target, WEAK_REPLY if edge.weak else REPLY) for edge in graph.edges]
    speaking = [post for post in graph.posts if post.fragments]
    in_time = max(1, len(speaking) // MESSAGES_PER_QUARTER)
    to_own = min(MOST_TO_OWN_MESSAGE, max(1, in_time // 2))
    links += [(fragment.index, size + fragment.post, to_own) for fragment in graph.fragments]
    for before, post in pairwise(speaking):
        # What a message without an edge answers is unknown, and most likely the one before.
        answers_something = any(graph.parents[fragment] for fragment in post.fragments)
        links.append((size + post.index, size + before.index, in_time if answers_something else 1))
    sources, targets, lengths = np.array(links, np.int32).T
    nodes = size + len(graph.posts)
    one_way = sparse.csr_array((lengths.astype(float), (sources, targets)), shape=(nodes, nodes))
    return one_way + one_way.T

"""The order in which the graph, and the text when asked, put a conversation's posts."""

from collections.abc import Sequence

_TOP = -1  # Stands above the posts that reply to nothing.


def replies(parents: Sequence[int | None]) -> list[list[int]]:
    """For each post, those that reply to it, oldest first."""
    found: list[list[int]] = [[] for _ in parents]
    for post, parent in enumerate(parents):
        if parent is not None:
            found[parent].append(post)
    return found


def reply_order(parents: Sequence[int | None]) -> list[int]:
    """Every post, each followed by all that descends from it."""
    if all(parent in (None, post - 1) for post, parent in enumerate(parents)):
        return list(range(len(parents)))
    import networkx as nx  # Slow to import, and most conversations never fork.

    tree = nx.DiGraph((_TOP if parent is None else parent, post) for post, parent in enumerate(parents))
    return list(nx.dfs_preorder_nodes(tree, _TOP))[1:]

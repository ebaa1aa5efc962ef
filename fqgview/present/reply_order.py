"""The order in which the graph, and the text when asked, put a conversation's posts."""

from fqgview.graph.model import Graph


def replies(graph: Graph) -> list[list[int]]:
    """For each post, those that reply to it, oldest first."""
    found: list[list[int]] = [[] for _ in graph.posts]
    for post in graph.posts:
        if post.parent is not None:
            found[post.parent].append(post.index)
    return found


def reply_order(graph: Graph) -> list[int]:
    """Every post, each followed by all that descends from it."""
    children = replies(graph)
    order, waiting = [], [post.index for post in reversed(graph.posts) if post.parent is None]
    while waiting:
        order.append(post := waiting.pop())
        waiting += reversed(children[post])
    return order

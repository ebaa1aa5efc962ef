"""Finds the messages that between them hold all of a conversation: the inclusive ones, in review's terms."""

from fqgview.graph.model import Graph, Post, Quote


def inclusive_posts(graph: Graph) -> frozenset[int]:
    """The present posts that are left when each that a later one holds whole is taken out."""
    contents = {post.index: _contents(graph, post) for post in graph.posts if post.message}
    kept: dict[int, set[object]] = {}
    for index, own in reversed(contents.items()):
        if not any(own <= later for later in kept.values()):
            kept[index] = own
    return frozenset(kept)


def _contents(graph: Graph, post: Post) -> set[object]:
    """The messages that it is or quotes, their fragments, and its files."""
    assert post.message
    held: set[object] = {("post", post.index), *post.fragments}
    for quote in (block for block in post.blocks if isinstance(block, Quote)):
        held.update(("post", index) for index in quote.posts)
        held.update(quote.alterations)
        # A quote that changes the wording does not hold the original's.
        changed = [alteration.original for alteration in quote.alterations if alteration.original]
        for fragment in quote.fragments:
            if not any(words in graph.text_of(graph.fragments[fragment]) for words in changed):
                held.add(fragment)
    # A file whose content is not known may differ from any other.
    held.update((file.size, file.checksum or (post.index, file.name)) for file in post.message.attachments)
    if post.message.invitation or post.message.encrypted:
        held.add(("unquotable", post.index))
    return held

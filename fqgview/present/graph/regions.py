"""Groups a graph's rows into labelled regions by topic, and folds them."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby

from fqgview.analysis.model import Analysis
from fqgview.present.graph.layout import Layout
from fqgview.present.graph.outline import large_branch
from fqgview.present.graph.rows import CountKind, CountRow, GraphRow, NodeRow, TopicRow, is_closer


def post_topics(analysis: Analysis, layout: Layout) -> dict[int, int | None]:
    """The topic of each post's best sentence, which is the first that it shows.

    A patch and its first reviews stand under the patch's name, and in no region. Posts with no topic of
    their own are left out, and stay in the region that they follow.
    """
    if len(analysis.topics) < 2:
        return {}
    topics = {
        post: topic
        for post, sentence in layout.best_of_post.items()
        if (topic := analysis.topic_of[sentence]) is not None
    }
    patches = [patch.post for patch in analysis.discourse.patches if patch.post in layout.position]
    reviews = [review for patch in patches for review in layout.replies[patch]]
    return topics | dict.fromkeys((*patches, *reviews))


def with_regions(
    rows: list[GraphRow], layout: Layout, topics: dict[int, int | None], folded: Collection[int]
) -> list[GraphRow]:
    """The rows with a heading wherever the topic changes. A folded region is its heading alone."""
    _assign(rows, topics, large_branch(layout))
    result: list[GraphRow] = []
    for topic, members in groupby(rows, key=lambda row: row.topic):
        region = list(members)
        first, start = region[0], region[0].content.posts[0]
        if topic is None:
            result += region
        elif topic in folded:
            heading = TopicRow(topic, start, tuple(dict.fromkeys(_posts(region))))
            lane = min(row.lane - row.forks for row in region)
            result.append(GraphRow(heading, lane, first.above, region[-1].below, topic=topic))
        else:
            result += [
                GraphRow(TopicRow(topic, start), first.lane, first.above, first.above, topic=topic),
                *region,
            ]
    return result


def _assign(rows: list[GraphRow], topics: dict[int, int | None], large: int) -> None:
    """Only a node or a large count opens a region, so that headings do not outnumber what they head."""
    current: int | None = None
    undecided: list[tuple[GraphRow, int | None]] = []  # Small counts since the last row that was decided.
    for row in rows:
        content = row.content
        if isinstance(content, NodeRow):
            current = topics.get(content.post, current)
        else:
            counts = Counter(topics[post] for post in content.posts if post in topics)
            own = max(counts, key=counts.__getitem__, default=current)
            if is_closer(row.content):
                own = topics.get(content.posts[0], current)
            elif len(content.posts) < large or _is_folded(row):
                row.topic = current
                undecided.append((row, own))
                continue
            current = own
        # Those that lead up to a new topic, and are already about it, belong under its heading.
        while undecided and undecided[-1][1] == current and not _is_folded(undecided[-1][0]):
            undecided.pop()[0].topic = current
        undecided.clear()
        row.topic = current


def _posts(region: list[GraphRow]) -> Iterator[int]:
    return (post for row in region if not is_closer(row.content) for post in row.content.posts)


def _is_folded(row: GraphRow) -> bool:
    return isinstance(row.content, CountRow) and row.content.kind is CountKind.FOLDED

"""The rows of a drawn graph: nodes, counts that stand for several posts, and topic headings."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(slots=True)
class NodeRow:
    """A fragment. For a patch that is only named, or a post that adds no text, the post alone."""

    post: int
    fragment: int | None
    sentence: int | None  # The one that it shows.
    is_first: bool = True  # Of its post's rows, and so the one that names the author.
    is_last: bool = True
    more: int = 0  # On a post's last row: how many of its fragments are not drawn.

    @property
    def posts(self) -> tuple[int, ...]:
        return (self.post,)


class CountKind(Enum):
    """Why posts are drawn together."""

    BETWEEN = auto()  # They lead on to a node.
    END = auto()  # Their branch ends with them.
    FOLDED = auto()  # The reader folded them away under the post that they descend from.
    OPENED = auto()  # They follow as nodes, and this row closes them again.


@dataclass(slots=True)
class CountRow:
    """Posts that are drawn together into their number."""

    kind: CountKind
    posts: tuple[int, ...]  # In reply order.


@dataclass(slots=True)
class TopicRow:
    """The heading of a run of rows on one topic."""

    topic: int
    start: int  # The first post under it.
    posts: tuple[int, ...] = ()  # Those that it stands for while it is folded.


RowContent = NodeRow | CountRow | TopicRow


def is_closer(content: RowContent) -> bool:
    """Whether it is an opened count, whose posts have rows of their own."""
    return isinstance(content, CountRow) and content.kind is CountKind.OPENED


@dataclass(slots=True)
class GraphRow:
    """A row with the lines of the reply tree beside it. A set of lanes has a bit for each.

    ●      lane 0, above 0b00, below 0b01
    ├─●    lane 1, above 0b01, below 0b11, forks
    │ ●    lane 1, above 0b11, below 0b01
    ●      lane 0, above 0b01, below 0b00
    """

    content: RowContent
    lane: int
    above: int  # The lanes that enter it at the top.
    below: int  # Those that leave it at the bottom.
    forks: bool = False  # Its line branches off the lane to its left.
    topic: int | None = None  # Of the region that it lies in.

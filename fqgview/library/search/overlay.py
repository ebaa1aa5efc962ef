"""What a search needs to know of the user's marks, which the index does not hold."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from fqgview.library.model import Flag
from fqgview.library.search.query import Leaf


@dataclass(frozen=True, slots=True)
class Overlay:
    """Only what one query asks about need be filled in."""

    # Given a message's key and the mail client's flag, whether it is set.
    flags: Mapping[Flag, Callable[[str, bool], bool]] = field(default_factory=dict)
    # The lasting names of the messages whose conversations have a star, a tag and so on.
    holders: Mapping[Leaf, Collection[str]] = field(default_factory=dict)
    me: Sequence[str] = ()  # The user's addresses.
    done: Collection[str] = ()  # The lasting names of the messages whose requests the user has marked done.


NO_MARKS = Overlay()

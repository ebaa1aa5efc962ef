"""Where the user left off in each conversation. A position holds a message's key and numbers, never text."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fqgview.userdata import store
from fqgview.userdata.anchors import lasting_name
from fqgview.userdata.model import Change, MarkKind, UserMark


class ScrollPosition(NamedTuple):
    """What is at the top of the view, in terms that outlive new mail."""

    post_key: str  # Empty in the brief.
    row: int  # Within the post's card.
    pixels: float  # How much of that row is above the view.


def saved_position(post_keys: Sequence[str]) -> ScrollPosition | None:
    """The latest position in the conversation that has these posts."""
    keys = {lasting_name(key): key for key in post_keys}
    for mark in reversed(store.marks_on(post_keys, MarkKind.POSITION)):
        with suppress(KeyError, ValueError):  # It may come from a file that somebody has edited.
            row, pixels = mark.value.split()
            return ScrollPosition(keys[mark.messages[0]], int(row), float(pixels))
    return None


def save_position(post_keys: Sequence[str], paths: Sequence[Path], position: ScrollPosition | None) -> None:
    """With None, the conversation opens at its top again."""
    added = []
    if position:
        added.append(
            UserMark.new(MarkKind.POSITION, [position.post_key], paths, f"{position.row} {position.pixels}")
        )
    store.apply(Change(tuple(added), tuple(store.marks_on(post_keys, MarkKind.POSITION))))

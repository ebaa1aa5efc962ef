"""Lays the user's marks over the index: for a search, and for the rows of the list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.library.model import ConversationRow, Flag, RequestRow
from fqgview.library.search.overlay import Overlay
from fqgview.library.search.query import ABOUT_ME, Leaf, Property, Query, TagName, parse
from fqgview.services.people import my_addresses
from fqgview.userdata import store
from fqgview.userdata.anchors import lasting_name
from fqgview.userdata.flags import FlagMarks
from fqgview.userdata.model import WITHHELD_KINDS, MarkKind, UserMark

if TYPE_CHECKING:
    from fqgview.library.library import Library

_BATCH = 200
_FLAGS = {Property.UNREAD: Flag.READ, Property.STARRED: Flag.STARRED}
_KINDS: dict[Leaf, tuple[MarkKind, ...]] = {
    Property.STARRED: (MarkKind.STAR,),
    Property.MUTED: (MarkKind.MUTE,),
    Property.WITHHELD: WITHHELD_KINDS,
    Property.NOTE: (MarkKind.NOTE,),
    Property.PIN: (MarkKind.PIN, MarkKind.NOTE),
}


def overlay_for(library: "Library", query: Query) -> Overlay:
    """The store is read only for what the query asks about."""
    holders = {}
    for leaf in {*query.leaves(), *query.leaves(negated=True)}:
        if isinstance(leaf, TagName):
            marks = [mark for mark in store.marks_of(MarkKind.TAG) if TagName.of(mark.value) == leaf]
        else:
            marks = store.marks_of(*_KINDS[leaf]) if leaf in _KINDS else []
        holders[leaf] = {message for mark in marks for message in mark.messages}
    return Overlay(
        {flag: FlagMarks(flag).is_set for asked, flag in _FLAGS.items() if query.mentions(asked)},
        holders,
        my_addresses(library) if query.mentions(*ABOUT_ME) else (),
        done=_done() if query.mentions(Property.ASKED, Property.WAITING) else (),
    )


def requests_for(library: "Library", revisions: Sequence[str], text: str) -> dict[str, RequestRow]:
    """By revision, the request for which a query lists each conversation, if it asks about requests."""
    asked = [leaf for leaf in parse(text).leaves() if leaf in (Property.ASKED, Property.WAITING)]
    me, found = my_addresses(library) if asked else [], dict[str, RequestRow]()
    for leaf in reversed(asked):
        found |= library.requests(revisions, me, _done(), is_own=leaf is Property.WAITING)
    return found


def _done() -> set[str]:
    return {message for mark in store.marks_of(MarkKind.DONE) for message in mark.messages}


def marked_rows(library: "Library", ids: Sequence[str]) -> Iterator[ConversationRow]:
    for start in range(0, len(ids), _BATCH):
        batch = library.rows(ids[start : start + _BATCH])
        with suppress(FqgviewError):  # Opening a conversation says what is wrong; the list must still show.
            batch = _marked(library, batch)
        yield from batch


def _marked(library: "Library", rows: Sequence[ConversationRow]) -> list[ConversationRow]:
    keys = [key for row in rows for key in row.message_keys]
    read, starred = FlagMarks(Flag.READ, keys), FlagMarks(Flag.STARRED, keys)
    stars = {key for key, own in library.flags_in(Flag.STARRED, [r.id for r in rows]).items() if own}
    held: dict[str, list[UserMark]] = defaultdict(list)
    for mark in store.marks_on(keys, MarkKind.STAR, MarkKind.MUTE, MarkKind.TAG, MarkKind.NOTE):
        for message in mark.messages:
            held[message].append(mark)

    def marked(row: ConversationRow) -> ConversationRow:
        own = {id(mark): mark for key in row.message_keys for mark in held[lasting_name(key)]}.values()
        kinds, unread = {mark.kind for mark in own}, set(row.unread_keys)
        tags = {TagName.of(mark.value): mark.value for mark in own if mark.kind is MarkKind.TAG}
        return replace(
            row,
            unread_keys=tuple(key for key in row.message_keys if not read.is_set(key, key not in unread)),
            is_starred=MarkKind.STAR in kinds
            or any(starred.is_set(key, key in stars) for key in row.message_keys),
            is_muted=MarkKind.MUTE in kinds,
            has_note=MarkKind.NOTE in kinds,
            tags=tuple(sorted(tags.values(), key=str.casefold)),
        )

    return list(map(marked, rows))

"""Changes the user's marks. Each operation says what it did, and how to undo that."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.graph.model import Graph
from fqgview.library.model import ConversationRow, Flag
from fqgview.library.search.query import TagName
from fqgview.services.overlays import marked_rows, requests_for
from fqgview.services.serving import Paths, open_library
from fqgview.services.synchronising import follow_client, note_kin, regroup
from fqgview.text.display import counted
from fqgview.userdata import backup, store
from fqgview.userdata.anchors import lasting_name
from fqgview.userdata.annotations import SENTENCE_KINDS, Annotations
from fqgview.userdata.flags import flag_change
from fqgview.userdata.model import Change, MarkKind, UserMark
from fqgview.userdata.topic_edits import TopicEdits

if TYPE_CHECKING:
    from fqgview.library.library import Library

_ANY_REQUEST = "is:asked OR is:waiting"


@dataclass(frozen=True, slots=True)
class Done:
    """A change that has been stored."""

    description: str  # Such as "Starred 3 conversations".
    undo: Change


@dataclass(frozen=True, slots=True)
class ThreadMarks:
    """What the store now holds about one conversation."""

    on_sentences: list[UserMark]
    edits: TopicEdits
    unread: frozenset[str]


def thread_marks(paths: Paths, id: str, keys: Sequence[str]) -> ThreadMarks:
    with open_library(paths) as library:
        unread = frozenset(key for row in marked_rows(library, [id]) for key in row.unread_keys)
    return ThreadMarks(store.marks_on(keys, *SENTENCE_KINDS), store.topic_edits(keys), unread)


def annotations_of(graph: Graph) -> Annotations:
    """If the store cannot be read, they are empty and say why."""
    try:
        return store.annotations_in(graph)
    except FqgviewError as error:
        return Annotations(problem=str(error))


def perform(paths: Paths, description: str, change: Change) -> Done:
    return _obeyed(paths, Done(description, store.apply(change)))


def edit_topics(paths: Paths, keys: Sequence[str], edits: TopicEdits, before: TopicEdits) -> Done:
    return Done("Edited the topics", store.save_topic_edits(keys, paths, edits, before))


def mark_seen(paths: Paths, id: str, keys: Collection[str]) -> None:
    with open_library(paths) as library:
        store.apply(flag_change(Flag.READ, True, keys))
        _note_agreement(library, Flag.READ, True, library.flags_in(Flag.READ, [id]), keys)


def set_read(
    paths: Paths, ids: Sequence[str], read: bool | None = None, before: datetime | None = None
) -> Done:
    """With None: read, unless all of them are already. Messages not written `before` stay as they are."""
    with open_library(paths) as library:
        unread = {key for row in marked_rows(library, ids) for key in row.unread_keys}
        read = bool(unread) if read is None else read
        flags = library.flags_in(Flag.READ, ids, before)
        keys = [key for key in flags if (key in unread) == read]
        undo = store.apply(flag_change(Flag.READ, read, keys))
        _note_agreement(library, Flag.READ, read, flags, keys)
    return Done(f"Marked {counted(len(keys), 'message')} as {'read' if read else 'unread'}", undo)


def toggle_star(paths: Paths, ids: Sequence[str]) -> Done:
    """Star them, unless all of them are starred."""
    with open_library(paths) as library:
        rows = list(marked_rows(library, ids))
        if lacking := [row for row in rows if not row.is_starred]:
            return perform(paths, f"Starred {_these(rows)}", Change(_added(MarkKind.STAR, lacking, paths)))
        in_client = [key for key, own in library.flags_in(Flag.STARRED, ids).items() if own]
        flags = flag_change(Flag.STARRED, False, in_client).flags
        change = replace(_removal(library, rows, store.marks_on(_keys(rows), MarkKind.STAR)), flags=flags)
    return perform(paths, f"Took the star off {_these(rows)}", change)


def toggle_mute(paths: Paths, ids: Sequence[str]) -> Done:
    with open_library(paths) as library:
        rows = list(marked_rows(library, ids))
        if lacking := [row for row in rows if not row.is_muted]:
            return perform(paths, f"Muted {_these(rows)}", Change(_added(MarkKind.MUTE, lacking, paths)))
        change = _removal(library, rows, store.marks_on(_keys(rows), MarkKind.MUTE))
    return perform(paths, f"Unmuted {_these(rows)}", change)


def mark_done(paths: Paths, ids: Sequence[str], query: str) -> Done:
    """The one that the list shows for each conversation. Where none is pending, reopens those done."""
    with open_library(paths) as library:
        rows = library.rows(ids)
        revisions = [row.revision for row in rows]
        pending = requests_for(library, revisions, _ANY_REQUEST) | requests_for(library, revisions, query)
    if pending:
        marks = tuple(UserMark.new(MarkKind.DONE, [request.message], paths) for request in pending.values())
        return perform(paths, f"Marked {counted(len(marks), 'request')} as done", Change(marks))
    if done := store.marks_on(_keys(rows), MarkKind.DONE):
        return perform(paths, f"Reopened {counted(len(done), 'request')}", Change(removed=tuple(done)))
    return Done("No request of yours or to you is pending here", Change())


def common_tags(paths: Paths, ids: Sequence[str]) -> tuple[list[str], list[str]]:
    """The tags that all of these conversations have, and all tags."""
    with open_library(paths) as library:
        tags = [set(map(TagName.of, row.tags)) for row in marked_rows(library, ids)]
    known = all_tags()
    return [tag for tag in known if tags and all(TagName.of(tag) in own for own in tags)], known


def all_tags() -> list[str]:
    spellings = {TagName.of(mark.value): mark.value for mark in store.marks_of(MarkKind.TAG)}
    return sorted(spellings.values(), key=str.casefold)


def retag(paths: Paths, ids: Sequence[str], before: Sequence[str], after: Sequence[str]) -> Done:
    """Tags that are in neither list stay as they are."""
    wanted = {TagName.of(tag): tag for tag in after}
    unwanted = set(map(TagName.of, before)) - wanted.keys()
    with open_library(paths) as library:
        rows = list(marked_rows(library, ids))
        held = store.marks_on(_keys(rows), MarkKind.TAG)
        change = _removal(library, rows, [mark for mark in held if TagName.of(mark.value) in unwanted])
    added = change.added
    for tag, text in wanted.items():
        added += _added(MarkKind.TAG, [r for r in rows if tag not in map(TagName.of, r.tags)], paths, text)
    return perform(paths, f"Changed the tags of {_these(rows)}", replace(change, added=added))


def toggle_saved_search(paths: Paths, query: str) -> Done:
    if saved := tuple(mark for mark in store.marks_of(MarkKind.SEARCH) if mark.value == query):
        return perform(paths, "Removed the saved search", Change(removed=saved))
    return perform(paths, "Saved the search", Change((UserMark.new(MarkKind.SEARCH, (), paths, query),)))


def join(paths: Paths, ids: Sequence[str]) -> Done:
    with open_library(paths) as library:
        rows = library.rows(ids)
    mark = UserMark.new(MarkKind.JOIN, _keys(rows), paths)
    return perform(paths, f"Joined {counted(len(rows), 'conversation')}", Change((mark,)))


def split(paths: Paths, keys: Sequence[str]) -> Done:
    mark = UserMark.new(MarkKind.SPLIT, keys, paths)
    return perform(paths, f"Split off {counted(len(keys), 'message')}", Change((mark,)))


def load(paths: Paths, file: Path) -> Done:
    undo = backup.load_marks(file)
    return _obeyed(paths, Done(f"Loaded {counted(len(undo.removed) + len(undo.flags), 'new mark')}", undo))


def _obeyed(paths: Paths, done: Done) -> Done:
    """The change is stored by now, so what follows from it may wait for the next refresh."""
    added = {name for mark in done.undo.removed for name in mark.messages}
    is_regrouping = done.undo.touches(MarkKind.JOIN, MarkKind.SPLIT)
    if added or is_regrouping:
        with suppress(FqgviewError), open_library(paths) as library:
            if is_regrouping:
                regroup(library)
            note_kin(library, added)
    return done


def _note_agreement(
    library: "Library", flag: Flag, is_set: bool, in_client: Mapping[str, bool], keys: Iterable[str]
) -> None:
    """So that it is noticed when the client's flag changes from what has just been marked."""
    follow_client(library, flag, [lasting_name(key) for key in keys if in_client.get(key) == is_set])


def _added(
    kind: MarkKind, rows: Sequence[ConversationRow], paths: Paths, value: str = ""
) -> tuple[UserMark, ...]:
    return tuple(UserMark.new(kind, row.message_keys, paths, value) for row in rows)


def _removal(library: "Library", rows: Sequence[ConversationRow], marks: Sequence[UserMark]) -> Change:
    """Where a marked conversation has since been split, the other part keeps the mark."""
    own = set(map(lasting_name, _keys(rows)))
    others = {message for mark in marks for message in mark.messages} - own
    present = library.threads_with(others).keys() if others else set()
    kept = (
        replace(mark, messages=tuple(message for message in mark.messages if message not in own))
        for mark in marks
        if not present.isdisjoint(mark.messages)
    )
    return Change(tuple(kept), tuple(marks))


def _keys(rows: Sequence[ConversationRow]) -> list[str]:
    return [key for row in rows for key in row.message_keys]


def _these(rows: Sequence[ConversationRow]) -> str:
    return "the conversation" if len(rows) == 1 else counted(len(rows), "conversation")

"""Brings the user's marks and the index into step, after either may have changed."""

from contextlib import suppress
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.library.model import Flag
from fqgview.userdata import format_1, store
from fqgview.userdata.anchors import lasting_name
from fqgview.userdata.flags import FlagMarks
from fqgview.userdata.model import Change, MarkKind

if TYPE_CHECKING:
    from fqgview.library.library import Library

_CONVERSATION_KINDS = (MarkKind.STAR, MarkKind.MUTE, MarkKind.TAG, *store.TOPIC_KINDS)


def regroup(library: "Library") -> None:
    """Make the index follow the user's joins and splits."""
    with suppress(FqgviewError):  # Whatever needs the marks says what is wrong.
        marks = store.marks_of(MarkKind.JOIN, MarkKind.SPLIT)
        library.regroup([(mark.kind is MarkKind.JOIN, mark.messages) for mark in marks])


def synchronise(library: "Library") -> None:
    """Call after a refresh."""
    regroup(library)
    with suppress(FqgviewError):  # Whatever needs the marks says what is wrong.
        _match_migrated_flags(library)
        _follow_client(library)
        _extend_to_new_mail(library)


def _follow_client(library: "Library") -> None:
    """A flag that has changed in the mail client replaces the user's older mark."""
    for flag in Flag:
        # An archive has no flags, and all of it may have been marked as read.
        if names := store.flagged_names(flag, can_be_set=library.has_flag(flag)):
            in_client = library.flags_of(flag, names)
            store.apply(FlagMarks(flag, in_client).follow_client(in_client, library.roots))


def _extend_to_new_mail(library: "Library") -> None:
    """So that a conversation keeps its marks when only later replies are open."""
    if not (marks := store.marks_of(*_CONVERSATION_KINDS)):
        return
    together = library.threads_of({name for mark in marks for name in mark.messages})
    # A join can be undone, and each part must then have only its own marks.
    joined = {name for mark in store.marks_of(MarkKind.JOIN) for name in mark.messages}
    gained = {}
    for mark in marks:
        threads = {together[name] for name in mark.messages if name in together}
        if names := {lasting_name(key) for keys in threads for key in keys} - joined - {*mark.messages}:
            gained[mark] = names
    store.extend(gained)


def _match_migrated_flags(library: "Library") -> None:
    """Format 1 had other keys for messages that differ in their text alone."""
    if not store.has_migrated_flags():
        return
    messages = (message for id in library.with_variants() for message in library.conversation(id).messages)
    names = {format_1.variant_key(message): lasting_name(message.key) for message in messages}
    known = store.flag_marks(Flag.READ, [*names, *names.values()])
    found = ((name, known[old]) for old, name in names.items() if old in known and name not in known)
    # Variants may now share a name, and then an unread one wins.
    store.apply(Change(flags={(Flag.READ, name): mark for name, mark in sorted(found, reverse=True)}))

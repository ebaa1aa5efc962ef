"""Brings the user's marks and the index into step, after either may have changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.library.model import Flag
from fqgview.mail.message import Message
from fqgview.userdata import format_1, format_2, store
from fqgview.userdata.anchors import HEADER_NAME, lasting_name
from fqgview.userdata.annotations import SENTENCE_KINDS, Annotations, holders_of
from fqgview.userdata.database import transact
from fqgview.userdata.flags import FlagMarks
from fqgview.userdata.model import MarkKind, UserMark

if TYPE_CHECKING:
    from fqgview.library.library import Library
    from fqgview.library.marked import MarkedThread

_REGROUPING_KINDS = (MarkKind.JOIN, MarkKind.SPLIT)
_CONVERSATION_KINDS = (MarkKind.STAR, MarkKind.MUTE, MarkKind.TAG, *store.TOPIC_KINDS, *_REGROUPING_KINDS)

Threads = Mapping[str, "MarkedThread"]  # By the name of each of their messages.


def regroup(library: "Library") -> None:
    """Make the index follow the user's joins and splits."""
    with suppress(FqgviewError):  # Whatever needs the marks says what is wrong.
        marks = store.marks_of(*_REGROUPING_KINDS)
        library.regroup([(mark.kind is MarkKind.JOIN, mark.messages) for mark in marks])


def synchronise(library: "Library") -> None:
    """Call after a refresh."""
    regroup(library)
    with suppress(FqgviewError):  # Whatever needs the marks says what is wrong.
        _finish_migration(library)
        for flag in Flag:
            # An archive has no flags, and all of it may have been marked as read.
            follow_client(library, flag, store.flagged_names(flag, can_be_set=library.any_flagged(flag)))
        if marks := store.marks_of(*_CONVERSATION_KINDS, *SENTENCE_KINDS):
            _follow_mail(library, marks)


def follow_client(library: "Library", flag: Flag, names: Collection[str]) -> None:
    """A flag that has changed in the mail client replaces the user's older mark."""
    if names:
        in_client = library.client_flags(flag, names)
        store.apply(FlagMarks(flag, in_client).follow_client(in_client, library.roots))


def note_kin(library: "Library", names: set[str]) -> None:
    """Keep what will find the thread of these marked messages once they have gone."""
    if unknown := names - store.kin_of(names).keys():
        store.note_kin(library.fingerprints_of(unknown))


def _follow_mail(library: "Library", marks: Sequence[UserMark]) -> None:
    """Have new mail hold the marks too, so that they outlast the messages that they were made on."""
    threads = library.threads_with(names := _names(marks))
    gone = store.kin_of(names - threads.keys())
    on_threads = [mark for mark in marks if mark.kind in _CONVERSATION_KINDS]
    on_sentences = [mark for mark in marks if mark.kind in SENTENCE_KINDS]
    joins = [mark for mark in marks if mark.kind is MarkKind.JOIN]
    heirs = _heirs(library, gone, _names(on_threads) - threads.keys(), threads)
    gained = {
        mark: _new_mail(mark, threads, joins).union(*(heirs.get(name, ()) for name in mark.messages))
        for mark in on_threads
    }
    searches = _searches(library, on_sentences, threads, gone)
    for mark, holders in _holders(library, dict(searches.values())):
        gained.setdefault(mark, set()).update(holders)
    gained = {mark: new for mark, own in gained.items() if (new := own - {*mark.messages})}
    store.extend(gained)
    store.note_searched(searches)
    note_kin(library, (names & threads.keys()).union(*gained.values()))
    if any(mark.kind in _REGROUPING_KINDS for mark in gained):
        regroup(library)


def _new_mail(mark: UserMark, threads: Threads, joins: Sequence[UserMark]) -> set[str]:
    """The messages of the mark's conversations, but not those of a part that was joined on later.

    A join can be undone, and each part must then have only its own marks.
    """
    reached = {name for name in mark.messages if name in threads}
    own = {threads[name].id: threads[name].links for name in reached}
    if not (unmarked := set[str]().union(*own.values()) - reached):
        return set()
    joined = _names(join for join in joins if not reached.isdisjoint(join.messages)) - {*mark.messages}
    if not joined:
        return unmarked
    fresh = list(reached)
    while fresh:
        name = fresh.pop()
        fresh += (neighbours := threads[name].links[name] - reached - joined)
        reached |= neighbours
    return reached


def _heirs(
    library: "Library", gone: Mapping[str, Sequence[int]], marked: set[str], threads: Threads
) -> dict[str, set[str]]:
    """For marked messages that have gone, the conversations that their replies have made since.

    A reply must name the message as an ancestor, and share more than that with it, such as the subject. Of
    several that it names, the one that it shares most with is the nearest.
    """
    fingerprints = {name: set(gone[name]) for name in marked & gone.keys()}
    cited = {own + 1: name for name, all_own in fingerprints.items() for own in all_own if own % 2 == 0}
    replies = {
        (reply, cited[citation])
        for citation, names in library.sharing(cited).items()
        for reply in names - threads.keys()
    }
    if not replies:
        return {}
    theirs = library.fingerprints_of(reply for reply, _ in replies)
    new_threads = library.threads_with(theirs)
    likeness: dict[str, dict[str, int]] = defaultdict(dict)
    for reply, name in replies:
        shared = fingerprints[name].intersection(theirs.get(reply, ()))
        if any(fingerprint % 2 == 0 for fingerprint in shared):
            likeness[reply][name] = len(shared)
    heirs: dict[str, set[str]] = defaultdict(set)
    for reply, own in likeness.items():
        heirs[max(sorted(own), key=own.__getitem__)].update(new_threads[reply].links)
    return heirs


def _searches(
    library: "Library", marks: Sequence[UserMark], threads: Threads, gone: Mapping[str, Sequence[int]]
) -> dict[str, tuple[str, list[UserMark]]]:
    """By a hash of each, the conversations in which marks on sentences have not been looked for yet.

    Those are the ones that hold a mark or, where its messages have all gone, that are akin to them.
    """
    # A Message-ID's fingerprint and that of a reference to it differ in the lowest bit.
    leads = {
        mark: {each for name in mark.messages for own in gone.get(name, ()) for each in (own, own ^ 1)}
        for mark in marks
        if threads.keys().isdisjoint(mark.messages)
    }
    sharing = library.sharing(lead for own in leads.values() for lead in own)
    # Without a Message-ID, a message's name changes with how its body is decoded.
    by_header = {key[:HEADER_NAME]: lasting_name(key) for key in (library.message_keys() if leads else ())}
    akin = {
        mark: {by_header.get(name[:HEADER_NAME], name) for name in mark.messages}.union(
            *(sharing.get(lead, ()) for lead in own)
        )
        for mark, own in leads.items()
    }
    if akin:
        threads = {**threads, **library.threads_with(set[str]().union(*akin.values()))}
    sought: dict[tuple[str, str], list[UserMark]] = defaultdict(list)
    for mark in marks:
        names = akin.get(mark, mark.messages)
        for place in {(threads[name].id, threads[name].revision) for name in names if name in threads}:
            sought[place].append(mark)
    searches = {_search_hash(revision, own): (id, own) for (id, revision), own in sought.items()}
    return {hash: searches[hash] for hash in sorted(store.unsearched(searches))}


def _holders(library: "Library", sought: Mapping[str, list[UserMark]]) -> Iterator[tuple[UserMark, set[str]]]:
    """For the marks that are sought in each conversation, the messages that have their sentences there."""
    if sought:
        from fqgview.services.batch import for_each  # Slow to import, and seldom needed.

        for conversation, graph in for_each(library, list(sought), lambda each: each.graph):
            if not isinstance(graph, str):
                places = Annotations.locate(graph, sought[conversation.id]).places
                yield from ((mark, holders_of(graph, sentences)) for mark, sentences in places.items())


def _search_hash(revision: str, marks: Sequence[UserMark]) -> str:
    return blake2b(repr([revision, [mark.id for mark in marks]]).encode(), digest_size=8).hexdigest()


def _finish_migration(library: "Library") -> None:
    def messages(keys: list[str]) -> Iterator[Message]:
        for id in {thread.id for thread in library.threads_with(map(lasting_name, keys)).values()}:
            yield from (message for message in library.conversation(id).messages if message.key in keys)

    store.apply(transact(lambda database: format_1.renamed_flags(database, library.message_keys, messages)))
    if transact(partial(format_2.is_due, roots=library.roots)):
        transact(
            partial(format_2.rename_messages, roots=library.roots, mail=library.facts_by_key()), writes=True
        )
        regroup(library)


def _names(marks: Iterable[UserMark]) -> set[str]:
    return {name for mark in marks for name in mark.messages}

"""Whom a message went to, and who was added or dropped since the one that it answers."""

from collections.abc import Iterable, Sequence

from fqgview.graph.model import Graph, Post
from fqgview.mail.message import Person
from fqgview.mail.people import may_be_same_person, name_words, same_person
from fqgview.present.formatted.text import FormattedText, Ink
from fqgview.present.wording import short_line, some_names

_MOST_COMPARED = 20


def recipients_text(graph: Graph, post: Post) -> FormattedText | None:
    """None where the recipients are not known, as in a list's archive."""
    to, cc, bcc = (
        (post.message.to, post.message.cc, post.message.bcc) if post.message else (post.to, post.cc, ())
    )
    parts = [
        FormattedText(f"{field} {_names(people)}")
        for field, people in (("To", to), ("Cc", cc), ("Bcc", bcc))
        if people
    ]
    if not parts:
        return None
    for change, people in zip(("Added", "Dropped"), _changes(graph, post), strict=True):
        if people:
            parts.append(FormattedText.inked(f"{change} {_names(people, 5)}", Ink.NAME, Ink.CHANGE))
    return FormattedText.join([each for part in parts for each in (" · ", part)][1:])


def _names(people: Iterable[Person], most: int = 3) -> str:
    return some_names((short_line(person.label, 60) for person in people), most)


def _changes(graph: Graph, post: Post) -> tuple[list[Person], list[Person]]:
    parent = None if post.parent is None else graph.posts[post.parent]
    if parent is None or not _recipients(parent) or post.index in parent.forwarded_by:
        return [], []
    before, now = _everybody(parent), _everybody(post)
    added, dropped = _without(_recipients(post), before), _without(before, now)
    # An address with no name may belong to any name with no address.
    unsure = {p for one in added for other in dropped if _are_incomparable(one, other) for p in (one, other)}
    added, dropped = ([person for person in own if person not in unsure] for own in (added, dropped))
    if post.message and post.message.list_id and parent.message and parent.message.list_id:
        # All who wrote to the list get its mail, whether or not they are named.
        writers = [other.author for other in graph.posts[: post.index] if other.author]
        return _without(added, writers) if added else [], []
    # A writer who was not named got the mail through a group's address, and so may the others.
    return added, [] if post.author and _without([post.author], before) else dropped


def _recipients(post: Post) -> tuple[Person, ...]:
    return (*post.message.to, *post.message.cc) if post.message else (*post.to, *post.cc)


def _everybody(post: Post) -> list[Person]:
    sender, bcc = (post.message.sender, post.message.bcc) if post.message else (None, ())
    return [*filter(None, (post.author, sender)), *_recipients(post), *bcc]


def _without(people: Sequence[Person], others: Iterable[Person]) -> list[Person]:
    """Those who are surely none of the others, each once."""
    known = list(others)
    handles = {handle for other in known for handle in _handles(other)}
    rest: list[Person] = []
    for person in people:
        is_listed = not handles.isdisjoint(_handles(person))
        # Beyond that the line gives only a count, and comparing all with all would be slow.
        is_compared = len(rest) < _MOST_COMPARED
        if not (is_listed or (is_compared and any(_may_be_same(person, other) for other in known))):
            rest.append(person)
            handles |= _handles(person)
    return rest


def _handles(person: Person) -> set[object]:
    """The address and the name, since a quoted header often gives only one."""
    words = name_words(person)
    return {person.address.lower() or person.name, *[words] * (len(words) > 1 or not person.address)}


def _may_be_same(one: Person, other: Person) -> bool:
    """As "d..steffes@enron.com" and "Steffes, James D." may, or a nickname and a full one."""
    fewer, more = sorted((name_words(one), name_words(other)), key=len)
    if one.address and other.address:
        return same_person(one, other) or (bool(fewer) and fewer <= more and not (one.name and other.name))
    return may_be_same_person(one, other)


def _are_incomparable(one: Person, other: Person) -> bool:
    """Whether one has only a name, and the other only an address that spells out none."""
    pairs = (one, other), (other, one)
    return any(not a.address and not b.name and len(name_words(b)) < 2 for a, b in pairs)

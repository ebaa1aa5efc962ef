"""Whom a message went to, and who was added or dropped since the one that it answers."""

from collections.abc import Iterable, Sequence

from fqgview.graph.model import Graph, Post
from fqgview.mail.message import Person
from fqgview.mail.people import name_words
from fqgview.present.formatted.text import FormattedText
from fqgview.present.pages.marks import Ink
from fqgview.present.wording import short_line, some_names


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
    if post.message and post.message.list_id and parent.message and parent.message.list_id:
        # All who wrote to the list get its mail, whether or not they are named.
        writers = [other.author for other in graph.posts[: post.index] if other.author]
        return _without(added, writers) if added else [], []
    return added, dropped


def _recipients(post: Post) -> tuple[Person, ...]:
    return (*post.message.to, *post.message.cc) if post.message else (*post.to, *post.cc)


def _everybody(post: Post) -> list[Person]:
    sender, bcc = (post.message.sender, post.message.bcc) if post.message else (None, ())
    return [*filter(None, (post.author, sender)), *_recipients(post), *bcc]


def _without(people: Sequence[Person], others: Iterable[Person]) -> list[Person]:
    """People are known by their address or their name, since a quoted header often gives only one."""
    known = {handle for other in others for handle in _handles(other)}
    rest = []
    for person in people:
        if known.isdisjoint(handles := _handles(person)):
            rest.append(person)
            known |= handles
    return rest


def _handles(person: Person) -> set[object]:
    words = name_words(person)
    return {person.address.lower() or person.name, *[words] * (len(words) > 1 or not person.address)}

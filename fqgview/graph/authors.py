"""Gives each person one spelling throughout a conversation."""

from collections import defaultdict
from collections.abc import Sequence

from fqgview.graph.drafts import Draft
from fqgview.mail.message import Person
from fqgview.mail.people import is_disguise_of, name_words, same_person
from fqgview.quoting.lines import Origin
from fqgview.text.archive_quirks import GARBLED_AT
from fqgview.text.words import words


def undisguise(draft: Draft, stated: Origin) -> None:
    """Where an archive has garbled a sender who has no name, take the name from an attribution."""
    author, clear = draft.author, stated.author
    if author and clear and author.address.startswith(author.name) and is_disguise_of(author, clear):
        draft.author = Person(clear.name or clear.address.partition("@")[0], author.address)


def unify_authors(drafts: Sequence[Draft]) -> None:
    """Replace each draft's author by the fullest form of that person, a sender's own if there is one."""
    by_address: dict[str, list[Person]] = defaultdict(list)
    by_word: dict[str, list[Person]] = defaultdict(list)
    chosen: dict[Person, Person] = {}

    def trust(draft: Draft) -> tuple[bool, ...]:
        assert draft.author is not None
        name, address = draft.author.name, draft.author.address
        return not draft.is_present, not name, not address, address.startswith(f"{name}{GARBLED_AT}")

    _restore_accents(drafts)
    for draft in sorted((draft for draft in drafts if draft.author), key=trust):
        person = draft.author
        assert person is not None
        if person not in chosen:
            known = [other for other in by_address[person.address.lower()] if same_person(person, other)]
            # Two senders can share a name, but a name in a quote is likelier to be one of the senders.
            if not known and not (draft.is_present and person.address) and (names := name_words(person)):
                near = dict.fromkeys(other for word in sorted(names) for other in by_word[word])
                known = [other for other in near if same_person(person, other)]
                known = known or ([*near] if len(near) == len(names) == 1 and not person.address else [])
            chosen[person] = known[0] if known else person
            if not known:
                by_address[person.address.lower()] += [person] if person.address else []
                for word in name_words(person):
                    by_word[word].append(person)
        draft.author = chosen[person]


def _restore_accents(drafts: Sequence[Draft]) -> None:
    """Pipermail leaves "?" for each accented letter of a name that another message has in full."""
    names = (draft.author.name for draft in drafts if draft.author)
    accented = {name.encode("ascii", "replace").decode(): name for name in names if not name.isascii()}
    for draft in drafts:
        if draft.author and draft.author.name in accented and words(draft.author.name):
            draft.author = Person(accented[draft.author.name], draft.author.address)

"""Gathers addresses into people, as far as their names show and as the user has said."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fqgview.library.model import Correspondent
from fqgview.mail.message import Person
from fqgview.mail.people import name_words, untagged
from fqgview.text.words import words
from fqgview.userdata.model import Change, MarkKind, UserMark

PEOPLE_KINDS = (MarkKind.PERSON, MarkKind.ME, MarkKind.NOT_ME)
_SHORTEST_CUT = 6  # Letters. Many systems cut a mailbox short, as in "arenne".


@dataclass(frozen=True, slots=True)
class Identity:
    """One person, with all their addresses."""

    name: str
    addresses: tuple[str, ...]  # The most used first. A name stands in where the mail gives no address.
    written: int
    received: int
    is_me: bool


class Directory:
    """The user's word on who is who, and the changes that add to it."""

    def __init__(self, marks: Sequence[UserMark], guessed: Iterable[str]) -> None:
        """`guessed` holds the addresses that the mail suggests are the user's."""
        self._marks = marks
        self._groups = {a: m.value for m in marks if m.kind is MarkKind.PERSON for a in m.value.split("\n")}
        said = {m.value: m.kind is MarkKind.ME for m in marks if m.kind is not MarkKind.PERSON}
        self._denied = {address for address, is_me in said.items() if not is_me}
        own = {*guessed, *said} - self._denied
        groups = {self._groups[address] for address in own if address in self._groups}
        self.own = own | {a for a, group in self._groups.items() if group in groups and a not in self._denied}

    def identities(self, people: Iterable[Correspondent]) -> list[Identity]:
        """Those with the most mail first. Addresses with the same full name are one person's."""
        ordered = sorted(people, key=lambda person: (-person.written, -person.received, person.address))
        by_name: dict[frozenset[str], str] = {}
        for person in sorted(ordered, key=lambda person: person.address not in self._groups):
            if person.name and (name := _full_name(person)):
                by_name.setdefault(name, self._groups.get(person.address, person.address))
        members = defaultdict(list)
        for person in ordered:
            group = self._groups.get(person.address) or by_name.get(_full_name(person), person.address)
            members[group].append(person)
        found = map(self._identity, members.values())
        return sorted(found, key=lambda person: (not person.is_me, -person.written, -person.received))

    def likely_own(self, people: Sequence[Identity]) -> list[Identity]:
        """Those who get mail at an address that is made of the user's name, and have no other name."""
        me = [person for person in people if person.is_me]
        mailboxes = [_mailbox_words(address) for person in me for address in person.addresses]
        names = [*mailboxes, *(_name_in_order(person.name) for person in me if "@" not in person.name)]
        spellings = {spelling for name in names for spelling in _mailbox_spellings(name)}
        # An initial may be that of a middle name, so that the first name is anybody's guess.
        bare_surnames = {name[-1] for name in names if name[1:] and len(name[0]) == 1 < len(name[-1])}

        def is_likely(person: Identity) -> bool:
            mailbox = "".join(_mailbox_words(person.addresses[0]))
            is_cut_short = len(mailbox) >= _SHORTEST_CUT and any(s.startswith(mailbox) for s in spellings)
            ends_in_surname = any(mailbox.endswith(surname) for surname in bare_surnames)
            is_nameless = person.name == person.addresses[0]
            has_my_name = any(set(name) <= set(_name_in_order(person.name)) for name in names if name[1:])
            return (mailbox in spellings or is_cut_short or ends_in_surname) if is_nameless else has_my_name

        undecided = (p for p in people if p.received and not p.is_me and self._denied.isdisjoint(p.addresses))
        return sorted(filter(is_likely, undecided), key=lambda person: -person.received)

    def merging(self, people: Collection[Identity], paths: Sequence[Path]) -> Change:
        addresses = {address for person in people for address in person.addresses}
        replaced = self._about(addresses, MarkKind.PERSON)
        together = addresses.union(*(mark.value.split("\n") for mark in replaced))
        return Change((UserMark.new(MarkKind.PERSON, (), paths, "\n".join(sorted(together))),), replaced)

    def splitting(self, person: Identity, address: str, paths: Sequence[Path]) -> Change:
        """Make one of the addresses a person of its own, who is not the user."""
        replaced = self._about(person.addresses, MarkKind.PERSON)
        rest = set(person.addresses).union(*(mark.value.split("\n") for mark in replaced)) - {address}
        values = [(MarkKind.PERSON, address), (MarkKind.PERSON, "\n".join(sorted(rest)))]
        if person.is_me:
            values += [(MarkKind.NOT_ME, address), *((MarkKind.ME, other) for other in sorted(rest))]
            replaced += self._about(person.addresses, MarkKind.ME, MarkKind.NOT_ME)
        return Change(tuple(UserMark.new(kind, (), paths, value) for kind, value in values), replaced)

    def claiming(self, people: Collection[Identity], is_me: bool, paths: Sequence[Path]) -> Change:
        addresses = [address for person in people for address in person.addresses]
        kind = MarkKind.ME if is_me else MarkKind.NOT_ME
        added = tuple(UserMark.new(kind, (), paths, address) for address in addresses)
        return Change(added, self._about(addresses, MarkKind.ME, MarkKind.NOT_ME))

    def _about(self, addresses: Collection[str], *kinds: MarkKind) -> tuple[UserMark, ...]:
        wanted = set(addresses)
        return tuple(m for m in self._marks if m.kind in kinds and not wanted.isdisjoint(m.value.split("\n")))

    def _identity(self, members: Sequence[Correspondent]) -> Identity:
        addresses = tuple(member.address for member in members)
        return Identity(
            next((member.name for member in members if member.name), addresses[0]),
            addresses,
            sum(member.written for member in members),
            sum(member.received for member in members),
            not self.own.isdisjoint(addresses),
        )


def _mailbox_words(address: str) -> list[str]:
    return _name_in_order(untagged(address).partition("@")[0])


def _name_in_order(name: str) -> list[str]:
    """Its words without digits, the surname last."""
    surname, _, rest = name.partition(",")
    return re.findall(r"[^\W\d_]+", " ".join(words(f"{rest} {surname}")))


def _mailbox_spellings(name: Sequence[str]) -> set[str]:
    """The mailboxes that people of this name have, without dots: "adarenner", "arenner", "rennera"."""
    if len(name) < 2:
        return {word for word in name if len(word) >= _SHORTEST_CUT}
    first, last = name[0], name[-1]
    return {"".join(name), first + last, last + first, first[0] + last, last + first[0]}


def _full_name(person: Correspondent) -> frozenset[str]:
    """Its words in any order, or none if it is too short to tell people apart."""
    found = name_words(Person(person.name, person.address))
    return found if len(found) > 1 and person.is_personal else frozenset()

"""Who the correspondents are, and which of them is the user."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fqgview.mail.people import untagged
from fqgview.present.wording import short_line
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.model import Change
from fqgview.userdata.people import PEOPLE_KINDS, Directory, Identity

if TYPE_CHECKING:
    from fqgview.library.library import Library

_QUOTATION_MARK = '["“„”]'
_LAST_FOUND: dict[object, list[str]] = {}


def everybody(paths: Paths) -> tuple[Directory, list[Identity]]:
    with open_library(paths) as library:
        directory = _directory(library)
        return directory, directory.identities(library.correspondents())


def likely_own(paths: Paths) -> tuple[Directory, list[Identity]]:
    """Those who may be the user under another address, the one with the most mail first."""
    directory, people = everybody(paths)
    return directory, directory.likely_own(people)


def claim(directory: Directory, people: Sequence[Identity], is_me: bool, paths: Paths) -> tuple[str, Change]:
    """Says that they are the user, or are not. With a description of that."""
    description = f"Marked {short_line(people[0].name, 60)} as {'you' if is_me else 'somebody else'}"
    return description, directory.claiming(people, is_me, paths)


def my_addresses(library: "Library") -> list[str]:
    """Those that `me` stands for: the known ones, and others that go with the same name."""
    key = tuple(library.roots), library.version(), tuple(store.marks_of(*PEOPLE_KINDS))
    if key not in _LAST_FOUND:  # Each search and each batch of rows asks again.
        _LAST_FOUND.clear()
        _LAST_FOUND[key] = _find_my_addresses(library)
    return _LAST_FOUND[key]


def _find_my_addresses(library: "Library") -> list[str]:
    directory = _directory(library)
    if not directory.own:
        return []
    # Listing everybody would read the whole index, so only the mail of namesakes is looked at.
    names = {p.name for p in library.correspondents(directory.own) if p.address in directory.own and p.name}
    namesakes = directory.identities(library.correspondents(directory.own | names))
    own = directory.own.union(*(person.addresses for person in namesakes if person.is_me))
    return sorted({*own, *map(untagged, own)})


def query_for(person: Identity) -> str:
    """Finds the mail from and to somebody."""
    quoted = [f'"{re.sub(_QUOTATION_MARK, " ", address)}"' for address in person.addresses]
    addresses = f"({' OR '.join(quoted)})" if len(quoted) > 1 else quoted[0]
    return "from:me OR to:me" if person.is_me else f"from:{addresses} OR to:{addresses}"


def _directory(library: "Library") -> Directory:
    return Directory(store.marks_of(*PEOPLE_KINDS), library.own_addresses())

"""Who the correspondents are, and which of them is the user."""

import re
from typing import TYPE_CHECKING

from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.people import PEOPLE_KINDS, Directory, Identity

if TYPE_CHECKING:
    from fqgview.library.library import Library

_QUOTATION_MARK = '["“„”]'


def everybody(paths: Paths) -> tuple[Directory, list[Identity]]:
    with open_library(paths) as library:
        directory = _directory(library)
        return directory, directory.identities(library.correspondents())


def my_addresses(library: "Library") -> list[str]:
    """Those that `me` stands for: the known ones, and others that go with the same name."""
    directory = _directory(library)
    if not directory.own:
        return []
    # Listing everybody would read the whole index, so only the mail of namesakes is looked at.
    names = {p.name for p in library.correspondents(directory.own) if p.address in directory.own and p.name}
    namesakes = directory.identities(library.correspondents(directory.own | names))
    return sorted(directory.own.union(*(person.addresses for person in namesakes if person.is_me)))


def query_for(person: Identity) -> str:
    """Finds the mail from and to somebody."""
    quoted = [f'"{re.sub(_QUOTATION_MARK, " ", address)}"' for address in person.addresses]
    addresses = f"({' OR '.join(quoted)})" if len(quoted) > 1 else quoted[0]
    return "from:me OR to:me" if person.is_me else f"from:{addresses} OR to:{addresses}"


def _directory(library: "Library") -> Directory:
    return Directory(store.marks_of(*PEOPLE_KINDS), library.own_addresses())

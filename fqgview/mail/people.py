"""Reads names and addresses, in headers and as clients, gateways and archives rewrite them."""

import re
import unicodedata
from email.utils import getaddresses
from functools import lru_cache

from fqgview.mail.message import Person
from fqgview.mail.phrases import any_phrase
from fqgview.text.archive_quirks import GARBLED_AT, garbled
from fqgview.text.words import words

_LONGEST_PERSON = 400
_DOMAIN = r"[\w-]{1,64}(?:\.[\w-]{1,64}){1,8}"
# Finds an address in running text, where a "/" more often belongs to a path, or to a name in Lotus Notes.
ADDRESS = re.compile(rf"(?<![\w.+'=&~%!#$^-])(?:~[\w.-]{{1,64}}/)?[\w.+'=&~%!#$^-]{{1,64}}@{_DOMAIN}")
_WHOLE_ADDRESS = re.compile(rf"""(?:[\w.+'=&~%!#$^/*?`{{|}}-]+|"[^"\\\n]+")@{_DOMAIN}""")
_SPELLED_ADDRESS = re.compile(rf"([\w.+'=&~%-]{{1,64}})(?: at | using |\(a\))({_DOMAIN})")
_LINK = re.compile(r"\s?<mailto:[^<>]*>", re.IGNORECASE)
_BRACKETED_LINK = re.compile(r"\[ ?<(mailto:[^<>]*)> ?\]", re.IGNORECASE)
_BRACKETED = re.compile(
    r"(?:\( ?)?<([^<>]*)>?\)?|\[(?:mailto:|smtp:|(?=[^\]]*@)) ?([^\]]*)\]?", re.IGNORECASE
)
_COMMENTED = re.compile(r"([^()<>\[\]]*(?:@| at )[^()<>\[\]]*?) ?\((.*)\)")
_ON_BEHALF = re.compile(rf"[\s\]>]{any_phrase('on_behalf_of')}\s", re.IGNORECASE)
# "Ada Renner/HOU/ECT@ECT", but not "CI/CD Team" or "Renner, Ada (HR/Payroll)".
_NOTES_PATH = re.compile(r"(?=[^/]* |.*/.*[/@])([^/@()]{2,60})/[^@]*(?:@.*)?")
_GROUP = re.compile(r'(?:"[^"]{0,200}"|[^;])+')
_LIST_ITEM = re.compile(r'(?:"[^"]{0,200}"|<[^<>]{0,300}>|\([^()]{0,200}\)|[^,])+')
_PUNCTUATION = " \t\"'*,;:“”"


def is_address(text: str) -> bool:
    """Whether mail could be sent to it as it stands."""
    return bool(_WHOLE_ADDRESS.fullmatch(text))


def untagged(address: str) -> str:
    """The mailbox that gets the mail: "tobias@example.org" for "tobias+club@example.org"."""
    return re.sub(r"(?<=.)\+[^@]*(?=@)", "", address, count=1)


def standard_people(text: str) -> list[tuple[str, str]] | None:
    """The names and addresses in a list that follows RFC 5322; None for any other text."""
    if "@" not in text and ":" not in text:
        return None
    try:
        pairs = [(name, address) for name, address in getaddresses([text]) if name or address]
    except RecursionError:  # Brackets nested by the hundred.
        return []
    is_standard = all(is_address(address) and address in text for _, address in pairs)
    # Newer Pythons give no pairs for a malformed list either.
    is_empty_group = "@" not in text and text.rstrip().endswith((":", ";"))
    return pairs if is_standard and (pairs or is_empty_group) else None


@lru_cache(maxsize=4096)
def parse_person(text: str) -> Person | None:
    """One person, from forms such as "Ada <a@x.org>", "a at x.org (Ada)" or "Ada [mailto:a@x.org]"."""
    text = " ".join(text[:_LONGEST_PERSON].split())
    *lists, text = _ON_BEHALF.split(_LINK.sub("", _BRACKETED_LINK.sub(r"[\1]", text)) or text)
    if len(lists) == 2:  # '"List on behalf of Ada" <list on behalf of ada@example.org>'
        text = f"{lists[1].partition('<')[0]}<{text}"
    text = _SPELLED_ADDRESS.sub(r"\1@\2", text) if "(a)" in text else text
    if is_address(text.strip(_PUNCTUATION)):
        name, address = "", text
    elif match := _COMMENTED.fullmatch(text):
        name, address = match[2], match[1]
    elif match := _BRACKETED.search(text):
        name, address = text[: match.start()], match[1] or match[2] or ""
    elif match := ADDRESS.search(text) or _SPELLED_ADDRESS.fullmatch(text):
        name, address = text[: match.start()].rstrip("( -"), match[0]
    else:
        name, address = text, ""
    address = _SPELLED_ADDRESS.sub(r"\1@\2", address.strip(_PUNCTUATION)).removeprefix("mailto:")
    if "@" not in address:  # Such as an Exchange directory path.
        name, address = name or address, ""
    if GARBLED_AT in address:
        return Person(address.partition(GARBLED_AT)[0] if name == address else name, address)
    name = _plain_name(name)
    if _SPELLED_ADDRESS.sub(r"\1@\2", name).lower() == address.lower():
        name = ""
    return Person(name, address) if words(name + address) else None


def named(name: str, address: str) -> Person:
    """Without stray quotation marks, and without a name that only repeats the address."""
    name, address = name.strip(" '\""), address.strip("'")
    return Person("" if name.lower() == address.lower() else name, address)


def _plain_name(name: str) -> str:
    name = name.replace('\\"', '"').strip(_PUNCTUATION)
    if notes := _NOTES_PATH.fullmatch(name):
        name = notes[1]
    elif " " in (before_domain := name.partition("@")[0].strip()):
        name = before_domain
    # Mailman writes "ada--- via Choir" for somebody who has no name.
    return name.partition(" via ")[0].strip(_PUNCTUATION).removesuffix("---")


def written_for(name: str) -> bool:
    """Whether the name has the form "List on behalf of Ada"."""
    return bool(_ON_BEHALF.search(name))


def parse_people(text: str) -> tuple[Person, ...]:
    """The people in a list parted by commas or semicolons, each in any form that `parse_person` reads."""
    if not text:
        return ()
    if not written_for(text) and ":" not in text and (pairs := standard_people(text)):
        return tuple(named(_plain_name(name), address) for name, address in pairs)
    entries: list[str] = []
    for group in _GROUP.findall(text):
        surname = ""
        for item in _LIST_ITEM.findall(group):
            # A comma with no address before it lies inside a name.
            if "@" in item or "<" in item or " at " in item or "(a)" in item:
                entries.append(surname + item)
                surname = ""
            else:
                surname = f"{surname}{item},"[-_LONGEST_PERSON:]
        entries.append(surname)
    return tuple(filter(None, map(parse_person, entries)))


@lru_cache(maxsize=4096)
def name_words(person: Person) -> frozenset[str]:
    """The words of the name, or of the mailbox where there is none, without initials."""
    name = person.name or re.split("@", person.address)[0]
    return frozenset(word for word in words(name) if len(word) > 1 or not word.isascii())


@lru_cache(maxsize=4096)
def _spellings(name: str) -> frozenset[bytes]:
    """Without its accents, and without its accented letters, which archives turn into "?"."""
    forms = (unicodedata.normalize(form, name).encode("ascii", "ignore") for form in ("NFKD", "NFC"))
    return frozenset(form for spelled in forms if len(form := re.sub(rb"\W", b"", spelled.lower())) > 3)


def same_person(one: Person, other: Person) -> bool:
    """Whether the two agree in address or in a full name."""
    if one.address and one.address.lower() == other.address.lower():
        return not (one.name and other.name) or may_be_same_person(one, other)
    fewer, more = sorted((name_words(one), name_words(other)), key=len)
    return fewer <= more and (len(fewer) > 1 or (bool(one.name) and one.name == other.name))


def is_disguise_of(one: Person, other: Person) -> bool:
    """Whether `one` is how an archive garbles the mailbox of `other`, which Mailman may give as a name."""
    mailbox, is_garbled, _ = one.address.partition(GARBLED_AT)
    if not is_garbled or one.address == other.address:
        return bool(is_garbled)
    return mailbox in (garbled(other.address.partition("@")[0]), garbled(other.name))


def may_be_same_person(one: Person | None, other: Person | None) -> bool:
    """False only where both are known and have nothing in common."""
    if one is None or other is None or name_words(one) & name_words(other):
        return True
    if is_disguise_of(one, other) or is_disguise_of(other, one):
        return True
    if one.name and other.name:
        return not _spellings(one.name).isdisjoint(_spellings(other.name))
    # A mailbox is often a name run together, as in "jsmith".
    return any(word in a.address.lower() for a, b in ((one, other), (other, one)) for word in name_words(b))

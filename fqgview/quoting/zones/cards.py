"""Recognises the business card in a signature: names, titles and ways to reach somebody."""

import re

from fqgview.mail.message import Person
from fqgview.mail.people import name_words
from fqgview.mail.phrases import any_pattern
from fqgview.quoting.lines import Line, Zone
from fqgview.quoting.zones.greetings import is_name
from fqgview.quoting.zones.shapes import is_rule, reads_as_prose
from fqgview.text.patterns import URL
from fqgview.text.words import words

LONGEST_CARD_LINE = 200
_CONTACT = re.compile(any_pattern("contact_details"))
_AFFILIATION = re.compile(rf"{URL.pattern}|\b{any_pattern('affiliations')}")


def _text(lines: list[Line]) -> str:
    return " ".join(line.text[:LONGEST_CARD_LINE] for line in lines)


def has_contact(lines: list[Line]) -> bool:
    """Whether the lines hold a telephone number, a mail address or a postcode."""
    return bool(_CONTACT.search(_text(lines).lower()))


def has_affiliation(lines: list[Line]) -> bool:
    """Whether the lines name a job, an organisation, a street or a web site."""
    return bool(_AFFILIATION.search(_text(lines).lower()))


def has_card_details(text: str) -> bool:
    return bool(_CONTACT.search(text.lower()) or _AFFILIATION.search(text.lower()))


def is_card(lines: list[Line]) -> bool:
    """Whether the lines could be a card, with at most a motto among them."""
    prose = sum(reads_as_prose(line.text) for line in lines)
    return not prose or (3 * prose <= len(lines) and has_contact(lines))


def is_writers_card(lines: list[Line], author: Person | None) -> bool:
    """Somebody else's contact details are news, and no signature."""
    worded = [line for line in lines if not is_rule(line.text)]
    if len(worded) < 2 or not has_contact(worded) or not is_card(worded):
        return False
    names = name_words(author) if author else frozenset()
    if names and len(names.intersection(words(_text(worded[:3])))) >= min(2, len(names)):
        return lines[0].zone is Zone.PROSE or is_rule(lines[0].text) or has_affiliation(worded)
    is_headed_by_name = any(
        is_name(re.split(r",| {3}|\t| \| ", line.text.strip())[0], 4) for line in worded[:2]
    )
    if author and author.name:
        return is_rule(lines[0].text) and is_headed_by_name and has_affiliation(worded)
    return is_headed_by_name and has_affiliation(worded)

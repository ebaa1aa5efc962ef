"""Recognises the business card in a signature: names, titles and ways to reach somebody."""

import re

from fqgview.mail.message import Person
from fqgview.mail.people import name_words
from fqgview.mail.phrases import any_pattern
from fqgview.quoting.lines import Line, Zone
from fqgview.quoting.zones.greetings import is_name, is_sign_off
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_plain_word, is_rule, reads_as_prose
from fqgview.text.patterns import URL
from fqgview.text.words import words

LONGEST_CARD_LINE = 200
_CONTACT = re.compile(any_pattern("contact_details"))
_AFFILIATION = re.compile(rf"{URL.pattern}|\b{any_pattern('affiliations')}")
_LONGEST_RUN_IN = 700  # Characters.
_HEAD = 8  # Tokens.
_TOKEN = re.compile(r"\S+")
_DASHES = re.compile(r"[-–—_=*~]{2}")
_ENDS_SENTENCE = re.compile(r"[.?!][)\"”']*$|[:;]-?\)$|://")
_POSTSCRIPT = re.compile(r"\bp\.? ?s\b", re.IGNORECASE)


def _text(lines: list[Line]) -> str:
    return " ".join(line.text[:LONGEST_CARD_LINE] for line in lines)


def has_contact(lines: list[Line]) -> bool:
    """Whether the lines hold a telephone number, a mail address or a postcode."""
    return bool(_CONTACT.search(_text(lines).lower()))


def has_affiliation(lines: list[Line]) -> bool:
    """Whether the lines name a job, an organisation, a street or a web site."""
    return bool(_AFFILIATION.search(_text(lines).lower()))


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


def run_in_signature(text: str, author: Person) -> int:
    """Where a card that lost its line breaks starts in the writer's last paragraph, or else its length."""
    names, first = name_words(author), max(0, len(text) - _LONGEST_RUN_IN)
    if names.isdisjoint(words(text[first:])):
        return len(text)
    found = list(_TOKEN.finditer(text, first))
    tokens = [token[0] for token in found]
    for place, token in enumerate(tokens):
        if not names.isdisjoint(words(token)[:1]) and _is_run_in_card(tokens[place:]):
            start = _with_sign_off(tokens, place)
            is_set_off = start < place or _DASHES.match(token)
            if (_ENDS_SENTENCE.search(tokens[start - 1]) if start else not first) or (is_set_off and start):
                return found[start].start()
    return len(text)


def _with_sign_off(tokens: list[str], start: int) -> int:
    while start and (_DASHES.match(tokens[start - 1]) or tokens[start - 1] == "-"):
        start -= 1
    earlier = range(max(0, start - 3), start)
    return next((place for place in earlier if is_sign_off(" ".join(tokens[place:start]), None)), start)


def _is_run_in_card(tokens: list[str]) -> bool:
    """It opens with names and addresses. A motto may follow, but nothing that the writer says."""
    text = " ".join(tokens)
    small = [token.islower() and is_plain_word(token) for token in tokens]
    return (
        bool(_CONTACT.search(text.lower()) or _AFFILIATION.search(text.lower()))
        and sum(small[1:_HEAD]) <= min(2, len(tokens) // 4)
        and 2 * sum(small) <= len(small)
        and not (FIRST_PERSON.search(text) or _POSTSCRIPT.search(text))
    )

"""Finds a signature that has lost its line breaks, and so runs on from the last sentence."""

import re

from fqgview.mail.message import Person
from fqgview.mail.people import name_words
from fqgview.quoting.zones.cards import has_card_details
from fqgview.quoting.zones.greetings import is_sign_off
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_plain_word
from fqgview.text.words import words

_LONGEST = 700  # Characters.
_HEAD = 8  # Tokens.
_TOKEN = re.compile(r"\S+")
_DASHES = re.compile(r"[-–—_=*~]{2}")
_ENDS_SENTENCE = re.compile(r"[.?!][)\"”']*$|[:;]-?\)$|://")
_POSTSCRIPT = re.compile(r"\bp\.? ?s\b", re.IGNORECASE)


def run_in_signature(text: str, author: Person) -> int:
    """Where the writer's own card starts in their last paragraph, or the length of that if it has none."""
    names, first = name_words(author), max(0, len(text) - _LONGEST)
    if names.isdisjoint(words(text[first:])):
        return len(text)
    found = list(_TOKEN.finditer(text, first))
    tokens = [token[0] for token in found]
    for place, token in enumerate(tokens):
        if not names.isdisjoint(words(token)[:1]) and _is_card(tokens[place:]):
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


def _is_card(tokens: list[str]) -> bool:
    """It opens with names and addresses. A motto may follow, but nothing that the writer says."""
    text = " ".join(tokens)
    small = [token.islower() and is_plain_word(token) for token in tokens]
    return (
        has_card_details(text)
        and sum(small[1:_HEAD]) <= min(2, len(tokens) // 4)
        and 2 * sum(small) <= len(small)
        and not (FIRST_PERSON.search(text) or _POSTSCRIPT.search(text))
    )

"""Picks the author and the date out of a line such as "On Monday 3 March 2025, Ada <a@b.org> wrote:"."""

import re
from itertools import dropwhile

from fqgview.mail.dates import MONTHS, written_dates
from fqgview.mail.message import Person
from fqgview.mail.people import parse_person
from fqgview.mail.phrases import any_phrase, phrases
from fqgview.quoting.lines import Origin
from fqgview.text.words import CJK

VERB = re.compile(rf"(?<![^\W{CJK}]){any_phrase('verbs')}(?![^\W{CJK}])", re.IGNORECASE)
OPENER = re.compile(rf"[\s*?-]*{any_phrase('openers')}(?![^\W{CJK}\d])", re.IGNORECASE)

_DATE_WORDS = frozenset(phrases("date_words")) | MONTHS.keys()
_LINKING_WORDS = frozenset(phrases("after_dates"))
_NUMBER = re.compile(r"[(\[]?(?:[于於在]|ב-|[上下]午|午[前後]|GMT|UTC)?[-+]?\d[^@]*$|[A-Za-z]{3,9}-\d\d?-\d")
_ZONE = re.compile(r"\(?(?:[A-Z]{1,3}[SD]?T|UTC|MSK|MES?Z)\)?,?$")
_TOKEN = re.compile(r"<[^<>]{0,200}>|[^\s，、<]+|<")
_SUPERCITE_LABEL = re.compile(r'"[^"]{0,30}" == ')
_MESSAGE_ID = re.compile(r"(?i)in (?:message|article) <[^<>]{0,200}>|\(from [^()]{0,80}\)")
_HE_OR_SHE = re.compile(r"(?<!\S)[^\W\dA-Z]{1,2}/[^\W\dA-Z]{1,2} ")  # Greek "ο/η" is no Notes path.
_JAPANESE_PARTICLE = re.compile(r"^に|(?:さん|様)?(?:から|より)?$")
_YOU = frozenset(phrases("you"))
_VERBS_OF_YOU = phrases("verbs_of_you")
# "VS" forwards in Danish and replies in Finnish.
_FORWARD_PREFIXES = frozenset(phrases("forward_prefixes")) - frozenset(phrases("reply_prefixes"))
_FIRST_PREFIX = re.compile(r"(?:\s*\[[^\[\]]{1,40}\])*\s*\[?([^:：\[]{1,20}?)\s?[:：]")
_MOST_WORDS_BETWEEN_NUMBERS = 4
_LONGEST_ORIGIN = 400


def read_origin(text: str) -> Origin:
    """What is left beside the date, the verb and the opening word is the author."""
    text = _SUPERCITE_LABEL.sub("", _MESSAGE_ID.sub("", text[:_LONGEST_ORIGIN]))
    if opener := OPENER.match(text):
        text = text[opener.end() :]
    authors: list[Person] = []
    dates = []
    for part in VERB.split(text):
        before, date, after = _around_date(_TOKEN.findall(part))
        dates += written_dates(date)
        authors += filter(None, map(_author, (after, before)))
    author = next((person for person in authors if person.address), authors[0] if authors else None)
    if author and not author.name and (named := next((person for person in authors if person.name), None)):
        author = Person(named.name, author.address)
    if _is_you(author.name) if author else any(verb in text.lower() for verb in _VERBS_OF_YOU):
        return Origin(None, tuple(dates), is_by_recipient=True)
    return Origin(author, tuple(dates))


def _is_you(name: str) -> bool:
    """Also after a weekday, as in "On Monday you wrote:"."""
    return (
        name.lower() in _YOU
        or " ".join(dropwhile(_DATE_WORDS.__contains__, map(_bare, name.split()))) in _YOU
    )


def _around_date(tokens: list[str]) -> tuple[str, str, str]:
    numbers = [place for place, token in enumerate(tokens) if _NUMBER.match(token)]
    if not numbers:
        return "", "", " ".join(tokens)
    start = end = numbers[0]
    for place in numbers:
        between = tokens[end:place]
        if len(between) > _MOST_WORDS_BETWEEN_NUMBERS or any("@" in token for token in between):
            break
        end = place + 1
    # A weekday, a month and a small word or two; any more and a Jan or a May is a person.
    while start > max(0, numbers[0] - 4) and _bare(tokens[start - 1]) in _DATE_WORDS:
        start -= 1
    while end < len(tokens) and _trails_date(tokens[end - 1], tokens[end:]):
        end += 1
    return " ".join(tokens[:start]), " ".join(tokens[start:end]), " ".join(tokens[end:])


def _trails_date(before: str, rest: list[str]) -> bool:
    """Whether the first of the remaining tokens is still part of the date."""
    token = rest[0]
    if _bare(token) in _LINKING_WORDS or (_ZONE.match(token) and (len(rest) > 1 or ":" in before)):
        return True
    if len(rest) == 1 and token.istitle() and not before.rstrip(".").isdigit():  # "…, 14:05, Jan wrote".
        return False
    is_date_word = _bare(token) in _DATE_WORDS
    return all(_bare(word) in _DATE_WORDS for word in rest) or (
        is_date_word and (token.endswith(",") or not token.istitle())
    )


def _bare(token: str) -> str:
    return token.strip(".,:()").lower()


def _author(text: str) -> Person | None:
    person = parse_person(_JAPANESE_PARTICLE.sub("", _HE_OR_SHE.sub("", text).strip(" ,:：-–*")))
    return None if person is None or person.name == "I" else person


def without_small_words(person: Person) -> Person:
    """The name less the lower-case words around it, which are a verb or "at" in some unknown language."""
    tokens = person.name.split()
    capitals = [place for place, token in enumerate(tokens) if token[0].isupper()]
    if len(capitals) < 2:
        return person
    return Person(" ".join(tokens[capitals[0] : capitals[-1] + 1]).strip(","), person.address)


def is_forward_subject(subject: str) -> bool:
    """Whether its first prefix is "Fwd:" or the like."""
    prefix = _FIRST_PREFIX.match(subject)
    return bool(prefix and prefix[1].lower() in _FORWARD_PREFIXES)

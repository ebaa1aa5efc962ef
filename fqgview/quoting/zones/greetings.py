"""Recognises greetings, sign-offs and a writer's name."""

import re
from functools import lru_cache

from fqgview.mail.message import Person
from fqgview.mail.people import name_words
from fqgview.mail.phrases import any_pattern, any_phrase, phrases
from fqgview.text.words import CJK, words

_END_OF_PHRASE = rf"(?![^\W{CJK}])"
_GREETING = re.compile(rf"\s*{any_phrase('greetings')}{_END_OF_PHRASE}(.*)", re.IGNORECASE)
_SIGN_OFF = re.compile(
    rf"[\s-]*(?:{any_phrase('sign_offs')}{_END_OF_PHRASE}[\s,.!;/&。、，！-]*(?:and )?){{1,3}}(.*)",
    re.IGNORECASE,
)
_LOOSE_SIGN_OFF = re.compile(rf"(?i)\s*{any_pattern('loose_sign_offs')},")
_SIGN_OFFS = tuple(phrases("sign_offs"))
_ADDRESSEES = frozenset(word for entry in phrases("addressees") for word in entry.split())
_PARTICLES = frozenset(phrases("name_particles"))
_NAME_PART = re.compile(r"[^\W\d_]+(?:['’.?-]+[^\W\d_]+)*\.?")
_HONORIFIC = re.compile(rf".{{1,12}}{any_phrase('honorifics')}[:：,，]?")
REPLY_WORDS = frozenset(phrases("reply_words"))
_LONGEST = 70


def is_name(text: str, most_words: int = 3) -> bool:
    """Whether the text has the shape of a name: a few capitalised words."""
    tokens = text.strip(" \t-–~/*_,").split()
    return (
        0 < len(tokens) <= most_words
        and all(
            _NAME_PART.fullmatch(token) and (token[0].isupper() or token in _PARTICLES) for token in tokens
        )
        and tokens[0].lower().strip(".") not in REPLY_WORDS
    )


@lru_cache(maxsize=4096)
def is_name_of(text: str, person: Person | None) -> bool:
    """Whether the text is just this person's name, part of it, a short form or initials."""
    if person is None or len(text) > _LONGEST or text.endswith((":", "?")):
        return False
    written = words(text)
    own = name_words(person)
    if not written or not own:
        return False
    mailbox = person.address.partition("@")[0].lower()
    known = [word for word in written if word in own or (len(word) > 3 and word in mailbox)]
    if len(written) == 1:
        (word,) = written
        initials = {name[0] for name in own}
        is_short_form = len(word) >= 3 and any(name.startswith(word) for name in own)
        is_initials = (
            len(word) <= 3 and len(initials & set(word)) >= min(2, len(word)) and word not in REPLY_WORDS
        )
        return bool(known) or is_short_form or is_initials
    others = [word for word in written if word not in known and len(word) > 1]
    if not others:
        return bool(known) or all(any(name[0] == word for name in own) for word in written)
    return (
        bool(known)
        and len(others) <= len(known) + 1
        and is_name(re.split(r"[,(<|]| - ", text.strip(" -"))[0], 5)
    )


def begins_with_greeting(text: str) -> bool:
    return bool(_GREETING.match(text))


def is_greeting(text: str, is_followed_by_gap: bool) -> bool:
    """Whether the line is only a greeting: "Dear all," or "Bo,", but not "Hello, is it open?"."""
    if len(text) > _LONGEST:
        return False
    if match := _GREETING.match(text):
        tokens = re.findall(r"[^\s,;:!.&()。、，！：]+", match[1])
        strangers = [token for token in tokens if not token[0].isupper() and token.lower() not in _ADDRESSEES]
        is_one_clause = not re.search(r"[.!?,。，] ?\S.* \S+ \S+[.?!]$|\?$|[。，].{5}", match[1])
        return (
            len(tokens) <= 6
            and len(strangers) <= (1 if len(tokens) == 1 or text.endswith(",") else 0)
            and is_one_clause
        )
    called = text.rstrip(" ,:-–")
    is_call = (
        called != text
        and (is_followed_by_gap or not text.endswith(":"))
        and (" " not in called or "," in text[-1:])
    )
    names = re.split(r",| and | & |/", called)
    return bool(_HONORIFIC.fullmatch(text)) or (is_call and all(is_name(name, 2) for name in names))


def is_sign_off(text: str, author: Person | None) -> bool:
    """Whether the line is only a closing phrase, with at most a name: "Thanks, Ada"."""
    if text.endswith(",") and _LOOSE_SIGN_OFF.fullmatch(text):
        return True
    if len(text) > _LONGEST or not text.lstrip(" \t-").lower().startswith(_SIGN_OFFS):
        return False
    if not (match := _SIGN_OFF.match(text)):
        return False
    rest = match[1]
    return (
        not any(map(str.isalnum, rest))
        or is_name_of(rest, author)
        or (
            rest.startswith("for ") and rest.endswith(",") and len(rest.split()) <= 4
        )  # "Thanks for your help,"
        or (is_name(rest, 2) and not rest.endswith("."))
    )

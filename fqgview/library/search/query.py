"""Reads what was typed into the search box. Any text is a query; what makes no sense becomes a note."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from unicodedata import normalize

from fqgview.mail.dates import written_dates
from fqgview.text.words import words

_TOKEN = re.compile(
    r"""(?P<minus>-(?=[\w"“„(]))?
    (?:(?P<field>(?i:from|to|subject|filename|after|before|is|has|tag)):\s*)?
    (?:(?P<bracket>[()]) | ["“„”](?P<phrase>[^"“”]*)(?P<closed>["“”])?
    | (?P<operator>(?:OR|AND|NOT)(?![^\s("]))
    | (?P<word>[^\s()"“„”]+(?:\([^\s()]*\)[^\s()"“„”]*)*))?""",
    re.VERBOSE,
)
# Of other mail programs. An address of the web, `stats::lm` and a time of day are words.
_FOREIGN_OPERATOR = re.compile(
    r"[A-Za-z_]{2,}:(?![/:\\]|$)|(?:NEAR|ADJ|AROUND|XOR)\b|(?:\|\|?|&&)$|[{!](?=\w)"
)
_PARTIAL_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?))?")
_MOST_WORDS = 100
_MOST_NESTING = 10


@dataclass(frozen=True, slots=True)
class Term:
    """A word or a phrase."""

    words: tuple[str, ...]
    field: str = ""  # "from", "to", "subject" or "filename"; empty for anywhere.
    is_prefix: bool = False  # Its last word may be unfinished.
    is_stemmed: bool = False  # Other forms of its one word match too.


class Property(StrEnum):
    """What a message or its conversation is or has. Each value is as it is typed."""

    UNREAD = "is:unread"
    STARRED = "is:starred"
    MUTED = "is:muted"
    BULK = "is:bulk"
    UNANSWERED = "is:unanswered"
    ASKED = "is:asked"
    WAITING = "is:waiting"
    SETTLED = "is:settled"
    ATTACHMENT = "has:attachment"
    RECOVERED = "has:recovered"
    NOTE = "has:note"
    PIN = "has:pin"
    FROM_ME = "from:me"
    TO_ME = "to:me"


ABOUT_ME = (Property.FROM_ME, Property.TO_ME, Property.ASKED, Property.WAITING)


@dataclass(frozen=True, slots=True)
class TagName:
    """One of the user's tags."""

    name: str

    @classmethod
    def of(cls, text: str) -> "TagName":
        """The same however its letters are cased, composed or spaced."""
        return cls(normalize("NFKC", " ".join(text.split())).casefold())


@dataclass(frozen=True, slots=True)
class DateBound:
    """From a moment on, or before it, in local time."""

    moment: datetime
    is_upper: bool


@dataclass(frozen=True, slots=True)
class AllOf:
    """Holds if every part does."""

    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    """Holds if some part does."""

    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Negation:
    """Holds if its part does not."""

    part: "Condition"


Leaf = Term | Property | TagName | DateBound
Condition = Leaf | AllOf | AnyOf | Negation


@dataclass(frozen=True, slots=True)
class Query:
    """A condition that one message must meet. With none, every message does."""

    condition: Condition | None = None
    notes: tuple[str, ...] = ()  # What was left out of the query, and why.

    def leaves(self, *, negated: bool = False) -> list[Leaf]:
        """What the query asks for, or else what it rules out."""
        return [leaf for leaf, is_negated in _leaves(self.condition, False) if is_negated == negated]

    def terms(self, *fields: str) -> list[Term]:
        """The words that it asks for in these fields."""
        return [leaf for leaf in self.leaves() if isinstance(leaf, Term) and leaf.field in fields]

    def mentions(self, *properties: Property) -> bool:
        return any(leaf in properties for leaf, _ in _leaves(self.condition, False))

    @property
    def needs_analysis(self) -> bool:
        return self.mentions(Property.ASKED, Property.WAITING, Property.SETTLED)

    @property
    def asks_for_headers(self) -> bool:
        """Whether a recovered message could match where the message that quotes it does not."""
        return bool(self.terms("from", "to", "subject")) or any(
            leaf in (Property.FROM_ME, Property.TO_ME) or (isinstance(leaf, DateBound) and leaf.is_upper)
            for leaf in self.leaves()
        )


def parse(text: str) -> Query:
    """OR binds more tightly than a space, as in Gmail: `a b OR c` is `a (b OR c)`."""
    parser = _QueryParser(text)
    return Query(parser.sequence("", 0), tuple(dict.fromkeys(parser.notes)))


class _QueryParser:
    def __init__(self, text: str) -> None:
        self._tokens = deque(t for t in _TOKEN.finditer(text) if t.lastgroup not in (None, "minus", "field"))
        self._skips_punctuation = bool(words(text)) or text.strip() == "*"  # All mail, as in notmuch.
        self._end, self._room = len(text), _MOST_WORDS
        # An operator at the very end is still being typed.
        unfinished = (
            t for t in _TOKEN.finditer(text) if t.lastgroup == "field" and t.end("field") + 1 < len(text)
        )
        self.notes = [f"{token['field'].lower()}: needs something after it" for token in unfinished]

    def sequence(self, field: str, depth: int) -> Condition | None:
        """Up to the closing bracket, which somebody who is still typing has not come to."""
        parts: list[Condition | None] = []
        while self._tokens:
            if self._take("OR") or self._take("AND"):
                self._check_sides(bool(parts))
            elif not self._take(")"):
                parts.append(self._alternatives(field, depth))
            elif depth:
                break
            else:
                self.notes.append("a closing bracket has no opening one")
        return _joined(AllOf, parts)

    def _alternatives(self, field: str, depth: int) -> Condition | None:
        parts = [self._operand(field, depth)]
        while self._take("OR") and self._check_sides(True):
            parts.append(self._operand(field, depth))
        return _joined(AnyOf, parts)

    def _check_sides(self, has_left: bool) -> bool:
        if not (is_complete := has_left and self._has_operand()):
            self.notes.append("OR and AND need something on both sides")
        return is_complete

    def _has_operand(self) -> bool:
        return bool(self._tokens) and self._next_symbol() not in ("OR", "AND", ")")

    def _next_symbol(self) -> str | None:
        return (self._tokens[0]["operator"] or self._tokens[0]["bracket"]) if self._tokens else None

    def _take(self, symbol: str) -> bool:
        return self._next_symbol() == symbol and bool(self._tokens.popleft())

    def _operand(self, field: str, depth: int) -> Condition | None:
        is_negated = False
        while self._take("NOT"):
            is_negated = not is_negated
        if not self._has_operand():
            self.notes.append("NOT needs something after it")
            return None
        token = self._tokens.popleft()
        field, is_negated = (token["field"] or field).lower(), is_negated != bool(token["minus"])
        if not token["bracket"]:
            found: Condition | None = self._leaf(token, field, token.end() == self._end and not is_negated)
        elif depth < _MOST_NESTING:
            found = self.sequence(field, depth + 1)
        else:
            self.notes.append(f"brackets can be nested only {_MOST_NESTING} deep")
            return None
        return Negation(found) if found and is_negated else found

    def _leaf(self, token: re.Match[str], field: str, is_last: bool) -> Leaf | None:
        value, is_bare = token["word"] or token["phrase"] or "", bool(token["word"])
        if not value:
            return None
        if self._room <= 0:
            self.notes.append(f"only the first {_MOST_WORDS} words are searched for")
            return None
        found = words(value)[: self._room]
        self._room -= max(1, len(found))
        if field == "tag":
            return TagName.of(value)
        if field in ("after", "before"):
            return self._date(field, value)
        if field in ("is", "has") or (field in ("from", "to") and is_bare and value.lower() == "me"):
            return self._property(f"{field}:{value}", is_last)
        if is_bare and not field and (operator := _FOREIGN_OPERATOR.match(value)):
            self.notes.append(f'{operator[0]} is not an operator here; to find the words, write "{value}"')
            return None
        if not found:
            if field or not self._skips_punctuation:  # Among words, punctuation can be passed over.
                self.notes.append(f"{value} holds no letter or digit to search for")
            return None
        is_person, is_open = field in ("from", "to"), not token["closed"]
        is_prefix = value.endswith("*") or (is_open and (is_person or (is_last and len(found[-1]) > 1)))
        is_stemmed = is_bare and len(found) == 1 and not is_person and not value.endswith("*")
        return Term(tuple(found), field, is_prefix, is_stemmed)

    def _date(self, field: str, value: str) -> DateBound | None:
        partial = _PARTIAL_DATE.fullmatch(value)
        readings = written_dates(f"{partial[1]}-{partial[2] or 1}-1" if partial else value)
        if len(readings) == 1:
            return DateBound(readings[0], is_upper=field == "before")
        fault = "could be either of two days" if readings else "is not a date"
        self.notes.append(f"{field}:{value} {fault}; write it as 2025-03-31")
        return None

    def _property(self, typed: str, is_last: bool) -> Property | None:
        wanted = typed.lower()
        fitting = [p for p in Property if wanted in (p, f"{p}s") or (is_last and p.startswith(wanted))]
        if len(fitting) == 1:
            return fitting[0]
        known = ", ".join(p for p in Property if p.startswith(wanted.partition(":")[0]))
        self.notes.append(f"{typed} is unknown; there are {known}")
        return None


def _joined(kind: type[AllOf | AnyOf], parts: Sequence[Condition | None]) -> Condition | None:
    kept = tuple(part for part in parts if part)
    return kind(kept) if len(kept) > 1 else next(iter(kept), None)


def _leaves(condition: Condition | None, is_negated: bool) -> Iterator[tuple[Leaf, bool]]:
    if isinstance(condition, AllOf | AnyOf):
        for part in condition.parts:
            yield from _leaves(part, is_negated)
    elif isinstance(condition, Negation):
        yield from _leaves(condition.part, not is_negated)
    elif condition:
        yield condition, is_negated

"""Reads what was typed into the search box. Any text is a query; what makes no sense becomes a note."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from unicodedata import normalize

from fqgview.library.index.spelling import UNSPACED, composed, signed_words, without_accents
from fqgview.mail.dates import written_dates
from fqgview.mail.stores.names import folder_role
from fqgview.text.language import other_language, stop_words
from fqgview.text.words import words

PERSON_FIELDS = ("from", "to", "cc")

_FIELD = "(?i:from|to|cc|subject|filename|after|before|is|has|tag|id|in)"
_TOKEN = re.compile(
    rf"""(?P<minus>-(?=[\w"“„(]))?
    (?:(?P<field>{_FIELD}):\s*)?
    (?:(?P<bracket>[()]) | ["“„”](?P<phrase>[^"“”]*)(?P<closed>["“”])?
    | (?P<operator>(?:OR|AND|NOT)(?![^\s("]))
    | (?P<word>[^\s()"“„”]+(?:\([^\s()]*\)[^\s()"“„”]*)*))?""",
    re.VERBOSE,
)
# Of other mail programs. An address of the web, `stats::lm` and a time of day are words.
_FOREIGN_OPERATOR = re.compile(
    r"[A-Za-z_]{2,}:(?![/:\\]|$)|(?:NEAR|ADJ|AROUND|XOR)\b|(?:\|\|?|&&)$|[{!](?=\w)"
)
_PHRASE = re.compile(r'["“„]([^"“”]*)["“”]')
_QUESTION_MARK = re.compile(r"\?[!)]*(?!\S)|[\uff1f\u061f¿]")
# In a question only these are operators: `from:ada OR from:(bo OR cy)`, and `-word` after its last mark.
_FILTER = rf"""\(*(?:-|NOT\s+)?{_FIELD}:(?:\([^()]*\)|["“„][^"“”]*["“”]|[^\s?()]+)\)*"""
_FILTERS = re.compile(rf"(?<!\S){_FILTER}(?:\s+(?:OR|AND)\s+{_FILTER})*")
_EXCLUSION = re.compile(r"""(?<!\S)(?:-|NOT\s+)(?:["“„][^"“”]*["“”]|\([^()]*\)|\w\S*)""")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_PARTIAL_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?))?")
_MOST_WORDS = 100
_MOST_NESTING = 10


@dataclass(frozen=True, slots=True)
class Term:
    """A word or a phrase."""

    words: tuple[str, ...]
    field: str = ""  # "from", "to", "cc", "subject" or "filename"; empty for anywhere.
    is_prefix: bool = False  # Its last word may be unfinished.
    is_stemmed: bool = False  # Other forms of its one word match too.
    signed: tuple[str, ...] = ()  # Those of its words that must have a sign, with it: "c++", "-wall".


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
    SUPERSEDED = "is:superseded"
    INCLUSIVE = "is:inclusive"
    ATTACHMENT = "has:attachment"
    RECOVERED = "has:recovered"
    NOTE = "has:note"
    PIN = "has:pin"
    WITHHELD = "has:withheld"
    FROM_ME = "from:me"
    TO_ME = "to:me"
    CC_ME = "cc:me"


ME_IN_HEADER = (Property.FROM_ME, Property.TO_ME, Property.CC_ME)
ABOUT_ME = (*ME_IN_HEADER, Property.ASKED, Property.WAITING)


@dataclass(frozen=True, slots=True)
class TagName:
    """One of the user's tags."""

    name: str

    @classmethod
    def of(cls, text: str) -> "TagName":
        """The same however its letters are cased, composed or spaced."""
        return cls(normalize("NFKC", " ".join(text.split())).casefold())


@dataclass(frozen=True, slots=True)
class MessageId:
    """The message that has this Message-ID."""

    id: str  # In lower case, without brackets.


@dataclass(frozen=True, slots=True)
class FolderName:
    """The messages in a folder of this name."""

    name: str

    def names(self, folder: str) -> bool:
        """By the end of its path, in any case. "spam" names "Junk E-mail" too, and "anywhere" all."""
        wanted, path = (f"/{composed(name).casefold().replace('.', '/')}" for name in (self.name, folder))
        role = None if "/" in wanted[1:] else folder_role(self.name)
        return path.endswith(wanted) or wanted == "/anywhere" or bool(role and role is folder_role(folder))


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


Leaf = Term | Property | TagName | MessageId | FolderName | DateBound
Condition = Leaf | AllOf | AnyOf | Negation


@dataclass(frozen=True, slots=True)
class Query:
    """A condition that one message must meet. With none, every message does."""

    condition: Condition | None = None
    notes: tuple[str, ...] = ()  # What was left out of the query, and why.
    is_question: bool = False  # Then any of its words will do, and the best matches come first.

    def leaves(self, *, negated: bool = False) -> list[Leaf]:
        """What the query asks for, or else what it rules out."""
        return [leaf for leaf, is_negated in _leaves(self.condition, False) if is_negated == negated]

    def terms(self, *fields: str) -> list[Term]:
        """The words that it asks for in these fields."""
        return [leaf for leaf in self.leaves() if isinstance(leaf, Term) and leaf.field in fields]

    def telling_terms(self, language: str) -> list[Term]:
        """The words that it asks for in the text, less such as "the" unless there are no others."""
        terms = self.terms("")
        return [term for term in terms if not _is_stop_word(term, language)] or terms

    def mentions(self, *leaves: Leaf) -> bool:
        return any(leaf in leaves for leaf, _ in _leaves(self.condition, False))

    @property
    def is_bare_question(self) -> bool:
        """Whether it is a question with no operator beside it."""
        return self.is_question and self.condition == _joined(AnyOf, self.terms(""))

    @property
    def reads_text(self) -> bool:
        """Whether it asks for words, or rules some out, that an attachment could hold."""
        return any(isinstance(leaf, Term) and not leaf.field for leaf, _ in _leaves(self.condition, False))

    @property
    def needs_analysis(self) -> bool:
        return self.mentions(Property.ASKED, Property.WAITING, Property.SETTLED)

    @property
    def needs_graph(self) -> bool:
        return self.needs_analysis or self.mentions(Property.RECOVERED, Property.INCLUSIVE)

    @property
    def asks_for_headers(self) -> bool:
        """Whether a recovered message could match where the message that quotes it does not."""
        return bool(self.terms(*PERSON_FIELDS, "subject")) or any(
            leaf in ME_IN_HEADER or (isinstance(leaf, DateBound) and leaf.is_upper) for leaf in self.leaves()
        )


def parse(text: str, as_question: bool = False) -> Query:
    """OR binds more tightly than a space, as in Gmail: `a b OR c` is `a (b OR c)`."""
    unquoted = _PHRASE.sub(lambda phrase: "x" * len(phrase[0]), text)
    end = max((mark.end() for mark in _QUESTION_MARK.finditer(unquoted)), default=0)
    if (end or as_question) and words(text):
        return _question(text[:end], text[end:])
    return _parse_exact(text)


def with_defaults(text: str, defaults: str) -> str:
    """The query after the parts of another, less those that rule out something that it asks about itself."""
    typed = parse(text)
    parts = (part for part in defaults.split() if not typed.mentions(*parse(f"{part} ").leaves(negated=True)))
    return " ".join(filter(None, [*parts, text]))


def _parse_exact(text: str) -> Query:
    parser = _QueryParser(text)
    return Query(parser.sequence("", 0), tuple(dict.fromkeys(parser.notes)))


def _question(asked: str, after: str) -> Query:
    """The two texts stand before and after the last question mark."""
    operators = _FILTERS.findall(f"{asked} {after}")
    asked, after = _FILTERS.sub(" ", asked), _FILTERS.sub(" ", after)
    filters = _parse_exact(" ".join([*operators, *_EXCLUSION.findall(after), ""]))
    prose = composed(f"{asked} {_EXCLUSION.sub(' ', after)}")
    terms, language = list(dict.fromkeys(_question_terms(prose))), other_language(prose) or "en"
    terms = [term for term in terms if not _is_stop_word(term, language)] or terms
    wanted = _joined(AnyOf, terms[:_MOST_WORDS])
    return Query(_joined(AllOf, [filters.condition, wanted]), filters.notes, is_question=bool(wanted))


def _question_terms(prose: str) -> Iterator[Term]:
    for phrase in _PHRASE.findall(prose):
        if found := words(phrase)[:_MOST_WORDS]:
            yield Term(tuple(found), signed=_signed(phrase))
    for run in _UNSPACED_RUN.findall(prose):
        # Without a dictionary, any two characters may be a word.
        pairs = (words(run[start : start + 2]) for start in range(max(1, len(run) - 1)))
        yield from (Term(tuple(pair)) for pair in pairs if pair)
    for piece in _UNSPACED_RUN.sub(" ", prose).split():
        found, signed = words(piece)[:_MOST_WORDS], _signed(piece)
        if signed:
            yield Term(tuple(found), signed=signed)
        if len(found) > 1 or not signed:
            yield from (Term((word,), is_stemmed=True) for word in found if len(word) > 1)


def _signed(text: str) -> tuple[str, ...]:
    """A sign inside a name, as in "example.org", only parts its words."""
    pieces = (piece.lstrip("(['\"“„`") for piece in without_accents(text).lower().split())
    found = (w for piece in pieces for w in signed_words(piece) if piece.startswith(w) or w[0].isalnum())
    return tuple(found)


def _is_stop_word(term: Term, language: str) -> bool:
    return term.is_stemmed and any(term.words[0] in stop_words(each) for each in ("en", language))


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
        found = words(composed(value))[: self._room]
        self._room -= max(1, len(found))
        if field == "tag":
            return TagName.of(value)
        if field == "id":
            return MessageId(value.strip("<>").lower())
        if field == "in":
            return FolderName(value.strip("/"))
        if field in ("after", "before"):
            return self._date(field, value)
        if field in ("is", "has") or (field in PERSON_FIELDS and is_bare and value.lower() == "me"):
            return self._property(f"{field}:{value}", is_last)
        if is_bare and not field and (operator := _FOREIGN_OPERATOR.match(value)):
            self.notes.append(f'{operator[0]} is not an operator here; to find the words, write "{value}"')
            return None
        if not found:
            if field or not self._skips_punctuation:  # Among words, punctuation can be passed over.
                self.notes.append(f"{value} holds no letter or digit to search for")
            return None
        is_person, is_open = field in PERSON_FIELDS, not token["closed"]
        signed = () if is_person else _signed(value)
        is_prefix = value.endswith("*") or (is_open and (is_person or (is_last and len(found[-1]) > 1)))
        is_stemmed = is_bare and len(found) == 1 and not (is_person or signed or value.endswith("*"))
        return Term(tuple(found), field, is_prefix, is_stemmed, signed)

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

"""Reads what was typed into the search box. Any text is a query."""

import re
from dataclasses import dataclass
from datetime import datetime

from fqgview.mail.dates import written_dates
from fqgview.text.words import words

_TOKEN = re.compile(
    r'(?:(from|to|subject|after|before|has):\s*)?(?:["“„”]([^"“”]*)(["“”]?)|(\S+))?', re.IGNORECASE
)
_PARTIAL_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?))?")
_MOST_WORDS = 100


@dataclass(frozen=True, slots=True)
class Term:
    """A word or a phrase."""

    words: tuple[str, ...]
    field: str = ""  # "from", "to" or "subject"; empty for anywhere.
    is_prefix: bool = False  # Its last word may be unfinished.


@dataclass(frozen=True, slots=True)
class Query:
    terms: tuple[Term, ...] = ()
    after: datetime | None = None  # From this moment on, in local time.
    before: datetime | None = None
    has_attachment: bool = False
    has_recovered: bool = False
    notes: tuple[str, ...] = ()  # What was left out of the query, and why.


def parse(text: str) -> Query:
    terms: list[Term] = []
    days: dict[str, datetime] = {}
    wanted, notes = set(), []
    room = _MOST_WORDS
    for match in _TOKEN.finditer(text):
        field, value = (match[1] or "").lower(), match[2] or match[4] or ""
        is_open = match.end() == len(text) and not match[3]
        if not value:
            continue
        if field in ("after", "before"):
            if len(readings := _days(value)) == 1:
                days[field] = readings[0]
            else:
                fault = "could be either of two days" if readings else "is not a date"
                notes.append(f"{field}:{value} {fault}; write it as 2025-03-31")
        elif field == "has":
            kinds = [kind for kind in ("attachments", "recovered") if kind.startswith(value.lower())]
            wanted.update(kinds)
            notes += [] if kinds else [f"has:{value} is unknown; there are has:attachment and has:recovered"]
        elif found := words(value)[:room]:
            room -= len(found)
            is_prefix = (
                value.endswith("*")
                or (is_open and len(found[-1]) > 1)
                or (field in ("from", "to") and not match[3])
            )
            terms.append(Term(tuple(found), field, is_prefix))
    return Query(
        tuple(terms),
        days.get("after"),
        days.get("before"),
        "attachments" in wanted,
        "recovered" in wanted,
        tuple(notes),
    )


def _days(text: str) -> list[datetime]:
    if partial := _PARTIAL_DATE.fullmatch(text):
        text = f"{partial[1]}-{partial[2] or 1}-1"
    return written_dates(text)

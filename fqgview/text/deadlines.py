"""Finds the deadline that an English request names."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b(?:\.(?= \d))?"
)
_ORDINAL = r"(?:st|nd|rd|th)"
_HOUR = (
    r"(?:\d\d?(?:[:.]\d\d)?\s?[ap]\.?m\b\.?|\d\d?:\d\d|noon|midday|lunch(?:time)?|eod|cob"
    r"|close of (?:business|play)|(?:the )?end of (?:the )?(?:business |work ?)?(?:day|business))"
    r"(?: \(?(?-i:[A-Z]{1,3}T)\)?)?"
)
_WEEKDAY = rf"(?:(?:this|next|this coming) )?(?:{'|'.join(_WEEKDAYS)})"
_DATE = (
    rf"\d{{4}}-\d\d-\d\d|{_MONTH} (?:the )?\d\d?{_ORDINAL}?(?:,? \d{{4}})?"
    rf"|(?:the )?\d\d?{_ORDINAL}? (?:of )?{_MONTH}(?:,? \d{{4}})?"
    rf"|\d\d?/\d\d?(?:/\d\d(?:\d\d)?)?(?![/\d])|the \d\d?{_ORDINAL}(?! (?!of|at|please|and|if|so)[a-z])"
)
_TODAY = r"today|tonight|this (?:morning|afternoon|evening)"
_DAY = (
    rf"(?:(?:{_TODAY}|tomorrow),? )?(?:{_WEEKDAY},? \(?)?(?:{_DATE})|{_WEEKDAY}|{_TODAY}|tomorrow"
    r"|(?:the )?end of (?:the |this |next )?(?:week|month)|next week"
)
_DEADLINE = re.compile(
    r"\b(?:by|before|(?:no|not) later than|due(?: back)?(?: on| by)?|deadline(?: is|:)|(?:have|has) until) "
    rf"(?:(?:{_HOUR},? (?:on )?)?(?P<day>{_DAY})|(?:{_HOUR}))(?![\w'’])",
    re.IGNORECASE,
)
# "Please call tomorrow", but not "I will send it today" or "as we discussed today".
_BARE_DAY = re.compile(r"(?!.*\b(?:I|we|\w{3,}ed)\b).*\b(?P<day>today|tonight|tomorrow)[.?!]*", re.IGNORECASE)


class Deadline(NamedTuple):
    """When something is wanted."""

    words: str  # As written.
    day: date | None  # None where the words could mean either of two days, as "next Friday" and "3/4" can.


def find_deadline(text: str, sent: date | None) -> Deadline | None:
    """Words such as "by Friday" count from the day on which they were sent."""
    text = " ".join(text.split())
    if not (match := _DEADLINE.search(text) or _BARE_DAY.fullmatch(text)):
        return None
    day = None
    if sent:
        with suppress(ValueError, OverflowError):  # No such day.
            day = _resolve((match["day"] or "today").lower(), sent)
    return Deadline(match[0] if match.re is _DEADLINE else match["day"], day)


def _resolve(words: str, sent: date) -> date | None:
    if numbers := list(map(int, re.findall(r"\d+", words))):
        return _written_day(words, numbers, sent)
    if words.endswith("month"):
        first = _following_month(sent) if "next" in words else sent
        return first.replace(day=calendar.monthrange(first.year, first.month)[1])
    if words.startswith("next"):
        return None
    if words.endswith("week"):
        return sent + timedelta(max(0, 4 - sent.weekday()) + 7 * ("next" in words))
    if (last := words.rpartition(" ")[2]) in _WEEKDAYS:
        return sent + timedelta((_WEEKDAYS.index(last) - sent.weekday()) % 7)
    return sent + timedelta(words == "tomorrow")


def _written_day(words: str, numbers: list[int], sent: date) -> date | None:
    first, *rest = numbers
    if "-" in words:
        return date(first, *rest)
    if month := re.search(rf"\b{_MONTH}", words):
        return _dated(_MONTHS.index(month[0][:3]) + 1, first, rest, sent)
    if not rest:
        return (sent if first >= sent.day else _following_month(sent)).replace(day=first)
    second, *year = rest
    readings = {_dated(m, d, year, sent) for m, d in ((first, second), (second, first)) if m <= 12}
    return readings.pop() if len(readings) == 1 else None


def _dated(month: int, day: int, year: list[int], sent: date) -> date:
    """With no year, the nearest such day."""
    if year:
        return date(year[0] if year[0] > 99 else sent.year // 100 * 100 + year[0], month, day)
    return date(sent.year + (sent.month - month > 6) - (month - sent.month > 9), month, day)


def _following_month(day: date) -> date:
    return (day.replace(day=28) + timedelta(4)).replace(day=1)

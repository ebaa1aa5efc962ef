"""Reads a calendar part: its event, and what a person wrote in it.

The library reads the lines and values, but not the calendar as a whole: that would fail on one bad line, and
would keep one mail's definition of a time zone for the next mail.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import MAXYEAR, MINYEAR, datetime, time, timedelta, timezone
from typing import Any, NamedTuple

from fqgview.mail.dates import whole_day
from fqgview.mail.decode.charsets import to_text
from fqgview.mail.decode.time_zones import find_zone
from fqgview.mail.message import Guest, Invitation, InvitationKind, Person
from fqgview.mail.people import named

_EVENTS = ("VEVENT", "VTODO")
_ANSWERS = (InvitationKind.REPLY, InvitationKind.COUNTER)
_MOST_GUESTS = 1000
_LAST_YEAR = 2200  # A zone's rules are followed year by year.
_FAULTS = (ValueError, TypeError, OverflowError)


class _Property(NamedTuple):
    name: str
    parameters: Any
    value: str


@dataclass
class CalendarPart:
    """The lines of an iCalendar text, sorted by what they belong to."""

    method: str = ""
    events: list[list[_Property]] = field(default_factory=list)
    zones: dict[str, list[str]] = field(default_factory=dict)  # The lines that define each.

    @classmethod
    def parse(cls, content: bytes, charset: str) -> "CalendarPart":
        from icalendar.parser import Contentlines

        text = to_text(re.sub(rb"\r?\n[ \t]", b"", content), charset)  # A fold may split a character.
        calendar = cls()
        components: list[str] = []
        zone: list[str] = []
        for line in filter(None, Contentlines.from_ical(text)):  # type: ignore[no-untyped-call]
            with suppress(ValueError):
                name, parameters, value = line.parts()
                name, inside = name.upper(), components[-1] if components else ""
                if name == "BEGIN":
                    components.append(inside := value.strip().upper())
                    zone = [] if inside == "VTIMEZONE" else zone
                    calendar.events += [[]] * (inside in _EVENTS)
                elif name == "END":
                    del components[-1:]
                elif name == "METHOD":
                    calendar.method = value.strip().upper()
                elif name == "TZID":
                    calendar.zones[value.strip()] = zone
                elif inside in _EVENTS:
                    calendar.events[-1].append(_Property(name, parameters, value))
                if inside in ("VTIMEZONE", "STANDARD", "DAYLIGHT"):
                    zone.append(str(line))
        return calendar

    def comments(self) -> list[str]:
        """The sender's own, such as a reason for declining."""
        comments = []
        for name, parameters, value in (each for event in self.events for each in event):
            if name == "COMMENT":
                comments.append(value)
            elif name == "ATTENDEE" and self.method in _ANSWERS and "X-RESPONSE-COMMENT" in parameters:
                comments.append(str(parameters["X-RESPONSE-COMMENT"]))  # Google's form.
        return list(dict.fromkeys(map(_with_line_ends, comments)))

    def description(self) -> str:
        """A reply has none, since it would only repeat the organiser's words."""
        found = (each.value for event in self.events for each in event if each.name == "DESCRIPTION")
        return "" if self.method in _ANSWERS else _with_line_ends(next(found, ""))

    def invitation(self) -> Invitation | None:
        """Of the first event; of a series, rather than of its exceptions."""
        events = [{each.name: each for each in reversed(event)} for event in self.events]
        if not any(events):
            return None
        number = next((n for n, event in enumerate(events) if event and "RECURRENCE-ID" not in event), 0)
        event = events[number]
        text = {name: each.value.strip() for name, each in event.items()}
        begin = event.get("DTSTART") or event.get("DUE")
        start = self._moment(begin)
        end = self._moment(event.get("DTEND")) or _after(start, text.get("DURATION", ""))
        kind = InvitationKind(self.method) if self.method in list(InvitationKind) else InvitationKind.PUBLISH
        is_called_off = text.get("STATUS", "").upper() == "CANCELLED" and kind not in _ANSWERS
        guests = [each for each in self.events[number] if each.name == "ATTENDEE"][:_MOST_GUESTS]
        until = re.search(r"UNTIL=(\w+)", rule := text.get("RRULE", "").upper())
        occurrence = event.get("RECURRENCE-ID")
        if is_whole_days := text.get("X-MICROSOFT-CDO-ALLDAYEVENT", "").upper() == "TRUE":
            start, end = (moment and whole_day(moment) for moment in (start, end))
        return Invitation(
            kind=InvitationKind.CANCEL if is_called_off else kind,
            uid=text.get("UID", ""),
            title=text.get("SUMMARY", ""),
            start=start,
            end=end,
            all_day=is_whole_days or bool(begin and "T" not in begin.value.upper()),
            unknown_zone=str(begin.parameters.get("TZID", ""))
            if begin and start and not start.tzinfo
            else "",
            rule=rule,
            repeats=text.get("X-REPEATS", ""),
            repeats_until=self._moment(_Property("UNTIL", {}, until[1])) if until else None,
            occurrence=self._moment(occurrence),
            and_later=bool(occurrence and str(occurrence.parameters.get("RANGE")).upper() == "THISANDFUTURE"),
            place=text.get("LOCATION", ""),
            organiser=_person(event["ORGANIZER"]) if "ORGANIZER" in event else None,
            guests=tuple(Guest(_person(g), str(g.parameters.get("PARTSTAT", "")).upper()) for g in guests),
        )

    def _moment(self, line: _Property | None) -> datetime | None:
        """Without an offset for a whole day, a floating time, or a zone that is not known."""
        from icalendar.prop import vDDDTypes

        if line is None:
            return None
        value = line.value.strip().upper()
        with suppress(*_FAULTS):
            moment = vDDDTypes.from_ical(value)  # type: ignore[no-untyped-call]
            if not isinstance(moment, datetime):
                return datetime.combine(moment, time())
            name = str(line.parameters.get("TZID", "")).strip()
            name = name if moment.year <= _LAST_YEAR else ""
            if zone := moment.tzinfo or (name and find_zone(name, self.zones.get(name, []))):
                fixed = moment.replace(
                    tzinfo=timezone(moment.replace(tzinfo=zone).utcoffset() or timedelta())
                )
                return (
                    fixed if MINYEAR < fixed.year < MAXYEAR else None
                )  # Beyond, no other zone could show it.
            return moment
        return None


def _after(start: datetime | None, duration: str) -> datetime | None:
    from icalendar.prop import vDuration

    with suppress(*_FAULTS):
        length: timedelta = vDuration.from_ical(duration.upper())  # type: ignore[no-untyped-call]
        return start + length if start else None
    return None


def _person(line: _Property) -> Person:
    scheme, _, address = line.value.strip().partition(":")
    return named(str(line.parameters.get("CN", "")), address if scheme.lower() == "mailto" else "")


def _with_line_ends(value: str) -> str:
    return value.replace("\r\n", "\n").strip()

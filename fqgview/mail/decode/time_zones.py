"""Finds the time zone that a calendar names, without opening any file on the mail's word."""

import re
import zoneinfo
from datetime import tzinfo
from functools import cache, lru_cache

# Any other rule, such as one for every second since 1601, could take hours to follow.
_YEARLY_RULE = re.compile(
    r"RRULE:(?=.*FREQ=YEARLY)(?:(?:FREQ=YEARLY|INTERVAL=1|BYMONTH=\d\d?|BYDAY=[-+]?[1-5]?[A-Z]{2}"
    r"|BYMONTHDAY=[\d,]{1,20}|BYHOUR=\d\d?|BYMINUTE=\d\d?|WKST=[A-Z]{2}|UNTIL=\w{8,16})(?:;|$))+"
)
_DEFINING = ("BEGIN:", "END:", "TZID:", "DTSTART:", "TZOFFSETFROM:", "TZOFFSETTO:", "RRULE:", "RDATE:")
_MOST_RULES = 12
_MOST_LINES = 400


def find_zone(name: str, definition: list[str]) -> tzinfo | None:
    """By the lines of its VTIMEZONE, or by its name. Lotus Notes has a "GMT" with summer time.

    A name such as "Europe/Oslo" comes first, since it is certain and definitions are often incomplete.
    """
    lines = tuple(line.upper() for line in definition if line.upper().startswith(_DEFINING))
    if "/" in name:
        return _named_zone(name) or _defined_zone(lines)
    return _defined_zone(lines) or _named_zone(name)


def _named_zone(name: str) -> tzinfo | None:
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    parts = WINDOWS_TO_OLSON.get(name, name).lower().split("/")
    for first in range(-3, 0):  # Some clients put their own name in front: "/mozilla.org/1/Europe/Oslo".
        if known := _known_zones().get("/".join(parts[first:])):
            return zoneinfo.ZoneInfo(known)
    return None


@cache
def _known_zones() -> dict[str, str]:
    return {name.lower(): name for name in zoneinfo.available_timezones() - {"localtime"}}


@lru_cache(maxsize=16)
def _defined_zone(lines: tuple[str, ...]) -> tzinfo | None:
    from icalendar import Timezone

    rules = [line for line in lines if line.startswith("RRULE:")]
    if len(lines) > _MOST_LINES or len(rules) > _MOST_RULES or not all(map(_YEARLY_RULE.fullmatch, rules)):
        return None
    try:
        zone = Timezone.from_ical("\n".join(lines))
        return zone.to_tz(lookup_tzid=False) if isinstance(zone, Timezone) else None
    except (ValueError, KeyError, TypeError, IndexError):
        return None

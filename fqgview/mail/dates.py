"""Reads dates as Date headers, attributions and quoted header blocks spell them."""

import re
from datetime import datetime, timedelta, timezone
from email.utils import parsedate_tz

from fqgview.mail.phrases import languages, mail_table, mail_words

MONTHS: dict[str, set[int]] = {}  # "listopada" is November in Polish, and October in Croatian.
for _language in languages():
    for _number, _spellings in enumerate(_language.get("months", ()), 1):
        for _spelling in _spellings.split():
            MONTHS.setdefault(_spelling, set()).add(_number)
_PLAUSIBLE_YEARS = range(1971, 2100)
_LONGEST_DATE = 200

# "15.42" is a time only after a year or a word for "o'clock". The pattern looks back from after the dot.
_BEFORE_DOTTED_TIME = (r"kl\.", " kl", "klo", "kello", "kell", "pukul", r"(?:19|20)\d\d", r"(?:19|20)\d\d,")
_DOTTED_TIME = "|".join(rf"(?<={word} {hour}\.)" for word in _BEFORE_DOTTED_TIME for hour in (r"\d", r"\d\d"))
TIME = re.compile(
    r"(?<![\d:./+])(?<![\x00-\x7f]-)(?P<hour>\d\d?)(?::|h|時|\.(?:" + _DOTTED_TIME + "))"
    r"(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?(?!\d)"
    r"(?:\s?(?P<half>[ap])\.?\s?m\b)?",
    re.IGNORECASE,
)
_HALF_OF_DAY = re.compile(r":\d\d\s?[AaPp]\.?[Mm]\b")
_OFFSET = re.compile(r"(?:(?<=[\s\dMm])|(?<=GMT)|(?<=UTC))([+-])([01]\d):?([0-5]\d)(?!\d)")
_USUAL_ZONE = re.compile(r":\d\d [+-]\d{4}\b")
# After the time, and after the year where that follows it: "+01:00", "GMT+1", "CET", "(CET)".
_ZONE = re.compile(
    r":\d\d(?:\.\d+)?(?:\s?[ap]m\b)?(?: \d{4}\b)?\s?"
    r"(?:(?:gmt|utc?)?\s?(?P<sign>[+-])(?P<hours>\d\d??):?(?P<minutes>[0-5]\d)?(?!\d)"
    r"|[(\"]?(?P<name>[a-z]+(?: dst| \w+ time)?))"
)
_ZONE_HOURS = {name: float(hours) for hours in mail_table("zones") for name in mail_words("zones", hours)}
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.])\s?(\d\d?)\2\s?(\d{4}|\d\d)(?!\d)")
_PIECE = re.compile(r"\d+|[^\W\d_]+")


def header_date(text: str) -> datetime | None:
    """The moment in a Date header; None if it is absurd or could be either of two days."""
    text = text[:_LONGEST_DATE]
    # The library would take "PM" for a time zone.
    if not _HALF_OF_DAY.search(text) and (fields := parsedate_tz(text)):
        year, month, day, hour, minute, second = fields[:6]
        # Clients with the year 2000 bug count from 1900.
        year += 1900 if 100 <= year < 200 else 0
        offset = fields[9] if _USUAL_ZONE.search(text) else _zone_offset(text)
        return _moment(year, month, day, hour, minute, second, offset or 0)
    readings = written_dates(text)
    if len(readings) != 1:
        return None
    return readings[0] if readings[0].tzinfo else _moment(*readings[0].timetuple()[:6], _zone_offset(text))


def _zone_offset(text: str) -> int:
    """In seconds, for the spellings of a zone that the library takes for UTC. 0 if there is none."""
    if not (zone := _ZONE.search(text.lower())):
        return 0
    if zone["name"]:
        return round(_ZONE_HOURS.get(zone["name"], 0) * 3600)
    return int(zone["sign"] + "1") * (int(zone["hours"]) * 3600 + int(zone["minutes"] or 0) * 60)


def whole_day(midnight: datetime) -> datetime:
    """The day that begins at this moment in some zone from Hawaii's to New Zealand's, without a zone."""
    day = midnight + timedelta(hours=13) if midnight.year in _PLAUSIBLE_YEARS else midnight
    return datetime(day.year, day.month, day.day)


def written_dates(text: str) -> list[datetime]:
    """Each way to read a date that a client wrote into a body: 04/03/2025 has two."""
    text = text[:_LONGEST_DATE]
    hour = minute = second = 0
    offset = None
    if time := TIME.search(text):
        hour, minute, second = int(time["hour"]), int(time["minute"]), int(time["second"] or 0)
        if re.search(r"下午|晚上|午後|오후|\d م\b", text) or (time["half"] or "").lower() == "p":
            hour = hour % 12 + 12
        elif time["half"]:
            hour %= 12
        before, after = text[: time.start()], text[time.end() :]
        if zone := _OFFSET.search(text, time.end(), time.end() + 12):
            offset = int(zone[1] + "1") * (int(zone[2]) * 3600 + int(zone[3]) * 60)
            after = text[zone.end() :]
        text = f"{before} {after}"
    moments = (_moment(*day, hour, minute, second, offset) for day in dict.fromkeys(_days(text)))
    return [moment for moment in moments if moment]


def _days(text: str) -> list[tuple[int, int, int]]:
    if match := _YEAR_FIRST.search(text):
        return [(int(match[1]), int(match[2]), int(match[3]))]
    if match := _YEAR_LAST.search(text):
        first, second, year = int(match[1]), int(match[3]), _full_year(match[4])
        return [(year, second, first)] if match[2] == "." else [(year, first, second), (year, second, first)]
    pieces = _PIECE.findall(text.lower())
    numbers = [place for place, piece in enumerate(pieces) if piece.isdecimal()]
    days = [place for place in numbers if len(pieces[place]) <= 2]
    years = [place for place in numbers if len(pieces[place]) == 4] or days[1:]
    months = [place for place, piece in enumerate(pieces) if piece in MONTHS]
    if not (days and years and months):
        return []
    # The Spanish for Tuesday is also "mar", so of two month names the one after the day wins.
    month = min(
        months, key=lambda place: (max(abs(place - days[0]), 2), place < days[0], abs(place - days[0]))
    )
    if abs(month - days[0]) > 3:
        return []
    return [
        (_full_year(pieces[years[0]]), number, int(pieces[days[0]]))
        for number in sorted(MONTHS[pieces[month]])
    ]


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (1900 if year > 70 else 2000)


def _moment(
    year: int, month: int, day: int, hour: int, minute: int, second: int, offset: int | None
) -> datetime | None:
    if year not in _PLAUSIBLE_YEARS:
        return None
    try:
        zone = None if offset is None else timezone(timedelta(seconds=offset))
        return datetime(year, month, day, hour, minute, min(second, 59), tzinfo=zone)
    except (ValueError, OverflowError):
        return None

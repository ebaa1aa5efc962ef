"""Puts the rule of a repeating event into words."""

import re

from fqgview.text.counts import counted

_UNITS = {"HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_DAYS = {
    "MO": "Monday", "TU": "Tuesday", "WE": "Wednesday", "TH": "Thursday", "FR": "Friday", "SA": "Saturday",
    "SU": "Sunday",
}  # fmt: skip
_PLACES = {"": "", "1": "first", "2": "second", "3": "third", "4": "fourth", "5": "fifth", "-1": "last"}
_DAY = re.compile(rf"\+?(-1|[1-5]?)({'|'.join(_DAYS)})")


def describe_rule(rule: str) -> tuple[str, str]:
    """Such as "every 2 weeks on Monday", and the value of its UNTIL. Both are empty for no rule."""
    from icalendar.prop import vRecur

    try:
        parts = vRecur.from_ical(rule.upper())
    except ValueError:
        return "yes", ""
    if not parts:
        return "", ""
    values = {name: [str(value) for value in each] for name, each in parts.items()}
    unit, interval = _UNITS.get(values.get("FREQ", [""])[0]), parts.get("INTERVAL", [1])[0]
    words = "yes" if not unit else f"every {unit}" if interval == 1 else f"every {counted(interval, unit)}"
    days = [_DAY.fullmatch(day) for day in values.get("BYDAY", [])[:7]]
    if unit and days and all(days) and "BYSETPOS" not in values:
        words += " on " + ", ".join(f"the {_PLACES[d[1]]} " * bool(d[1]) + _DAYS[d[2]] for d in days if d)
    elif unit and len(days) == 1 and days[0] and (place := _PLACES.get(",".join(values["BYSETPOS"]))):
        words += f" on the {place} {_DAYS[days[0][2]]}"
    if "COUNT" in parts:
        words += f", {counted(parts['COUNT'][0], 'time')}"
    until = re.search(r"UNTIL=(\w+)", rule.upper())
    return words, until[1] if until else ""

"""An invitation as a table: what, when in the reader's time zone, where and who."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from fqgview.graph.model import Graph, Post
from fqgview.mail.message import Invitation, InvitationKind
from fqgview.present.formatted.blocks import Table, TableCell
from fqgview.present.formatted.text import FormattedText, Ink
from fqgview.present.wording import local, short_line, some_names
from fqgview.text.display import counted

_TITLES = {
    InvitationKind.PUBLISH: "Event",
    InvitationKind.REQUEST: "Invitation",
    InvitationKind.REPLY: "Reply",
    InvitationKind.COUNTER: "New time proposed",
    InvitationKind.CANCEL: "Cancelled",
}
_ANSWERS = {"ACCEPTED": "Accepted", "TENTATIVE": "Maybe", "DECLINED": "Declined", "DELEGATED": "Delegated"}
_MOST_GUESTS = 12
_UNITS = {"HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAY_CODES = [day[:2].upper() for day in _DAYS]
_PLACES = {"1": "first", "2": "second", "3": "third", "4": "fourth", "5": "fifth", "-1": "last"}
_RULE_DAY = re.compile(rf"\+?(-1|[1-5]?)({'|'.join(_DAY_CODES)})")


def invitation_table(graph: Graph, post: Post) -> Table | None:
    """It says what an update changed, and warns where a later message changed or cancelled the event."""
    if not (post.message and (event := post.message.invitation)):
        return None
    versions = [
        (other.index, version)
        for other in graph.posts
        if other.message and (version := other.message.invitation) and _is_version(version, event)
        if other.author == post.author
    ]
    earlier = next((version for index, version in reversed(versions) if index < post.index), None)
    later = next((version for index, version in reversed(versions) if index > post.index), None)
    title = [
        FormattedText.inked(f"{_title(event, earlier)}: {short_line(event.title) or '(no title)'}", Ink.BOLD)
    ]
    if later and (later.kind is InvitationKind.CANCEL or _facts(later) != _facts(event)):
        what = "cancelled" if later.kind is InvitationKind.CANCEL else "changed"
        title += [FormattedText("  "), FormattedText.inked(f"{what} later", Ink.CAUTION)]
    cells = [TableCell(FormattedText.join(title), 0, 0, columns=2)]
    for row, (label, text) in enumerate(_lines(event, earlier), 1):
        cells += [TableCell(FormattedText.inked(label, Ink.REMARK), row, 0), TableCell(text, row, 1)]
    return Table(tuple(cells), cells[-1].row + 1, 2, has_header=True)


def _is_version(other: Invitation, event: Invitation) -> bool:
    """Whether the organiser sent both, about the same event or the same date of a series."""
    by_organiser = {other.kind, event.kind} <= {
        InvitationKind.PUBLISH,
        InvitationKind.REQUEST,
        InvitationKind.CANCEL,
    }
    return by_organiser and bool(event.uid) and (other.uid, other.occurrence) == (event.uid, event.occurrence)


def _title(event: Invitation, earlier: Invitation | None) -> str:
    if event.kind is InvitationKind.REPLY and len(event.guests) == 1:
        return _ANSWERS.get(event.guests[0].answer, "Reply")
    return "Updated invitation" if earlier and event.kind is InvitationKind.REQUEST else _TITLES[event.kind]


def _facts(event: Invitation) -> dict[str, str]:
    dates = "this date and later ones" if event.and_later else "this date only"
    repeats = dates if event.occurrence else _repeats(event)
    return {"When": _when(event), "Repeats": repeats, "Where": short_line(event.place, 400)}


def _lines(event: Invitation, earlier: Invitation | None) -> Iterator[tuple[str, FormattedText]]:
    before = _facts(earlier) if earlier and event.kind is not InvitationKind.CANCEL else {}
    for label, text in _facts(event).items():
        label = "Applies to" if label == "Repeats" and event.occurrence else label
        if text and (old := before.get(label)) and old != text:
            yield label, FormattedText.join([text, "\n", FormattedText.inked(old, Ink.STRUCK, Ink.REMARK)])
        elif text:
            yield label, FormattedText(text)
    if event.organiser:
        yield "Organiser", FormattedText(short_line(event.organiser.label, 80))
    for label in (*_ANSWERS.values(), "Invited"):
        guests = (guest.person for guest in event.guests if _ANSWERS.get(guest.answer, "Invited") == label)
        if names := some_names(
            (short_line(guest.label, 80) for guest in guests if guest != event.organiser), _MOST_GUESTS
        ):
            yield label, FormattedText(names)


def _when(event: Invitation) -> str:
    if event.start is None:
        return ""
    start, end = local(event.start), local(event.end or event.start)
    if event.all_day:
        # The end is the day after.
        last = end - timedelta(days=1) if end - start > timedelta(days=1) else start
        return f"{_day(start)}, all day" if last == start else f"{_day(start)} – {_day(last)}"
    text = f"{_day(start)}, {start:%H:%M}"
    if end > start:
        text += f"–{end:%H:%M}" if end.date() == start.date() else f" – {_day(end)}, {end:%H:%M}"
    if event.start.tzinfo:
        return f"{text} your time"
    return f"{text} in the time zone “{short_line(event.unknown_zone, 80)}”" if event.unknown_zone else text


def _repeats(event: Invitation) -> str:
    until = f" until {_day(local(event.repeats_until))}" if event.repeats_until else ""
    if not event.rule:
        return f"{short_line(event.repeats)} (the organiser’s time)" if event.repeats else ""
    days_later = (local(event.start).date() - event.start.date()).days if event.start else 0
    return short_line(_rule_in_words(event.rule, days_later)) + until


def _rule_in_words(rule: str, days_later: int) -> str:
    """Such as "every 2 weeks on Monday", for a reader whose date is so many days after the organiser's."""
    from icalendar.prop import vRecur

    try:
        parts = vRecur.from_ical(rule)
    except ValueError:
        return "yes"
    values = {name: [str(value) for value in each] for name, each in parts.items()}
    unit, interval = _UNITS.get(values.get("FREQ", [""])[0]), parts.get("INTERVAL", [1])[0]
    words = "yes" if not unit else f"every {unit}" if interval == 1 else f"every {counted(interval, unit)}"
    written = values.get("BYDAY", [])[:7]
    if "BYSETPOS" in values:  # Outlook's way to say "the second Monday".
        written = [",".join(values["BYSETPOS"]) + written[0]] if len(written) == 1 else []
    if unit and written and all(days := list(map(_RULE_DAY.fullmatch, written))):
        words += " on " + ", ".join(_weekday(day[1], day[2], days_later) for day in days if day)
    return words + (f", {counted(parts['COUNT'][0], 'time')}" if "COUNT" in parts else "")


def _weekday(place: str, code: str, days_later: int) -> str:
    shifted = _DAYS[(_DAY_CODES.index(code) + days_later) % 7]
    if not place:
        return shifted
    # The day after the first Monday is not always the first Tuesday.
    beside = f"the {shifted} {'after' if days_later > 0 else 'before'} " if days_later else ""
    return f"{beside}the {_PLACES[place]} {_DAYS[_DAY_CODES.index(code)]}"


def _day(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %Y}"

"""An invitation as a table: what, when in the reader's time zone, where and who."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from fqgview.graph.model import Graph, Post
from fqgview.mail.message import Invitation, InvitationKind
from fqgview.present.formatted.blocks import Table, TableCell
from fqgview.present.formatted.text import FormattedText
from fqgview.present.pages.marks import Ink
from fqgview.present.wording import local, short_line, some_names

_TITLES = {
    InvitationKind.PUBLISH: "Event",
    InvitationKind.REQUEST: "Invitation",
    InvitationKind.REPLY: "Reply",
    InvitationKind.COUNTER: "New time proposed",
    InvitationKind.CANCEL: "Cancelled",
}
_ANSWERS = {"ACCEPTED": "Accepted", "TENTATIVE": "Maybe", "DECLINED": "Declined", "DELEGATED": "Delegated"}
_MOST_GUESTS = 12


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
    repeats = "this date only" if event.occurrence else _repeats(event)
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
        last = (
            end - timedelta(days=1) if end - start > timedelta(days=1) else start
        )  # The end is the day after.
        return f"{_day(start)}, all day" if last == start else f"{_day(start)} – {_day(last)}"
    text = f"{_day(start)}, {start:%H:%M}"
    if end > start:
        text += f"–{end:%H:%M}" if end.date() == start.date() else f" – {_day(end)}, {end:%H:%M}"
    if event.start.tzinfo:
        return f"{text} your time"
    return f"{text} in the time zone “{short_line(event.unknown_zone, 80)}”" if event.unknown_zone else text


def _repeats(event: Invitation) -> str:
    until = f" until {_day(local(event.repeats_until))}" if event.repeats_until else ""
    return short_line(event.repeats) + until


def _day(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %Y}"

"""Writes an Outlook meeting request, reply or cancellation as iCalendar text ([MS-OXOCAL])."""

from fqgview.mail.dates import whole_day
from fqgview.mail.outlook.items import Item, Tag

# By the end of the item's class: the method, and the answer that its sender gives.
_KINDS = {
    "request": ("REQUEST", ""),
    "canceled": ("CANCEL", ""),
    "resp.pos": ("REPLY", "ACCEPTED"),
    "resp.neg": ("REPLY", "DECLINED"),
    "resp.tent": ("REPLY", "TENTATIVE"),
}
_FOREIGN_UID = b"vCal-Uid\x01\0\0\0"


def calendar_of(item: Item) -> bytes | None:
    """None for an item that is about no meeting."""
    code_page = item.code_page
    kind = _KINDS.get(item.text(Tag.CLASS, code_page).lower().removeprefix("ipm.schedule.meeting."))
    start, end = item.time(Tag.MEETING_START), item.time(Tag.MEETING_END)
    if not (kind and start and end):
        return None
    from icalendar import Calendar, Event

    calendar, event, (method, answer) = Calendar(), Event(), kind
    calendar.update({"VERSION": "2.0", "PRODID": "-//fqgview//EN", "METHOD": method})
    calendar.add_component(event)
    for name, moment in ("DTSTART", start), ("DTEND", end):
        # A whole day is stored as its midnight in the organiser's zone.
        event.add(name, whole_day(moment).date() if item.number(Tag.ALL_DAY) & 1 else moment)
    if occurrence := item.time(Tag.OCCURRENCE):
        event.add("RECURRENCE-ID", occurrence)
    texts = {
        "UID": _uid(item.binary(Tag.MEETING_ID)),
        "SUMMARY": item.text(Tag.TOPIC, code_page),
        "LOCATION": item.text(Tag.LOCATION, code_page),
        "X-REPEATS": item.text(Tag.REPEATS, code_page),
    }
    for name, text in texts.items():
        if text:
            event.add(name, text)
    people = [("ATTENDEE" if answer else "ORGANIZER", item, Tag.AUTHOR_NAME, Tag.AUTHOR_SMTP_ADDRESS)]
    people += [("ATTENDEE", each, Tag.NAME, Tag.SMTP_ADDRESS) for each in item.recipients if not answer]
    for role, person, name_tag, address_tag in people:
        name, address = (" ".join(person.text(tag, code_page).split()) for tag in (name_tag, address_tag))
        parameters = {"CN": name, "PARTSTAT": answer}
        event.add(role, f"mailto:{address}", {key: value for key, value in parameters.items() if value})
    return bytes(calendar.to_ical())


def _uid(identifier: bytes) -> str:
    """As Outlook writes it in mail, so that an event has one UID in every store."""
    _, is_foreign, uid = identifier.partition(_FOREIGN_UID)
    return uid.rstrip(b"\0").decode(errors="replace") if is_foreign else identifier.hex().upper()

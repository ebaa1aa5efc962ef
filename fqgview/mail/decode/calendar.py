"""Finds what a person wrote in a calendar part."""

from contextlib import suppress


def calendar_notes(text: str) -> tuple[list[str], str]:
    """The sender's comments, such as a reason for declining, and the description of the event.

    A reply has no description, since it would only repeat the organiser's words.
    """
    # Only the library's reader of lines is used: a whole calendar would fail on one bad line, and would
    # look up the time zones that the mail names.
    from icalendar.parser import Contentlines

    comments, description, is_reply = [], "", False
    components: list[str] = []
    for line in filter(None, Contentlines.from_ical(text)):  # type: ignore[no-untyped-call]
        with suppress(ValueError):
            name, parameters, value = line.parts()
            match name.upper():
                case "BEGIN":
                    components.append(value.strip().upper())
                case "END":
                    del components[-1:]
                case "METHOD":
                    is_reply = value.strip().upper() in ("REPLY", "COUNTER")
                case _ if components[-1:] not in (["VEVENT"], ["VTODO"]):
                    pass
                case "COMMENT":
                    comments.append(value)
                case "ATTENDEE" if is_reply and "X-RESPONSE-COMMENT" in parameters:  # Google's form.
                    comments.append(str(parameters["X-RESPONSE-COMMENT"]))
                case "DESCRIPTION":
                    description = description or value
    return list(dict.fromkeys(map(_with_line_ends, comments))), "" if is_reply else _with_line_ends(
        description
    )


def _with_line_ends(value: str) -> str:
    return value.replace("\r\n", "\n").strip()

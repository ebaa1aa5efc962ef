"""Turns the bytes of messages into index records. This is the work that runs on all cores."""

import json

from fqgview.errors import UnreadableError
from fqgview.library.records import Facts, Record, checksum, details_of, seal, searchable
from fqgview.library.sketches import rough_own_sketch, zoned_sketches
from fqgview.mail.message import Message, Person
from fqgview.mail.mime import decode
from fqgview.mail.subjects import has_reply_prefix, subject_key, title
from fqgview.quoting.marks import check_depth

_MOST_RECIPIENTS = 20


def digest_all(mails: list[bytes]) -> list[Record | str]:
    """For each message its record, or the reason why it cannot be read."""
    return list(map(_digest, mails))


def _digest(data: bytes) -> Record | str:
    try:
        return _record(decode(data))
    except UnreadableError as error:
        return str(error)
    except Exception as error:  # One message must never stop the rest.
        return f"could not be decoded: {error!r}"


def _record(message: Message) -> Record:
    check_depth(message.body)
    own, quoted = (rough_own_sketch(message), None) if message.references else zoned_sketches(message)
    facts, details, body = json.dumps(_facts(message)), details_of(message), searchable(message.body)
    recipients = " ".join(map(str, message.to + message.cc))
    texts = searchable(message.subject), searchable(str(message.sender or "")), searchable(recipients), body
    return Record(facts, details, seal(facts + details, body), texts, own, quoted)


def _facts(message: Message) -> Facts:
    recipients = [_handle(person) for person in message.to + message.cc]
    attachments = [attachment.name for attachment in message.attachments]
    content = "".join("".join([*sorted(recipients), *attachments, message.body]).split())
    return Facts(
        message_id=message.message_id,
        references=list(message.references),
        thread_keys=list(message.thread_keys),
        date=message.date.timestamp() if message.date else None,
        iso_date=message.date.isoformat() if message.date else None,
        sender=_handle(message.sender) if message.sender else "",
        sender_label=message.sender.label if message.sender else "",
        recipients=recipients[:_MOST_RECIPIENTS],
        title=title(message.subject),
        subject_key=subject_key(message.subject),
        is_reply=has_reply_prefix(message.subject),
        has_attachment=bool(message.attachments),
        size=len(message.body),
        digest=checksum(content.encode()).hex()[:20],
    )


def _handle(person: Person) -> str:
    return (person.address or person.name).lower()

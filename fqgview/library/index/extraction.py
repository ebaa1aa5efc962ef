"""Turns the bytes of messages into index records. This is the work that runs on all cores."""

import json
from collections.abc import Iterator
from functools import lru_cache

from fqgview.errors import UnreadableError
from fqgview.library.index.records import Facts, Record, checksum, details_of, seal, searchable
from fqgview.library.threading.sketches import first_sketches
from fqgview.mail.decode.mime import decode
from fqgview.mail.message import Message, Person
from fqgview.mail.subjects import has_reply_prefix, subject_key, title
from fqgview.quoting.marks import check_depth

_MOST_RECIPIENTS = 20


def digest_all(mails: list[bytes]) -> list[Record | str]:
    """For each message its record, or the reason why it cannot be read."""
    try:
        return [*_records(mails)]
    except Exception as error:  # One message must never stop the rest.
        if len(mails) > 1:
            return [result for mail in mails for result in digest_all([mail])]
        if isinstance(error, RecursionError):  # In the parser of style sheets.
            return ["over the limit of nested brackets in a style"]
        return [str(error) if isinstance(error, UnreadableError) else f"could not be decoded: {error!r}"]


def _records(mails: list[bytes]) -> Iterator[Record]:
    # Step by step over the whole batch, which keeps each step in the processor's cache.
    messages = list(map(decode, mails))
    for message in messages:
        check_depth(message.body)
    facts = list(map(json.dumps, list(map(_facts, messages))))
    details, sketches = list(map(details_of, messages)), list(map(first_sketches, messages))
    for message, fact, detail, sketch in zip(messages, facts, details, sketches, strict=True):
        body = searchable(message.body)
        recipients = " ".join(map(str, message.to + message.cc))
        texts = (
            searchable(message.subject),
            searchable(str(message.sender or "")),
            searchable(recipients),
            body,
        )
        yield Record(fact, detail, seal(fact + detail, body), texts, *sketch)


def _facts(message: Message) -> Facts:
    recipients = [_handle(person) for person in message.to + message.cc]
    attachments = [attachment.name for attachment in message.attachments]
    content = (
        "".join([*sorted(recipients), *attachments, message.body]).encode().translate(None, b" \t\n\r\f")
    )
    subject, key, is_reply = _subject_facts(message.subject)
    return Facts(
        message_id=message.message_id,
        references=list(message.references),
        thread_keys=list(message.thread_keys),
        date=message.date.timestamp() if message.date else None,
        iso_date=message.date.isoformat() if message.date else None,
        sender=_handle(message.sender) if message.sender else "",
        sender_label=message.sender.label if message.sender else "",
        recipients=recipients[:_MOST_RECIPIENTS],
        title=subject,
        subject_key=key,
        is_reply=is_reply,
        has_attachment=bool(message.attachments),
        size=len(message.body),
        digest=checksum(content).hex()[:20],
    )


@lru_cache(maxsize=256)
def _subject_facts(subject: str) -> tuple[str, str, bool]:
    return title(subject), subject_key(subject), has_reply_prefix(subject)


def _handle(person: Person) -> str:
    return (person.address or person.name).lower()

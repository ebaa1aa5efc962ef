"""Works out what threading needs to know of a message, from that message alone."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from zlib import crc32

from fqgview.library.index.records import Facts
from fqgview.library.index.terms import Paragraphs
from fqgview.library.threading.fingerprints import fingerprint, id_hash
from fqgview.library.threading.subjects import subject_facts
from fqgview.mail.message import Message, Person
from fqgview.quoting.prompts import may_quote
from fqgview.text.words import words

_SURE_THREADS = ("gmail", "event")
_MOST_RECIPIENTS = 200
_OLDEST_REFERENCES, _NEWEST_REFERENCES = 2, 8
_OWN_OPENINGS = 2
# By how many ancestors a mail names. A lone one may be a digest's, or made up by the writer's program.
_QUOTED_OPENINGS = {0: 10, 1: 4}
_OPENING_WORDS = 6
_WEEK = 7 * 24 * 3600
_SCANNED_CHARACTERS = 20_000
_PARAGRAPH_END = re.compile(r":\n|\n[> \t]*\n")
_FOOTER_RULE = re.compile(r"\n(?:-- ?\n|[-_=*]{10})")
_NOT_IN_WORDS = bytes(code for code in range(128) if not chr(code).isalnum())
_WELL_FORMED_ID = re.compile(r"[^@]{4,}@.|[^@]*@.*\..*|.{20,}")


def facts_of(message: Message, paragraphs: Paragraphs) -> Facts:
    subject, date = subject_facts(message.subject), message.date.timestamp() if message.date else None
    sender = _handle(message.sender) if message.sender else ""
    recipients = [_handle(person) for person in message.to + message.cc]
    attachments = [(item.name, item.checksum or item.size) for item in message.attachments]
    content = f"{sorted(recipients)}{attachments}{message.body}".encode()
    cited = [reference for reference in message.references if reference != message.message_id]
    cited[_OLDEST_REFERENCES:-_NEWEST_REFERENCES] = []
    quotes = bool(cited) or subject.is_reply or may_quote(message.body[:_SCANNED_CHARACTERS])
    label = (message.message_id, date) if message.message_id else (sender, date, subject.key)
    return Facts(
        key=_key(message, label, attachments),
        message_id=message.message_id,
        date=date,
        iso_date=message.date.isoformat() if message.date else None,
        sender=sender,
        sender_label=message.sender.label if message.sender else "",
        recipients=recipients[:_MOST_RECIPIENTS],
        list_name=message.list_id or subject.list_tag,
        title=subject.title,
        subject=subject.words,
        is_reply=subject.is_reply,
        is_patch=subject.is_patch,
        is_automatic=message.automatic,
        is_bulk=message.bulk,
        may_quote=quotes,
        attachments=[(item.name, item.checksum or item.size) for item in message.files],
        size=len(message.body),
        content_hash=hashlib.sha1(content, usedforsecurity=False).hexdigest()[:20],
        id_hash=id_hash(message.message_id) if message.message_id else None,
        copy_hash=fingerprint("copy", f"{sender} {date} {subject.key}"),
        subject_hash=_subject_hash(subject.words, date),
        references=list(map(id_hash, cited)),
        malformed_references=[id_hash(id) for id in cited if not _WELL_FORMED_ID.match(id)],
        sure_threads=[
            fingerprint("thread", key) for key in message.thread_keys if key.startswith(_SURE_THREADS)
        ],
        outlook_threads=[
            fingerprint("thread", key) for key in message.thread_keys if key.startswith("outlook")
        ],
        openings=_openings(paragraphs, _QUOTED_OPENINGS.get(len(cited), 0) if quotes else 0),
    )


def _key(message: Message, label: tuple[object, ...], attachments: list[tuple[str, int]]) -> str:
    """A hash of the headers that name the message, and one of its words down to any footer.

    The user's marks are stored under the part before the dash. Headers without a Message-ID do not tell
    messages apart well enough, so then there is no dash.
    """
    name = hashlib.sha256(repr((label,)).encode()).hexdigest()[:16]
    text = _FOOTER_RULE.split(message.body, 1)[0].encode().translate(None, _NOT_IN_WORDS)
    if message.message_id:
        return f"{name}-{crc32(text):08x}"
    return f"{name}{crc32(text + repr(attachments).encode()):08x}"


def _subject_hash(subject: str, date: float | None) -> int | None:
    """Mails with no subject share one week by week, so that they are searched for each other's quotes."""
    if subject:
        return fingerprint("subject", subject.replace(" ", ""))
    return fingerprint("week", str(date // _WEEK)) if date else None


def _openings(paragraphs: Paragraphs, of_quotes: int) -> list[int]:
    """A quote mostly starts where a paragraph does, so these find what a reply answers where headers fail."""
    found = list(islice(_first_words(paragraphs.prose), _OWN_OPENINGS))
    if of_quotes:
        quoted = chain.from_iterable(_PARAGRAPH_END.split(p[:_SCANNED_CHARACTERS]) for p in paragraphs.rest)
        found += islice(_first_words(quoted), of_quotes)
    return [fingerprint("opening", opening) for opening in dict.fromkeys(found)]


def _first_words(paragraphs: Iterable[str]) -> Iterator[str]:
    for paragraph in paragraphs:
        start = paragraph[:120]
        # Attributions and header blocks name an address or end in a colon.
        is_prose = len(start) > 20 and "@" not in start and not start.endswith(("wrote", ":"))
        if is_prose and len(found := words(start)) > _OPENING_WORDS:
            yield " ".join(found[:_OPENING_WORDS])


def _handle(person: Person) -> str:
    return (person.address or person.name).lower()

"""Turns the bytes of messages into index records. This is the work that runs on all cores."""

from collections.abc import Iterator
from typing import NamedTuple

from fqgview.errors import UnreadableError
from fqgview.library.index.fulltext import Terms
from fqgview.library.index.records import packed
from fqgview.library.index.terms import Paragraphs, message_terms, terms_crc
from fqgview.library.index.versions import patch_record
from fqgview.library.threading.facts import facts_of
from fqgview.library.threading.fingerprints import all_fingerprints
from fqgview.mail.decode.mime import decode
from fqgview.mail.file_text import kind_of


class Record(NamedTuple):
    """One mail, ready to be written."""

    facts: tuple[bytes, int]
    message: tuple[bytes, int]
    fingerprints: str  # A JSON list.
    terms: Terms
    terms_crc: int
    languages: list[str]
    files: list[int]  # The numbers of the attachments whose text can be searched.
    patch: str | None


def extract_all(mails: list[bytes]) -> list[Record | str]:
    """For each message its record, or the reason why it cannot be read."""
    try:
        return [*_records(mails)]
    except Exception as error:  # One message must never stop the rest.
        if len(mails) > 1:
            return [result for mail in mails for result in extract_all([mail])]
        return [str(error) if isinstance(error, UnreadableError) else f"could not be decoded: {error!r}"]


def _records(mails: list[bytes]) -> Iterator[Record]:
    # Step by step over the whole batch, which keeps each step in the processor's cache.
    messages = list(map(decode, mails))
    paragraphs = [Paragraphs.of(message.body) for message in messages]
    all_facts = list(map(facts_of, messages, paragraphs))
    all_terms = list(map(message_terms, messages, paragraphs))
    for message, facts, (terms, languages) in zip(messages, all_facts, all_terms, strict=True):
        fingerprints = f"[{','.join(map(str, all_fingerprints(facts)))}]"
        files = [number for number, file in enumerate(message.attachments) if kind_of(file)]
        yield Record(
            packed(tuple(facts)),
            packed(message),
            fingerprints,
            terms,
            terms_crc(terms),
            languages,
            files,
            patch_record(message),
        )

"""Reads the Enron threads and bug reports whose sentences people voted on."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from fqgview.errors import FqgviewError
from fqgview.evaluate.corpus import Bc3Thread
from fqgview.evaluate.gold import Gold, align
from fqgview.mail.message import Message, Person
from fqgview.text.words import words

_START = datetime(2000, 1, 1, tzinfo=UTC)  # The records have an order but no dates.


def read_voted(path: Path) -> list[Gold]:
    """The threads of one file of JSON lines that have prose, and votes on it."""
    try:
        records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        readers = max(count for record in records for _, count in record["votes"])
        threads = [_thread(record, readers) for record in records]
    except OSError as error:
        raise FqgviewError(f"cannot read {path}: {error.strerror}") from error
    except (KeyError, ValueError, TypeError) as error:
        raise FqgviewError(f"{path} does not hold threads with votes: {error!r}") from error
    return [gold for gold in map(align, threads) if gold.sentence_votes.any()]


def _thread(record: dict[str, Any], readers: int) -> Bc3Thread:
    """Each message is taken to answer the one before it."""
    messages = tuple(
        Message(
            subject=record["subject"],
            sender=_person(message["author"]),
            date=_START + timedelta(hours=number),
            body=message["text"],
            message_id=str(number),
            references=(str(number - 1),) if number else (),
            key=f"{number:04}",
        )
        for number, message in enumerate(record["messages"])
    )
    votes = {str(number): vote for number, vote in enumerate(record["votes"])}
    summaries = [{id for id, (_, count) in votes.items() if count > reader} for reader in range(readers)]
    return Bc3Thread(record["id"], messages, {id: text for id, (text, _) in votes.items()}, summaries, [])


def _person(author: str) -> Person:
    """The corpus spells one author as "Ada Friday", "Ada Friday/HOU/ECT" and "Ada Friday <ada@…"."""
    name = author.partition("@")[0].partition("/")[0].partition("<")[0]
    return Person(" ".join(words(name)).title() or "Unknown", "")

"""A thread reader, a summarizer, a segmenter and a mail source for fqgview."""

import json
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import Path

from fqgview.analysis.model import Understanding
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores
from fqgview.errors import Problem
from fqgview.mail.source import RawMail


class Openers:
    """Puts the first sentence of each message first."""

    def read(self, prose: Prose) -> Understanding:
        first = {prose.graph.post_of(each).index: each.index for each in reversed(prose.sentences)}
        return Understanding(read_by="openers", key_sentences=tuple(sorted(first.values())))


class Questions:
    """Ranks questions first."""

    def score(self, prose: Prose) -> Scores:
        asks = [sentence.text.endswith("?") for sentence in prose.sentences]
        return Scores(asks, reasons=[["asks a question"] if ask else [] for ask in asks])


class Messages:
    """Gives each message a topic of its own, while topics last."""

    def segment(self, prose: Prose, count: int | None) -> list[int]:
        posts = [prose.graph.post_of(sentence).index for sentence in prose.sentences]
        return [min(post, count - 1) for post in posts] if count else posts


class Notes:
    """Reads .notes files, each line of which is a JSON object with `from`, `subject` and `text`."""

    def recognises(self, path: Path, head: bytes) -> bool:
        return path.suffix == ".notes" and head.startswith(b"{")

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    note, mail = json.loads(line), EmailMessage()
                    mail["From"], mail["Subject"] = note["from"], note["subject"]
                    mail.set_content(note["text"])
                    yield RawMail(mail.as_bytes())
                except (ValueError, KeyError):
                    yield Problem(f"line {number}", "not a note")

"""How format 1 named messages and sentences. It stored only hashes, so they are matched as mail is opened."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b, sha1, sha256

from fqgview.graph.model import Graph, Post, Sentence
from fqgview.mail.message import Message, Person
from fqgview.mail.subjects import subject_key

KEY_LENGTH = 16  # This much of today's key comes from the headers alone, and was the whole key.
MIGRATED = "1"  # The `agreed` of a read mark that comes from format 1.
_POSSIBLE_END = re.compile(r"(?<=[.!?:;)\"”…])\s+|(?<=[。！？])|(?<=[-_*=]{3}) |\s*\n\s*")
_MOST_PIECES = 12


def variant_key(message: Message) -> str:
    """Its key where another message, with other text, had the same Message-ID and date or the like."""
    date, subject = message.date.timestamp() if message.date else None, subject_key(message.subject)
    sender = _handle(message.sender) if message.sender else ""
    label = (message.message_id, date) if message.message_id else (sender, date, subject)
    recipients = sorted(map(_handle, message.to + message.cc))
    content = "".join([*recipients, *(file.name for file in message.attachments), message.body])
    digest = sha1(content.encode().translate(None, b" \t\n\r\f"), usedforsecurity=False).hexdigest()[:20]
    return sha256(repr((label, digest, subject)).encode()).hexdigest()[:KEY_LENGTH]


def possible_anchors(graph: Graph, post: Post) -> Iterator[tuple[str, list[int]]]:
    """An anchor hashed a sentence's exact text, so try each run of text that a splitter could have cut."""
    keys = [post.key[:KEY_LENGTH], variant_key(post.message)] if post.message else [post.key]
    sentences = [graph.sentences[i] for f in post.fragments for i in graph.fragments[f].sentences]
    repeats: Counter[str] = Counter()
    for text, held in dict.fromkeys(_possible_sentences(sentences)):
        repeats[text] += 1
        for key in keys:
            data = f"{repeats[text]}\n{key}\n{text}".encode(errors="replace")
            yield blake2b(data, digest_size=8).hexdigest(), list(held)


def _possible_sentences(sentences: list[Sentence]) -> Iterator[tuple[str, tuple[int, ...]]]:
    yield from ((sentence.text, (sentence.index,)) for sentence in sentences)
    pieces = [(piece, s.index) for s in sentences for piece in _POSSIBLE_END.split(s.text.strip()) if piece]
    for start in range(len(pieces)):
        for end in range(start + 1, min(start + _MOST_PIECES, len(pieces)) + 1):
            texts, held = zip(*pieces[start:end], strict=True)
            yield " ".join(texts), tuple(dict.fromkeys(held))


def _handle(person: Person) -> str:
    return (person.address or person.name).lower()

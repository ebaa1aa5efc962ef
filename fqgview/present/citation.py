"""What a colleague needs to find a message again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from fqgview.graph.model import Graph, Post
from fqgview.mail.message import Message, Person
from fqgview.present.wording import date_text, joined_names
from fqgview.text.display import one_line

Fields = list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Citation:
    """A message's date, people, Message-ID and files. A recovered one is found through `quoted_in`."""

    sender: Person | None
    date: datetime | None
    subject: str
    to: tuple[Person, ...]
    cc: tuple[Person, ...]
    bcc: tuple[Person, ...] = ()
    message_id: str | None = None
    files: tuple[str, ...] = ()
    recovered: bool = False
    quoted_in: "Citation | None" = None

    @property
    def on_file(self) -> "Citation":
        """The message to look for in the mail: this one, or the one that quotes it."""
        return self.quoted_in or self

    def fields(self) -> Fields:
        """Names and values for a document, each value one printable line."""
        return [
            *_printable(("From", str(self.sender or "unknown")), ("Date", date_text(self.date))),
            *self.recipients(),
            *_printable(("Subject", self.subject)),
            *self.whereabouts(),
        ]

    def recipients(self) -> Fields:
        return _printable(("To", _names(self.to)), ("Cc", _names(self.cc)), ("Bcc", _names(self.bcc)))

    def whereabouts(self) -> Fields:
        """The fields that say where the message is."""
        found = self.on_file
        return _printable(
            ("Known only from a quote in", found.short() if self.quoted_in else ""),
            (
                "Its Message-ID" if self.quoted_in else "Message-ID",
                f"<{found.message_id}>" if found.message_id else "",
            ),
            *(("Its file" if self.quoted_in else "File", file) for file in found.files),
        )

    def line(self) -> str:
        return " · ".join(f"{name}: {value}" for name, value in self.fields())

    def short(self) -> str:
        """As in "the message of Ada Renner, 2025-03-03 09:00 +0000"."""
        sender = self.sender.label if self.sender else "an unknown sender"
        return f"the message of {sender}, {date_text(self.date)}"


def cite(graph: Graph, post: Post) -> Citation:
    if post.message:
        return _of_message(post.message)
    quoter = quoting_message(graph, post)
    quoted_in = _of_message(quoter) if quoter else None
    return Citation(
        post.author, post.date, post.subject, post.to, post.cc, recovered=True, quoted_in=quoted_in
    )


def quoting_message(graph: Graph, post: Post) -> Message | None:
    """The present message that a recovered post's text was taken from, or else any that holds the post."""
    sentences = (graph.sentences[graph.fragments[fragment].sentences[0]] for fragment in post.fragments)
    holders = [*(sentence.source.post for sentence in sentences if sentence.source), *post.quoted_by]
    holders += post.forwarded_by
    return next(filter(None, (graph.posts[holder].message for holder in holders)), None)


def _of_message(message: Message) -> Citation:
    people = message.to, message.cc, message.bcc
    return Citation(
        message.sender, message.date, message.subject, *people, message.message_id, message.sources
    )


def _printable(*fields: tuple[str, str]) -> Fields:
    return [(name, one_line(value)) for name, value in fields if value]


def _names(people: Sequence[Person]) -> str:
    return joined_names([str(person) for person in people])

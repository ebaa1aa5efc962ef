"""Invents conversations whose graph is known, and writes them out as various clients would."""

import html
import textwrap
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import networkx as nx
from mailbuilder import mail

PEOPLE = ["Ada Renner", "Bruno Okoye", "Carla Lindqvist", "Dmitri Sato", "Elif Marsh"]
WORDS = [a + b + c + d for a in "bdgklmnprstv" for b in "aeiou" for c in "dlmnrs" for d in ("a", "en", "ik")]
STYLES = [
    "plain",
    "tight",
    "rewrapped",
    "flowed",
    "indented",
    "initials",
    "german",
    "html",
    "outlook",
    "notes",
]
UNMARKED = ("outlook", "notes")


@dataclass(eq=False)
class Note:
    """A body is a list of paragraphs and of (quoted note, quoted body, style, whether it is introduced)."""

    number: int
    author: str
    parent: "Note | None"
    body: list = field(default_factory=list)
    style: str = "plain"
    quotes_all: bool = False

    @property
    def paragraphs(self):
        return [part for part in self.body if isinstance(part, str)]

    @property
    def sender(self):
        return f"{self.author} <{self.author.split()[0].lower()}@example.org>"

    @property
    def date(self):
        return datetime(2025, 3, 13, 9, tzinfo=UTC) + timedelta(minutes=97 * self.number)


def paragraph(chance):
    sentences = (chance.choices(WORDS, k=chance.randint(6, 16)) for _ in range(chance.randint(1, 3)))
    return " ".join(" ".join(sentence).capitalize() + chance.choice("..?") for sentence in sentences)


def conversation(chance, always_quotes=False):
    """The notes, and a graph from each paragraph to those that it answers."""
    notes, graph = [], nx.DiGraph()
    for number in range(chance.randint(3, 10)):
        parent = chance.choice(notes[-3:]) if notes else None
        author = chance.choice([person for person in PEOPLE if not parent or person != parent.author])
        note = Note(number, author, parent, style=chance.choice(STYLES))
        manner = chance.choice(["top", "top", "inline", "inline", *["bare"] * (not always_quotes)])
        if parent and manner == "inline" and note.style not in UNMARKED:
            chosen = [text for text in parent.paragraphs if chance.random() < 0.6] or parent.paragraphs[:1]
            for place, text in enumerate(chosen):
                note.body += [(parent, [text], note.style, not place), answer := paragraph(chance)]
                graph.add_edges_from((answer, target) for target in chosen[place : place + 2])
        else:
            note.body = [paragraph(chance) for _ in range(chance.randint(1, 3))]
            graph.add_nodes_from(note.body)
            graph.add_edges_from((a, b) for a in note.body for b in (parent.paragraphs if parent else ()))
            if parent and manner != "bare":
                note.body.append((parent, parent.body, note.style, True))
                note.quotes_all = True
        notes.append(note)
    return notes, graph


def render(note, width, with_headers):
    ancestors, above = [], note
    while above := above.parent:
        ancestors.insert(0, f"<{above.number}@example.org>")
    headers = {"References": " ".join(ancestors) * with_headers}
    if note.style == "html":
        text, headers["Content-Type"] = _html(note.body), "text/html; charset=utf-8"
    elif note.style == "flowed":
        text = "\n".join(_flowed(line, width) for line in _lines(note.body, 10_000))
        headers["Content-Type"] = "text/plain; charset=utf-8; format=flowed"
    else:
        text = "\n".join(_lines(note.body, width))
    subject = "Re: " * bool(note.parent) + "Plans"
    identity = {"sender": note.sender, "id": f"{note.number}@example.org", "date": format_datetime(note.date)}
    return mail(text, subject=subject, headers=headers, **identity)


def _introduction(note, style):
    date = note.date
    if style == "outlook":
        fields = f"From: {note.sender}\nSent: {date:%A, %B %d, %Y %I:%M %p}\nTo: Everyone\nSubject: Plans"
        return f"-----Original Message-----\n{fields}\n"
    if style == "notes":
        return f"{note.author}\n{date:%m/%d/%Y %I:%M %p}\n\nTo: Everyone\ncc:\nSubject: Plans\n"
    if style == "german":
        return f"Am {date:%d.%m.%Y um %H:%M} schrieb {note.sender}:"
    return f"On {date:%a, %d %b %Y at %H:%M}, {note.sender} wrote:"


def _lines(body, width):
    lines = []
    for part in body:
        if isinstance(part, str):
            lines += textwrap.wrap(part, width)
        else:
            note, quoted, style, is_introduced = part
            lines += _introduction(note, style).split("\n") * is_introduced
            initials = "".join(name[0] for name in note.author.split())
            mark = {"indented": "    > ", "initials": f"{initials}> "}.get(style, "> ")
            for line in _lines(quoted, width - 17 if style == "rewrapped" and width > 60 else width):
                if style in UNMARKED:
                    lines.append(line)
                else:
                    lines.append(f">{line}" if style == "tight" else (mark + line).rstrip())
        lines.append("")
    return lines[:-1]


def _flowed(line, width):
    text = line.lstrip("> ")
    marks = ">" * line[: len(line) - len(text)].count(">")
    return " \n".join(f"{marks} {part}".removeprefix(" ") for part in textwrap.wrap(text, width)) or marks


def _html(body):
    def block(part):
        if isinstance(part, str):
            return f"<p>{part}</p>"
        note, quoted, _, is_introduced = part
        attribution = f"<div>{html.escape(_introduction(note, 'plain'))}</div>" * is_introduced
        return f'{attribution}<blockquote type="cite">{_html(quoted)}</blockquote>'

    return "\n".join(map(block, body))

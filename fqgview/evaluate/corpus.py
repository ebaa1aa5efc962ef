"""Reads the BC3 corpus: threads, their extractive summaries and, if there are any, topic labels."""

import html
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from email.utils import getaddresses
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from fqgview.errors import FqgviewError
from fqgview.mail.message import Message, Person

NO_TOPIC = ("SKIP", "OFF")


@dataclass(frozen=True, slots=True)
class Bc3Thread:
    """A thread of the BC3 corpus, with the sentences that its annotators chose."""

    name: str
    messages: tuple[Message, ...]
    sentences: dict[str, str]  # The text of each sentence id, in order, quoted sentences included.
    summaries: list[set[str]]  # The ids that each annotator chose.
    labellings: list[dict[str, str]]  # In each, the topic of each id that has one.


def read_corpus(folder: Path) -> list[Bc3Thread]:
    if not folder.is_dir():
        raise FqgviewError(f"{folder} is not a folder: give the one that holds BC3's corpus.xml")
    with _reading(folder / "corpus.xml") as path:
        mail = {_text(thread, "listno"): _mail(thread) for thread in ElementTree.parse(path).iter("thread")}
    with _reading(folder / "annotation.xml") as path:
        summaries = {
            _text(thread, "listno"): [{s.attrib["id"] for s in chosen} for chosen in thread.iter("sentences")]
            for thread in ElementTree.parse(path).iter("thread")
        }
    with _reading(folder / "topics.json") as path:
        labellings = {
            name: [{id: str(t) for id, t in one["sentences"].items() if t not in NO_TOPIC} for one in several]
            for name, several in (json.loads(path.read_bytes()) if path.exists() else {}).items()
        }
    return [
        Bc3Thread(name, messages, sentences, summaries[name], labellings.get(name, []))
        for name, (messages, sentences) in mail.items()
        if messages and name in summaries
    ]


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except OSError as error:
        raise FqgviewError(f"cannot read {path}: {error.strerror}") from error
    except KeyError as error:
        raise FqgviewError(f"{path} is not in BC3's format: {error} is missing") from error
    except (ElementTree.ParseError, ValueError, TypeError, AttributeError) as error:
        raise FqgviewError(f"{path} is not in BC3's format: {error}") from error


def _mail(thread: Element) -> tuple[tuple[Message, ...], dict[str, str]]:
    messages = []
    sentences: dict[str, str] = {}
    for number, mail in enumerate(thread.iter("DOC")):
        own = {sentence.attrib["id"]: html.unescape(sentence.text or "") for sentence in mail.iter("Sent")}
        sentences |= own
        body = ""
        for text in own.values():
            if text.startswith(">"):  # BC3 runs quoted sentences on, each with its own quote marks.
                body = (body.removesuffix("\n") + "\n" if body else "") + text.rstrip("\n") + "\n"
            else:
                body += text
        name, _, address = _text(mail, "From").rpartition("<")
        messages.append(
            Message(
                subject=_text(mail, "Subject"),
                sender=Person(name.strip(' "'), address.strip(" >")),
                to=_people(mail, "To"),
                cc=_people(mail, "Cc"),
                date=datetime.strptime(_text(mail, "Received"), "%a %b %d %H:%M:%S %z %Y"),
                body=body,
                key=str(number),
            )
        )
    return tuple(messages), sentences


def _people(mail: Element, header: str) -> tuple[Person, ...]:
    named = getaddresses([html.unescape(mail.findtext(header, ""))])
    return tuple(Person(name, address) for name, address in named if address)


def _text(parent: Element, name: str) -> str:
    if (text := parent.findtext(name)) is None:
        raise KeyError(name)
    return " ".join(html.unescape(text).split())

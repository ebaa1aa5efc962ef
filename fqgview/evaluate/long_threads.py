"""Reads the model-labelled long threads, and relates their labels to the sentences of today's graphs."""

import json
import tarfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from fqgview.analysis.model import Status
from fqgview.analysis.prose import Prose
from fqgview.errors import FqgviewError
from fqgview.graph.build import build_graph
from fqgview.mail.decode.mime import decode
from fqgview.mail.message import Message
from fqgview.text.words import words

CREDIT = "model-labelled threads from the R, OpenBMC, USRP and Linux lists and CMU's Enron corpus"
# A text conveys a labelled sentence if it holds this share of its word triples.
CONVEYED_SHARE = 0.6

Triples = frozenset[tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class KeyPoint:
    """Something worth knowing about a thread. Any one of its sentences gets it across."""

    role: str  # "ask", "position" or "outcome".
    weight: int  # From 1, good to know, to 3, must know.
    sentences: frozenset[int]


@dataclass(frozen=True, slots=True)
class LabelledTopic:
    """A sub-discussion, and what a reader would call it."""

    label: str
    sentences: frozenset[int]


@dataclass(frozen=True)
class LongThread:
    """A thread with its labels. These number the labelled `texts`, which may be split unlike the prose."""

    name: str
    prose: Prose
    texts: tuple[str, ...]
    points: tuple[KeyPoint, ...]
    status: Status
    requests: frozenset[int]
    open_questions: frozenset[int]
    topics: tuple[LabelledTopic, ...]
    closing: frozenset[int] | None = None  # Where somebody closes the matter. None if that was not labelled.

    @property
    def mailing_list(self) -> str:
        """Cross-validation leaves out one list at a time, since threads of one list resemble each other."""
        return self.name.rpartition("-")[0]

    @cached_property
    def matches(self) -> list[list[int]]:
        """For each sentence of the prose, the labelled sentences that it mostly holds or is part of."""
        holders = defaultdict(list)
        for number, triples in enumerate(self._triples):
            for triple in triples:
                holders[triple].append(number)
        found = []
        for own in map(word_triples, self.prose.texts):
            near = sorted({number for triple in own for number in holders[triple]})
            found.append([number for number in near if _mostly_shared(own, self._triples[number])])
        return found

    def conveyed(self, texts: Iterable[str]) -> set[int]:
        """The labelled sentences that the texts, taken together, hold most of."""
        pool = set().union(*map(word_triples, texts))
        return {n for n, own in enumerate(self._triples) if len(own & pool) >= CONVEYED_SHARE * len(own)}

    @cached_property
    def _triples(self) -> list[Triples]:
        return list(map(word_triples, self.texts))


def read_long_threads(folder: Path) -> list[LongThread]:
    """The threads of a folder that holds labels.jsonl, and mail.tar.xz with a subfolder for each thread."""
    try:
        mail = _read_mail(folder / "mail.tar.xz")
        records = map(json.loads, filter(bytes.strip, (folder / "labels.jsonl").read_bytes().splitlines()))
        return [_thread(record, mail[record["id"]]) for record in records]
    except OSError as error:
        raise FqgviewError(f"cannot read {error.filename}: {error.strerror}") from error
    except (KeyError, ValueError, TypeError, tarfile.TarError) as error:
        raise FqgviewError(f"{folder} does not hold labelled threads: {error!r}") from error


def word_triples(text: str) -> Triples:
    """Every run of three words, or all the words of a shorter text."""
    own = words(text)
    return frozenset(zip(own, own[1:], own[2:], strict=False)) or frozenset([tuple(own)])


def _mostly_shared(one: Triples, other: Triples) -> bool:
    shared = len(one & other)
    # A few words, such as "I agree with", are part of many sentences by chance.
    return shared >= CONVEYED_SHARE * min(len(one), len(other)) and 4 * shared >= max(len(one), len(other))


def _read_mail(path: Path) -> dict[str, list[Message]]:
    mail: dict[str, list[Message]] = {}
    with tarfile.open(path) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                message = replace(decode(file.read()), key=member.name)
                mail.setdefault(PurePosixPath(member.name).parent.name, []).append(message)
    return mail


def _thread(record: dict[str, Any], messages: list[Message]) -> LongThread:
    return LongThread(
        record["id"],
        Prose(build_graph(messages, record["id"])),
        tuple(record["sentences"]),
        tuple(KeyPoint(p["role"], p["weight"], frozenset(p["sentences"])) for p in record["points"]),
        Status(record["status"]),
        frozenset(record["requests"]),
        frozenset(record["open_questions"]),
        tuple(LabelledTopic(topic["label"], frozenset(topic["sentences"])) for topic in record["topics"]),
    )

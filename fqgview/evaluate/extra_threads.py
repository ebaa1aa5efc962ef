"""Reads the further model-labelled threads, whose labels come with fqgview and whose mail does not.

The files in resources/labels name messages and sentences by hashes, and so hold no mail text.
"""

import json
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email.parser import BytesHeaderParser
from hashlib import blake2b
from pathlib import Path
from typing import Any

from fqgview.analysis.model import Status
from fqgview.analysis.prose import Prose
from fqgview.errors import FqgviewError
from fqgview.evaluate.long_threads import KeyPoint, LabelledTopic, LongThread
from fqgview.graph.build import build_graph
from fqgview.mail.decode.mime import decode
from fqgview.mail.source import RawMail
from fqgview.mail.stores.reader import StoreReader
from fqgview.paths import resource
from fqgview.text.words import words

TRAINING_PARTS = ("threads", "development")
TEST_PART = ("test",)  # No model, rule or threshold is chosen on it.


def read_extra_threads(data: Path, parts: Iterable[str]) -> list[LongThread]:
    """The threads of some files of labels, as far as their archives are in the data folder."""
    lines = (line for part in parts for line in resource("labels", f"{part}.jsonl").read_bytes().splitlines())
    records = list(map(json.loads, lines))
    wanted = {name for record in records for name in record["messages"]}
    mail: dict[str, bytes] = {}
    for file in sorted({data / name for record in records for name in record["files"]}):
        for raw in _messages_in(file) if file.exists() else ():
            if (name := short_hash(str(BytesHeaderParser().parsebytes(raw)["Message-ID"]))) in wanted:
                mail.setdefault(name, raw)
    threads = (_thread(record, mail) for record in records if mail.keys() >= set(record["messages"]))
    return [thread for thread in threads if thread.points]


def short_hash(text: str) -> str:
    """Of the words of a sentence or a Message-ID, so that spacing and punctuation do not matter."""
    return blake2b(" ".join(words(text)).encode(), digest_size=5).hexdigest()


def _messages_in(file: Path) -> Iterator[bytes]:
    if not file.name.endswith(".tar.xz"):
        yield from (item.data for item in StoreReader().read(file) if isinstance(item, RawMail))
        return
    try:
        with tarfile.open(file) as archive:
            yield from (content.read() for member in archive if (content := archive.extractfile(member)))
    except (OSError, tarfile.TarError) as error:
        raise FqgviewError(f"cannot read {file}: {error}") from error


def _thread(record: dict[str, Any], mail: dict[str, bytes]) -> LongThread:
    """A label is dropped where today's sentences are split differently."""
    messages = [replace(decode(mail[name]), key=name) for name in record["messages"]]
    prose = Prose(build_graph(messages, record["id"]))
    places = defaultdict(list)
    for place, text in enumerate(prose.texts):
        places[short_hash(text)].append(place)

    def found(hashes: Iterable[str]) -> frozenset[int]:
        return frozenset(place for name in hashes for place in places[name])

    points = (
        KeyPoint(point["role"], point["weight"], found(point["sentences"])) for point in record["points"]
    )
    return LongThread(
        record["id"],
        prose,
        tuple(prose.texts),
        tuple(point for point in points if point.sentences),
        Status(record["status"]),
        found(record["requests"]),
        found(record["open_questions"]),
        tuple(LabelledTopic(topic["label"], found(topic["sentences"])) for topic in record.get("topics", ())),
        found(record["closing"]) if "closing" in record else None,
    )

"""Tries a language model on invented threads with known answers, beside the built-in reader."""

import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from statistics import mean
from typing import Any

from fqgview.analysis.discourse.reader import BuiltInReader
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import ThreadReader
from fqgview.closereading.address import LanguageModel, ModelError
from fqgview.closereading.prompt import INSTRUCTIONS
from fqgview.closereading.reader import CloseReader
from fqgview.closereading.server import ChatServer, ReplyError
from fqgview.graph.build import build_graph
from fqgview.mail.message import Message, Person
from fqgview.paths import cache_folder, resource

_THREADS = resource("closereading", "trial.toml").read_text("utf-8")
_FIRST_DATE = datetime(2025, 3, 3, 9, tzinfo=UTC)

TrialThread = dict[str, Any]


@contextmanager
def tried_reader(
    model: LanguageModel, on_trial: Callable[[], object] = lambda: None
) -> Iterator[CloseReader]:
    """A reader for a model that has passed the trial, now or before. Raises ModelError for any other."""
    with ChatServer(model) as server:
        tried = repr((model.address, server.name, INSTRUCTIONS, _THREADS))
        passed = cache_folder("trials") / sha256(tried.encode()).hexdigest()[:32]
        if not passed.exists():
            on_trial()
            _require_pass(server)
            passed.touch()
        yield CloseReader(server)


def trial_threads() -> list[tuple[TrialThread, Prose]]:
    return [(thread, _prose(thread)) for thread in tomllib.loads(_THREADS)["thread"]]


def _require_pass(server: ChatServer) -> None:
    threads, scores, faults = trial_threads(), [], set()
    for thread, prose in threads:
        try:
            scores.append(_score(CloseReader(server), thread, prose))
        except ReplyError as error:
            scores.append(0)
            faults.add(f"; {error}")
    built_in = mean(_score(BuiltInReader(), thread, prose) for thread, prose in threads)
    if mean(scores) < built_in:
        raise ModelError(
            f"the model '{server.name}' is declined: on {len(threads)} threads with known answers it scored "
            f"{mean(scores):.0%}, and the built-in reader {built_in:.0%}{''.join(sorted(faults))}"
        )


def _score(reader: ThreadReader, thread: TrialThread, prose: Prose) -> float:
    """The share of the known answers that it finds. Each false claim takes one away, and a false tick all."""
    found = reader.read(prose)

    def held(phrases: Iterable[str], sentences: Iterable[int | None]) -> int:
        texts = [prose.graph.sentences[sentence].text for sentence in sentences if sentence is not None]
        return sum(any(phrase in text for text in texts) for phrase in phrases)

    points, endings, questions = thread["points"], thread.get("endings", []), thread.get("open", [])
    if found.ending is not None and not endings:
        return 0
    answered = held(questions, found.open_questions)
    right = held(points, found.key_sentences[: len(points) + 2]) + held(endings, [found.ending]) + answered
    wrong = len(found.open_questions) - answered
    return max(0, right - wrong) / (len(points) + bool(endings) + len(questions))


def _prose(thread: TrialThread) -> Prose:
    """Each message replies to the one before it, unless it names another."""
    messages = [
        Message(
            subject=f"Re: {thread['subject']}" if number else thread["subject"],
            sender=Person(message["from"], f"{message['from'].lower()}@example.org"),
            date=_FIRST_DATE + timedelta(hours=number),
            body=message["text"],
            message_id=f"{number}@example.org",
            references=(f"{message.get('reply_to', number - 1)}@example.org",) if number else (),
            key=str(number),
        )
        for number, message in enumerate(thread["message"])
    ]
    return Prose(build_graph(messages))

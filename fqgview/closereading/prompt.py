"""Puts some sentences of a thread to the model, and turns the numbers that it picks into an understanding."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Annotated, Any
from zlib import crc32

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from typing_extensions import TypeAliasType

from fqgview.analysis.model import FoundTopic, Understanding
from fqgview.closereading.server import ChatServer, ReplyError, TooLongError
from fqgview.graph.model import Fragment, Graph, Post
from fqgview.paths import resource
from fqgview.text.display import one_line
from fqgview.text.questions import is_question

INSTRUCTIONS = resource("closereading", "instructions.txt").read_text("utf-8")

LEAST_SETTLED = 60  # The model's own percentage, below which its ending gets no tick.
_SENTENCE_CHARACTERS = 600
_CODE_CHARACTERS = 120
_LABEL_WORDS = 6
_AROUND_WORD = ".,;:!?\"'“”‘’«»[]<>*"

Number = TypeAliasType("Number", Annotated[int, Field(ge=1)])


class _Reply(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _TopicReply(_Reply):
    label: str = Field(max_length=60)
    ranges: list[Annotated[list[Number], Field(min_length=2, max_length=2)]] = Field(max_length=60)


class _ThreadReply(_Reply):
    check: int = Field(ge=0, le=9999)
    ask: list[Number] = Field(max_length=3)
    outcome: list[Number] = Field(max_length=3)
    ending: Number | None
    settled: int = Field(ge=0, le=100)
    key_sentences: list[Number] = Field(min_length=1, max_length=30)
    open_questions: list[Number] = Field(max_length=5)
    requests: list[Number] = Field(max_length=60)
    topics: list[_TopicReply] = Field(max_length=8)


class Prompt:
    """Some prose sentences of a graph, in reading order. The model knows them by numbers from 1."""

    def __init__(self, graph: Graph, sentences: Sequence[int]) -> None:
        self._graph, self._sentences = graph, sentences
        self._numbers = {sentence: number for number, sentence in enumerate(sentences, 1)}
        # Servers take "<|im_end|>" and its like for the end of the prompt.
        self.text = "\n".join(self._lines()).replace("<|", "< |")

    def put_to(self, server: ChatServer) -> Understanding:
        """Raises TooLongError also where the server cut the prompt without saying so."""
        check = 1000 + crc32(self.text.encode()) % 9000
        instructions = f"Check number: {check}\n\n{INSTRUCTIONS}"
        answer, tokens = server.complete(instructions, self.text, self._schema())
        # Ollama drops the beginning of a long prompt, and LM Studio may drop its middle.
        if tokens and tokens < _fewest_tokens(instructions + self.text):
            raise TooLongError("the server cut the prompt short")
        try:
            reply = _ThreadReply.model_validate_json(answer)
        except ValidationError:
            raise ReplyError("the reply does not follow the schema") from None
        if reply.check != check:
            raise TooLongError("the model missed the beginning of the prompt")
        endings = self._picked(filter(None, [reply.ending]))
        return Understanding(
            server.name,
            key_sentences=self._picked(reply.key_sentences),
            ending=next(filter(self._can_end, endings), None) if reply.settled >= LEAST_SETTLED else None,
            asks=self._picked(reply.ask),
            outcomes=self._picked(reply.outcome),
            open_questions=self._picked(reply.open_questions),
            requests=self._picked(reply.requests),
            topics=tuple(self._topics(reply.topics)),
        )

    def _schema(self) -> dict[str, Any]:
        schema = _ThreadReply.model_json_schema()
        schema["$defs"]["Number"]["maximum"] = len(self._sentences)
        return schema

    def _picked(self, numbers: Iterable[int]) -> tuple[int, ...]:
        try:
            return tuple(self._sentences[number - 1] for number in dict.fromkeys(numbers))
        except IndexError:
            raise ReplyError("the reply names a sentence that does not exist") from None

    def _can_end(self, number: int) -> bool:
        """Whatever a mail talks the model into, a question closes nothing, and nor does the opening."""
        sentence, opening = self._graph.sentences[number], self._graph.sentences[self._sentences[0]]
        return not is_question(sentence.text) and self._graph.post_of(sentence) != self._graph.post_of(
            opening
        )

    def _topics(self, topics: Sequence[_TopicReply]) -> Iterator[FoundTopic]:
        """A label with any word that the thread does not have is dropped."""
        texts = [self._graph.subject, *(self._graph.sentences[number].text for number in self._sentences)]
        written = {word for text in texts for word in _bare_words(text)}
        # Of several spellings, that in small letters wins.
        spelling = {word.casefold(): word for word in sorted(written)}
        for topic in topics:
            self._picked(end for ends in topic.ranges for end in ends)
            sentences = self._picked(n for first, last in topic.ranges for n in range(first, last + 1))
            label = [w if w in written else spelling.get(w.casefold(), "") for w in _bare_words(topic.label)]
            yield FoundTopic(sentences, " ".join(label) if all(label) and len(label) <= _LABEL_WORDS else "")

    def _lines(self) -> Iterator[str]:
        graph = self._graph
        yield f"Subject: {_clipped(graph.subject, _SENTENCE_CHARACTERS)}"
        shown = {graph.fragments[graph.sentences[sentence].fragment].post for sentence in self._sentences}
        for post in (graph.posts[index] for index in sorted(shown)):
            yield f"\n## Message {post.index + 1}, {self._heading(post)}"
            for fragment in post.fragments:
                yield from self._fragment_lines(graph.fragments[fragment])

    def _heading(self, post: Post) -> str:
        heading = f"from {_clipped(post.author.label, 60) if post.author else 'somebody'}"
        if post.parent is not None:
            heading += f", in reply to message {post.parent + 1}"
        subject = post.message.subject if post.message else ""
        has_own_subject = subject and not subject.endswith(self._graph.subject[-30:])
        return f"{heading}: {_clipped(subject, _CODE_CHARACTERS)}" if has_own_subject else heading

    def _fragment_lines(self, fragment: Fragment) -> Iterator[str]:
        if not any(sentence in self._numbers for sentence in fragment.sentences):
            return
        if quoted := self._quoted(fragment):
            yield f"(on {quoted[0]})" if len(quoted) == 1 else f"(on {quoted[0]}-{quoted[-1]})"
        sentences = (self._graph.sentences[index] for index in fragment.sentences)
        for kind, run in groupby(sentences, lambda sentence: sentence.kind):
            if kind == "code":
                yield f"(code: {_clipped(next(run).text, _CODE_CHARACTERS)})"
                continue
            for sentence in run:
                if number := self._numbers.get(sentence.index):
                    yield f"{number} {_clipped(sentence.text, _SENTENCE_CHARACTERS)}"

    def _quoted(self, fragment: Fragment) -> list[int]:
        """The numbers of the passage that it answers, unless that is a whole message."""
        graph = self._graph
        if not (answered := self._answered.get(fragment.index)):
            return []
        post = graph.posts[graph.fragments[answered[-1]].post]
        passage = [each for each in answered if each in post.fragments]
        sentences = (sentence for each in passage for sentence in graph.fragments[each].sentences)
        is_whole = len(passage) == len(post.fragments)
        return [] if is_whole else [self._numbers[s] for s in sentences if s in self._numbers]

    @cached_property
    def _answered(self) -> dict[int, list[int]]:
        """For each fragment, those in the quote above it."""
        found: dict[int, list[int]] = {}
        for edge in sorted(self._graph.edges, key=lambda edge: edge.target):
            if edge.basis == "above":
                found.setdefault(edge.source, []).append(edge.target)
        return found


def _bare_words(text: str) -> list[str]:
    return [bare for word in one_line(text).split() if (bare := word.strip(_AROUND_WORD))]


def _clipped(text: str, characters: int) -> str:
    return one_line(text[:characters])


def _fewest_tokens(text: str) -> int:
    """No tokenizer in use joins two words that a space parts."""
    return len(text.split())

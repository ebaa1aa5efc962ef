"""Who still owes an answer to whom, whoever the reader is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain

from fqgview.analysis.model import Analysis
from fqgview.analysis.request_wording import (
    expects_answer,
    has_question_mark,
    is_called,
    is_circular,
    is_firm,
    says,
)
from fqgview.graph.model import Aside, Graph, Post, Sentence
from fqgview.mail.message import Message, Person
from fqgview.mail.people import may_be_same_person, name_words, same_person, untagged
from fqgview.quoting.lines import Zone
from fqgview.text.deadlines import Deadline, find_deadline
from fqgview.text.words import words

_MOST_ADDRESSEES = 12  # Mail to more is an announcement, and only its firm requests count.
_MOST_EVER = 200
_MOST_REQUESTS = 20  # In one message.
_LONGEST_NOTE = 15  # Sentences. In a longer text, many questions are rhetorical.
_LONGEST_POLL = 4  # Sentences.
_CLOSING_SENTENCES = 2
_LEAST_TELLING_WORDS = 7  # A shorter request, such as "Please let me know", does not say what about.
_NAMES = r"[^\W\d_]+(?:(?: ?[/&] ?| and )[^\W\d_]+)*"
_AFTER_NAMES = r" ?[,:–—-]|$| (?:please|can|could|how|what)\b"
_VOCATIVE = re.compile(rf"^(?:(?:and|also|hi|hey),? )?@?({_NAMES})(?:{_AFTER_NAMES})|, ({_NAMES})\?$", re.I)


@dataclass(frozen=True, slots=True)
class PendingRequest:
    """What one message asks of a person who has yet to answer, or what its writer is waiting for."""

    person: str  # The address in lower case or, where there is none, the name.
    is_own: bool  # Whether that person asked.
    sentence: int
    deadline: Deadline | None


def pending_requests(analysis: Analysis) -> list[PendingRequest]:
    """For each message, at most one each way for each person."""
    graph, ending = analysis.graph, analysis.understanding.ending
    ended = 0 if ending is None else graph.post_of(graph.sentences[ending]).index
    found: list[PendingRequest] = []
    for post in graph.posts:
        message = post.message
        # On a list, anybody's answer will do once it has settled the matter.
        if not message or message.discarded or (message.list_id and post.index < ended):
            continue
        if (requests := _requests(analysis, post, message)) and not is_circular(message):
            best: dict[tuple[str, bool], PendingRequest] = {}
            for request in _unanswered(graph, post, message, requests):
                best.setdefault((request.person, request.is_own), request)
            found += best.values()
    return found


def _requests(analysis: Analysis, post: Post, message: Message) -> list[Sentence]:
    """The sentences of a post that await an answer. The one that says most comes first."""
    graph, likely = analysis.graph, analysis.understanding.requests
    prose = _prose(graph, post)
    gives_orders = analysis.series is not None or not message.list_id

    def is_request(place: int, sentence: Sentence) -> bool:
        text, is_likely = sentence.text, sentence.index in likely
        if graph.language != "en":  # The wording that the rules know is English.
            return is_likely
        is_buried = len(prose) > _LONGEST_NOTE and place < len(prose) - _CLOSING_SENTENCES
        if is_buried and not (says("reader", text) or is_firm(text)):
            return False
        return expects_answer(text, is_likely=is_likely, gives_orders=gives_orders)

    def worth(sentence: Sentence) -> tuple[bool, ...]:
        has_deadline = bool(_deadline(graph, sentence, message))
        return (
            has_deadline,
            not _is_vague(sentence),
            has_question_mark(sentence.text),
            sentence.index in likely,
        )

    return nlargest(_MOST_REQUESTS, (s for place, s in enumerate(prose) if is_request(place, s)), key=worth)


def _unanswered(
    graph: Graph, post: Post, message: Message, requests: Sequence[Sentence]
) -> Iterator[PendingRequest]:
    if not (asker := message.sender):
        return
    answerers = _answerers(graph, post)
    for sentence in requests:
        deadline = _deadline(graph, sentence, message)
        request = sentence.index, deadline
        if not answerers:
            yield PendingRequest(_handle(asker), True, *request)
        for person in _addressees(graph, post, message, sentence, bool(deadline)):
            if not (_is_same(person, asker) or _has_answered(person, answerers, message)):
                yield PendingRequest(_handle(person), False, *request)


def _answerers(graph: Graph, post: Post) -> set[Person]:
    """Whoever wrote further down its branch, or replied to a later message of the asker's.

    What a recovered message replies to is seldom known, so any later one counts.
    """
    branch, found = {post.index}, set()
    for later in graph.posts[post.index + 1 :]:
        is_askers = later.author == post.author
        if is_askers or later.parent in branch or later.recovered:
            branch.add(later.index)
            if not is_askers and later.author and not (later.message and later.message.automatic):
                found |= {later.author, (later.message and later.message.sender) or later.author}
    return found


def _has_answered(person: Person, answerers: set[Person], request: Message) -> bool:
    """People answer from other addresses too. Where only one was asked, a likeness of names is enough."""
    is_alike = may_be_same_person if len(request.to) == 1 and not request.list_id else _is_same
    return any(_is_same(person, other) or is_alike(person, other) for other in answerers)


def _addressees(
    graph: Graph, post: Post, message: Message, sentence: Sentence, has_deadline: bool
) -> list[Person]:
    """Those whom the sentence or else the greeting names. Failing that, those whom the mail is for."""
    parent = None if post.parent is None else graph.posts[post.parent].author
    replied_to = [parent] if parent and (message.list_id or not message.to) else []
    writers = (other.author for other in graph.posts[: post.index] if other.author and message.list_id)
    reached = [*replied_to, *message.to, *message.cc, *writers]
    greeting = next((b.text for b in post.blocks if isinstance(b, Aside) and b.zone is Zone.GREETING), "")
    for names in _called(sentence), greeting, _called(_prose(graph, post)[0]):
        if named := _named(names, reached):
            return named
    # Reply All puts everybody into To, while the writer goes on talking to one of them.
    answered = [person for person in message.to if parent and _is_same(person, parent)]
    if answered and (message.list_id or not says("crowd", f"{greeting} {sentence.text}")):
        return [*replied_to, *answered]
    is_poll = len(_prose(graph, post)) <= _LONGEST_POLL and says("poll", sentence.text)
    most = _MOST_EVER if has_deadline or is_poll or is_firm(sentence.text) else _MOST_ADDRESSEES
    return [*replied_to, *message.to] if len(message.to) <= most else []


def _called(sentence: Sentence) -> str:
    return " ".join(name for match in _VOCATIVE.findall(sentence.text) for name in match)


def _named(text: str, people: Sequence[Person]) -> list[Person]:
    """Of two who share a name, the first is meant."""
    found = []
    for word in (word for word in set(words(text)) if not says("no_name", word)):
        exact = (person for person in people if word in name_words(person))
        familiar = (person for person in people if len(word) > 2 and is_called(word, person))
        if first := next(chain(exact, familiar), None):
            found += [person for person in people if same_person(first, person)]
    return found


def in_context(graph: Graph, number: int) -> tuple[int, ...]:
    """A request, with a neighbouring sentence if only that says what it is about."""
    request = graph.sentences[number]
    prose = [sentence.index for sentence in _prose(graph, graph.post_of(request))]
    place = prose.index(request.index)
    if request.text.endswith(":") or (_is_vague(request) and not place):
        return tuple(prose[place : place + 2])
    return tuple(prose[place - _is_vague(request) : place + 1])


def _is_vague(request: Sentence) -> bool:
    return len(words(request.text)) < _LEAST_TELLING_WORDS


def _prose(graph: Graph, post: Post) -> list[Sentence]:
    own = (graph.sentences[index] for index in graph.sentences_of(post))
    return [sentence for sentence in own if sentence.kind == "prose"]


def _deadline(graph: Graph, sentence: Sentence, message: Message) -> Deadline | None:
    """In the request, or in the sentence after it: "I need it by Friday"."""
    sent = message.date.date() if message.date else None
    near = (
        i for i in (sentence.index, sentence.index + 1) if i in graph.fragments[sentence.fragment].sentences
    )
    for index in near:
        found = find_deadline(graph.sentences[index].text, sent)
        if found and (index == sentence.index or " " in found.words):  # A bare "today" there says little.
            return found
    return None


def _is_same(one: Person, other: Person) -> bool:
    """A header may give only "a.renner@example.org" where a quote gives only "Renner, Ada"."""
    one, other = (Person(person.name, untagged(person.address)) for person in (one, other))
    is_mailbox_of_name = not (one.name or other.address) and frozenset() < name_words(one) <= name_words(
        other
    )
    return is_mailbox_of_name or same_person(one, other)


def _handle(person: Person) -> str:
    return (untagged(person.address) or person.name).lower()

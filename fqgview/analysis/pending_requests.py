"""Who still owes an answer to whom, whoever the reader is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fqgview.analysis.model import Analysis
from fqgview.analysis.request_wording import expects_answer, is_circular
from fqgview.graph.model import Aside, Graph, Post, Sentence
from fqgview.mail.message import Message, Person
from fqgview.mail.people import name_words, same_person
from fqgview.quoting.lines import Zone
from fqgview.text.deadlines import Deadline, find_deadline
from fqgview.text.words import words

_MOST_ADDRESSEES = 12  # A request to more is an announcement, unless it names somebody or a deadline.
_MOST_EVER = 200
_VOCATIVE = re.compile(r"^(?:(?:and|also|hi|hey),? )?@?([^\W\d_]+)(?: ?[,:–—]| -)|, ([^\W\d_]+)\?$", re.I)


@dataclass(frozen=True, slots=True)
class PendingRequest:
    """A request that one person has yet to answer, or is waiting for an answer to."""

    person: str  # The address in lower case or, where there is none, the name.
    is_own: bool  # Whether that person asked.
    sentence: int
    deadline: Deadline | None


def pending_requests(analysis: Analysis) -> list[PendingRequest]:
    """At most one each way for each person: the latest that names a deadline, or else the latest."""
    graph = analysis.graph
    found: dict[tuple[str, bool], PendingRequest] = {}
    by_post: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in (graph.sentences[i] for i in analysis.understanding.requests):
        post = graph.post_of(sentence)
        gives_orders = bool(analysis.patches) or not (post.message and post.message.list_id)
        if expects_answer(sentence.text, gives_orders=gives_orders):
            by_post[post.index].append(sentence)
    ended = _outcome_post(analysis)
    for number, sentences in sorted(by_post.items()):
        post = graph.posts[number]
        message = post.message
        # On a list, anybody's answer will do once it has settled the matter.
        if message and not (is_circular(message) or (message.list_id and number < ended)):
            for request in reversed([*_unanswered(graph, post, message, sentences)]):
                key = request.person, request.is_own
                if request.deadline or key not in found or not found[key].deadline:
                    found[key] = request
    return list(found.values())


def _outcome_post(analysis: Analysis) -> int:
    graph, ending = analysis.graph, analysis.understanding.ending
    return 0 if ending is None else graph.post_of(graph.sentences[ending]).index


def _unanswered(
    graph: Graph, post: Post, message: Message, sentences: Sequence[Sentence]
) -> Iterator[PendingRequest]:
    """Questions first, since "Please advise" says less, and otherwise the likeliest."""
    if not (asker := message.sender):
        return
    answerers = _answerers(graph, post)
    for sentence in sorted(sentences, key=lambda sentence: not sentence.text.endswith("?")):
        deadline = _deadline(graph, sentence, message)
        if not answerers:
            yield PendingRequest(_handle(asker), True, sentence.index, deadline)
        for person in _addressees(graph, post, message, sentence, bool(deadline)):
            if not any(same_person(person, other) for other in (asker, *answerers)):
                yield PendingRequest(_handle(person), False, sentence.index, deadline)


def _answerers(graph: Graph, post: Post) -> set[Person]:
    """Whoever wrote further down its branch, or replied to a later message of the asker's."""
    branch, found = {post.index}, set()
    for later in graph.posts[post.index + 1 :]:
        is_askers = later.author == post.author
        if is_askers or later.parent in branch:
            branch.add(later.index)
            if not is_askers and later.author and not (later.message and later.message.automatic):
                found |= {later.author, (later.message and later.message.sender) or later.author}
    return found


def _addressees(
    graph: Graph, post: Post, message: Message, sentence: Sentence, has_deadline: bool
) -> list[Person]:
    """Those whom the sentence or else the greeting names. Failing that, those whom the mail is for."""
    parent = None if post.parent is None else graph.posts[post.parent].author
    replied_to = [parent] if parent and (message.list_id or not message.to) else []
    writers = (other.author for other in graph.posts[: post.index] if other.author and message.list_id)
    reached = [*replied_to, *message.to, *message.cc, *writers]
    called = " ".join(name for match in _VOCATIVE.findall(sentence.text) for name in match)
    greeting = next((b.text for b in post.blocks if isinstance(b, Aside) and b.zone is Zone.GREETING), "")
    for names in called, greeting:
        if named := _named(names, reached):
            return named
    most = _MOST_EVER if has_deadline else _MOST_ADDRESSEES
    return [*replied_to, *message.to] if len(message.to) <= most else []


def _named(text: str, people: Sequence[Person]) -> list[Person]:
    """Of two who share a name, the first is meant."""
    found = []
    for word in set(words(text)) - {"all", "team", "list", "users", "everyone"}:
        if first := next((person for person in people if word in name_words(person)), None):
            found += [person for person in people if same_person(first, person)]
    return found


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


def _handle(person: Person) -> str:
    return (person.address or person.name).lower()

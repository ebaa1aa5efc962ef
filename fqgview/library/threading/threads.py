"""Joins messages into conversations: by headers, then by quotation, then by subject."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from fqgview.library.threading.copies import Merged

_SUBJECT_WINDOW_SECONDS = 30 * 24 * 3600
_MOST_CANDIDATES = 20

# Given the messages that their headers leave loose, it names pairs that share text.
QuoteFinder = Callable[[list[int]], Iterable[tuple[int, int]]]


class _Groups:
    def __init__(self) -> None:
        self._above: dict[Hashable, Hashable] = {}

    def find(self, item: Hashable) -> Hashable:
        above = self._above
        while (step := above.get(item, item)) != item:
            above[item] = above.get(step, step)
            item = above[item]
        return item

    def join(self, one: Hashable, other: Hashable) -> None:
        self._above[self.find(one)] = self.find(other)


def thread(messages: Sequence[Merged], find_quotes: QuoteFinder) -> list[list[Merged]]:
    """`messages` are oldest first, and so is each conversation."""
    groups = _Groups()
    loose = _join_by_headers(messages, groups)
    quoting = set()
    for quoter, other in find_quotes(loose):
        groups.join(quoter, other)
        quoting.add(quoter)
    _join_by_subject(messages, groups, quoting)
    conversations = defaultdict(list)
    for number, message in enumerate(messages):
        conversations[groups.find(number)].append(message)
    return list(conversations.values())


def _join_by_headers(messages: Sequence[Merged], groups: _Groups) -> list[int]:
    """Returns those whose references name no present message."""
    holders = defaultdict(list)
    for number, message in enumerate(messages):
        for message_id in message.message_ids:
            holders[message_id].append(number)
    loose = []
    for number, message in enumerate(messages):
        facts, is_loose = message.facts, True
        for reference in facts.references:
            if reference not in holders:
                groups.join(number, reference)
            elif others := [other for other in holders[reference][-_MOST_CANDIDATES:] if other != number]:
                if len(others) > 1:
                    others.sort(
                        key=lambda n: (messages[n].facts.subject_key == facts.subject_key, n < number)
                    )
                groups.join(number, others[-1])
                is_loose = False
        for key in facts.thread_keys:
            groups.join(number, (key,))
        if is_loose:
            loose.append(number)
    return loose


def _join_by_subject(messages: Sequence[Merged], groups: _Groups, quoting: set[int]) -> None:
    earlier: dict[str, list[int]] = defaultdict(list)
    unmarked = _lists_with_unmarked_replies(messages, quoting)
    for number, message in enumerate(messages):
        facts = message.facts
        may_be_reply = facts.is_reply or _list_tag(message) in unmarked
        if may_be_reply and facts.subject_key and not facts.references and number not in quoting:
            near = [
                n
                for n in earlier[facts.subject_key][-_MOST_CANDIDATES:]
                if _may_precede(messages[n], message)
            ]
            if near and groups.find(number) not in map(groups.find, near):
                groups.join(
                    number, max(near, key=lambda n: (messages[n].facts.sender in facts.recipients, n))
                )
        earlier[facts.subject_key].append(number)


def _lists_with_unmarked_replies(messages: Sequence[Merged], quoting: set[int]) -> set[str]:
    """Some archives strip "Re:". There, a message without it may be a reply."""
    marked = Counter(_list_tag(m) for m in messages if m.facts.is_reply)
    unmarked = Counter(
        _list_tag(m)
        for n, m in enumerate(messages)
        if not m.facts.is_reply and (m.facts.references or n in quoting)
    )
    return {tag for tag, count in unmarked.items() if tag and count > 2 + 4 * marked[tag]}


def _list_tag(message: Merged) -> str:
    title = message.facts.title
    return title[: title.find("]") + 1] if title.startswith("[") else ""


def _may_precede(earlier: Merged, reply: Merged) -> bool:
    one, other = earlier.facts, reply.facts
    return one.date is None or other.date is None or other.date - one.date <= _SUBJECT_WINDOW_SECONDS

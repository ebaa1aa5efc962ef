"""Merges the copies of each message."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from fqgview.library.index.records import Facts
from fqgview.library.threading.members import Member
from fqgview.text.words import words

_MOST_VARIANTS_COMPARED = 20
_SHORTEST_ADDITION = 3  # Words. Fewer are no footer, but may turn "we will" into "we will not".


def merge_copies(members: Iterable[Member], body_of: Callable[[int], str]) -> None:
    """Give each member its shown copy and its key. All the possible copies of each must be among them."""
    # A copy has the date of its original. The Message-ID is not enough, nor always there.
    namesakes: dict[str, list[list[Member]]] = defaultdict(list)
    identical: dict[object, list[Member]] = {}
    messages = []
    for member in sorted(members, key=_fullest_first):
        facts = member.facts
        identity = (facts.copy_hash, facts.date or facts.message_id, facts.content_hash)
        variants = namesakes[facts.key[:16]]
        similar = (c for c in variants[:_MOST_VARIANTS_COMPARED] if _is_copy(member, c[0], body_of))
        if copies := identical.get(identity) or next(similar, None):
            copies.append(member)
        else:
            messages.append(copies := [member])
            variants.append(copies)
        identical[identity] = copies
    uses: Counter[str] = Counter()
    for copies in reversed(messages):
        key = (min(copies, key=_original_first) if len(copies) > 1 else copies[0]).facts.key
        uses[key] += 1
        key += f"-{uses[key]}" if uses[key] > 1 else ""
        for member in copies:
            member.shown, member.key = copies[0].mail, key


def _fullest_first(member: Member) -> tuple[object, ...]:
    facts = member.facts
    counts = -len(facts.attachments), -facts.size, -len(facts.references)
    return *counts, facts.message_id is None, facts.message_id, member.checksum


def _original_first(member: Member) -> tuple[object, ...]:
    return member.facts.message_id is None, member.facts.message_id, member.facts.size, member.facts.key


def _is_copy(member: Member, fuller: Member, body_of: Callable[[int], str]) -> bool:
    """Lists add footers and gateways add banners, but neither takes words away."""
    ours, theirs = member.facts, fuller.facts
    if not ours.message_id and ours.date is None:
        return False
    if (ours.subject not in theirs.subject and theirs.subject not in ours.subject) or _differ(ours, theirs):
        return False
    fewer, more = sorted((words(body_of(member.mail)), words(body_of(fuller.mail))), key=len)
    if not ours.message_id:  # With nothing else to go by, the text must stand there in one piece.
        is_held = bool(fewer) and f" {' '.join(fewer)} " in f" {' '.join(more)} "
    else:
        remaining = iter(more)
        is_held = all(word in remaining for word in fewer)
    return is_held and (not fewer or not 0 < len(more) - len(fewer) < _SHORTEST_ADDITION)


def _differ(one: Facts, other: Facts) -> bool:
    """Whether both have attachments, and none in common. A list may strip some."""
    contents = [{content for _, content in facts.attachments} for facts in (one, other)]
    return all(contents) and contents[0].isdisjoint(contents[1])

"""Merges the copies of each message."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from fqgview.library.index.records import Facts
from fqgview.text.words import words

_MOST_VARIANTS_COMPARED = 20


@dataclass(slots=True, eq=False)
class Merged:
    """One message. Its first mail, the fullest copy, is the one that is shown."""

    mails: list[int]
    facts: Facts
    message_ids: set[str]
    key: str = ""


def merge_copies(mails: Mapping[int, Facts], body_of: Callable[[int], str]) -> list[Merged]:
    """The messages, oldest first."""
    # A copy has the date of its original. The Message-ID is not enough, nor always there.
    candidates: dict[tuple[object, ...], list[Merged]] = defaultdict(list)
    identical: dict[object, Merged] = {}
    found = []
    for mail, facts in sorted(mails.items(), key=_fullest_first):
        identity = (facts.sender, facts.date or facts.message_id, facts.subject_key, facts.digest)
        label = _label(facts)
        similar = (
            m for m in candidates[label][:_MOST_VARIANTS_COMPARED] if _is_copy(facts, mail, m, body_of)
        )
        if merged := identical.get(identity) or next(similar, None):
            merged.mails.append(mail)
        else:
            found.append(merged := Merged([mail], facts, set()))
            candidates[label].append(merged)
        identical[identity] = merged
        merged.message_ids.update(filter(None, [facts.message_id]))
    for label, namesakes in candidates.items():
        for merged in namesakes:
            merged.key = _key(
                label, *([merged.facts.digest, merged.facts.subject_key] * (len(namesakes) > 1))
            )
    uses: Counter[str] = Counter()
    for merged in found:
        uses[merged.key] += 1
        merged.key += f"-{uses[merged.key]}" * (uses[merged.key] > 1)
    return sorted(found, key=lambda merged: (merged.facts.date is None, merged.facts.date, merged.key))


def _fullest_first(item: tuple[int, Facts]) -> tuple[object, ...]:
    facts = item[1]
    return (
        -facts.size,
        -len(facts.references),
        facts.message_id is None,
        facts.message_id,
        facts.digest,
        facts.title,
    )


def _label(facts: Facts) -> tuple[object, ...]:
    if facts.message_id:
        return facts.message_id, facts.date
    return facts.sender, facts.date, facts.subject_key


def _is_copy(facts: Facts, mail: int, fuller: Merged, body_of: Callable[[int], str]) -> bool:
    """Lists add footers and gateways add banners, but neither takes words away."""
    if not facts.message_id and facts.date is None:
        return False
    if (
        facts.subject_key not in fuller.facts.subject_key
        and fuller.facts.subject_key not in facts.subject_key
    ):
        return False
    if facts.digest == fuller.facts.digest:
        return True
    ours, theirs = words(body_of(mail)), iter(words(body_of(fuller.mails[0])))
    return bool(ours or facts.message_id) and all(word in theirs for word in ours)


def _key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

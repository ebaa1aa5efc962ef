"""The rules that join a message to others: by headers, then by quotation, then by subject.

A rule may look only at messages that share a fingerprint with the one in hand, and never at their links. That
makes the result the same in whatever order the mail came.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from fqgview.library.index.records import Facts
from fqgview.library.threading.fingerprints import citing, kinship_fingerprints, series_hash
from fqgview.library.threading.members import Member, Neighbourhood
from fqgview.library.threading.quotes import QuoteFinder
from fqgview.library.threading.subjects import are_related, patch_tag
from fqgview.mail.phrases import any_pattern

MOST_WITH_OPENING = 40  # A paragraph that more mails hold is boilerplate.
_MOST_SUBJECTS_OF_OPENING = 3  # And so is one that turns up under more subjects.
_EARLIER, _LATER = 12, 4  # How many of the nearest in time are tried.
_SHINGLES_FOR_A_DAY = 5  # The longer a quote, the older its source may be.
_UNMARKED_DAYS = 21  # Less than a month, after which a regular notice comes round again.
_WORDS_OF_RARE_SUBJECT = 4
_DAY = 24 * 3600
_SERIES_DAYS = 600 / _DAY
_LIST_ADDRESS = re.compile(rf"\b{any_pattern('list_words')}\b")


def link(members: Sequence[Member], around: Neighbourhood, quotes: QuoteFinder) -> dict[Member, list[int]]:
    """The links of each of these shown copies."""
    if not around.was_empty:  # Otherwise everything is at hand.
        around.gather(
            fingerprint
            for m in members
            for fingerprint in (*m.facts.references, *kinship_fingerprints(m.facts))
        )
    ancestors = {member: _present_ancestors(member, around) for member in members}
    loose = [member for member in members if not ancestors[member] and member.facts.may_quote]
    around.fetch(openings := {fingerprint for member in loose for fingerprint in member.facts.openings})
    around.gather(
        fingerprint for fingerprint in openings if len(around.mails_with(fingerprint)) <= MOST_WITH_OPENING
    )
    sources = {member: found for member in loose if (found := _possibly_quoted(member, around))}
    renamed = [m for m, found in ancestors.items() if found and _may_start_anew(m.facts, found[-1].facts)]
    quotes.prepare([*sources, *renamed])
    links = {}
    for member, present in ancestors.items():
        found = [*_by_ancestors(member, present, quotes), *_by_absent_ancestors(member, present, around)]
        if not present:
            quoted = list(_by_quotation(member, sources.get(member, []), quotes))
            is_placed = any(other.place < member.place for other in quoted)
            guessed = [] if is_placed else _by_subject(member, around, quotes)
            found += [*quoted, *guessed, *_by_series(member, around)]
        links[member] = sorted({other.mail for other in found})
    return links


def _present_ancestors(member: Member, around: Neighbourhood) -> list[Member]:
    """The nearest last. Of several with one Message-ID, the likeliest."""
    found = []
    for reference in member.facts.references:
        holders = around.messages_with(reference)
        if len(holders) > 1:
            earlier, later = _nearest(member, holders)
            holders = sorted(
                [*later[::-1], *earlier[::-1]], key=lambda m: m.facts.subject == member.facts.subject
            )
        if holders and holders[-1] is not member:
            found.append(holders[-1])
    return found


def _by_ancestors(member: Member, ancestors: list[Member], quotes: QuoteFinder) -> Iterator[Member]:
    """A reply with a new subject and no quote starts a new conversation, unless it plainly follows up."""
    if not ancestors:
        return
    facts, nearest = member.facts, ancestors[-1].facts
    if _may_start_anew(facts, nearest):
        is_near = nearest.id_hash == facts.references[-1] or _days_apart(facts, nearest) <= 30
        if not (is_near and (quotes.has_quote(member) or quotes.names(member, ancestors[-1]))):
            return
    yield ancestors[-1]
    yield from (other for other in ancestors[:-1] if other.facts.subject == facts.subject)


def _by_absent_ancestors(member: Member, ancestors: list[Member], around: Neighbourhood) -> Iterator[Member]:
    """Others that name the same absent message or thread. A made-up ID is shared by unrelated mail too."""
    facts = member.facts
    for thread in facts.sure_threads:
        yield from _nearest(member, around.messages_with(thread))[0][:1]
    inherited = ancestors[-1].facts if ancestors else None
    shared = [
        (citing(reference), reference not in facts.malformed_references)
        for reference in facts.references
        if not around.messages_with(reference) and not (inherited and reference in inherited.references)
    ]
    for fingerprint, is_well_formed in [*shared, *((thread, True) for thread in facts.outlook_threads)]:
        for side in _nearest(member, around.messages_with(fingerprint)):
            yield from [other for other in side if _are_siblings(facts, other.facts, is_well_formed)][:1]


def _are_siblings(one: Facts, other: Facts, is_well_formed: bool) -> bool:
    days = _days_apart(one, other)
    if one.subject == other.subject:
        return is_well_formed or (bool(one.subject) and days <= 30)
    if are_related(one.subject, other.subject):
        return days <= (180 if is_well_formed else 2)
    is_series = one.sender == other.sender and days <= 2
    if not is_well_formed:  # Somebody answered "yes" when git asked what the series replies to.
        return is_series and one.is_patch and other.is_patch and days * 24 <= 1
    return is_series or (one.is_reply and other.is_reply and days <= 14)


def _possibly_quoted(member: Member, around: Neighbourhood) -> list[Member]:
    facts, found = member.facts, []
    if facts.subject_hash:
        earlier, later = _nearest(member, around.messages_with(facts.subject_hash))
        # What replies to this one by its headers joins it anyway.
        found += [*earlier, *(other for other in later if facts.id_hash not in other.facts.references)]
    for opening in facts.openings:
        if len(around.mails_with(opening)) <= MOST_WITH_OPENING:
            holders = around.messages_with(opening)
            if len({other.facts.subject for other in holders}) <= _MOST_SUBJECTS_OF_OPENING:
                found += [m for m in holders if m is not member and facts.id_hash not in m.facts.references]
    return [other for other in dict.fromkeys(found) if not _is_other_version(facts, other.facts)]


def _is_other_version(one: Facts, other: Facts) -> bool:
    """The versions of a patch share their subject and most of their text, but each has its own thread."""
    return one.is_patch and other.is_patch and patch_tag(one.title).version != patch_tag(other.title).version


def _by_series(member: Member, around: Neighbourhood) -> list[Member]:
    """The part before this one, if it was sent within minutes."""
    if not (series := series_hash(facts := member.facts)):
        return []
    earlier, later = _nearest(member, around.messages_with(series))
    before = [m for m in earlier + later if patch_tag(m.facts.title).part == patch_tag(facts.title).part - 1]
    return [other for other in before if _days_apart(facts, other.facts) <= _SERIES_DAYS][:1]


def _by_quotation(member: Member, candidates: list[Member], quotes: QuoteFinder) -> Iterator[Member]:
    facts = member.facts
    for other, count, share, is_writer in quotes.overlaps(member, candidates):
        days = _days_apart(facts, other.facts)
        if facts.subject and facts.subject == other.facts.subject:
            is_close = days <= 30 and (share >= 0.25 or (count >= 4 and _has_received(facts, other.facts)))
            is_enough = is_close or count >= 25 or (count >= 8 and share >= 0.25)
        elif days <= 30 and are_related(facts.subject, other.facts.subject):
            is_enough = count >= 8 and share >= 0.5
        # Unrelated threads quote the same form letters and error messages, but seldom whole or on one day.
        elif is_writer:
            most_days = 365 if share >= 0.9 and count >= 25 else max(7, count / _SHINGLES_FOR_A_DAY)
            is_enough = count >= 8 and share >= 0.5 and days <= most_days
        else:
            is_enough = count >= 8 and share >= 0.75 and days <= 3
        if is_enough:
            yield other


def _by_subject(member: Member, around: Neighbourhood, quotes: QuoteFinder) -> list[Member]:
    """The last resort, for a reply that names no ancestor and quotes nothing that is here."""
    facts = member.facts
    if not (facts.subject and facts.subject_hash) or not (facts.is_reply or facts.list_name):
        return []
    earlier, later = (
        [other for other in side if not _is_other_version(facts, other.facts)]
        for side in _nearest(member, around.messages_with(facts.subject_hash))
    )
    if facts.references:  # Its parent is absent, and may have started a thread of its own.
        return [other for other in earlier if _is_same_rare_matter(facts, other.facts)][:1]
    others = [other.facts for other in earlier + later]
    is_prompt = bool(earlier) and _days_apart(facts, earlier[0].facts) <= 1
    if not (
        facts.is_reply or (is_prompt and quotes.has_quote(member)) or _may_be_unmarked_reply(facts, others)
    ):
        return []
    near = [m for m in earlier if _days_apart(facts, m.facts) <= (30 if facts.is_reply else _UNMARKED_DAYS)]
    return _likeliest_parent(facts, near, others)


def _is_same_rare_matter(reply: Facts, earlier: Facts) -> bool:
    is_telling = bool(reply.list_name) and len(reply.subject.split()) >= _WORDS_OF_RARE_SUBJECT
    return is_telling and earlier.list_name == reply.list_name and _days_apart(reply, earlier) <= 3


def _likeliest_parent(facts: Facts, near: list[Member], others: list[Facts]) -> list[Member]:
    """The nearest that was sent to the reply's writer. `others` are all that have its subject."""
    if addressed := [m for m in near if facts.sender in m.facts.recipients]:
        return addressed[:1]
    starters = {other.sender for other in others if not (other.is_reply or other.may_quote)}
    if facts.is_reply and len(starters) > 1:  # A common subject, such as "Question".
        near = [m for m in near if m.facts.sender in (facts.sender, *facts.recipients)]
    return [m for m in near if _has_received(facts, m.facts)][:1]


def _may_be_unmarked_reply(facts: Facts, others: list[Facts]) -> bool:
    """Some archives of lists strip "Re:". There, the same subject from somebody else may be a reply."""
    is_resent = facts.is_patch and any(other.sender == facts.sender for other in others)
    if facts.is_bulk or is_resent or any(other.is_reply for other in others):
        return False
    if any((other.references or other.may_quote) and _days_apart(facts, other) <= 3 for other in others):
        return True
    # With no sign of a discussion, a short subject may just be a common one.
    most_days = {1: -1, 2: 1}.get(len(facts.subject.split()), _UNMARKED_DAYS)
    return not facts.is_patch and any(
        other.sender != facts.sender and _days_apart(facts, other) <= most_days for other in others
    )


def _has_received(reply: Facts, earlier: Facts) -> bool:
    """Whether the writer of the reply can have had the earlier message."""
    if not earlier.recipients or reply.sender in earlier.recipients:
        return True
    if earlier.list_name and earlier.list_name == reply.list_name:
        return True
    shared = set(earlier.recipients).intersection(reply.recipients)
    # One shared recipient may just be the reader, whom anybody can write to.
    return len(shared) > (reply.sender != earlier.sender) or any(map(_LIST_ADDRESS.search, shared))


def _may_start_anew(reply: Facts, parent: Facts) -> bool:
    """Whether the reply names a new matter, and its headers do not show that it follows up."""
    if not (reply.subject and parent.subject) or are_related(reply.subject, parent.subject):
        return False
    days = _days_apart(reply, parent)
    return not (
        reply.is_automatic
        or (reply.is_patch and (parent.is_patch or days <= 30))
        or (reply.is_reply and days <= 14)
        or (reply.sender in (parent.sender, *parent.recipients) and days <= 2)
    )


def _nearest(member: Member, others: list[Member]) -> tuple[list[Member], list[Member]]:
    """Some from before it and some from after it, each nearest first."""
    at = bisect_left(others, member.place, key=lambda other: other.place)
    after = at + (others[at : at + 1] == [member])
    return others[max(0, at - _EARLIER) : at][::-1], others[after : after + _LATER]


def _days_apart(one: Facts, other: Facts) -> float:
    return abs(one.date - other.date) / _DAY if one.date and other.date else 0

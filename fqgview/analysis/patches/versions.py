"""Groups patch mails into what was sent together, and those sendings into the versions of a series."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from enum import IntEnum, auto
from functools import cached_property

from fqgview.analysis.patches.mails import SentPatch
from fqgview.mail.people import name_words
from fqgview.text.words import words

_SECONDS_OF_A_SENDING = 30 * 60
_DAY = 24 * 3600
_SOON = 90 * _DAY
_LONGEST_PAUSE = 2 * 365 * _DAY
_OPEN_SENDINGS = 8  # Of one author and size: so many may still get a mail.
_RECENT_SENDINGS = 100  # Of one author: so many are searched for an earlier version.
# Shares of two titles' words, or of two sendings' files or patches, that they have in common.
_MOST, _HALF, _SOME = 0.7, 0.5, 0.25


class Sending:
    """The cover letter and the patches of one version, as far as they are there."""

    def __init__(self, mails: Mapping[int, SentPatch]) -> None:
        self.mails = mails  # By the caller's numbers for them.
        self.first = min(mails, key=lambda key: mails[key].number)  # The cover letter, or the first patch.
        self.lead = mails[self.first]
        name = name_words(self.lead.sender)
        self.author = name if len(name) > 1 else self.lead.address  # A full name outlasts an address.
        self.title = frozenset(words(self.lead.title))
        self.ids = frozenset(mail.message_id for mail in mails.values()) - {""}

    @cached_property
    def patch_titles(self) -> frozenset[frozenset[str]]:
        return frozenset(frozenset(words(mail.title)) for mail in self.mails.values() if mail.number)

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(file for mail in self.mails.values() for file in mail.files)

    def cites(self, earlier: "Sending") -> bool:
        return not earlier.ids.isdisjoint(self.lead.cited_ids)

    def mends(self, earlier: "Sending") -> bool:
        """Whether it only replaces some patches of an earlier version, in that one's thread."""
        lead = self.lead
        if not (lead.number and lead.parent_id and self.cites(earlier)):
            return False
        if lead.total == 1:
            return earlier.lead.total > 1 and self.title in earlier.patch_titles
        return len(self.mails) < lead.total == earlier.lead.total


class _Evidence(IntEnum):
    """Why one sending is taken for a version of another, from the weakest reason to the strongest."""

    NONE = 0
    SAME_FILES = auto()
    SIMILAR = auto()
    CITED = auto()
    SAME_TITLE = auto()
    SAME_CHANGE_ID = auto()


def find_versions(mails: Mapping[int, SentPatch]) -> list[list[Sending]]:
    """Each series among the mails, as its versions, oldest first."""
    found: list[list[Sending]] = []
    series_of: dict[Sending, list[Sending]] = {}
    known: dict[object, list[Sending]] = defaultdict(list)  # Under each name that a later one may seek.
    for sending in _sendings(mails):
        lead, author = sending.lead, sending.author
        names = [lead.change_id, (author, sending.title)]
        # Only a numbered version, or one that follows an RFC, may have another title.
        sought = [
            *names,
            *lead.cited_ids,
            *([author, lead.address] if lead.version > 1 else [("RFC", author)]),
        ]
        candidates = dict.fromkeys(
            each for name in sought if name for each in known[name][-_RECENT_SENDINGS:]
        )
        weighed = {
            earlier: (evidence, _share(sending.title, earlier.title), earlier.lead.seconds)
            for earlier in candidates
            if (evidence := _evidence(earlier, sending))
            and _fits(sending, series_of[earlier], earlier, evidence)
        }
        if weighed:
            series = series_of[max(weighed, key=weighed.__getitem__)]
        else:
            found.append(series := [])
        series.append(sending)
        series_of[sending] = series
        for name in {*names, *sending.ids, author, lead.address, lead.is_rfc and ("RFC", author)}:
            known[name].append(sending)
    return found


class _OpenSending:
    """A sending while its mails are being gathered, in the order of their dates."""

    def __init__(self, first: SentPatch) -> None:
        self.mails: dict[int, SentPatch] = {}
        self._version, self._seconds = first.version, first.seconds
        self._numbers: set[int] = set()
        self._ids: set[str] = set()  # Of its mails and of their parents.

    def add(self, key: int, mail: SentPatch) -> None:
        self.mails[key], self._seconds = mail, mail.seconds
        self._numbers.add(mail.number)
        self._ids.update(filter(None, (mail.message_id, mail.parent_id)))

    def claim_on(self, mail: SentPatch) -> int:
        """How many of the thread, the version and the time they share. Any two will do."""
        if mail.number in self._numbers:
            return 0
        is_threaded = mail.message_id in self._ids or mail.parent_id in self._ids
        is_same_time = mail.seconds - self._seconds <= _SECONDS_OF_A_SENDING
        shared = is_threaded + (mail.version == self._version) + is_same_time
        return shared if shared >= 2 else 0


def _sendings(mails: Mapping[int, SentPatch]) -> list[Sending]:
    """Oldest first."""
    found = []
    alike: dict[object, list[_OpenSending]] = defaultdict(list)
    order = {key: (mail.seconds, mail.version, mail.number, mail.message_id) for key, mail in mails.items()}
    for key in sorted(mails, key=order.__getitem__):
        mail = mails[key]
        recent = alike[mail.address, mail.total, mail.release]
        claims = {
            each: claim for each in reversed(recent[-_OPEN_SENDINGS:]) if (claim := each.claim_on(mail))
        }
        if claims:
            sending = max(claims, key=claims.__getitem__)
        else:
            found.append(sending := _OpenSending(mail))
            recent.append(sending)
        sending.add(key, mail)
    return [Sending(each.mails) for each in found]


def _evidence(earlier: Sending, later: Sending) -> _Evidence:
    old, new = earlier.lead, later.lead
    if old.release != new.release or new.seconds - old.seconds > _LONGEST_PAUSE:
        return _Evidence.NONE
    if old.change_id and old.change_id == new.change_id:
        return _Evidence.SAME_CHANGE_ID
    if old.address != new.address and earlier.author != later.author:
        is_taken_over = (
            later.cites(earlier) and new.version > old.version and _likeness(earlier, later) >= _HALF
        )
        return _Evidence.CITED if is_taken_over else _Evidence.NONE
    if later.mends(earlier):
        return _Evidence.CITED
    if new.version > old.version or (old.is_rfc and not new.is_rfc):
        return _evidence_of_a_new_version(earlier, later)
    return _Evidence.SAME_TITLE if _is_sent_again(earlier, later) else _Evidence.NONE


def _evidence_of_a_new_version(earlier: Sending, later: Sending) -> _Evidence:
    """For a sending by the same author that has a higher number."""
    old, new = earlier.lead, later.lead
    titles, is_next = _share(earlier.title, later.title), new.version <= old.version + 1
    if titles == 1 and _is_named_by_its_title(earlier, later):
        return _Evidence.SAME_TITLE
    files = _share(earlier.files, later.files)
    if later.cites(earlier) and (_likeness(earlier, later) >= _HALF or (is_next and files > 0)):
        return _Evidence.CITED
    has_similar_title = titles >= (_HALF if is_next else _MOST) and _may_share_files(earlier, later)
    if has_similar_title or _share(earlier.patch_titles, later.patch_titles) >= _HALF:
        return _Evidence.SIMILAR
    follows_soon = new.version == old.version + 1 and new.seconds - old.seconds <= _SOON
    return _Evidence.SAME_FILES if follows_soon and files >= _HALF and titles >= _SOME else _Evidence.NONE


def _is_sent_again(earlier: Sending, later: Sending) -> bool:
    """Whether it is the same work under the same number. "Fix typos" is also the title of other work."""
    old, new = earlier.lead, later.lead
    if new.version != old.version or new.seconds - old.seconds > _SOON:
        return False
    if earlier.title != later.title:
        return later.cites(earlier) and _likeness(earlier, later) >= _MOST and earlier.files == later.files
    are_both_known = old.total > 1 and earlier.patch_titles and later.patch_titles
    has_other_patches = are_both_known and earlier.patch_titles.isdisjoint(later.patch_titles)
    return (
        _is_named_by_its_title(earlier, later) and _may_share_files(earlier, later) and not has_other_patches
    )


def _is_named_by_its_title(earlier: Sending, later: Sending) -> bool:
    """False where the earlier one's title is that of one patch among many that the later one lacks."""
    lead = earlier.lead
    return not lead.number or lead.total == 1 or _share(earlier.patch_titles, later.patch_titles) >= _HALF


def _fits(sending: Sending, series: Sequence[Sending], resembled: Sending, evidence: _Evidence) -> bool:
    """Whether it can come last in the series. If not, it is a part that was split off, or other work."""
    is_numbered_on = sending.lead.version > series[-1].lead.version
    return resembled is series[-1] or is_numbered_on or evidence >= _Evidence.SAME_TITLE


def _likeness(one: Sending, other: Sending) -> float:
    return max(_share(one.title, other.title), _share(one.patch_titles, other.patch_titles))


def _may_share_files(one: Sending, other: Sending) -> bool:
    return not (one.files and other.files and one.files.isdisjoint(other.files))


def _share(one: Set[object], other: Set[object]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0

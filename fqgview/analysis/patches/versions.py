"""Groups patch mails into what was sent together, and those sendings into the versions of a series."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from enum import IntEnum, auto
from functools import cached_property

from fqgview.analysis.patches.mails import PatchMail
from fqgview.mail.people import name_words
from fqgview.text.words import words

_SECONDS_OF_A_SENDING = 30 * 60
_DAY = 24 * 3600
_SOON = 90 * _DAY
_LONGEST_PAUSE = 2 * 365 * _DAY
_RECENT_SENDINGS = 100  # Of one author: so many are searched for an earlier version.
# Shares of two titles' words, or of two sendings' files or patches, that they have in common.
_MOST, _HALF, _SOME = 0.7, 0.5, 0.25


class Sending:
    """The cover letter and the patches of one version, as far as they are there."""

    def __init__(self) -> None:
        self.mails: dict[int, PatchMail] = {}  # By the caller's numbers for them.

    # The rest is asked only once all its mails are in.
    @cached_property
    def first(self) -> int:
        """The cover letter, or else the first patch."""
        return min(self.mails, key=lambda key: self.mails[key].number)

    @cached_property
    def lead(self) -> PatchMail:
        return self.mails[self.first]

    @cached_property
    def title(self) -> frozenset[str]:
        return frozenset(words(self.lead.title))

    @cached_property
    def patch_titles(self) -> frozenset[frozenset[str]]:
        return frozenset(frozenset(words(mail.title)) for mail in self.mails.values() if mail.number)

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(file for mail in self.mails.values() for file in mail.files)

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(mail.message_id for mail in self.mails.values()) - {""}

    def mends(self, earlier: "Sending") -> bool:
        """Whether it only replaces some patches of an earlier version, in that one's thread."""
        lead = self.lead
        if not lead.number or earlier.ids.isdisjoint(lead.cited_ids):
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


def find_versions(mails: Mapping[int, PatchMail]) -> list[list[Sending]]:
    """Each series among the mails, as its versions, oldest first."""
    found: list[list[Sending]] = []
    series_of: dict[Sending, list[Sending]] = {}
    known: dict[object, list[Sending]] = defaultdict(list)  # By author, change ID and Message-ID.
    for sending in _sendings(mails):
        lead = sending.lead
        own_names = [_author(lead), lead.address, lead.change_id]
        candidates = dict.fromkeys(
            earlier
            for name in filter(None, [*own_names, *lead.cited_ids])
            for earlier in known[name][-_RECENT_SENDINGS:]
        )
        weighed = (
            (evidence, _share(sending.title, earlier.title), earlier.lead.seconds, place, earlier)
            for place, earlier in enumerate(candidates)
            if (evidence := _evidence(earlier, sending))
            and (earlier is series_of[earlier][-1] or _comes_after(series_of[earlier][-1], sending, evidence))
        )
        if best := max(weighed, default=None):
            series = series_of[best[-1]]
        else:
            found.append(series := [])
        series.append(sending)
        series_of[sending] = series
        for name in (*own_names, *sending.ids):
            known[name].append(sending)
    return found


def _sendings(mails: Mapping[int, PatchMail]) -> list[Sending]:
    """Oldest first."""
    found = []
    of_author: dict[object, list[Sending]] = defaultdict(list)
    for key, mail in sorted(
        mails.items(), key=lambda item: (item[1].seconds, item[1].number, item[1].message_id)
    ):
        recent = of_author[mail.address, mail.total, mail.release]
        candidates = [
            each for each in recent[::-1][:_RECENT_SENDINGS] if _may_hold(each.mails.values(), mail)
        ]
        threaded = (each for each in candidates if _is_threaded(each.mails.values(), mail))
        sending = next(threaded, candidates[0] if candidates else None)
        if sending is None:
            sending = Sending()
            found.append(sending)
            recent.append(sending)
        sending.mails[key] = mail
    return found


def _may_hold(others: Iterable[PatchMail], mail: PatchMail) -> bool:
    others = list(others)
    if any(other.number == mail.number for other in others):
        return False
    is_same_version = others[0].version == mail.version
    is_same_time = mail.seconds - others[-1].seconds <= _SECONDS_OF_A_SENDING
    if _is_threaded(others, mail):  # The patches may lack the cover letter's version.
        return is_same_version or is_same_time
    return is_same_version and is_same_time


def _is_threaded(others: Iterable[PatchMail], mail: PatchMail) -> bool:
    own = {mail.message_id, mail.parent_id} - {""}
    return any(other.message_id in own or other.parent_id in own for other in others)


def _evidence(earlier: Sending, later: Sending) -> _Evidence:
    old, new = earlier.lead, later.lead
    pause = new.seconds - old.seconds
    if old.release != new.release or pause > _LONGEST_PAUSE:
        return _Evidence.NONE
    if old.change_id and old.change_id == new.change_id:
        return _Evidence.SAME_CHANGE_ID
    is_same_author = old.address == new.address or _author(old) == _author(new)
    is_numbered_on = new.version > old.version or (old.is_rfc and not new.is_rfc)
    is_next = is_numbered_on and new.version <= old.version + 1
    is_cited = not earlier.ids.isdisjoint(new.cited_ids)
    titles = _share(earlier.title, later.title)
    patches = _share(earlier.patch_titles, later.patch_titles)
    files = _share(earlier.files, later.files)
    may_share_files = files > 0 or not (earlier.files and later.files)
    if not is_same_author:
        is_taken_over = is_cited and new.version > old.version and max(titles, patches) >= _HALF
        return _Evidence.CITED if is_taken_over else _Evidence.NONE
    if later.mends(earlier):
        return _Evidence.CITED
    if not old.number or old.total == 1 or patches >= _HALF:  # Otherwise the title is one patch's of many.
        # Such a title as "Fix typos" may be used again for other work.
        is_sent_again = new.version == old.version and pause <= _SOON and may_share_files
        has_other_patches = patches == 0 and old.total > 1 and earlier.patch_titles and later.patch_titles
        if titles == 1 and (is_numbered_on or (is_sent_again and not has_other_patches)):
            return _Evidence.SAME_TITLE
    if not is_numbered_on:
        is_mended_at_once = is_cited and titles >= _HALF and files >= _MOST
        return _Evidence.SIMILAR if is_mended_at_once else _Evidence.NONE
    if is_cited and (max(titles, patches) >= _HALF or (is_next and files > 0)):
        return _Evidence.CITED
    if patches >= _HALF or (titles >= _HALF and may_share_files and (is_next or titles >= _MOST)):
        return _Evidence.SIMILAR
    is_reworked = new.version == old.version + 1 and pause <= _SOON and files >= _HALF and titles >= _SOME
    return _Evidence.SAME_FILES if is_reworked else _Evidence.NONE


def _comes_after(latest: Sending, sending: Sending, evidence: _Evidence) -> bool:
    """Whether it can follow the latest version of a series of which it resembles an older one.

    If not, it is a part that was split off, or other work.
    """
    return evidence >= _Evidence.SAME_TITLE or sending.lead.version > latest.lead.version


def _author(mail: PatchMail) -> frozenset[str] | str:
    """A full name outlasts a change of address."""
    name = name_words(mail.sender)
    return name if len(name) > 1 else mail.address


def _share(one: Set[object], other: Set[object]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0

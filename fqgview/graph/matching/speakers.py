"""Decides which message, present or recovered, a quoted voice is, and how its author is spelled."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from datetime import datetime

from fqgview.graph.drafts import Draft
from fqgview.mail.message import Person
from fqgview.mail.people import is_disguise_of, may_be_same_person, name_words, same_person
from fqgview.quoting.lines import Origin
from fqgview.text.archive_quirks import GARBLED_AT
from fqgview.text.words import words

_ANY_TIME_ZONE = 27 * 60  # Minutes.
_MOST_CANDIDATES = 30


class Speakers:
    """The messages so far, present and recovered, filed by the names and addresses of their authors."""

    def __init__(self) -> None:
        self.recovered: list[Draft] = []
        self.latest: deque[Draft] = deque(maxlen=5)  # Present ones, the newest first.
        self.by_missing_id: dict[str, Draft] = {}
        self.recovered_for_stub: dict[Draft, Draft] = {}  # For a stub, what has been recovered of its text.
        self._by_name: dict[str, list[Draft]] = defaultdict(list)

    def add(self, draft: Draft) -> None:
        if draft.is_present:
            self.latest.appendleft(draft)
        else:
            self.recovered.append(draft)
        self._file(draft)

    def learn(self, draft: Draft, origin: Origin) -> None:
        """One quote of a recovered message may give the author, date or headers that another left out."""
        if origin.author and not (draft.author and draft.author.name):
            draft.author = origin.author if origin.author.name or not draft.author else draft.author
            self._file(draft)
        draft.dates = draft.dates or origin.dates
        draft.headers = draft.headers if draft.headers.subject or draft.headers.to else origin

    def _file(self, draft: Draft) -> None:
        for word in _filing_keys(draft.author):
            self._by_name[word].append(draft)

    def named_by(self, origin: Origin) -> list[Draft]:
        """The drafts that fit an attribution, those that agree to the minute first."""
        names = _filing_keys(origin.author)
        found = dict.fromkeys(d for name in names for d in self._by_name[name][: -_MOST_CANDIDATES - 1 : -1])
        fitting = [draft for draft in found if fits(draft, origin)]
        return sorted(fitting, key=lambda draft: not agrees_in_time(draft, origin))


def _filing_keys(person: Person | None) -> list[str]:
    return [*sorted(name_words(person)), *filter(None, [person.address.lower()])] if person else []


def identify(
    origin: Origin, votes: Counter[Draft], size: int, expected: Draft | None, named: Sequence[Draft]
) -> Draft | None:
    """The message that a quoted voice is, or None if it is none so far.

    `votes` counts the voice's words by the draft that has them, out of `size`. `expected` is the draft that
    the reply headers point to, and `named` are those that fit the attribution. Shared words decide first,
    then an attribution that agrees to the minute, then the headers.
    """
    for draft, count in votes.most_common(3):
        is_vouched_for = draft is expected or (
            draft in named and (agrees_in_time(draft, origin) or count >= 8)
        )
        if fits(draft, origin) and (2 * count >= size or count >= 25 or is_vouched_for):
            return draft
    if named and agrees_in_time(named[0], origin):
        return named[0]
    return expected if expected and fits(expected, origin) else None


def fits(draft: Draft, origin: Origin) -> bool:
    """False where the attribution rules the draft out."""
    gaps = _gaps(draft, origin)
    return may_be_same_person(draft.author, origin.author) and (not gaps or min(gaps) <= _ANY_TIME_ZONE)


def agrees_in_time(draft: Draft, origin: Origin) -> bool:
    """Most clients write local time with no zone, and then only the minutes past the half hour compare."""
    if draft.dates and origin.dates and draft.dates[0].tzinfo and origin.dates[0].tzinfo:
        return any(abs(one - other).total_seconds() < 120 for one in draft.dates for other in origin.dates)
    return any(gap <= _ANY_TIME_ZONE and (gap + 1) % 30 <= 2 for gap in _gaps(draft, origin))


def _gaps(draft: Draft, origin: Origin) -> list[int]:
    return [abs(_wall_clock(one) - _wall_clock(other)) for one in draft.dates for other in origin.dates]


def _wall_clock(moment: datetime) -> int:
    return (moment.toordinal() * 24 + moment.hour) * 60 + moment.minute


def undisguise(draft: Draft, stated: Origin) -> None:
    """Where an archive has garbled a sender who has no name, take the name from an attribution."""
    author, clear = draft.author, stated.author
    if author and clear and author.address.startswith(author.name) and is_disguise_of(author, clear):
        draft.author = Person(clear.name or clear.address.partition("@")[0], author.address)


def unify_authors(drafts: Sequence[Draft]) -> None:
    """Replace each draft's author by the fullest form of that person, a sender's own if there is one."""
    by_address: dict[str, list[Person]] = defaultdict(list)
    by_word: dict[str, list[Person]] = defaultdict(list)
    chosen: dict[Person, Person] = {}

    def trust(draft: Draft) -> tuple[bool, ...]:
        assert draft.author is not None
        name, address = draft.author.name, draft.author.address
        return not draft.is_present, not name, not address, address.startswith(f"{name}{GARBLED_AT}")

    _restore_accents(drafts)
    for draft in sorted((draft for draft in drafts if draft.author), key=trust):
        person = draft.author
        assert person is not None
        if person not in chosen:
            known = [other for other in by_address[person.address.lower()] if same_person(person, other)]
            # Two senders can share a name, but a name in a quote is likelier to be one of the senders.
            if not known and not (draft.is_present and person.address) and (names := name_words(person)):
                near = dict.fromkeys(other for word in sorted(names) for other in by_word[word])
                known = [other for other in near if same_person(person, other)]
                known = known or ([*near] if len(near) == len(names) == 1 and not person.address else [])
            chosen[person] = known[0] if known else person
            if not known:
                by_address[person.address.lower()] += [person] if person.address else []
                for word in name_words(person):
                    by_word[word].append(person)
        draft.author = chosen[person]


def _restore_accents(drafts: Sequence[Draft]) -> None:
    """Pipermail leaves "?" for each accented letter of a name that another message has in full."""
    names = (draft.author.name for draft in drafts if draft.author)
    accented = {name.encode("ascii", "replace").decode(): name for name in names if not name.isascii()}
    for draft in drafts:
        if draft.author and draft.author.name in accented and words(draft.author.name):
            draft.author = Person(accented[draft.author.name], draft.author.address)

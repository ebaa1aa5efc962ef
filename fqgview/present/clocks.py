"""Works out when each post was written, though a quote seldom gives the time zone of its date.

That date is written by the program of whoever quotes, in the zone of their clock. Their own Date headers
mostly give the same zone, but not where a server or an archive has rewritten them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from math import ceil, inf
from typing import NamedTuple

from fqgview.graph.model import Graph, Post, Quote
from fqgview.mail.message import Person
from fqgview.mail.people import name_words
from fqgview.present.citation import quoting_message

_HOUR = 3600
_QUARTER = timedelta(minutes=15)
_SLACK = timedelta(minutes=2)  # Between sending and receiving, or from seconds that are cut off.
_WIDEST_ZONE = timedelta(hours=14)
_SAME_SEASON_DAYS = 14
_EPOCH = datetime.fromtimestamp(0, UTC)


class Doubt(StrEnum):
    """What is not known of when a post was written, in words fit to show."""

    NONE = ""
    HOUR = "hour uncertain"
    TIME = "day only"
    DATE = "undated"


class Moment(NamedTuple):
    """When a post was written."""

    seconds: float  # Since 1970. Infinite if nothing tells.
    doubt: Doubt = Doubt.NONE

    @property
    def utc(self) -> datetime | None:
        try:
            return _EPOCH + timedelta(seconds=self.seconds)
        except OverflowError:
            return None


class ClockReading(NamedTuple):
    """What one message shows of its writer's clock."""

    writer: Person
    date: datetime  # With the zone that its header gives.
    skew: timedelta | None  # How far ahead of that zone it dates the quote of a message that is present.


def clock_readings(graph: Graph) -> Iterator[ClockReading]:
    for post in graph.posts:
        if post.message and post.author and post.date and post.date.tzinfo:
            yield ClockReading(post.author, post.date, next(_skews(graph, post, post.date), None))


@dataclass(frozen=True)
class Clocks:
    """What some of the open mail shows of people's clocks."""

    by_writer: dict[object, list[ClockReading]]  # Under the address, and under the name.
    usual_skew: timedelta

    @classmethod
    def of(cls, readings: Iterable[ClockReading]) -> "Clocks":
        by_writer, skews = defaultdict(list), {}
        for reading in readings:
            for handle in _handles(reading.writer):
                by_writer[handle].append(reading)
            if reading.skew is not None:
                skews[reading.writer] = reading.skew
        votes = Counter(skews.values()).most_common(1)
        usual = (skew for skew, people in votes if 2 * people > len(skews))
        return cls(dict(by_writer), next(usual, timedelta()))

    def readings(self, person: Person | None) -> list[ClockReading]:
        handles = _handles(person) if person else []
        return next((self.by_writer[handle] for handle in handles if handle in self.by_writer), [])


NO_CLOCKS = Clocks.of(())


def post_moments(graph: Graph, clocks: Clocks = NO_CLOCKS) -> list[Moment]:
    """Each post's, kept between what it answers and what quotes it. An undated one is by its neighbours."""
    stated = _stated_moments(graph, clocks)
    exact = {post.index for post in graph.posts if post.date and post.date.tzinfo}
    earliest = [-inf] * len(stated)
    for post in graph.posts:
        if (parent := post.parent) is not None:
            earliest[post.index] = stated[parent].seconds if parent in exact else earliest[parent]
    latest, found = [inf] * len(stated), list(stated)
    for post in reversed(graph.posts):
        index = post.index
        if index not in exact:
            holders = (found[holder].seconds for holder in (*post.quoted_by, *post.forwarded_by))
            found[index] = _between(stated[index], earliest[index], min([latest[index], *holders]))
        if post.parent is not None:
            latest[post.parent] = min(latest[post.parent], found[index].seconds)
    return found


def _between(moment: Moment, earliest: float, latest: float) -> Moment:
    if moment.doubt is Doubt.DATE:
        return moment._replace(seconds=latest if latest < inf or earliest == -inf else earliest)
    seconds = moment.seconds
    if earliest <= seconds <= latest:
        return moment
    # The zone is wrong, but the minute is still right.
    gap = seconds - latest if seconds > latest else earliest - seconds
    seconds += ceil(gap / _HOUR) * _HOUR * (-1 if seconds > latest else 1)
    return Moment(min(max(seconds, earliest), latest), moment.doubt or Doubt.HOUR)


def _stated_moments(graph: Graph, clocks: Clocks) -> list[Moment]:
    needs_zones = any(post.date and not post.date.tzinfo for post in graph.posts)
    own = Clocks.of(clock_readings(graph)) if needs_zones else NO_CLOCKS
    first_reply = {post.parent: post for post in reversed(graph.posts)}
    found = []
    for post in graph.posts:
        if (date := post.date) is None:
            found.append(Moment(inf, Doubt.DATE))
        elif date.tzinfo:
            found.append(Moment((date - _EPOCH).total_seconds()))
        else:
            quoter = _direct_quoter(graph, post, first_reply.get(post.index))
            offset, is_sure = _clock_offset(graph, post, quoter, own, clocks)
            seconds = (date.replace(tzinfo=UTC) - _EPOCH - offset).total_seconds()
            if date.time() == time():
                found.append(Moment(seconds + 12 * _HOUR, Doubt.TIME))
            else:
                found.append(Moment(seconds, Doubt.NONE if is_sure else Doubt.HOUR))
    return found


def _direct_quoter(graph: Graph, post: Post, first_reply: Post | None) -> Post:
    """The post whose writer's program wrote this one's date."""
    if post.message:
        return post
    forwarder = next((graph.posts[index] for index in post.forwarded_by), None)
    return forwarder or first_reply or next((graph.posts[index] for index in post.quoted_by), post)


def _clock_offset(
    graph: Graph, post: Post, quoter: Post, own: Clocks, others: Clocks
) -> tuple[timedelta, bool]:
    """That of the quoter's clock from UTC, and whether quotes of theirs have proved it."""
    assert post.date
    readings = [*own.readings(quoter.author), *others.readings(quoter.author)]
    day = post.date.toordinal()

    def days_away(date: datetime) -> int:
        return abs(date.toordinal() - day)

    holder = quoting_message(graph, post)
    held = holder.date if holder else None
    theirs = [quoter.date] if quoter.date and quoter.date.tzinfo else [reading.date for reading in readings]
    nearest = min(theirs, key=days_away, default=None)
    # Their mail may be from another season. A zone an hour away is then likelier to be summer time.
    is_stale = nearest is None or days_away(nearest) > _SAME_SEASON_DAYS
    is_an_hour_off = abs(_offset(nearest) - _offset(held)).total_seconds() == _HOUR
    if held and (nearest is None or (is_stale and is_an_hour_off and days_away(held) < days_away(nearest))):
        nearest = held
    skews = Counter(reading.skew for reading in readings if reading.skew is not None)
    usual = others.usual_skew if others.by_writer else own.usual_skew
    skew = max(skews, key=skews.__getitem__, default=usual)
    return _offset(nearest) + skew, len(skews) == 1 and not is_stale


def _offset(date: datetime | None) -> timedelta:
    return (date.utcoffset() if date else None) or timedelta()


def _skews(graph: Graph, post: Post, written: datetime) -> Iterator[timedelta]:
    """Only the first quote counts, since a deeper one is dated by somebody else."""
    quote = next((block for block in post.blocks if isinstance(block, Quote) and block.posts), None)
    original = graph.posts[quote.posts[0]].date if quote else None
    if quote and original and original.tzinfo:
        for date in (date for date in quote.dates if not date.tzinfo and date.time() != time()):
            offset = date.replace(tzinfo=UTC) - original
            zone = round(offset / _QUARTER) * _QUARTER
            if abs(zone) <= _WIDEST_ZONE and abs(offset - zone) <= _SLACK:
                yield zone - _offset(written)


def _handles(person: Person) -> list[object]:
    """A quote often gives only the name."""
    name = name_words(person)
    return [*filter(None, [person.address.lower()]), *[name] * (len(name) > 1)]

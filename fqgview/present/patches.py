"""The row of the brief that gives the state of a patch series, and leads to its other versions."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from fqgview.analysis.patches.model import Comment, History, Remark, Series, Version, VersionPlace
from fqgview.present.formatted.text import Ink, Inked
from fqgview.present.pages.rows import Command, CommandKind, Destination, Hotspot, Row, Style
from fqgview.present.wording import day_text, dotted, short_line
from fqgview.text.display import counted, printable

_OF_QUOTED_LINES = {True: "quoted lines changed", False: "quoted lines unchanged"}


class Entry(NamedTuple):
    """Words of a line, and where a click on them leads."""

    text: str
    command: Command | Destination
    tip: str = ""
    ink: Ink | None = None


@dataclass(frozen=True, slots=True)
class PatchLine:
    """One line of the row, such as "Reviewed-by": "Ben (patches 1–3)", "Cy"."""

    heading: str
    entries: tuple[Entry, ...] = ()
    separator: str = ", "
    # A line with a note is folded, and opens to show the changelog or the comments.
    note: str = ""
    changelog: str = ""
    comments: tuple[tuple[Comment, Command | Destination], ...] = ()

    @property
    def text(self) -> str:
        return self.note or self.separator.join(entry.text for entry in self.entries)


def patch_lines(series: Series | None, posts: Container[int] | None = None) -> tuple[PatchLine, ...]:
    """None for a discussion with a stray patch. With `posts` in focus, only the state of their patches."""
    if series is None or series.is_stray:
        return ()
    version, history = series.latest, series.history
    if posts is not None:
        patches = tuple(patch for patch in version.patches if patch.post in posts)
        return tuple(_state(replace(version, patches=patches, applied_unseen=())))
    state = [*_state(version), *_missing(version)]
    if history is None:
        own = PatchLine("Latest version here", (Entry(f"v{version.number}", _to_post(version.post)),))
        return (own, *state) if len(series.versions) > 1 else tuple(state)
    control = [_latest(history), _versions(history)] if len(history.places) > 1 else []
    if control and history.own == len(history.places) - 1:  # The first line says who applied it.
        state = [line for line in state if line.heading != "Applied"]
    return (*control, *state, *_news(history))


def _latest(history: History) -> PatchLine:
    """The state of the latest version, in a few words."""
    place, version = history.places[-1], history.latest
    is_own = history.own == len(history.places) - 1
    heading = f"{place.name}, the latest" if is_own else f"Superseded by {place.name}"
    entries = [
        entry._replace(text=f"applied {entry.text}", command=entry.command if is_own else _way_to(place))
        for entry in _applied(version)
    ]
    replies = counted(version.replies, "reply", "replies") if version.replies else "no reply"
    return PatchLine(heading, tuple(entries) or (Entry(replies, _way_to(place)),))


def _versions(history: History) -> PatchLine:
    entries = []
    for number, place in enumerate(history.places):
        is_resent = number > 0 and history.places[number - 1].name == place.name
        tip = dotted(day_text(place.date), short_line(place.title))
        ink = Ink.NAME if number == history.own else Ink.ACTION
        entries.append(Entry(place.name + "\xa0again" * is_resent, _way_to(place), tip, ink))
    return PatchLine("Versions", tuple(entries), separator=" · ")


def _state(version: Version) -> Iterator[PatchLine]:
    patches = version.patches
    if applied := _applied(version):
        yield PatchLine("Applied", applied)
    given: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for patch in patches:
        for trailer in patch.trailers:
            given[trailer.kind][short_line(trailer.giver.label, 60)].append((patch.number, trailer.post))
    for kind, givers in sorted(given.items()):
        entries = (
            Entry(name + _which(version, (number for number, _ in places)), _to_post(places[0][1]))
            for name, places in givers.items()
        )
        yield PatchLine(kind, tuple(entries))
    unanswered = [patch for patch in patches if not (patch.is_answered or patch.applied or patch.trailers)]
    if version.replies and version.total > 1 and unanswered:
        by_number = {patch.number: patch for patch in unanswered}
        entries = (
            Entry(text, _to_post(by_number[first].post), short_line(by_number[first].title))
            for first, text in _ranges(by_number)
        )
        yield PatchLine("No reply of their own", tuple(entries))


def _applied(version: Version) -> tuple[Entry, ...]:
    """As in "by Ben (patches 1–3)", for each who applied some."""
    by_writer: dict[str, list[tuple[int, Remark]]] = defaultdict(list)
    for number, remark in sorted(version.applied.items()):
        by_writer[remark.writer].append((number, remark))
    return tuple(
        Entry(
            f"by {short_line(writer, 60)}{_which(version, (number for number, _ in said))}",
            Command(CommandKind.GO_TO_SENTENCE, said[-1][1].sentence),
            short_line(said[-1][1].text),
        )
        for writer, said in by_writer.items()
    )


def _missing(version: Version) -> Iterator[PatchLine]:
    missing = set(range(1, version.total + 1)).difference(patch.number for patch in version.patches)
    if missing:
        text = ", ".join(text for _, text in _ranges(missing))
        yield PatchLine("Not in this conversation", (Entry(text, _to_post(version.post)),))


def _news(history: History) -> Iterator[PatchLine]:
    own, previous = history.places[history.own], history.places[history.own - 1]
    if history.changelog:
        note = short_line(history.changelog.lstrip(" \t-*"))
        yield PatchLine(f"Changes in {own.name}", note=note, changelog=history.changelog)
    if comments := history.comments:
        changed = [comment.has_changed for comment in comments]
        counts = (
            f"{changed.count(key)} with {words}" for key, words in _OF_QUOTED_LINES.items() if key in changed
        )
        yield PatchLine(
            f"{counted(len(comments), 'comment')} on {previous.name}",
            note=", ".join(counts) or short_line(comments[0].remark.text),
            comments=tuple((comment, _way_to_comment(previous, comment)) for comment in comments),
        )


def _which(version: Version, numbers: Iterable[int]) -> str:
    """Nothing where they are all the patches."""
    own = set(numbers)
    if own >= set(range(1, version.total + 1)):
        return ""
    return f" ({'patch' if len(own) == 1 else 'patches'} {', '.join(text for _, text in _ranges(own))})"


def _ranges(numbers: Iterable[int]) -> Iterator[tuple[int, str]]:
    """1, 2, 3 and 7 as "1–3" and "7", each with its first number."""
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        first, *others = (number for _, number in pairs)
        yield first, f"{first}–{others[-1]}" if others else str(first)


def _to_post(post: int) -> Command:
    return Command(CommandKind.GO_TO_POST, post)


def _way_to(place: VersionPlace) -> Command | Destination:
    return Destination(place.conversation) if place.post is None else _to_post(place.post)


def _way_to_comment(place: VersionPlace, comment: Comment) -> Command | Destination:
    if place.post is None:
        return Destination(place.conversation, comment.anchor)
    return Command(CommandKind.GO_TO_SENTENCE, comment.remark.sentence)


def patch_row(line: PatchLine) -> Row:
    if not line.note:
        return _row(line.heading, line.entries, line.separator)
    folded = [Row(Style.QUOTED, printable(line.changelog))] if line.changelog else []
    folded += (_comment_row(comment, command) for comment, command in line.comments)
    for row in folded:
        row.label, row.in_card = "", True
    return Row(Style.FOLD, line.heading, note=line.note, folded=tuple(folded))


def _comment_row(comment: Comment, command: Command | Destination) -> Row:
    quoted = "\n".join(f"> {short_line(line)}" for line in comment.quoted)
    entries = [Entry(short_line(comment.remark.text), command, quoted)]
    if comment.has_changed is not None:
        verdict = f"[{_OF_QUOTED_LINES[comment.has_changed]}]".replace(" ", "\xa0")
        entries.append(Entry(verdict, command, quoted, Ink.REMARK))
    return _row(short_line(comment.remark.writer, 60), entries, " ")


def _row(heading: str, entries: Iterable[Entry], separator: str) -> Row:
    row = Row(Style.PROSE, f"{heading}: ", inks=(Inked(0, len(heading) + 1, Ink.NAME),))
    for text, command, tip, ink in entries:
        row.text += separator if row.hotspots else ""
        start, end = len(row.text), len(row.text) + len(text)
        row.hotspots += (Hotspot(start, end, command, tip),)
        row.inks += (Inked(start, end, ink),) if ink else ()
        row.text += text
    return row

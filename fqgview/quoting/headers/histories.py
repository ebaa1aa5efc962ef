"""Finds the posts of a tracker or a forum, and those in a helpdesk's history, each under a name and a time.

----------------------------------------------
Bo Ek, Apr 2, 2024, 10:30 UTC

I have passed this to our workshop.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from fqgview.mail.dates import MONTHS, TIME
from fqgview.mail.message import Person
from fqgview.mail.people import name_words, parse_person
from fqgview.mail.phrases import any_phrase, phrases
from fqgview.quoting.headers.origins import read_origin
from fqgview.quoting.lines import Introduction, Line, Origin, Relation, Zone, label
from fqgview.quoting.zones.greetings import is_name
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_rule
from fqgview.text.words import words

_YEAR = re.compile(r"20\d\d")
_BESIDE_NAME = re.compile(rf" ?\([^()\d@]{{1,60}}\)| {any_phrase('history_actions')}:?$", re.IGNORECASE)
_REPLY_MARKER = re.compile(r"\s*##- .{5,100} -##")
_POST_HEAD = re.compile("|".join(phrases("post_heads")), re.IGNORECASE | re.MULTILINE)
_LONGEST_HEAD = 110
_LONGEST_TRAILER = 6  # Lines.


def find_post_heads(lines: list[Line]) -> Iterator[Introduction]:
    """The lines with which a tracker or a forum names the writer of a post, as `post_heads` gives them."""
    worded = [number for number, line in enumerate(lines) if line.text]
    end = 0
    for place, (number, below) in enumerate(pairwise(worded)):
        if number < end or not (head := _POST_HEAD.match(f"{lines[number].text}\n{lines[below].text}")):
            continue
        name = min(filter(None, head.groups()), key=lambda name: " " not in name.strip())  # Not the login.
        if lines[number].zone is Zone.PROSE and (writer := parse_person(name)):
            # A heading such as "Previous Replies" stands between a rule and the earlier posts.
            above = [lines[n].text for n in worded[max(0, place - 2) : place] if 0 < end <= n]
            is_headed = len(above) == 2 and is_rule(above[0]) and len(above[1].split()) <= 4
            end = (below if "\n" in head[0] else number) + 1
            yield Introduction(worded[place - 2 * is_headed], end, Origin(writer), Relation.POSTED)


def find_history_entries(lines: list[Line], people: Sequence[Person]) -> Iterator[Introduction]:
    """`people` are the sender and recipients. One must have an entry, or this could be any timetable.

    Also labels what the helpdesk puts above and below the entries.
    """
    worded = [number for number, line in enumerate(lines) if line.text]
    entries = [
        entry
        for place, number in enumerate(worded[:-1])
        if len(text := lines[number].text) <= _LONGEST_HEAD
        and (":" in text or "20" in text)
        and _is_stamp(text)
        and (entry := _entry(lines, worded, place))
    ]
    if not entries:
        return
    entries = [entry for entry in entries if lines[entry.start].level == lines[entries[0].start].level]
    above = lines[: entries[0].start]
    marker = next((i for i, line in enumerate(above) if _REPLY_MARKER.fullmatch(line.text)), None)
    names = [name_words(entry.origin.author) for entry in entries if entry.origin.author]
    is_among_people = any(len(name) > 1 and name <= name_words(person) for name in names for person in people)
    if marker is None and not (len(entries) > 1 and is_among_people):
        return
    if marker is not None:
        label(above[marker:], Zone.NOTICE)
    if is_rule(lines[entries[-1].start].text):
        _label_trailer([lines[number] for number in worded if number >= entries[-1].end])
    yield from entries


@lru_cache(maxsize=1024)  # Each reply repeats the lines of those before it.
def _is_stamp(text: str) -> bool:
    """Whether the line has a time of day, and a year or a month."""
    has_time = not text.endswith((".", "?")) and TIME.search(text)
    return bool(has_time and (_YEAR.search(text) or not MONTHS.keys().isdisjoint(words(text))))


def _entry(lines: list[Line], worded: list[int], place: int) -> Introduction | None:
    """The entry whose date is on the line at `place`. The name is on that line, or on the one above."""
    last = first = worded[place]
    if lines[last].zone is not Zone.PROSE:
        return None
    text = _BESIDE_NAME.sub("", lines[last].text)
    origin = read_origin(text.replace(" | ", ", ").replace(" · ", ", "))
    if origin.author is None and place:
        first = worded[place := place - 1]
        origin = read_origin(f"{_BESIDE_NAME.sub('', lines[first].text[:_LONGEST_HEAD])}, {text}")
    if not (origin.author and is_name(origin.author.name, 4)) or lines[first].zone is not Zone.PROSE:
        return None
    if place and is_rule(lines[worded[place - 1]].text):
        first = worded[place - 1]
    elif first and lines[first - 1].text:
        return None
    return Introduction(first, last + 1, origin, Relation.ENCLOSED)


def _label_trailer(lines: list[Line]) -> None:
    start = next((i for i, line in enumerate(lines) if i and is_rule(line.text)), len(lines))
    if len(trailer := lines[start:]) <= _LONGEST_TRAILER and not any(
        FIRST_PERSON.search(x.text) for x in trailer
    ):
        label(trailer, Zone.FOOTER)

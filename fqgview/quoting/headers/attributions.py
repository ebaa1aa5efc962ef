"""Finds the lines that introduce a quote, such as "On Monday, Ada wrote:"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from fqgview.mail.dates import TIME
from fqgview.mail.message import Person
from fqgview.mail.people import parse_person
from fqgview.mail.phrases import phrases
from fqgview.quoting.headers.fields import field
from fqgview.quoting.headers.origins import OPENER, VERB, read_origin
from fqgview.quoting.lines import Introduction, Line, Origin
from fqgview.quoting.zones.greetings import is_name
from fqgview.quoting.zones.model import Zone
from fqgview.quoting.zones.shapes import reads_as_prose

_LONGEST = 330
_MOST_LINES = 4
_COLONS = (":", "：")
_VERBS = tuple(phrases("verbs"))
# These begin with a plain character, so that the search can skip ahead to it.
_HAS_DATE = re.compile(r"\d(?:(?:(?<=\b1)9|(?<=\b2)0)\d\d(?!\d)|[./-]\d\d?[./-]\d\d|:\d\d)")
_HAS_ADDRESS = re.compile(
    r"@(?<=\w@)\w|<[^<>]{1,80} (?:at|using) [^<>]{1,80}>| at (?<=\w at )\w[\w-]{0,60}\.\w"
)
_SENTENCE_END = re.compile(r"[a-z]{5}[.?!](?:\s+[A-Z]|$)|[?!。]$")


def find_attributions(lines: list[Line]) -> Iterator[Introduction]:
    worded = [(number, line) for number, line in enumerate(lines) if line.text]
    for (number, line), (_, following) in zip(worded, worded[1:] + worded[-1:], strict=True):
        before_quote = following.marks > line.marks
        if (before_quote or line.text[-1] in _COLONS) and (found := _ending_at(lines, number, before_quote)):
            yield found


def _ending_at(lines: list[Line], last: int, before_quote: bool) -> Introduction | None:
    found = None
    text = ""
    # "Ada wrote:" above no quote marks is prose, except at the top or inside a quote.
    stands_apart = last == 0 or lines[last].marks > 0
    for first in range(last, max(-1, last - _MOST_LINES), -1):
        line = lines[first]
        if not line.text or line.zone is not Zone.PROSE or len(text) + len(line.text) > _LONGEST:
            break
        # Wrapping can leave the tail with fewer marks than the head, but never with more.
        if first < last and (line.marks < lines[last].marks or _SENTENCE_END.search(line.text)):
            break
        if line.marks > lines[last].marks and not _begins_like_one(line.text):
            break
        text = f"{line.text.strip()} {text}".replace("< ", "<").strip()
        if not (origin := _read(text, before_quote, stands_apart)) and not found:
            continue
        is_whole = _begins_like_one(text) and not text.startswith(("on ", "at "))
        if origin and (is_whole or not found or _lacks_author(found)):
            found = Introduction(first, last + 1, origin)
        if is_whole:
            break
    return found


def _lacks_author(found: Introduction) -> bool:
    return found.origin.author is None


def _begins_like_one(text: str) -> bool:
    return bool(_HAS_DATE.search(text) and (OPENER.match(text) or _HAS_DATE.search(text[:30])))


@lru_cache(maxsize=1024)  # Each reply repeats the attributions of those before it.
def _read(text: str, before_quote: bool, stands_apart: bool) -> Origin | None:
    has_colon = text.endswith(_COLONS)
    ends_in_verb = _ends_in_verb(text)
    if before_quote and (found := field(text)) and found[0] == "from" and not reads_as_prose(found[1]):
        sender = parse_person(found[1])
        return None if sender and ":" in sender.name else Origin(sender)
    if not (has_colon or ends_in_verb or text.endswith(">") or (text[0], text[-1]) == ("*", "]")):
        return None
    has_verb = ends_in_verb or (has_colon and _has_verb(text))
    has_address = bool(_HAS_ADDRESS.search(text))
    if not (has_verb or has_address or (before_quote and (_HAS_DATE.search(text) or OPENER.match(text)))):
        return None
    origin = read_origin(text)
    named = _is_only_a_name(origin)
    has_date = bool(origin.dates or TIME.search(text))
    if before_quote:
        if has_verb:
            # With no colon, "Well said" is an answer.
            announces = ends_in_verb and text.rstrip(" -").endswith((*_COLONS, "...", "…"))
            plausible = (named and (announces or has_date or has_address)) or (has_date and has_address)
            origin = (
                origin
                if named or not origin.author
                else replace(origin, author=Person("", origin.author.address))
            )
        elif has_colon and origin.dates and TIME.search(text) and origin.author and _begins_like_one(text):
            plausible = len(origin.author.name.split()) <= 5  # With a verb of some other language.
        else:
            plausible = (
                named and (has_date + has_address + bool(OPENER.match(text)) + text.startswith("* ")) >= 2
            )
    else:
        plausible = named and has_date and (has_verb or has_address) and _begins_like_one(text)
        is_bare = origin.author is not None and is_name(origin.author.name, 4) and stands_apart
        plausible = plausible or (named and ends_in_verb and (has_address or is_bare))
    return origin if plausible else None


def _has_verb(text: str) -> bool:
    return any(map(text.lower().__contains__, _VERBS)) and bool(VERB.search(text))


def _ends_in_verb(text: str) -> bool:
    end = text.rstrip(" -").rstrip(":：.…").rstrip()[-40:]
    return end.lower().endswith(_VERBS) and any(verb.end() == len(end) for verb in VERB.finditer(end))


def _is_only_a_name(origin: Origin) -> bool:
    """Whether what is left beside date and verb is a name, and not the rest of a sentence."""
    if origin.author is None:
        return True
    names = origin.author.name.split()
    lower_case = sum(name.islower() and len(name) > 3 for name in names)
    return (
        len(names) <= 2
        or lower_case == 0
        or (lower_case <= 3 and len(names) <= 5 and bool(origin.author.address))
    )

"""Finds the lines that introduce a quote, such as "On Monday, Ada wrote:"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from fqgview.mail.dates import TIME
from fqgview.mail.message import Person
from fqgview.mail.people import parse_person
from fqgview.mail.phrases import any_phrase, phrases
from fqgview.quoting.headers.fields import field
from fqgview.quoting.headers.origins import OPENER, VERB, read_origin, without_small_words
from fqgview.quoting.lines import Introduction, Line, Origin, Relation, Zone
from fqgview.quoting.zones.greetings import is_name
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
_BETWEEN_DASHES = re.compile(r"-{2,10} ?([^-].{5,300}?):? ?-{2,10}")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d")
_THING = re.compile(rf"(?i)\?|{any_phrase('things')}(?: |$)")  # "The manual said:"
_DOTS = re.compile(r"\s*[\[<(]? ?(?:(?:\. ?){2,80}|…+) ?[\]>)]?")
# "<snip>", "[cut]" or "8<---", in any language.
_REMARK = re.compile(r"\s*(?:[\[<(*].{1,80}[\]>)*]|\W{0,40}\w{1,12}(?:[^\w,]{0,40}))")
# A line that a diff adds, or a sentence that cites a web page.
_NO_ATTRIBUTION = re.compile(r"^\+[^\W\d]|\w https?://")
_SENTENCE_END = re.compile(r"[a-z]{5}[.?!](?:\s+[A-Z]|$)|[?!。]$")


def find_attributions(lines: list[Line]) -> Iterator[Introduction]:
    """Those that end in a colon, stand above quote prefixes, or stand between dashes."""
    worded = [(number, line) for number, line in enumerate(lines) if line.text]
    in_history = False  # Below a header block, where older messages follow with no prefixes.
    for (number, line), (_, following) in zip(worded, worded[1:] + worded[-1:], strict=True):
        in_history |= line.zone is Zone.HEADERS
        has_colon = line.text[-1] in _COLONS
        before_quote = following.level > line.level or (has_colon and is_elision(lines, number + 1))
        found = _ending_at(lines, number, before_quote, in_history) if before_quote or has_colon else None
        if found or (line.text.endswith("--") and (found := _between_dashes(lines, number))):
            in_history |= not before_quote
            yield found


def is_elision(lines: list[Line], start: int) -> bool:
    """Whether the next text from `start` on is "[...]" or the like, in place of a quote's beginning."""
    first, second = [*(line for line in lines[start : start + 6] if line.text), None, None][:2]
    if first is None or first.level != lines[start - 1].level:
        return False
    is_above_quote = second is not None and second.level > first.level
    return bool(_DOTS.fullmatch(first.text) or (is_above_quote and _REMARK.fullmatch(first.text)))


def _between_dashes(lines: list[Line], last: int) -> Introduction | None:
    """Zoho, some phones and webmail write "---- On …, Ada wrote ----", and leave the quote unprefixed."""
    first = last - (last > 0 and not lines[last].text.lstrip().startswith("--"))
    match = _BETWEEN_DASHES.fullmatch(" ".join(line.text.strip() for line in lines[first : last + 1]))
    if not match or any(line.zone is not Zone.PROSE for line in lines[first : last + 1]):
        return None
    origin = read_origin(text := match[1])
    is_dated = bool(_HAS_DATE.search(text) and TIME.search(text))
    is_bare = origin.author is not None and is_name(origin.author.name) and _ends_in_verb(text)
    if origin.author and (is_bare or bool(origin.author.address) + is_dated + _ends_in_verb(text) >= 2):
        return Introduction(
            first, last + 1, replace(origin, author=without_small_words(origin.author)), Relation.BELOW
        )
    return None


def _ending_at(lines: list[Line], last: int, before_quote: bool, in_history: bool) -> Introduction | None:
    """The attribution that ends on this line. A client may have wrapped it over several."""
    found = None
    text = ""
    if not _may_end_one(lines[last].text):
        return None
    # "Ada wrote:" above no quote prefixes is prose, except at the top or among older messages.
    stands_apart = last == 0 or lines[last].level > 0 or (in_history and not lines[last - 1].text)
    for first in range(last, max(-1, last - _MOST_LINES), -1):
        line = lines[first]
        if not line.text or line.zone is not Zone.PROSE or len(text) + len(line.text) > _LONGEST:
            break
        if _NO_ATTRIBUTION.search(line.text):
            break
        # Wrapping can leave the tail with fewer prefixes than the head, but never with more.
        if first < last and (line.level < lines[last].level or _ends_sentence(line.text)):
            break
        if line.level > lines[last].level and not _begins_like_one(line.text):
            break
        text = f"{line.text.strip()} {text}".replace("< ", "<").strip()
        if not (origin := _read(text, before_quote, stands_apart)) and not found:
            continue
        is_whole = _begins_like_one(text) and not text.startswith(("on ", "at "))
        if text[0].islower() and first and "@" not in text and "@" in lines[first - 1].text:
            is_whole = False  # The date was wrapped, and the writer stands before it.
        if origin and (is_whole or not found or _names_more(origin, found.origin)):
            found = Introduction(first, last + 1, origin)
        if is_whole:
            break
    return found


@lru_cache(maxsize=4096)
def _may_end_one(text: str) -> bool:
    """Spares most lines above a quote the reading. A word or two can be the end of a wrapped verb."""
    return (
        text.endswith((*_COLONS, ">", "]")) or text.count(" ") < 3 or _ends_in_verb(text) or ":" in text[:30]
    )


@lru_cache(maxsize=1024)
def _ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


def _names_more(origin: Origin, found: Origin) -> bool:
    """Whether a longer reading has the author, or the address, that the shorter one lacks."""
    if found.author is None:
        return True
    return (
        not found.author.address
        and found.author.name.islower()
        and bool(origin.author and origin.author.address)
    )


@lru_cache(maxsize=1024)
def _begins_like_one(text: str) -> bool:
    return bool(_HAS_DATE.search(text) and (OPENER.match(text) or _HAS_DATE.search(text[:30])))


class _Signs(NamedTuple):
    """The evidence that a text is an attribution."""

    has_verb: bool
    ends_in_verb: bool
    has_address: bool
    has_date: bool
    is_stamped: bool  # A date and a time before a colon, which in any language are hardly anything else.
    is_named: bool  # Only a name is left beside these.


@lru_cache(maxsize=1024)  # Each reply repeats the attributions of those before it.
def _read(text: str, before_quote: bool, stands_apart: bool) -> Origin | None:
    """What the text says, if it is an attribution. Less evidence is needed directly above a quote."""
    if before_quote and (found := field(text)) and found[0] == "from" and not reads_as_prose(found[1]):
        sender = parse_person(found[1])
        return None if sender and ":" in sender.name else Origin(sender)
    if before_quote and stands_apart and text[:2] + text[-1] == "* :" and is_name(name := text[2:-1], 4):
        return Origin(Person(name, ""))  # Gnus's short form. Further down, it may be an item of a list.
    if not (reading := _weigh(text, before_quote)):
        return None
    origin, signs = reading
    author = origin.author
    if author and signs.is_named and not (signs.has_date or signs.has_address) and _THING.match(author.name):
        return None
    if not before_quote:
        return origin if _introduces_plain_text(text, author, signs, stands_apart) else None
    if author and signs.has_verb and not signs.is_named:
        origin = replace(origin, author=Person("", author.address))
    return origin if _introduces_quote(text, author, signs) else None


def _weigh(text: str, before_quote: bool) -> tuple[Origin, _Signs] | None:
    """Read the text and gather its signs. None if it has too few to be worth reading."""
    has_colon, ends_in_verb = text.endswith(_COLONS), _ends_in_verb(text)
    if not (has_colon or ends_in_verb or text.endswith(">") or (text[0], text[-1]) == ("*", "]")):
        return None
    has_verb = ends_in_verb or (has_colon and _has_verb(text))
    has_address = bool(_HAS_ADDRESS.search(text))
    if not (has_verb or has_address or (before_quote and (_HAS_DATE.search(text) or OPENER.match(text)))):
        return None
    origin = read_origin(text)
    has_date = bool(origin.dates or TIME.search(text))
    is_stamped = has_colon and bool(TIME.search(text) and _YEAR.search(text)) and " I " not in f" {text}"
    if origin.author and is_stamped and (has_address or not has_verb):
        origin = replace(origin, author=without_small_words(origin.author))
    is_named = _is_only_a_name(origin.author, is_stamped)
    return origin, _Signs(has_verb, ends_in_verb, has_address, has_date, is_stamped, is_named)


def _introduces_quote(text: str, author: Person | None, signs: _Signs) -> bool:
    if signs.has_verb:
        # With no colon, "Well said" is an answer.
        announces = signs.ends_in_verb and text.rstrip(" -").endswith((*_COLONS, "...", "…"))
        if signs.is_named:
            return announces or signs.has_date or signs.has_address
        return signs.has_date and signs.has_address
    if signs.is_stamped and author and (signs.has_address or _begins_like_one(text)):
        return len(author.name.split()) <= 5  # With a verb of some other language.
    opens = bool(OPENER.match(text)) + text.startswith("* ")
    return signs.is_named and signs.has_date + signs.has_address + opens >= 2


def _introduces_plain_text(text: str, author: Person | None, signs: _Signs, stands_apart: bool) -> bool:
    opens_with_date = signs.has_date and (signs.has_verb or signs.has_address) and _begins_like_one(text)
    is_complete = signs.is_stamped and signs.has_verb and signs.has_address
    is_bare = author is not None and is_name(author.name.replace(",", ""), 4) and stands_apart
    names_writer = signs.ends_in_verb and (signs.has_address or is_bare)
    return signs.is_named and (opens_with_date or is_complete or names_writer)


def _has_verb(text: str) -> bool:
    return any(map(text.lower().__contains__, _VERBS)) and bool(VERB.search(text))


def _ends_in_verb(text: str) -> bool:
    end = text.rstrip(" -").rstrip(":：.…").rstrip()[-40:]
    return end.lower().endswith(_VERBS) and any(verb.end() == len(end) for verb in VERB.finditer(end))


def _is_only_a_name(author: Person | None, is_stamped: bool) -> bool:
    """Whether what is left beside date and verb is a name, and not the rest of a sentence."""
    if author is None:
        return True
    names = author.name.split()
    lower_case = sum(name.islower() and len(name) > 3 for name in names)
    is_short = len(names) <= (4 if is_stamped else 2)
    return is_short or not lower_case or (lower_case <= 3 and len(names) <= 5 and bool(author.address))

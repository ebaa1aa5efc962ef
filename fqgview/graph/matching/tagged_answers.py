"""Finds answers in a quote by the name, initials or symbol before them."""

import re
from collections.abc import Sequence

from fqgview.graph.matching.traced import Run, TracedLine
from fqgview.graph.matching.voice_runs import ENDS_SENTENCE, QUESTION_MARKS, Owners, Quoter
from fqgview.mail.dates import MONTHS
from fqgview.mail.message import Person
from fqgview.mail.people import name_words
from fqgview.mail.phrases import phrases
from fqgview.quoting.lines import Zone
from fqgview.text.words import words

_NAME = r"[^\W\d_][\w ,.'’/-]{0,30}?"
_TAG = re.compile(
    rf"""(?:^|(?<=[.?!:)。？]))[\s*_]*+(?:
        (?:\[+|<+|\{{)\ ?(?P<bracketed>{_NAME})\ ?[:>]?(?:\]+|>+|\}})(?!:\ ?http) | \((?P<rounded>{_NAME})\)
      | (?P<plain>[^\W\d_][\w.]{{0,20}}(?:\ [A-Z][\w.]{{0,20}})?)(?:\ ?[:：]|\ ?>+|\ [-–]\ )
      | (?P<arrow>=+>|-+>|→)
    )(?=.*\w)""",
    re.VERBOSE,
)
_ANSWER_LABELS = frozenset(phrases("answer_labels"))
_FULL_LINE = range(60, 100)


def tagged_answers(lines: Run, author: Person | None, quoters: Sequence[Quoter]) -> Owners:
    """A tag that opens one answer opens them all, so the lines may be read twice."""
    proven: dict[str, Quoter] = {}
    found = _owners_by_tag(lines, author, quoters, proven)
    return _owners_by_tag(lines, author, quoters, proven) if proven else found


def _owners_by_tag(
    lines: Run, author: Person | None, quoters: Sequence[Quoter], proven: dict[str, Quoter]
) -> Owners:
    """An answer runs from its tag, as in "[Ada] Yes.", to the end of the line that its writer typed.

    `proven` holds the tags that are known to open answers, and gains those that are found to.
    """
    symbol = quoters[0].announced_symbol
    found: Owners = {}
    owner: int | None = None
    above: TracedLine | None = None
    for line in lines:
        if not line.words or line.zone is Zone.HEADERS:
            owner = None
            continue
        if not (owner is not None and above and _goes_on(above, line, found[above][0] is None)):
            owner = None
        owners = [owner] * len(line.words)
        named = _named(line.initials, author, quoters) if _has_initials_as_prefix(line) else None
        # Where her own words have that prefix too, it is only how somebody quoted her whole message.
        if named and not any(own.initials == line.initials for own in named.said[:1]):
            owners = [owner := named.voice] * len(line.words)
        if symbol and line.text.lstrip().startswith(symbol):
            owners = [owner := quoters[0].voice] * len(line.words)
        for tag in _TAG.finditer(line.text[:2000]) if line.is_new else ():
            before = line.text[: tag.start()].rstrip() or (above.text if above else "")
            if _is_tag_of(tag["bracketed"] or tag["plain"] or "", author):
                owner = None  # The quoted writer's own words go on.
            elif quoter := proven.get(tag[0].strip()) or _tagged_by(tag, before, author, quoters):
                owner = quoter.voice
                if (tag["plain"] or "").isupper() and len(tag["plain"]) > 1:  # A name may also address her.
                    proven[tag[0].strip()] = quoter
            else:
                continue
            first = len(words(line.text[: tag.start()]))
            owners[first:] = [owner] * (len(owners) - first)
        if any(voice is not None for voice in owners):
            found[line] = owners
        above = line
    return found


def _has_initials_as_prefix(line: TracedLine) -> bool:
    """As "AR> Yes." is. "AR> > Yes." is something that she quoted."""
    level = line.raw[: line.text_start - line.start]
    return bool(line.initials) and level.rstrip().rstrip(">").endswith(line.initials)


def _goes_on(above: TracedLine, line: TracedLine, began_inside_line: bool) -> bool:
    """Whether the answer that ends the line above goes on in this one."""
    if line.text.lstrip()[0].islower() or line.wrapped or above.text.endswith((",", ":")):
        return True
    is_full = len(above.text) + len(line.text.split()[0]) in _FULL_LINE
    return is_full and not (
        ENDS_SENTENCE.search(above.text) and (began_inside_line or line.text.endswith(QUESTION_MARKS))
    )


def _tagged_by(
    tag: re.Match[str], before: str, author: Person | None, quoters: Sequence[Quoter]
) -> Quoter | None:
    """Only brackets are proof. "Ada: …" may address her, so it must be announced or follow a question."""
    name = tag["bracketed"] or tag["rounded"] or tag["plain"] or ""
    quoter = _named(name, author, quoters)
    if quoter and tag["bracketed"]:
        return quoter
    if not before:
        return None
    follows_question = before.endswith(QUESTION_MARKS)
    if quoter:
        asks = tag.string.endswith(QUESTION_MARKS)
        is_initials = name.isupper()
        is_announced = (
            quoter.hints_at_answers
            if is_initials
            else quoter.announces_answers and (follows_question or not asks)
        )
        return (
            quoter
            if is_announced or (follows_question and not asks and (is_initials or quoter.hints_at_answers))
            else None
        )
    is_label = bool(tag["arrow"]) or name.lower() in _ANSWER_LABELS
    is_nickname = bool(tag["bracketed"]) and name[0].isupper() and len(name.split()) == 1 and not tag.start()
    return (
        quoters[0]
        if (is_label or is_nickname) and quoters[0].announces_answers and (follows_question or name != "A")
        else None
    )


def _named(tag: str, author: Person | None, quoters: Sequence[Quoter]) -> Quoter | None:
    if _is_tag_of(tag, author):
        return None
    return next((quoter for quoter in quoters if _is_tag_of(tag, quoter.person)), None)


def _is_tag_of(tag: str, person: Person | None) -> bool:
    """Whether it is the person's name, a part of it, or their initials."""
    written = [word for word in words(tag) if not word.isdigit()]
    if len(written) > 1 and len(written) < len(words(tag)):  # "[Ada 14 May]"
        written = [word for word in written if word not in MONTHS]
    if person is None or not written:
        return False
    names = name_words(person)
    if all(word in names or len(word) == 1 for word in written) and names.intersection(written):
        return True
    letters = "".join(written)
    initials = {name[0] for name in names}
    is_initials = 2 <= len(letters) <= 3 and (tag.isupper() or tag.islower()) and letters[0] != letters[-1]
    return (is_initials and {letters[0], letters[-1]} <= initials) or (
        len(letters) == 2 and sorted(letters) == sorted(name[0] for name in names)
    )

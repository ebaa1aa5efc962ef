"""Finds answers that were typed into a quote, by the tag before them or by their colour or style."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby

from fqgview.graph.matching.traced import Run, TracedLine
from fqgview.graph.matching.voice_runs import ENDS_SENTENCE, QUESTION_MARKS, Owners, Quoter
from fqgview.mail.dates import MONTHS
from fqgview.mail.message import BodySpan, Person, SpanKind
from fqgview.mail.people import ADDRESS, name_words
from fqgview.mail.phrases import any_phrase, phrases
from fqgview.quoting.lines import SAID, Zone
from fqgview.text.patterns import URL
from fqgview.text.words import WORD, words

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
_EMPHASIS_CUES = {
    SpanKind.BOLD: re.compile(any_phrase("bold_cues")),
    SpanKind.ITALIC: re.compile(any_phrase("italic_cues")),
}
_LINK = re.compile(rf"{URL.pattern}|{ADDRESS.pattern}")
_LEAST_SATURATION = 40  # Between the strongest and the weakest of red, green and blue. Less is a grey.


def find_answers(
    runs: Sequence[Run], author: Person | None, quoters: Sequence[Quoter], spans: Sequence[BodySpan]
) -> Owners:
    """The answers among the new lines of a voice by `author`. `quoters` begins with the nearest.

    They are found by their tag or their formatting, so the original may be absent.
    """
    lines = [line for run in runs for line in run]
    said = [line for line in lines if line.words and line.zone in SAID]
    found = _tagged_answers(lines, author, quoters)
    for line, owners in _formatted_answers(said, quoters[0], spans).items():
        found[line] = [
            tagged if tagged is not None else owner
            for tagged, owner in zip(found.get(line, owners), owners, strict=True)
        ]
    return {line: owners for line, owners in found.items() if line.is_new}


def _tagged_answers(lines: Run, author: Person | None, quoters: Sequence[Quoter]) -> Owners:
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


def _formatted_answers(lines: Run, quoter: Quoter, spans: Sequence[BodySpan]) -> Owners:
    """Whole sentences in a colour that the text around them lacks, or in an announced style."""
    if not lines:
        return {}
    colours: dict[str, list[BodySpan]] = {}
    for span in spans:
        if span.kind in (SpanKind.COLOUR, SpanKind.HIGHLIGHT) and _is_vivid(span.value):
            colours.setdefault(span.value, []).append(span)
    found: Owners = {}
    for coloured in list(colours.values())[:20]:
        has_colour = _covered_by(coloured)
        stretches = list(_formatted_sentences(lines, has_colour))
        answering = sum(before.endswith(QUESTION_MARKS) for before, _ in stretches)
        writes_in_it = bool(quoter.said) and all(has_colour(quoter.said[0]))
        takes_turns = answering > 0 and (len(stretches) > 1 or quoter.hints_at_answers)
        if quoter.announces_answers or writes_in_it or takes_turns:
            _assign(found, stretches, quoter.voice)
    if not found and quoter.announces_answers:
        if kinds := [kind for kind, cue in _EMPHASIS_CUES.items() if cue.search(quoter.opening)]:
            emphasised = _covered_by([span for span in spans if span.kind is kinds[0]])
            _assign(found, list(_formatted_sentences(lines, emphasised)), quoter.voice)
        elif re.search(any_phrase("capitals_cues"), quoter.opening):
            _assign(found, list(_formatted_sentences(lines, _in_capitals)), quoter.voice)
    return found


_Word = tuple[TracedLine, int]


def _formatted_sentences(
    lines: Run, has_format: Callable[[TracedLine], list[bool]]
) -> Iterator[tuple[str, list[_Word]]]:
    """Each run of formatted words that is not part of a sentence, after the text that stands before it.

    There is none if the voice begins in that format, which is then its own writer's.
    """
    flags = [((line, number), flag) for line in lines for number, flag in enumerate(has_format(line))]
    if not flags or flags[0][1]:
        return
    end = 0
    for is_formatted, group in groupby(flags, key=lambda pair: pair[1]):
        stretch = [word for word, _ in group]
        start, end = end, end + len(stretch)
        if not is_formatted or not _is_boundary(before := flags[start - 1][0], stretch[0]):
            continue
        if end == len(flags) or _is_boundary(stretch[-1], flags[end][0]):
            yield _text_before(*stretch[0]) or before[0].text, stretch


def _text_before(line: TracedLine, number: int) -> str:
    start = list(WORD.finditer(line.text))[number].start()
    return line.text[:start].rstrip(" *_[(-–>") if number else ""


def _is_boundary(before: _Word, after: _Word) -> bool:
    if before[0] is after[0]:
        return bool(ENDS_SENTENCE.search(_text_before(*after)))
    return bool(ENDS_SENTENCE.search(before[0].text)) or not after[0].text.lstrip()[0].islower()


def _assign(found: Owners, stretches: list[tuple[str, list[_Word]]], voice: int) -> None:
    for _, stretch in stretches:
        for line, number in stretch:
            found.setdefault(line, [None] * len(line.words))[number] = voice


def _covered_by(spans: list[BodySpan]) -> Callable[[TracedLine], list[bool]]:
    starts = [span.start for span in spans]
    reaches = list(accumulate((span.end for span in spans), max))

    def is_covered(offset: int) -> bool:
        number = bisect_right(starts, offset)
        return number > 0 and reaches[number - 1] > offset

    def flags(line: TracedLine) -> list[bool]:
        found: list[bool] = []
        links = [link.span() for link in _LINK.finditer(line.text)]
        for word in WORD.finditer(line.text):
            # A link has its own colour, so it goes with the words before it.
            is_link = any(start <= word.start() < end for start, end in links)
            found.append(found[-1] if is_link and found else is_covered(line.text_start + word.start()))
        return found

    return flags


def _in_capitals(line: TracedLine) -> list[bool]:
    sentences = re.split(r"(?<=[.?!])(?=\s)", line.text)
    return [sentence.isupper() for sentence in sentences for _ in words(sentence)]


def _is_vivid(colour: str) -> bool:
    channels = bytes.fromhex(colour[1:])
    return max(channels) - min(channels) >= _LEAST_SATURATION

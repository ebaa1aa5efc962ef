"""Splits a paragraph into sentences."""

import re
from collections.abc import Iterator

import sentencex

from fqgview.paths import resource
from fqgview.text.archive_quirks import LOST_QUOTATION, LOST_SPACE_AFTER_ARTICLE
from fqgview.text.language import stop_words
from fqgview.text.patterns import url_ranges

_LONGEST_RUN = 4000  # The splitter slows down on longer text.
_LONG_SENTENCE = 300
_LONGEST_TOKEN = 30
_ORDINALS_HAVE_A_STOP = ("cs", "da", "de", "et", "fi", "hr", "hu", "no", "pl", "sk", "tr")

_PLAIN_END = re.compile(
    r"(?<=[^\W\d_A-Z]{3}[.?!])\s+(?=[A-ZÀ-ÞА-Я][^\W\d_A-Z]|I )|(?<=[。？！])(?![」』）)])"
)
_WIDE_END = re.compile(r"[.?!](?<=[^\W\d_A-Z]{3}.)\s{2,}(?=[A-Z])")
_RULE = re.compile(r"[-_=*~](?<!\S.)[-_=*~]{3,}\s+")
_CLOSED = re.compile(r"[\s。？！]$")
_NEXT_WORD = r"(?=([A-ZÀ-ÞА-Я][^\W\d_A-Z]*)[ ,'’])"
_WORD_AFTER_STOP = re.compile(rf"[.?!][)\"”]?\s+{_NEXT_WORD}")
_WORD_AFTER_LINK = re.compile(rf">?\s+{_NEXT_WORD}")
_NEVER_LAST = frozenset(resource("phrases/abbreviations.txt").read_text("utf-8").split())
_LIST_NUMBER = re.compile(r"\W*(?:\w|\w\d|\d\w|[ivx]{2}|[A-Z]{2}(?<!OK))[.)]\s*")
_TITLE = re.compile(r"\W*[A-ZÀ-ÞА-Я][^\W\d_A-Z]{0,3}\.")
_SHORT_WORD = re.compile(r"[^\W\d_]{1,4}\.")
# A dotted abbreviation, an ellipsis, a mark that is talked about, a word whose quotation marks became "?",
# or the end of a remark in brackets.
_NO_END_BEFORE_LOWER_CASE = re.compile(
    r"\(?(?:[^\W\d_]{1,3}\.){2,}|.*\.\.|[`'\"(]?\.[`'\")]?|\?.*\?|.*[?!]\)"
)


def sentence_ranges(text: str, language: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the spaces around it."""
    found: list[str] = []
    for run in _runs(text.replace("\n", " ")):
        for piece in _pieces(run, language):
            if found and _belong_together(found[-1], piece):
                found[-1] += piece
            else:
                found.append(piece)
    ranges, start = [], 0
    for piece in found:
        if not piece.isspace() and piece:
            ranges.append((start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())))
        start += len(piece)
    return ranges


def _belong_together(first: str, second: str) -> bool:
    """A list number, a lost bullet or a rule goes with what follows it, and a smiley with what it follows."""
    # The first grows with each piece that joins it, so a long one must not be read again.
    is_lead_in = len(first) <= _LONGEST_RUN and (
        first.strip() == "?" or _LIST_NUMBER.fullmatch(first) or _RULE.fullmatch(first)
    )
    return bool(is_lead_in) or not any(map(str.isalnum, second))


def _runs(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _LONGEST_RUN:
        limit = start + _LONGEST_RUN
        ends = (text.rfind(mark, start, limit) + len(mark) for mark in (". ", "。", " "))
        end = next((end for end in ends if end > start + 2), limit)
        yield text[start:end]
        start = end
    yield text[start:]


def _pieces(run: str, language: str) -> Iterator[str]:
    links, masked = list(url_ranges(run)), run
    for start, end in links:
        masked = masked[:start] + "x" * (end - start) + masked[end:]
    if "?" in masked:
        masked = LOST_QUOTATION.sub(lambda quoted: f"'{quoted[0][1:-1]}'", masked)
    starts = {boundary["start_index"] for boundary in sentencex.get_sentence_boundaries(language, masked)}
    starts.update(end.end() for pattern in (_WIDE_END, _RULE) for end in pattern.finditer(masked))
    ends = [*_WORD_AFTER_STOP.finditer(masked), *(_WORD_AFTER_LINK.match(run, end) for _, end in links)]
    starts.update([end.end() for end in ends if end and end.end() not in starts and _opens(end, language)])
    cuts = [
        0,
        *sorted(start for start in starts if 0 < start < len(run) and _may_end(masked, start, language)),
    ]
    for start, end in zip(cuts, [*cuts[1:], len(run)], strict=True):
        # The splitter keeps brackets and quotation marks whole, even those that never close.
        if end - start > _LONG_SENTENCE:
            for plain in _PLAIN_END.finditer(masked, start, end):
                yield run[start : plain.end()]
                start = plain.end()
        yield run[start:end]


def _opens(end: re.Match[str], language: str) -> bool:
    """A stop word has a capital only at the start of a sentence, even after what may be an abbreviation."""
    before = end.string[max(0, end.end() - _LONG_SENTENCE) : end.end()]
    is_enclosed = before.rfind("(") > before.rfind(")") or before.rfind("“") > before.rfind("”")
    return (
        end[1].lower() in stop_words(language)
        and not (is_enclosed or before.count('"') % 2)
        and not _TITLE.fullmatch(_token_before(end.string, end.end()))
    )


def _may_end(text: str, start: int, language: str) -> bool:
    if not _CLOSED.match(text[start - 1]):
        return False
    last, following = _token_before(text, start), text[start : start + _LONGEST_TOKEN].partition(" ")[0]
    if last.endswith("...") and following.startswith("<"):  # The target of a link whose words end so.
        return False
    if last == "." and following.startswith("-"):  # "cmake -S . -B build"
        return False
    if following[:1].islower() and last in LOST_SPACE_AFTER_ARTICLE:
        return False
    if following[:1].islower() and _NO_END_BEFORE_LOWER_CASE.fullmatch(last):
        return False
    if following[:1].islower() and len(last) <= 3 and last[:-1].isdigit() and last[-1] == ".":  # "1. and 2."
        return False
    if following[:1].isdigit() and _SHORT_WORD.fullmatch(last) and language != "en":  # "kl. 10"
        return last[:-1].lower() in stop_words(language)
    if language in _ORDINALS_HAVE_A_STOP and len(last) <= 3 and last[:-1].isdigit():  # "3. Mai"
        return following.lower() in stop_words(language)
    return _NEVER_LAST.isdisjoint([last.removeprefix("("), last.removeprefix("(").lower()])


def _token_before(text: str, start: int) -> str:
    return text[max(0, start - _LONGEST_TOKEN) : start].rstrip().rpartition(" ")[2]

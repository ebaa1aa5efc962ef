"""Repairs quoted lines that lost their prefixes when a client or an archive wrapped them."""

from fqgview.quoting.lines import Line
from fqgview.quoting.zones.code_lines import function_words
from fqgview.quoting.zones.greetings import REPLY_WORDS
from fqgview.quoting.zones.shapes import ends_in_joining_word, reads_as_prose
from fqgview.text.patterns import BULLET

_NARROWEST_WRAP = 64
_WIDE_LINE = 70
_ENDINGS = tuple(".?!:。？！")


def rejoin_orphans(lines: list[Line]) -> None:
    """Give the prefixes of a full quoted line to the words that a client pushed off its end."""
    for number in range(1, len(lines)):
        before, line = lines[number - 1], lines[number]
        if line.level != before.level and line.text and before.text and before.zone == line.zone:
            after = lines[number + 1] if number + 1 < len(lines) else None
            if _is_ragged(before, line) or (line.level < before.level and _is_orphan(before, line, after)):
                line.level, line.wrapped = before.level, True


def _is_ragged(before: Line, line: Line) -> bool:
    """After several rounds of wrapping, the depth jumps about in the middle of a sentence."""
    runs_on = before.level and line.level and line.text[0].islower() and before.text[-1] not in ".?!:)\"'"
    if line.level > before.level:
        return bool(runs_on) and before.level > 1 and len(before.raw) > _NARROWEST_WRAP - 10
    is_mid_sentence = before.text[-1].isalpha() and reads_as_prose(before.text)
    is_tail = is_mid_sentence or len(line.text.split()) <= 3
    return bool(runs_on) and is_tail and len(before.raw) > _NARROWEST_WRAP - 20


def _is_orphan(before: Line, line: Line, after: Line | None) -> bool:
    """Whether a line with fewer prefixes is the end of the full line before it, and not an answer."""
    tokens = line.text.split(None, 12)
    was_full = before.wrapped or len(before.raw) + len(tokens[0]) >= _NARROWEST_WRAP
    if not was_full or len(before.raw) > 100 or BULLET.match(line.text) or line.text.startswith("["):
        return False
    unfinished = not before.text.endswith(_ENDINGS)
    lower_case = not tokens[0][0].isupper()
    if len(before.raw) + len(tokens[0]) >= _WIDE_LINE and _finishes_sentence(before.text, tokens[0]):
        return True
    if after and after.text and after.level > line.level:
        if unfinished:
            return lower_case or len(tokens) <= 3 or not line.text.endswith(_ENDINGS)
        # After a full stop it is an answer, unless it runs on into the next quoted line.
        return len(tokens) <= 4 and line.text.rstrip(",")[-1:].isalnum() and after.text[0].islower()
    ends_here = after is None or not after.text
    if unfinished and ends_here and after and after.level > line.level and len(before.raw) >= _WIDE_LINE:
        return True  # Even the blank line below it is quoted.
    return ends_here and unfinished and (len(tokens) <= 6 if lower_case else _ends_quote(line, after))


def _finishes_sentence(above: str, first_token: str) -> bool:
    """Whether the line above breaks off in a sentence, and no answer would begin with this token."""
    word = first_token.rstrip(",.!:").lower()
    if ends_in_joining_word(above) and not first_token[0].isupper():
        return True
    if word in REPLY_WORDS or word.partition("'")[0] == "i" or not reads_as_prose(above):
        return False
    if first_token[0].isupper():
        return ends_in_joining_word(above) and word.isalpha() and word not in function_words()
    return first_token[0].isalpha() and (above[-1].isalpha() or above[-1] == ",")


def _ends_quote(line: Line, after: Line | None) -> bool:
    return after is not None and after.level > line.level and len(line.text.split()) <= 2

"""What a folded quote shows: the words that the reply answers, and how it differs from its original."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import takewhile

from fqgview.graph.model import Graph, Quote
from fqgview.present.wording import short_line
from fqgview.text.display import one_line
from fqgview.text.words import WORD

_MOST_CHARACTERS = 170
_ENOUGH_CHARACTERS = 60  # A shorter last sentence, such as "Any ideas?", needs the one before it.
_CODE_LINES = 3
_SEARCHED_LINES = 400
_SENTENCE_START = re.compile(r"(?<=[.?!:]) (?=\S)")
Stretch = tuple[int, int]

# Matching takes quadratic time. Past this many words, all between the common ends counts as changed.
_MOST_WORDS = 300


def quoted_end(graph: Graph, quote: Quote) -> str:
    """The last words of a quote that has its answer under it, without the quoted writer's signature."""
    lines = quote.text.splitlines()[-_SEARCHED_LINES:]
    prose, code = _letters_of(graph, quote, "prose"), _letters_of(graph, quote, "code")
    known = (n for n in reversed(range(len(lines))) if _is_part(lines[n], prose) or _is_part(lines[n], code))
    last = next(known, len(lines) - 1)
    paragraph = _paragraph_up_to(lines, last)
    if paragraph and _is_part(lines[last], code) and not _is_part(lines[last], prose):
        return "\n".join(short_line(line, _MOST_CHARACTERS // 2) for line in paragraph[-_CODE_LINES:])
    return _ending(one_line(" ".join(paragraph)))


def quoted_start(graph: Graph, quote: Quote) -> str:
    """The first words of a quote that only trails a message, which answers the whole of it."""
    lines = quote.text.splitlines()[:_SEARCHED_LINES]
    said = _letters_of(graph, quote, "prose") + _letters_of(graph, quote, "code")
    first = next((n for n, line in enumerate(lines) if _is_part(line, said)), 0)
    return short_line(" ".join(map(_unquoted, lines[first : first + 8])))


def _letters_of(graph: Graph, quote: Quote, kind: str) -> str:
    """Those of the quoted sentences of one kind. Letters alone survive any rewrapping."""
    sentences = (graph.sentences[s] for f in quote.fragments for s in graph.fragments[f].sentences)
    return "".join(_letters(sentence.text) for sentence in sentences if sentence.kind == kind)


@lru_cache(maxsize=4096)  # A sentence is quoted again and again.
def _letters(text: str) -> str:
    return "".join(WORD.findall(text))


def _is_part(line: str, letters: str) -> bool:
    """A short line, such as a name, may be anywhere by chance. It counts only as the last words."""
    own = _letters(line)
    return bool(own) and (own in letters if len(own) > 12 else letters.endswith(own))


def _paragraph_up_to(lines: list[str], last: int) -> list[str]:
    """Without quote marks. It starts after an empty line, or after one that somebody else wrote."""
    depths = [line[: len(line) - len(line.lstrip("> "))].count(">") for line in lines]
    first = last
    while first > 0 and depths[first - 1] == depths[last] and _unquoted(lines[first - 1]):
        first -= 1
    return [_unquoted(line) for line in lines[first : last + 1]]


def _unquoted(line: str) -> str:
    return line.lstrip("> ").strip()


def _ending(text: str) -> str:
    """The last sentence or two, or as much of their end as there is room for."""
    starts = [0, *(match.end() for match in _SENTENCE_START.finditer(text))]
    fitting = [start for start in starts if len(text) - start <= _MOST_CHARACTERS]
    if not fitting:
        tail = text[-_MOST_CHARACTERS:]
        return "…" + (tail.partition(" ")[2] or tail)
    start = next((s for s in reversed(fitting) if len(text) - s >= _ENOUGH_CHARACTERS), fitting[0])
    return "… " * bool(start) + text[start:]


def changed_stretches(original: str, quoted: str) -> tuple[list[Stretch], list[Stretch]]:
    """The characters that only the original has, and those that only the quote has."""
    before, after = list(WORD.finditer(original)), list(WORD.finditer(quoted))
    for _ in range(2):
        same = len(list(takewhile(lambda pair: pair[0][0] == pair[1][0], zip(before, after, strict=False))))
        before, after = before[same:][::-1], after[same:][::-1]
    if max(len(before), len(after)) > _MOST_WORDS:
        return _cover(before), _cover(after)
    removed: list[Stretch] = []
    added: list[Stretch] = []
    matcher = SequenceMatcher(None, [word[0] for word in before], [word[0] for word in after], autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change != "equal":
            removed += _cover(before[old_start:old_end])
            added += _cover(after[new_start:new_end])
    return removed, added


def _cover(words: list[re.Match[str]]) -> list[Stretch]:
    return [(words[0].start(), words[-1].end())] if words else []

"""Word by word, how a quote differs from its original."""

import re
from difflib import SequenceMatcher

from fqgview.text.words import WORD

Stretch = tuple[int, int]

# Matching takes quadratic time. Past this many words, all between the common ends counts as changed.
_MOST_WORDS = 300


def changed_stretches(original: str, quoted: str) -> tuple[list[Stretch], list[Stretch]]:
    """The characters that only the original has, and those that only the quote has."""
    before, after = list(WORD.finditer(original)), list(WORD.finditer(quoted))
    for _ in range(2):
        same = _common_start(before, after)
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


def _common_start(before: list[re.Match[str]], after: list[re.Match[str]]) -> int:
    differing = (i for i, (old, new) in enumerate(zip(before, after, strict=False)) if old[0] != new[0])
    return next(differing, min(len(before), len(after)))


def _cover(words: list[re.Match[str]]) -> list[Stretch]:
    return [(words[0].start(), words[-1].end())] if words else []

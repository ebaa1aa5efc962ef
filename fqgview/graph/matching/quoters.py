"""Those who may have typed answers into a quote, and what they say about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from fqgview.graph.matching.traced import TracedLine
from fqgview.mail.message import Person
from fqgview.mail.phrases import any_pattern, any_phrase

_ANNOUNCEMENT = re.compile(any_pattern("announcements"))
_INLINE_CUE = re.compile(any_phrase("inline_cues"))
_SYMBOL = re.compile(r"""(?<=[ "'“(])(?:[*#+~=]{2,5}|[*#])(?=[\s"'”).,]|$)""")
_ANNOUNCING_LINES = 6
ENDS_SENTENCE = re.compile(r"[.?!:。？！][)\"”*]*\s*$")
QUESTION_MARKS = ("?", "？", "؟")


@dataclass(frozen=True)
class Quoter:
    """Somebody who quotes the voice, directly or not, and so may have typed into it."""

    voice: int
    person: Person | None
    said: Sequence[TracedLine]  # What they wrote outside the quote.

    @property
    def opening(self) -> str:
        return "\n".join(line.text[:500] for line in self.said[:_ANNOUNCING_LINES]).lower()

    @property
    def announces_answers(self) -> bool:
        """As in "My comments are below in red"."""
        return _is_announcement(self.opening)

    @property
    def announced_symbol(self) -> str:
        """As in "My answers are prefixed with ***". Empty if there is none."""
        found = _SYMBOL.search(self.opening)
        return found[0] if found and self.announces_answers else ""

    @property
    def hints_at_answers(self) -> bool:
        """As in "See below", or by saying nothing outside the quote."""
        return not self.said or bool(_INLINE_CUE.search(self.opening)) or self.announces_answers


@lru_cache(maxsize=256)  # Asked for each voice that the text quotes.
def _is_announcement(text: str) -> bool:
    return bool(_ANNOUNCEMENT.search(text.replace("\n", " "))) or any(
        map(_ANNOUNCEMENT.match, text.split("\n"))
    )


# For each word of a line, the voice that typed it into the quote.
Owners = dict[TracedLine, list[int | None]]

"""Restores the line breaks around an introduction, which the plain text of some phones and webmail lacks.

See you there.   On Monday, 3 March 2025, 09:00, Bo Ek <bo@example.org> wrote:
-------- Original message --------From: Bo Ek Date: 03/03/2025 09:00 Subject: Plans Shall we meet?
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from fqgview.mail.dates import TIME
from fqgview.mail.phrases import any_phrase, phrases
from fqgview.mail.subjects import subject_key
from fqgview.quoting.headers.fields import run_on_fields
from fqgview.quoting.lines import Line

_OPENERS = "|".join(re.escape(opener.capitalize()) for opener in phrases("openers"))
_ATTRIBUTION = re.compile(
    rf"(?:[^\W\dA-Z]{{2}}[.?!] *+|\S  ++)(?=(?:{_OPENERS}) \D{{0,20}}\d[^@]{{5,150}}@.{{3,150}}:$)"
)
_TITLE = re.compile(rf"[^-\s] *+(?=-{{4,10}} ?{any_phrase('rules', 'forward_rules')} ?-{{4}})", re.IGNORECASE)
_TOKEN = re.compile(r"\S+")
_SHORTEST = 60  # Characters.
_LONGEST_ATTRIBUTION = 400
_LONGEST_SUBJECT = 40  # Words.


def part_run_ons(lines: list[Line], subject: str) -> list[Line]:
    """The lines, with any introduction on one of its own. `subject` shows where a quoted subject ends."""
    parted: list[Line] = []
    for line in lines:
        if len(line.text) > _SHORTEST and ":" in line.text and (cuts := list(_cuts(line.text, subject))):
            parted += _parts(line, cuts)
        else:
            parted.append(line)
    return parted


def _cuts(text: str, subject: str) -> Iterator[int]:
    if "----" in text and TIME.search(text):
        if title := _TITLE.search(text):
            yield title.end()
        if end := _end_of_subject(text, title.end() if title else 0, subject):
            yield end
    elif (
        text[-1] == ":"
        and "@" in text
        and (found := _ATTRIBUTION.search(text, max(0, len(text) - _LONGEST_ATTRIBUTION)))
    ):
        yield found.end()


def _end_of_subject(text: str, start: int, subject: str) -> int:
    """Where the quoted message begins after a header on one line, or 0 if it does not."""
    fields = run_on_fields(text[start:])
    if not ({"from", "subject"} <= fields.keys() and (key := subject_key(subject))):
        return 0
    first = text.rfind(fields["subject"])
    tokens = pairwise(_TOKEN.finditer(text, first))
    for _, (last, following) in zip(range(_LONGEST_SUBJECT), tokens, strict=False):
        if subject_key(text[first : last.end()]) == key:
            return following.start()
    return 0


def _parts(line: Line, cuts: list[int]) -> Iterator[Line]:
    first = line.text[: cuts[0]].rstrip()
    yield Line(line.raw[: line.text_start - line.start] + first, first, line.level, line.start)
    for start, end in pairwise([*cuts, len(line.text)]):
        text = line.text[start:end].rstrip()
        yield Line(text, text, line.level, line.text_start + start, continues=True)

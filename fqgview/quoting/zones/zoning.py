"""Gives each line of one voice its zone."""

from collections.abc import Sequence
from itertools import groupby

from fqgview.quoting.headers.memos import label_memo_header
from fqgview.quoting.lines import AnyLine, Line, Voice
from fqgview.quoting.voices import Body
from fqgview.quoting.zones.closings import label_closing
from fqgview.quoting.zones.code import label_code
from fqgview.quoting.zones.disclaimers import label_disclaimers, label_short_disclaimers
from fqgview.quoting.zones.footers import label_footers
from fqgview.quoting.zones.greetings import is_greeting
from fqgview.quoting.zones.model import SAID, Zone
from fqgview.quoting.zones.notices import label_armour, label_notices

INTRODUCTIONS = frozenset({Zone.ATTRIBUTION, Zone.HEADERS})


def stretches(body: Body[AnyLine]) -> dict[int, list[list[AnyLine]]]:
    """For each voice, its runs of lines between quotes and introductions."""
    found: dict[int, list[list[AnyLine]]] = {}
    for (voice, introduces), run in groupby(
        body.lines, key=lambda line: (line.voice, line.zone in INTRODUCTIONS)
    ):
        lines = list(run)
        if not introduces and any(line.text for line in lines):
            found.setdefault(voice, []).append(lines)
    return found


def label_zones(runs: Sequence[Sequence[Line]], voice: Voice) -> None:
    author = voice.origin.author if voice.origin else None
    label_armour([line for run in runs for line in run])
    has_spoken = False
    for run in map(list, runs):
        label_notices(run)
        label_disclaimers(run)
        label_code(run)
        label_footers(run, has_spoken)
        if not has_spoken:
            label_memo_header(run, is_quoted=voice.depth > 0)
            _label_greeting(run, is_all=len(runs) == 1)
        label_closing(run, author, has_spoken)
        label_short_disclaimers(run)
        has_spoken |= any(line.text and line.zone in SAID for line in run)


def _label_greeting(lines: list[Line], is_all: bool) -> None:
    said = [number for number, line in enumerate(lines) if line.text and line.zone in SAID]
    # "Hello" with nothing after it is the message.
    for number in said[: min(2, len(said) - is_all)]:
        gap = number + 1 == len(lines) or not lines[number + 1].text
        if not is_greeting(lines[number].text, gap):
            break
        lines[number].zone = Zone.GREETING

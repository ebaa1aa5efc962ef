"""Gives each line of one voice its zone."""

from collections.abc import Sequence
from itertools import groupby

from fqgview.mail.people import name_words
from fqgview.quoting.headers.fields import label_memo_header
from fqgview.quoting.lines import INTRODUCTIONS, SAID, AnyLine, Line, Voice, Zone
from fqgview.quoting.voices import Body
from fqgview.quoting.zones.boilerplate import (
    label_banners,
    label_disclaimers,
    label_footers,
    label_short_disclaimers,
)
from fqgview.quoting.zones.closings import label_closing
from fqgview.quoting.zones.code import label_code
from fqgview.quoting.zones.greetings import begins_with_greeting, is_greeting, is_name
from fqgview.quoting.zones.patches import label_patches
from fqgview.quoting.zones.software import label_armour, label_software
from fqgview.text.words import words


def stretches(body: Body[AnyLine]) -> dict[int, list[list[AnyLine]]]:
    """For each voice, its runs of lines between quotes and introductions."""
    found: dict[int, list[list[AnyLine]]] = {}
    for voice, run in groupby(
        body.lines, key=lambda line: None if line.zone in INTRODUCTIONS else line.voice
    ):
        lines = list(run)
        if voice is not None and any(line.text for line in lines):
            found.setdefault(voice, []).append(lines)
    return found


def label_zones(runs: Sequence[Sequence[Line]], voice: Voice) -> None:
    """Label the runs of one voice. The surest rules come first, and later ones judge what is left."""
    author = voice.origin.author if voice.origin else None
    label_armour([line for run in runs for line in run])
    has_spoken = False
    for run in map(list, runs):
        label_patches(run)
        label_disclaimers(run)
        label_software(run, has_spoken)
        if not has_spoken:
            label_banners(run)
        label_code(run)
        label_footers(run, has_spoken)
        if not has_spoken:
            label_memo_header(run, is_quoted=voice.depth > 0)
        _label_greeting(run, voice, has_spoken, is_all=len(runs) == 1)
        label_closing(run, author, has_spoken)
        label_short_disclaimers(run)
        has_spoken |= any(line.text and line.zone in SAID for line in run)


def _label_greeting(lines: list[Line], voice: Voice, has_spoken: bool, is_all: bool) -> None:
    said = [number for number, line in enumerate(lines) if line.text and line.zone in SAID]
    # "Hello" with nothing after it is the message.
    for number in said[: min(2, len(said) - is_all)]:
        gap = number + 1 == len(lines) or not lines[number + 1].text
        text = lines[number].text
        if has_spoken:  # Below a quote, "Bo," may begin a sentence, but "Hi Bo," is still a greeting.
            if not (begins_with_greeting(text) and is_greeting(text, gap) and number != said[-1]):
                break
        elif not (is_greeting(text, gap) or (number != said[-1] and _names_recipient(text, voice))):
            break
        lines[number].zone = Zone.GREETING


def _names_recipient(text: str, voice: Voice) -> bool:
    recipients = voice.origin.to[:20] if voice.origin else ()
    return is_name(text.rstrip("!-– "), 2) and any(
        set(words(text)) <= name_words(person) for person in recipients
    )

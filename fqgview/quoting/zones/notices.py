"""Finds the lines that software leaves in a body: PGP armour, stubs of attachments, "Sent from my phone"."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache

from fqgview.mail.message import BodySpan, SpanKind
from fqgview.quoting.lines import Line, Zone, label
from fqgview.quoting.patterns import any_pattern
from fqgview.quoting.zones.shapes import FULL_LINE, reads_as_prose
from fqgview.text.archive_quirks import SCRUBBED_FIELD, SCRUBBED_START, without_lost_indent
from fqgview.text.words import words

# These two are for text in lower case, which is much faster than ignoring case.
_NOTICE = re.compile(any_pattern("notices"))
_DEVICE = re.compile(rf"[\s*_(-]{{0,8}}{any_pattern('device_lines')}")
_RUNS_ON = re.compile(r"(?i) (?:but|because|(?:and|so) (?:it|they)|they|it|this|that|which|yesterday|last)\b")
_ARMOUR = re.compile(r"(?:- ){0,9}-----(BEGIN|END) PGP ([A-Z ]{1,20})-----")
_ARMOUR_LINE = re.compile(r"[A-Za-z0-9+/=]*$|(?:Version|Comment|Hash|Charset|MessageID): ")
_OUTLOOK_REACTION = re.compile(r"\[[a-z]{3,12}\]\s+[^\W\d_a-z].{5,120}:")
_REACTED = re.compile(any_pattern("reactions"), re.IGNORECASE)
_LINK = re.compile(r"[<\[] ?https?://\S+ ?[>\]]|https?://\S+")
_LONGEST_REACTION = 16  # Words.
_LINES_OF_PREVIEW = 3
_LONGEST_NOTICE = 1000
_LONGEST_DEVICE_LINE = 200


def label_armour(lines: list[Line]) -> None:
    """Also takes the escapes off the lines of signed text."""
    state = ""
    for line in lines:
        if line.text.startswith("-") and (match := _ARMOUR.match(line.text)):
            line.zone, state = Zone.ARMOUR, match[2] if match[1] == "BEGIN" else ""
        elif state == "SIGNED MESSAGE":
            if line.text.startswith("Hash: "):
                line.zone = Zone.ARMOUR
            # From the raw line, since a voice may be zoned twice.
            if line.text.startswith("- ") and not line.raw.rstrip().endswith(f"- {line.text}"):
                line.text = line.text[2:]
        elif state and _ARMOUR_LINE.match(line.text):
            line.zone = Zone.ARMOUR
        else:
            state = ""


@lru_cache(maxsize=4096)  # Signatures and quoted lines come again and again.
def is_notice(text: str) -> bool:
    return bool(_NOTICE.fullmatch(text.lower()))


def label_notices(lines: list[Line]) -> None:
    """Label the lines that match a `notices` or `device_lines` pattern, and the stubs of attachments."""
    _label_reaction([line for line in lines[:6] if line.text])
    in_stub = False
    for number, line in enumerate(lines):
        text = without_lost_indent(line.text)
        if (
            not text
            or len(text) > _LONGEST_NOTICE
            or (number and _is_mid_sentence(lines[number - 1].text, text))
        ):
            in_stub = False
            continue
        in_stub = bool(SCRUBBED_START.match(text) or (in_stub and SCRUBBED_FIELD.match(text)))
        if in_stub or is_notice(text):
            line.zone = Zone.NOTICE
        elif (
            len(text) < _LONGEST_DEVICE_LINE and _DEVICE.fullmatch(text.lower()) and not _RUNS_ON.search(text)
        ):
            below = lines[number + 1].text if number + 1 < len(lines) else ""
            if not (len(text) > FULL_LINE and below[:1].islower() and reads_as_prose(below)):
                line.zone = Zone.SIGNATURE


def label_link_previews(lines: list[Line], spans: Sequence[BodySpan]) -> None:
    """A preview has a title, a description and a host. One with more lines has been typed into."""
    for span in spans:
        if span.kind is SpanKind.LINK_PREVIEW and span.end - span.start <= _LONGEST_NOTICE:
            first = bisect_right(lines, span.start, key=lambda line: line.start) - 1
            end = bisect_left(lines, span.end, key=lambda line: line.start)
            worded = [line for line in lines[first:end] if line.text]
            label(worded if len(worded) <= _LINES_OF_PREVIEW else [], Zone.NOTICE)


def _is_mid_sentence(above: str, text: str) -> bool:
    return text[0].islower() and min(len(above), len(text)) > FULL_LINE and above[-1].isalpha()


def _label_reaction(opening: list[Line]) -> None:
    """In any language, Outlook writes "[like] Bo Ek …:", and Gmail names itself below the emoji."""
    texts = [_LINK.sub("", line.text[:_LONGEST_NOTICE]).strip() for line in opening]
    if not texts or len(words(" ".join(texts))) > _LONGEST_REACTION:
        return
    if len(texts) <= 2 and texts[0].endswith(":"):
        if _OUTLOOK_REACTION.fullmatch(texts[0]) or _REACTED.search(texts[0]):
            opening[0].zone = Zone.NOTICE
    elif len(texts) > 1 and "Gmail" in texts[1] and not (words(texts[0]) or texts[0].isascii()):
        label(opening[1:], Zone.NOTICE)

"""Finds the lines that software leaves in a body: PGP armour, stubs of attachments, "Sent from my phone"."""

import re

from fqgview.mail.phrases import any_pattern
from fqgview.quoting.lines import Line
from fqgview.quoting.zones.model import Zone
from fqgview.quoting.zones.shapes import reads_as_prose
from fqgview.text.archive_quirks import SCRUBBED_FIELD, SCRUBBED_START, without_lost_indent

# These two are for text in lower case, which is much faster than ignoring case.
_NOTICE = re.compile(any_pattern("notices"))
_DEVICE = re.compile(rf"[\s*_(-]{{0,8}}{any_pattern('device_lines')}")
_RUNS_ON = re.compile(r"(?i) (?:but|because|(?:and|so) (?:it|they)|they|it|this|that|which|yesterday|last)\b")
_ARMOUR = re.compile(r"(?:- ){0,9}-----(BEGIN|END) PGP ([A-Z ]{1,20})-----")
_ARMOUR_LINE = re.compile(r"[A-Za-z0-9+/=]*$|(?:Version|Comment|Hash|Charset|MessageID): ")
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


def label_notices(lines: list[Line]) -> None:
    in_stub = False
    for number, line in enumerate(lines):
        text = without_lost_indent(line.text)
        if not text or len(text) > _LONGEST_NOTICE:
            in_stub = False
            continue
        in_stub = bool(SCRUBBED_START.match(text) or (in_stub and SCRUBBED_FIELD.match(text)))
        if in_stub or _NOTICE.fullmatch(text.lower()):
            line.zone = Zone.NOTICE
        elif (
            len(text) < _LONGEST_DEVICE_LINE and _DEVICE.fullmatch(text.lower()) and not _RUNS_ON.search(text)
        ):
            below = lines[number + 1].text if number + 1 < len(lines) else ""
            if not (len(text) > 55 and below[:1].islower() and reads_as_prose(below)):
                line.zone = Zone.SIGNATURE

"""Finds what git and diff write: diffs, their statistics, shortlogs and trailers."""

import re
from collections.abc import Iterable
from itertools import islice, takewhile, zip_longest

from fqgview.quoting.lines import Line, Zone, paragraphs

_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,6}))? \+\d+(?:,(\d{1,6}))? @@")
_DIFF_START = re.compile(
    r"diff -|Index: \S+$|@@ -\d|--- \S+/\S|\+\+\+ \S|\*\*\* \S+\t| \S+ +\| +\d+ [-+]*$"
    r"|\+\t|[-+] \*(?: |/|$)"  # The middle of a hunk, as a review quotes it.
)
_INDENTED_DIFF = re.compile(r"\s+(?=diff --git |@@ -\d)")
_ADDED_TEXT = re.compile(r"\+[A-Za-z_.#{}]")
_DIFF_LINE = re.compile(
    r"[-+ \t!\\]|@@|index \w+\.\.|={20}|\*\*\*|(?:new|old|deleted) (?:file )?mode |rename |similarity "
)
_SHORTLOG_HEAD = re.compile(r"\S.{0,80} \(\d{1,4}\):")
# "Acked-by: Ada", perhaps after the tag of an inline answer.
_CREDIT = re.compile(r"\s*(?:\[[^\]]{1,30}\]:? ?|\w{1,15}[:>] )?[A-Z][a-z]+(?:-[A-Za-z]+){0,2}-[Bb]y: \S")
_HASH = re.compile(r"\s*(?:Fixes|base-commit|[Cc]hange-[Ii]d|prerequisite-[a-z-]+): I?[0-9a-f]{7}")
_TRAILER = re.compile(r"\s*(?:[A-Z][A-Za-z-]{1,30}: ?\S|\[.*\]$|---$)")


def label_patches(lines: list[Line]) -> None:
    """These lines are certain: no later rule takes them for a signature or for anything else."""
    _label_diffs(lines)
    for number, line in enumerate(lines):
        # The cover letter of a series lists the subjects, indented, under "Ada Renner (3):".
        if line.text.endswith("):") and _SHORTLOG_HEAD.fullmatch(line.text):
            subjects = list(takewhile(_is_in_shortlog, islice(lines, number + 1, None)))
            _settle([line, *subjects] if subjects and subjects[0].text.startswith("  ") else [], Zone.CODE)
    for paragraph in paragraphs(lines):
        _label_trailers([line for line in paragraph if not line.is_certain and ": " in line.text], paragraph)


def _is_in_shortlog(line: Line) -> bool:
    """A mailer may have wrapped a subject. The next author's heading starts a list of its own."""
    return bool(line.text) and not _SHORTLOG_HEAD.fullmatch(line.text)


def _label_diffs(lines: list[Line]) -> None:
    """A hunk's head says how long it is. Until its end, a diff goes on over blank and damaged lines."""
    inside, left, indent = False, 0, ""
    for line, below in zip_longest(lines, lines[1:]):
        if not inside:
            indent = found[0] if (found := _INDENTED_DIFF.match(line.text)) else ""
        if not (text := line.text.removeprefix(indent)):
            inside &= left > 0
        elif not inside:
            adds_text = _ADDED_TEXT.match(text) and below and below.text.startswith("+")
            inside = bool(adds_text or _DIFF_START.match(text))
        elif not (_DIFF_LINE.match(text) or _DIFF_START.match(text)):
            inside = left > 0 and below is not None and below.text.startswith(("+", "-\t", " ", "\t", "@@"))
        inside &= text != "--"
        if hunk := inside and _HUNK.match(text):
            left = sum(int(count or 1) for count in hunk.groups())
        else:
            left = (left - (1 if text.startswith(("+", "-")) else 2)) * inside
        if inside and text:
            _settle([line], Zone.CODE)


def _label_trailers(labelled: list[Line], paragraph: list[Line]) -> None:
    """The trailers of a commit are its record. Elsewhere, "Tested-by: Ada" is what a reviewer says."""
    credits = [line for line in labelled if _CREDIT.match(line.text)]
    _settle((line for line in labelled if _HASH.match(line.text)), Zone.CODE)
    if any("signed-off-by:" in line.text.lower() for line in credits):
        _settle(
            (line for line in paragraph if _TRAILER.match(line.text) or _CREDIT.match(line.text)), Zone.CODE
        )
    else:
        _settle(credits, Zone.PROSE)


def _settle(lines: Iterable[Line], zone: Zone) -> None:
    for line in lines:
        line.zone, line.is_certain = zone, True

"""Recognises a diff in a block of code, and marks its lines."""

import re

from fqgview.present.formatted.blocks import CodeBlock
from fqgview.present.formatted.text import FormattedText
from fqgview.present.pages.inks import Ink, Inked

_START = re.compile(r"^(?:diff -|Index: \S+$|@@ -\d|--- \S.*\n\+\+\+ \S)", re.MULTILINE)
_LINE = re.compile(
    r"^(?:(?P<heading>(?:diff -|index \w+\.\.|Index: |@@ |--- \S.*\n\+\+\+ \S).*)"
    r"|(?P<added>\+.*)|(?P<removed>-.*))",
    re.MULTILINE,
)
_INKS = {"heading": Ink.DIFF_HEADING, "added": Ink.DIFF_ADDED, "removed": Ink.DIFF_REMOVED}
_NOT_IN_A_HUNK = re.compile(r"^(?:[^-+\s]|\+[-=]{3}|\+\+ |-- |--?\w+[ =].*\n--?\w)", re.MULTILINE)


def code_block(text: FormattedText) -> CodeBlock:
    if start := _START.search(text.text):
        lines = list(_LINE.finditer(text.text, start.start()))
    else:  # A piece of a hunk, as a review quotes or suggests it.
        lines = [] if _NOT_IN_A_HUNK.search(text.text) else list(_LINE.finditer(text.text))
        if len(lines) < 2 or not any(line["added"] for line in lines):
            return CodeBlock(text)
    inks = (Inked(*line.span(), _INKS[line.lastgroup or ""]) for line in lines)
    return CodeBlock(text._replace(inks=(*text.inks, *inks)), is_diff=True)

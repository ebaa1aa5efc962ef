"""Finds code, logs, diffs and tables, which keep their layout."""

import re
from enum import IntEnum
from itertools import pairwise

from fqgview.quoting.lines import Line, label, paragraphs
from fqgview.quoting.zones.model import Zone
from fqgview.quoting.zones.shapes import BULLET, is_plain_word, is_rule
from fqgview.text.words import CJK


class _Look(IntEnum):
    PROSE = 0
    UNCLEAR = 1
    CODE_LIKE = 2
    CODE = 3


_LOG = re.compile(
    r"""\s{0,80}(?:
        (?:\$|>>>|\#>|\#\#|>)\ \S | \[\[\d+\]\] | \[,\d+\]
      | \[\ {0,3}\d+(?:,\d*|\.\d+)?\]\ (?!\ ?<?https?:|[A-Z]\w+,?\ \w+\ \w)
      | \*{1,3}\ (?:checking|using|installing|building|testing|preparing|DONE)\b
      | (?:Error|Warning|ERROR|WARNING|FATAL|NOTE)(?:\ in\ .{1,200}|\ messages?)?\ ?:(?:\ [^A-Z]|$)
      | Traceback\ \( | File\ ".{1,200}",\ line\ \d | at\ [\w.$<>]{3,200}\( | Caused\ by:\ \w+\.
      | [\w./\\-]{1,200}\.\w{1,4}:\d+[:,] | \#\d+\ +0x | ==\d+== | \[(?:INFO|ERROR|WARN\w*|DEBUG)\]
      | \[?\d{4}-\d\d-\d\d[\ T]\d\d:\d\d:\d\d | \w{3}\ [\ \d]\d\ \d\d:\d\d:\d\d\s
      | \#\s?(?:include|define|ifn?def|endif)\b | /\*(?:\*?\ |\*?$) | \*/ | //\ | \#'
      | (?:gcc|g\+\+|clang|gfortran|cc)\b.{0,80}\ -[IDOcoLl] | make(?:\[\d\])?:\s
      | </?[a-zA-Z][\w-]*(?:\ [\w:-]+=.*)?/?>(?:.*>)?$
      | (?:Signed-off|Acked|Reviewed|Tested|Reported|Co-authored)-by: | C[Cc]:\ .{1,80}<\S+@
    )""",
    re.VERBOSE,
)
_STATEMENT = re.compile(
    r"""<- | [{}]$ | \);$ | ^\s{0,80}(?:
        [\w.:$@]{1,80}\(.*[),]$ | [)}\]]+[,;]?$ | [\w.$\[\]]{1,80}\ ?[-+:]?=\ ?\S | (?:if|for|while)\ ?\(
      | import\ [\w.]+;?$ | from\ [\w.]+\ import\s | def\ \w+\( | class\ \w+[:(] | return\b.*;$
    )""",
    re.VERBOSE,
)
_COMPLAINT = re.compile(r"(?:Error|Warning):")
_COLUMN_GAP = re.compile(r"[^\s.?!:,](?:\t| {2,80}| \| )(?=\S)")
_LINK = re.compile(r"[<(\[]?(?:https?://|www\.|ftp://)")
_NUMBER = re.compile(r"[($€£]?\d[\d,.:/%-]*\w{0,2}[),.;]?")
_CJK_TEXT = re.compile(f"[{CJK}]{{4}}")
_DIFF_START = re.compile(r"diff -|Index: \S+$|@@ -\d|--- \S+/\S|\+\+\+ \S|\*\*\* \S+\t| \S+ +\| +\d+ [-+]*$")
_DIFF_LINE = re.compile(
    r"[-+ \t!\\]|@@|diff -|index \w+\.\.|Index: |={20}|\*\*\*"
    r"|(?:new|old|deleted) (?:file )?mode |rename |similarity "
)
_LONGEST_JUDGED = 500


def looks_like_code(text: str) -> bool:
    return _look(text) >= _Look.CODE_LIKE


def label_code(lines: list[Line]) -> None:
    _label_fenced(lines)
    _label_diffs(lines)
    for paragraph in paragraphs(lines):
        if any(line.zone is Zone.PROSE for line in paragraph):
            _label_complaint(paragraph)
            _label_paragraph([line for line in paragraph if line.zone in (Zone.PROSE, Zone.CODE)])


def _label_fenced(lines: list[Line]) -> None:
    fences = [number for number, line in enumerate(lines) if line.text.lstrip().startswith("```")]
    fences = [number for number in fences if lines[number].text.count("```") == 1]
    for start, end in zip(fences[::2], fences[1::2], strict=False):
        label(lines[start : end + 1], Zone.CODE)


def _label_diffs(lines: list[Line]) -> None:
    inside = follows_gap = False
    for line in lines:
        if line.text:
            ends = line.text == "--" or (follows_gap and is_rule(line.text))
            inside = not ends and bool((_DIFF_LINE if inside else _DIFF_START).match(line.text))
            if inside and line.zone is Zone.PROSE:
                line.zone = Zone.CODE
        follows_gap = not line.text


def _look(text: str) -> _Look:
    text = text[:_LONGEST_JUDGED]
    if _LOG.match(text):
        return _Look.CODE
    tokens = [token for token in text.split() if not _LINK.match(token)][bool(BULLET.match(text)) :]
    if not tokens or is_rule(text):
        return _Look.UNCLEAR
    plain = sum(map(is_plain_word, tokens))
    if (
        plain >= 5 and 3 * plain >= 2 * len(tokens) and "\t" not in text.strip() and "   " not in text.strip()
    ) or (not text.isascii() and _CJK_TEXT.search(text) and "\t" not in text):
        return _Look.PROSE
    if _STATEMENT.search(text) and (plain <= 3 or 2 * plain < len(tokens)) and not BULLET.match(text):
        return _Look.CODE
    if len(_COLUMN_GAP.findall(text)) >= 2 and not (plain > 8 and "   " not in text.strip()):
        return _Look.CODE_LIKE
    if plain >= 4 or (plain and text.endswith((".", "?", "!"))):
        return _Look.PROSE
    symbols = len(tokens) - plain - sum(bool(_NUMBER.fullmatch(token)) for token in tokens)
    return _Look.CODE_LIKE if 2 * symbols > len(tokens) and len(text) > 8 else _Look.UNCLEAR


def _label_complaint(lines: list[Line]) -> None:
    """What a console prints under a prompt can be a whole sentence, wrapped by the mail client."""
    for number, (above, line) in enumerate(pairwise(lines), 1):
        if above.zone is Zone.CODE and above.text.startswith(">") and _COMPLAINT.match(line.text):
            is_wrapped = len(line.text) > 55 and not line.text.endswith(".")
            label(lines[number : number + 1 + is_wrapped], Zone.CODE)


def _label_paragraph(lines: list[Line]) -> None:
    looks = [_Look.CODE if line.zone is Zone.CODE else _look(line.text) for line in lines]
    if _Look.CODE not in looks and looks.count(_Look.CODE_LIKE) < 2:
        return
    coded = [number for number, look in enumerate(looks) if look >= _Look.CODE_LIKE]
    start, end = coded[0], coded[-1] + 1
    if all(_inside_sentence(lines, looks, number) for number in coded):
        return
    while start and looks[start - 1] is _Look.UNCLEAR and not lines[start - 1].text.endswith((":", ",")):
        start -= 1
    while end < len(lines) and (looks[end] is _Look.UNCLEAR or lines[end].text[:1].isspace()):
        end += 1
    for number in range(start, end):
        # Programs print words too, but their output is indented or outnumbered.
        is_remark = looks[number] is _Look.PROSE and not lines[number].text.startswith((" ", "\t", "#"))
        if not is_remark or 3 * len(coded) >= 2 * (end - start):
            lines[number].zone = Zone.CODE


def _inside_sentence(lines: list[Line], looks: list[_Look], number: int) -> bool:
    """Whether a line of wrapped prose only happens to be full of symbols."""
    if lines[number].zone is Zone.CODE or lines[number].text[0].isspace():
        return False
    above = lines[number - 1].text if number and looks[number - 1] is _Look.PROSE else ""
    runs_on = number + 1 < len(lines) and looks[number + 1] is _Look.PROSE and len(lines[number].text) > 55
    return (len(above) > 55 and not above.endswith(":")) or (runs_on and not _LOG.match(lines[number].text))

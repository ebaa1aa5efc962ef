"""Finds the posts of a mailing list's digest (RFC 1153), which stand side by side and quote nobody."""

import re
from collections.abc import Iterator
from itertools import takewhile

from fqgview.mail.message import ATTACHED_TITLE
from fqgview.mail.phrases import any_pattern
from fqgview.quoting.headers.fields import field, field_kind, origin_of, read_fields
from fqgview.quoting.lines import Introduction, Line, Relation, Zone, label, paragraphs
from fqgview.quoting.zones.shapes import FIRST_PERSON

_STANDARD_RULES = ("-" * 70, "-" * 30)
_RULE = re.compile("-{20,80}")
_NUMBER = re.compile(r"[^\W\d]{2,20} ?: \d{1,3}")  # "Message: 2", in any language.
_COUNTED_RULE = re.compile(r"-{5,20} \d{1,3} \w{1,5} \d{1,3} -{5,20}")  # Google Groups.
_ABOUT_THE_LIST = re.compile(
    rf"{any_pattern('footer_cues')}|digest|in this issue|^\s+1\. |^\s+\S+@\S+$", re.IGNORECASE | re.MULTILINE
)
_FIRST_TOPIC = re.compile(r"\s+1\. .+\(.+")  # "   1. Plans (Bo Ek)"
_LONGEST_HEADER = 30  # Lines.
_LONGEST_MASTHEAD = 200
_LONGEST_TRAILER = 30


def find_digest_posts(lines: list[Line]) -> Iterator[Introduction]:
    """Also labels the masthead with its table of contents, and the trailer."""
    last: Introduction | None = None
    has_attached = False
    for number, line in enumerate(lines):
        if not line.text.startswith("-----") or line.zone is not Zone.PROSE:
            continue
        if line.text == ATTACHED_TITLE and number:
            if not has_attached and any(
                _FIRST_TOPIC.match(x.text) for x in lines[:number][-_LONGEST_MASTHEAD:]
            ):
                _label_masthead(lines, number - 1)  # Of a digest in MIME.
            has_attached = True
        elif _RULE.fullmatch(line.text) or _COUNTED_RULE.fullmatch(line.text):
            follows_post = last is not None and lines[last.start].level == line.level
            if post := _post(lines, number, follows_post):
                if not follows_post:
                    _label_masthead(lines, number)
                yield (last := post)
            elif follows_post and line.text in _STANDARD_RULES:
                _label_trailer(lines, number)


def _post(lines: list[Line], rule: int, follows_post: bool) -> Introduction | None:
    is_counted = not _RULE.fullmatch(lines[rule].text)
    start = rule + 1 + (not is_counted)
    if start >= len(lines) or (not is_counted and lines[rule + 1].text):
        return None
    header = list(takewhile(lambda line: line.text, lines[start : start + _LONGEST_HEADER]))
    is_numbered = bool(header and _NUMBER.fullmatch(header[0].text))
    first = next((i for i, line in enumerate(header[:2], start) if field(line.text)), None)
    if first is None:
        return None
    fields, _ = read_fields(lines, first)
    # Outlook's quotes can follow such a rule too, but they begin with the sender.
    is_usual = lines[rule].text in _STANDARD_RULES and (follows_post or field_kind(header[0].text) == "date")
    is_set_out = is_numbered or is_counted or is_usual
    if not (is_set_out and {"from", "date"} <= fields.keys()):
        return None
    return Introduction(rule, start + len(header), origin_of(fields), Relation.ENCLOSED)


def _label_masthead(lines: list[Line], end: int) -> None:
    """Somebody who answers a digest may have typed above it."""
    above = lines[max(0, end - _LONGEST_MASTHEAD) : end][::-1]
    level = list(takewhile(lambda line: line.level == lines[end].level or not line.text, above))[::-1]
    found = list(paragraphs(level))
    texts = ["\n".join(line.text for line in paragraph) for paragraph in found]
    about_list = (i for i, text in enumerate(texts) if _ABOUT_THE_LIST.search(text) and not field(text))
    start = next((i for i in about_list if not FIRST_PERSON.search(texts[i].partition("\n")[0])), len(found))
    start -= 0 < start < len(found) and texts[start - 1].endswith(":")
    label([line for paragraph in found[start:] for line in paragraph], Zone.NOTICE)


def _label_trailer(lines: list[Line], start: int) -> None:
    """It ends with "End of … Digest", underlined with stars."""
    rest = lines[start : start + _LONGEST_TRAILER]
    end = next((i for i, line in enumerate(rest) if line.text.startswith("*" * 10)), None)
    if end and not any(
        FIRST_PERSON.search(line.text) or field_kind(line.text) == "from" for line in rest[:end]
    ):
        label(rest[: end + 1], Zone.FOOTER)

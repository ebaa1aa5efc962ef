"""Finds the sign-off and the signature at the end of what somebody wrote."""

import re
from itertools import groupby

from fqgview.mail.message import Person
from fqgview.mail.phrases import any_phrase
from fqgview.quoting.lines import SAID, Line, Zone, label, paragraphs
from fqgview.quoting.zones.cards import (
    LONGEST_CARD_LINE,
    has_affiliation,
    has_contact,
    is_card,
    is_writers_card,
)
from fqgview.quoting.zones.code_lines import is_log_line
from fqgview.quoting.zones.greetings import is_name, is_name_of, is_sign_off
from fqgview.quoting.zones.shapes import FULL_LINE, POSTSCRIPT, is_rule, reads_as_prose
from fqgview.text.patterns import BULLET

_DELIMITER = re.compile(r"\s{0,3}(?:- )?--[?]?$")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")  # Foxmail dates a signature.
_SPEAKS = re.compile(rf"(?i)\b{any_phrase('personal_words')}\b")
_CITES = re.compile(r'["“”]|(?:--|—|~) ?[A-Z]')
_CITED_AUTHOR = re.compile(r"\s*(?:--|—|~) ?[A-Z]")
_MIDDLE_INITIAL = re.compile(r"(?<=\w) [A-Z]\.(?= )")
_LONGEST_SIGNATURE = 25  # Lines.


def label_closing(lines: list[Line], author: Person | None, has_spoken: bool) -> None:
    """`lines` run from one quote to the next; `has_spoken` says whether the writer said anything earlier."""
    in_closing = delimited = False
    above = ""
    found = [
        said
        for paragraph in paragraphs(lines)
        for _, part in groupby(paragraph, key=lambda line: line.is_certain)
        if (said := [line for line in part if line.zone in SAID])
    ]
    for number, paragraph in enumerate(found):
        following = found[number + 1] if number + 1 < len(found) else []
        if POSTSCRIPT.match(paragraph[0].text):
            in_closing = delimited = False
        if paragraph[0].is_certain:
            in_closing, delimited, has_spoken, above = False, False, True, ""
            continue
        is_near_end = len(found) - number <= 2 and all(line.zone is Zone.PROSE for line in following)
        if in_closing and _continues_closing(paragraph, author, delimited, delimited and is_near_end):
            label(_before_postscript(paragraph), Zone.SIGNATURE)
            delimited |= bool(_DELIMITER.match(paragraph[0].text) or is_rule(paragraph[-1].text))
        else:
            start = _closing_start(paragraph, following, author, has_spoken, above)
            # A message may be typed below the delimiter that its client put there.
            delimited = start is not None and bool(
                _DELIMITER.match(paragraph[start].text) and (has_spoken or start)
            )
            in_closing = start is not None and _label_from(paragraph[start:], delimited)
            has_spoken |= any(line.zone in SAID for line in paragraph)
        above = paragraph[-1].text


def _closing_start(
    paragraph: list[Line], following: list[Line], author: Person | None, has_spoken: bool, above: str
) -> int | None:
    """The line of a paragraph at which a sign-off or a signature begins, if any does."""
    for number in range(max(0, len(paragraph) - _LONGEST_SIGNATURE), len(paragraph)):
        line = paragraph[number]
        before = paragraph[number - 1].text if number else above
        if _DELIMITER.match(line.text) or (
            has_spoken and _dates_signature(paragraph[number:], following, author)
        ):
            return number
        if len(line.text) > LONGEST_CARD_LINE or (number and _ends_wrapped_sentence(before, line.text)):
            continue
        rest = _before_postscript(paragraph[number:])[1:]
        is_signed = is_name_of(line.text.strip(), author)
        if not (has_spoken or number or (is_signed and rest)):
            continue
        if line.zone is Zone.PROSE and is_sign_off(line.text, author):
            if not (rest and reads_as_prose(rest[0].text)):
                return number
        elif before.endswith(":") and not is_name(before[:-1]):
            return None
        elif (
            (
                is_signed
                and (not number or not BULLET.match(before) or not BULLET.match(line.text))
                and is_card(rest)
            )
            or (
                not rest
                and _is_bare_name(line, before)
                and (not following or _is_card_with_contact(following))
            )
            or (_may_start_card(line, before, number) and is_writers_card(paragraph[number:], author))
        ):
            return number
    return None


def _dates_signature(rest: list[Line], following: list[Line], author: Person | None) -> bool:
    if not _DATE.fullmatch(rest[0].text):
        return False
    below = [line.text.strip() for line in rest[1:] + following if not is_rule(line.text)]
    return len(below) == 1 and is_name_of(below[0], author)


def _ends_wrapped_sentence(before: str, text: str) -> bool:
    return len(before) > FULL_LINE and before[-1].isalpha() and text[0].isalpha() and text.endswith(".")


def _may_start_card(line: Line, before: str, number: int) -> bool:
    return not reads_as_prose(line.text) and (
        not number or is_rule(line.text) or before.endswith((".", "?", "!"))
    )


def _is_card_with_contact(lines: list[Line]) -> bool:
    return len(lines) > 1 and is_card(lines) and has_contact(lines)


def _label_from(lines: list[Line], delimited: bool) -> bool:
    """Label the closing that these lines begin with, and say whether it takes them all."""
    closing = _before_postscript(lines)
    if not delimited and not is_card(closing[1:]):
        closing = closing[: next(i for i, line in enumerate(closing) if i and reads_as_prose(line.text))]
    is_short = len(closing) <= 2 and not _DELIMITER.match(closing[0].text) and not has_contact(closing)
    label(closing, Zone.SIGN_OFF if is_short else Zone.SIGNATURE)
    return len(closing) == len(lines)


def _continues_closing(
    paragraph: list[Line], author: Person | None, delimited: bool, may_be_motto: bool
) -> bool:
    """Whether a paragraph below a closing is more of it: a card, a rule or a motto."""
    lines = _before_postscript(paragraph)
    is_listing = paragraph[0].zone is Zone.CODE and _listing_start(paragraph) is not None
    if is_listing or len(lines) > _LONGEST_SIGNATURE or lines[0].text.endswith(":"):
        return False
    if all(is_rule(line.text) or _DATE.fullmatch(line.text) for line in lines) or _DELIMITER.match(
        lines[0].text
    ):
        return True
    if len(lines) <= 6 and lines[0].text.startswith(('"', "“")) and _CITED_AUTHOR.match(lines[-1].text):
        return True
    if is_card(lines):
        if any(is_name_of(line.text.strip(), author) or is_sign_off(line.text, author) for line in lines[:3]):
            return True
        if has_contact(lines):
            return True
        is_named = is_name(lines[0].text, 4) and len(lines) <= 2
        return all(line.zone is Zone.PROSE for line in lines) and (
            delimited or is_named or has_affiliation(lines)
        )
    text = " ".join(line.text[:LONGEST_CARD_LINE] for line in lines)
    return may_be_motto and len(lines) <= 6 and bool(_CITES.search(text) or not _SPEAKS.search(text))


def _before_postscript(lines: list[Line]) -> list[Line]:
    """A closing ends at a postscript, or at a listing that was appended below it."""
    postscripts = (i for i, line in enumerate(lines) if i and POSTSCRIPT.match(line.text))
    return lines[: next(postscripts, _listing_start(lines) or None)]


def _listing_start(lines: list[Line]) -> int | None:
    """The first of several lines that only a program has. People decorate their cards with "##"."""
    coded = (i for i, line in enumerate(lines[:_LONGEST_SIGNATURE]) if line.zone is Zone.CODE)
    logged = [i for i in coded if is_log_line(lines[i].text) and "##" not in lines[i].text]
    return logged[0] if len(logged) > 2 else None


def _is_bare_name(line: Line, before: str) -> bool:
    if line.zone is not Zone.PROSE or not is_name(_MIDDLE_INITIAL.sub("", line.text), 2):
        return False
    if line.text.lstrip()[0] in "-~/":
        return not BULLET.match(before) and not (line.text.endswith(".") and BULLET.match(line.text))
    return before.endswith((".", "!", "?", ")")) and not (line.text.endswith(".") or BULLET.match(line.text))

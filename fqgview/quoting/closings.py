"""Finds the sign-off and the signature at the end of what somebody wrote."""

import re

from fqgview.mail.message import Person
from fqgview.mail.people import name_words
from fqgview.quoting.courtesies import is_name, is_name_of, is_sign_off
from fqgview.quoting.lines import Line, label, paragraphs
from fqgview.quoting.shapes import BULLET, is_rule, reads_as_prose
from fqgview.quoting.zones import SAID, Zone
from fqgview.text.words import words

_DELIMITER = re.compile(r"\s{0,3}(?:- )?--[?]?$")
_POSTSCRIPT = re.compile(r"\W{0,3}(?:p\.? ?p?\.?s\b|n\.?b\b|btw\b|\[\d\]|\(\d\))", re.IGNORECASE)
_CONTACT = re.compile(
    r"""\d{3}[-.\ )/]{1,2}\d{3}[-.\ ]\d{4} | \+\ ?\(?\d[\d\ ()./-]{7} | \b(?:tel|phone|fax|mobile|cell|ph|e-?mail|ext)\b\.?\ ?[:.(+\d]
      | \w@\w | \w\ at\ \w[\w-]{0,40}\.\w | \bx\ ?\d[-\d]{3} | \b[A-Z]{2},?\ +\d{5}\b""",
    re.IGNORECASE | re.VERBOSE,
)
_AFFILIATION = re.compile(
    r"""https?:// | www\. | \b(?:universit|institut|department|dept\b|school|college|professor|director|manager|engineer
      | president|counsel|specialist|analyst|assistant|corp\b|corporation|inc\b|ltd|llc|llp|gmbh|street|avenue|suite
      | ph\.?d|laborator|cent(?:er|re)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_SPEAKS = re.compile(r"(?i)\b(?:I|we|you|please)\b(?!.{0,300}(?:\"|--|—))")
_LONGEST_SIGNATURE_LINES = 25
_LONGEST_CARD_LINE = 200


def label_closing(lines: list[Line], author: Person | None, has_spoken: bool) -> None:
    """`lines` run from one quote to the next; `has_spoken` says whether the writer said anything earlier."""
    in_closing = delimited = False
    above = ""
    found = [kept for paragraph in paragraphs(lines) if (kept := [x for x in paragraph if x.zone in SAID])]
    for number, paragraph in enumerate(found):
        if _POSTSCRIPT.match(paragraph[0].text):
            in_closing = delimited = False
        if in_closing and _continues_closing(paragraph, author, delimited, above):
            label(_before_postscript(paragraph), Zone.SIGNATURE)
        else:
            is_last = number == len(found) - 1
            start, delimited = _closing_start(paragraph, author, has_spoken, above, is_last)
            in_closing = start is not None and _label_from(paragraph[start:], author, delimited)
            delimited &= has_spoken or bool(start)
            has_spoken |= any(line.zone in SAID for line in paragraph)
        above = paragraph[-1].text


def _closing_start(
    paragraph: list[Line], author: Person | None, has_spoken: bool, above: str, is_last: bool
) -> tuple[int | None, bool]:
    """Where a closing starts in the paragraph, and whether "-- " marks it."""
    for number in range(max(0, len(paragraph) - _LONGEST_SIGNATURE_LINES), len(paragraph)):
        line, rest = paragraph[number], paragraph[number + 1 :]
        before = paragraph[number - 1].text if number else above
        if _DELIMITER.match(line.text):
            return number, True
        is_signed = is_name_of(line.text.strip(), author)
        if not (has_spoken or number or (is_signed and rest)) or len(line.text) > _LONGEST_CARD_LINE:
            continue
        if (
            number
            and len(before) > 55
            and before[-1].isalpha()
            and line.text[0].isalpha()
            and line.text.endswith(".")
        ):
            continue  # The end of a wrapped sentence.
        if is_sign_off(line.text, author) and line.zone is Zone.PROSE:
            if not (rest and reads_as_prose(rest[0].text) and not _POSTSCRIPT.match(rest[0].text)):
                return number, False
        elif before.endswith(":"):
            return None, False
        elif (is_signed and not BULLET.match(before) and _is_card(_before_postscript(rest))) or (is_last and not rest and _is_bare_name(line, before)) or ((not number or is_rule(line.text)) and _is_unsigned_card(paragraph[number:], author, above)):
            return number, False
    return None, False


def _label_from(lines: list[Line], author: Person | None, delimited: bool) -> bool:
    """Label the closing that these lines begin with, and say whether it takes them all."""
    closing = _before_postscript(lines)
    if not delimited and not _is_card(closing[1:]):
        closing = closing[: next(i for i, line in enumerate(closing) if i and reads_as_prose(line.text))]
    is_short = (
        len(closing) <= 2 and not delimited and not _CONTACT.search(closing[-1].text[:_LONGEST_CARD_LINE])
    )
    label(closing, Zone.SIGN_OFF if is_short else Zone.SIGNATURE)
    return len(closing) == len(lines)


def _continues_closing(paragraph: list[Line], author: Person | None, delimited: bool, above: str) -> bool:
    lines = _before_postscript(paragraph)
    if len(lines) > _LONGEST_SIGNATURE_LINES or lines[0].text.endswith(":"):
        return False
    if all(is_rule(line.text) for line in lines) or any(_DELIMITER.match(line.text) for line in lines[:1]):
        return True
    text = " ".join(line.text[:_LONGEST_CARD_LINE] for line in lines)
    has_details = bool(_CONTACT.search(text) or _AFFILIATION.search(text))
    is_signed = any(
        is_name_of(line.text.strip(), author) or is_sign_off(line.text, author) for line in lines[:3]
    )
    if _is_card(lines):
        is_code = any(line.zone is Zone.CODE for line in lines) and not _CONTACT.search(text)
        is_named = is_name(lines[0].text, 4) and len(lines) <= 2
        return is_signed or (not is_code and (delimited or has_details or is_named))
    # A motto, under a delimiter or a rule.
    return delimited and (
        (len(lines) <= 4 and not _SPEAKS.search(text)) or (has_details and _DELIMITER.match(above) is not None)
    )


def _before_postscript(lines: list[Line]) -> list[Line]:
    return lines[: next((i for i, line in enumerate(lines) if i and _POSTSCRIPT.match(line.text)), None)]


def _is_card(lines: list[Line]) -> bool:
    """Whether the lines could be names, titles and addresses, with at most a motto among them."""
    prose = sum(reads_as_prose(line.text) for line in lines)
    return not prose or (
        3 * prose <= len(lines) and any(_CONTACT.search(line.text[:_LONGEST_CARD_LINE]) for line in lines)
    )


def _is_bare_name(line: Line, before: str) -> bool:
    is_dashed = line.text.lstrip()[0] in "-~/" and not BULLET.match(before)
    is_finished = before.endswith((".", "!", "?", ")"))
    return (
        line.zone is Zone.PROSE
        and not line.text.endswith(".")
        and is_name(line.text, 2)
        and (is_dashed or (is_finished and not BULLET.match(line.text)))
    )


def _is_unsigned_card(lines: list[Line], author: Person | None, above: str) -> bool:
    """Contact details are a signature if they are ruled off or are the writer's; others' are news."""
    text = " ".join(line.text[:_LONGEST_CARD_LINE] for line in lines)
    if len(lines) < 2 or not _CONTACT.search(text) or not _is_card(lines):
        return False
    if author is not None and name_words(author):
        if len(name_words(author).intersection(words(text))) >= min(2, len(name_words(author))):
            return lines[0].zone is Zone.PROSE or is_rule(lines[0].text) or bool(_AFFILIATION.search(text))
        if author.name:
            return False
    return bool(_AFFILIATION.search(text)) and any(is_name(line.text, 4) for line in lines[:2])

"""Compares the wording of a quote with its original."""

import re
import unicodedata
from difflib import SequenceMatcher

from fqgview.text.archive_quirks import LOST_LETTER, SPELLED_AT, UNDECODED_BYTE
from fqgview.text.patterns import BULLET, URL
from fqgview.text.words import words

# Gateways and archives rewrite links and addresses and leave escapes, which say nothing about wording.
_LINK = re.compile(
    r"<(?:https?|mailto|tel|file|cid):[^<>]{0,2000}>?|mailto:\S+|\[(?:cid|image):[^\]]{0,200}\]"
    rf"|{URL.pattern}"
    r"|(?-i:=[0-9A-F]{2})"
    r"|(?<![\w.+|@-])[\w.+|@-]{1,64}"
    rf"(?:@|{SPELLED_AT})"
    r"[\w|@-]{1,64}[.@][\w.|@-]{1,100}",
    re.IGNORECASE,
)
_SNIP = re.compile(r"[\[<(]\s?(?:\.{2,9}|…|snip+(?:ed)?|cut|sic)\s?[\]>)]|\.\.\.|…", re.IGNORECASE)
_NOT_WORDING = re.compile(f"{_LINK.pattern}|{_SNIP.pattern}", re.IGNORECASE)
_LIST_NUMBER = re.compile(rf"(?:^|(?<=[.?!] )){BULLET.pattern}")  # A client numbers a quoted list anew.
_SHORTEST_SILENT_SNIP = 5
_LONGEST_COMPARED = 400


def link_mask(text: str) -> list[bool]:
    """For each word, whether it is only part of a link, an address or a "[snip]"."""
    mask: list[bool] = []
    end = 0
    for match in _NOT_WORDING.finditer(text):
        mask += [False] * len(words(text[end : match.start()])) + [True] * len(words(match[0]))
        end = match.end()
    size = len(words(text))
    return (mask + [False] * size)[:size]


def similarity(one: list[str], other: list[str]) -> float:
    return SequenceMatcher(None, one[:_LONGEST_COMPARED], other[:_LONGEST_COMPARED], autojunk=False).ratio()


def differs(original: str, quoted: str) -> bool:
    """Whether the quote says something else. Snips, list numbers and damage in transit do not count."""
    if UNDECODED_BYTE.search(original + quoted):
        original, quoted = (
            UNDECODED_BYTE.sub(lambda m: chr(int(m[1], 16)), text) for text in (original, quoted)
        )
    was, now = (
        words(_NOT_WORDING.sub(" ", _LIST_NUMBER.sub("", text)))[:_LONGEST_COMPARED]
        for text in (original, quoted)
    )
    has_snip = len(_SNIP.findall(quoted)) > len(_SNIP.findall(original))
    has_link = bool(_LINK.search(original) or _LINK.search(quoted))
    for action, start, end, first, last in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        removed, added = "".join(was[start:end]), "".join(now[first:last])
        at_start, at_end = first == 0, last == len(now)
        if action == "equal" or _same_but_for_damage(removed, added, original + quoted):
            continue
        if action == "delete":
            if not (at_start or at_end or has_snip or end - start >= _SHORTEST_SILENT_SNIP):
                return True
        elif (at_start and removed.endswith(added)) or (at_end and removed.startswith(added)):
            continue  # Cut inside a word.
        elif not ((has_link and action == "insert") or (at_start and not removed and len(added) <= 2)):
            return True
    return False


def _same_but_for_damage(one: str, other: str, context: str) -> bool:
    if unicodedata.normalize("NFKC", one) == unicodedata.normalize("NFKC", other):
        return True
    is_damaged = LOST_LETTER.search(context)
    return bool(is_damaged) and one.encode("ascii", "ignore") == other.encode("ascii", "ignore")

"""Tells whether a reply announces that patches were applied, and which.

Mail does not say who may apply a patch, so that is judged by the words: a maintainer announces the deed,
while a tester goes on to say what happened, and others report it at second hand.
"""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from fqgview.analysis.patches.mails import SentPatch, own_text
from fqgview.graph.model import Sentence
from fqgview.mail.message import Message
from fqgview.mail.subjects import subject_key
from fqgview.paths import resource

_WORDS = tomllib.loads(resource("patches.toml").read_text("utf-8"))
_LONGEST_SENTENCE = 400


def _any(*keys: str) -> str:
    return rf"(?:{'|'.join(entry for key in keys for entry in _WORDS[key])})\b"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_NUMBER = r"(?<![\w./])(\d{1,3})(?:/\d{1,3})?(?![\w/]|\.\w)"
_BESIDE_VERB = (
    rf"{_any('adverbs', 'things', 'fillers', 'counts', 'places')}|{_NUMBER}"
    rf"|v\d+\b(?!\.\d)|[-–&,#()\[\]](?= ?\d|\W| ?and)|to(?= {_NUMBER})|\"[^\"]+\""
)
_VERB = _pattern(rf"\b{_any('applying', 'moving', 'withdrawing')}")
# What leads up to the verb: "Thanks, ", "Patches 1-3 ", "so I have now " or "This series was ".
_SUBJECT = _pattern(
    rf"(?:^|[,;:(!] ?| [-–—]+ |\bso |^(?P<doer>i|we)\b.* and )(?:(?P<writer>i|we)\b ?)?"
    rf"(?:(?:{_BESIDE_VERB}|(?P<passive>was|were|been|is|are)\b|ha(?:ve|s)\b|['’]ve\b) ?){{0,16}}$"
)
_OBJECT = _pattern(
    rf"(?: ?(?:{_BESIDE_VERB}|{_any('applying')})){{0,24}}(?= ?(?:$|[-–—.,!;:()]|{_any('sequels')}))"
)
_TREE = _pattern(
    rf"\b(?:to|in|into|on|onto|via|for|as|at)\b(?: \S+){{0,4}}?\W(?:{_any('trees')}|(?=\d*[a-f])[\da-f]{{8}})"
    r"|\bfor v?\d+\.\d|\bas r\d"
)
_OWN_BRANCH = _pattern(r"\b(?:my|here|branch)\b|://|:$|\b(?:to|at)$")
_OTHER_WORK = _pattern(r"\b(?:fix(?:es)?|them|they)\b")
_THANKS = _pattern(r"\bthank|\bthx\b")
_BY_A_BOT = _pattern(
    r"(?:the following (?:commit|patch)e?s? )?ha(?:s|ve) been (?:merged|applied|pushed) (?:in)?to "
    r"|commit-id: +\w{40}"
)
_NOT_MEANT = _pattern(rf"\b{_any('not_meant')}")
_NOT_FOR_GOOD = _pattern(rf"\b{_any('not_for_good')}")
_TRYING = _pattern(rf"\b{_any('trying')}")
_MOVING, _COMMITTING, _WITHDRAWING = (_pattern(_any(key)) for key in ("moving", "committing", "withdrawing"))

_WHOLE_SERIES = _pattern(r"\b(?:all|both|whole|entire|lot|\w*series|(?:patch)?set|patches|these|them)\b")
_UP_TO = _pattern(rf"\b(?:until|till|up to|as far as)(?: and including)? (?:here|this|(?:patch )?{_NUMBER})")
_EXCEPT, _SKIPPING = (_pattern(rf"\b{_any(key)}") for key in ("excepting", "skipping"))
_RANGE = _pattern(rf"{_NUMBER}(?: ?(?:[-–]|to|through|thru) ?(?:patch )?{_NUMBER})?")
_COUNT = rf"(?:(\d{{1,3}})|({_any('counts')}))"
_FROM_AN_END = _pattern(rf"\b(first|last)\b(?: {_COUNT})?")
_PLACE = _pattern(_any("places"))
_HOW_MANY = _pattern(rf"\b(?:all|these|the) {_COUNT}|{_COUNT} (?:patches|of)\b")
_VERSION = _pattern(r"\bv(\d+)\b(?!\.\d)")
# "[2/3] title", as b4 and Patchwork list commits, and the line below it.
_LISTED = re.compile(r"^[-* \t]*\[(?:[^\]\n]*[ ,])?(\d+)/(\d+)\] (.*)(?=\n?(.*))", re.MULTILINE)
_NO_COMMIT = _pattern(r"\(no (?:matching )?commit")


class _Claim(NamedTuple):
    """A sentence's word that something was applied, or was taken out again."""

    applies: bool
    about: str  # The words beside the verb, which say what.
    rest: str  # Those that follow.
    is_first_person: bool = False
    suits_the_author: bool = False  # It cannot be about a change to the author's own copy.


class Announcement(NamedTuple):
    """What a reply does to which patches of a version."""

    sentence: Sentence
    applies: bool
    numbers: Collection[int]


def says_applied(sentence: Sentence) -> bool:
    """Whether it announces that what its message answers was applied, whoever wrote it."""
    statement = _statement_in(sentence)
    return statement is not None and statement.applies


def announcements(
    reply: Message,
    sentences: Sequence[Sentence],
    patches: Mapping[int, SentPatch],
    answered: SentPatch,
    *,
    by_author: bool,
    by_tester: bool,
) -> Iterator[Announcement]:
    """Those in a reply under `answered`, which is one of a version's `patches` or its cover letter."""
    said = [(sentence, statement) for sentence in sentences if (statement := _statement_in(sentence))]
    if not said:
        return
    text = own_text(reply)
    listed = _listed(text, patches, answered)
    is_trying = by_tester or bool(_TRYING.search(text))
    for sentence, statement in said:
        if statement.applies and listed is not None:
            yield Announcement(sentence, True, listed)
        elif not statement.applies:
            yield Announcement(sentence, False, _named(statement, answered))
        elif _has_standing(statement, by_author, is_trying):
            numbers = _named(statement, answered)
            exceptions = (_EXCEPT.search(sentence.text), *(_SKIPPING.search(s.text) for s in sentences))
            for exception in filter(None, exceptions) if len(numbers) > 1 else ():
                numbers -= _left_out(exception.string[exception.end() :], answered) or numbers
            yield Announcement(sentence, True, numbers)


def _has_standing(statement: _Claim, by_author: bool, is_trying: bool) -> bool:
    if is_trying and (statement.is_first_person or not _TREE.search(statement.rest)):
        return False
    return statement.suits_the_author or not by_author


def _statement_in(sentence: Sentence) -> _Claim | None:
    text = sentence.text[:_LONGEST_SENTENCE]
    if _BY_A_BOT.match(text):
        return _Claim(True, "", "", suits_the_author=True)
    if sentence.kind == "prose" and not text.endswith("?") and (verb := _VERB.search(text)):
        before, after = text[: verb.start()], text[verb.end() :]
        subject, thing = _SUBJECT.search(before), _OBJECT.match(after)
        is_meant = not (_NOT_MEANT.search(before) or _NOT_FOR_GOOD.search(text))
        if subject and thing and is_meant:
            return _statement(subject, verb[0], thing, text)
    return None


def _statement(subject: re.Match[str], verb: str, thing: re.Match[str], text: str) -> _Claim | None:
    about, rest = f"{subject[0]} {thing[0]}", thing.string[thing.end() :]
    is_first_person = bool(subject["writer"] or subject["doer"])
    names_tree = bool(_TREE.search(thing.string)) or rest.strip(" :") == "to"  # The address follows.
    is_plain = names_tree or bool(_THANKS.search(text))
    if _WITHDRAWING.match(verb):
        return _Claim(False, about, rest)
    # "Yes, I pushed" may be about a whole tree.
    is_bare_push = is_first_person and verb.lower().startswith("pushed") and not thing[0].strip(" ,")
    if (_MOVING.fullmatch(verb) or is_bare_push) and not names_tree:
        return None
    may_be_other_work = bool(_OTHER_WORK.search(about))
    is_hearsay = not is_plain or may_be_other_work or verb.lower() == "merged" or "already" in about
    if subject["passive"] and is_hearsay:
        return None
    # As in "the mask, applied to each value, …".
    may_describe = subject.start() > 0 and not is_first_person and bool(rest.strip(" .!"))
    if may_describe and not is_plain:
        return None
    # Authors also push to branches of their own, for others to try.
    is_official = not _OWN_BRANCH.search(rest) if _COMMITTING.match(verb) else names_tree
    suits_the_author = is_official and not (subject["passive"] or may_be_other_work)
    return _Claim(True, about, rest, is_first_person, suits_the_author)


def _listed(text: str, patches: Mapping[int, SentPatch], answered: SentPatch) -> set[int] | None:
    """The patches in a list of commits, if the reply has one. It may number them anew, or reword them."""
    by_title = {subject_key(patch.title): number for number, patch in patches.items()}
    entries = _LISTED.findall(text)
    found = set()
    for number, total, title, below in entries:
        if _NO_COMMIT.search(title + below):
            continue
        if known := by_title.get(subject_key(title)):
            found.add(known)
        elif int(total) == answered.total:
            found.add(int(number))
        elif int(total) == 1 and answered.number:
            found.add(answered.number)
    return found if entries else None


def _named(statement: _Claim, answered: SentPatch) -> set[int]:
    """The patches that a statement is about. Empty where its words leave that open."""
    about, total = re.sub(r'"[^"]*"', "", statement.about), answered.total
    everything = set(range(1, total + 1))
    if (version := _VERSION.search(about)) and int(version[1]) != answered.version:
        return set()
    if total == 1 and _PLACE.search(about):  # The first of what?
        return set()
    if up_to := _UP_TO.search(about + statement.rest):
        return set(range(1, int(up_to[1] or answered.number) + 1))
    if (how_many := _HOW_MANY.search(about)) and not _FROM_AN_END.search(about):
        return everything if _count(*filter(None, how_many.groups())) == total else set()
    if numbered := _numbered(about, total):
        return numbered
    if "both" in about.lower() and total != 2:
        return set()
    if _WHOLE_SERIES.search(about) or not answered.number:
        return everything
    return {answered.number}


def _left_out(words: str, answered: SentPatch) -> set[int]:
    """The patches that are named after a word such as "except"."""
    this = {answered.number} if answered.number and words.startswith((" this", " for this")) else set()
    return _numbered(words, answered.total) or this


def _numbered(words: str, total: int) -> set[int]:
    """Those that are named by their numbers or places, as in "1-3 and 5" or "the last two"."""
    if end := _FROM_AN_END.search(words):
        count = _count(end[2] or end[3] or "1")
        return set(range(1, count + 1) if end[1].lower() == "first" else range(total - count + 1, total + 1))
    places = {_WORDS["places"][place.lower()] for place in _PLACE.findall(words)}
    return places.union(*(range(int(low), int(high or low) + 1) for low, high in _RANGE.findall(words)))


def _count(word: str) -> int:
    return int(_WORDS["counts"].get(word.lower(), word))

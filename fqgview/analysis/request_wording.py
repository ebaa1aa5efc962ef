"""Tells a request that awaits an answer from courtesies, advice, advertising and robots that look like one.

The wording is in resources/cues/requests.toml.
"""

import re
import tomllib
from functools import cache

from fqgview.mail.message import Message, Person
from fqgview.mail.people import name_words
from fqgview.mail.subjects import has_reply_prefix, list_tags
from fqgview.paths import resource
from fqgview.text.deadlines import find_deadline
from fqgview.text.patterns import URL
from fqgview.text.words import words

_FOOTER = 2_500  # Characters.
_LONGEST_LETTER = 3_000  # Characters. Few people open a conversation with more.
_MANY_LINKS = 4
_FIELD = re.compile(r"(?:when|where|what|who|why|subject):", re.IGNORECASE)
_QUOTATION = re.compile(r'"[^"]{0,500}"|“[^”]{0,500}”')
# An offer that is tacked on does not undo a request: "Please sign it, and call me with any questions".
_OFFER = re.compile(r" and (?:please )?(?:let (?:me|us) know|call|contact|feel free)\b", re.IGNORECASE)
_QUESTION_MARK = re.compile(r"[^\W_][ )'.!]{0,2}[?？](?![\w.])")
_VOCATIVE_OR_NUMBER = re.compile(r"^(?:[\W\d]+|\w+ ?[,:–—-] )")


def says(kind: str, text: str) -> bool:
    """Whether the text holds any wording of this kind."""
    return bool(_wording(kind).search(text.replace("’", "'")))


def expects_answer(text: str, *, is_likely: bool, gives_orders: bool) -> bool:
    """`is_likely` is the thread reader's opinion. Without `gives_orders`, a bare imperative is advice."""
    text = _QUOTATION.sub("it", text)
    return any(_asks(part, is_likely, gives_orders) for part in {text, _OFFER.split(text)[0]})


def _asks(text: str, is_likely: bool, gives_orders: bool) -> bool:
    if _FIELD.match(text) or says("small_talk", text):
        return False
    is_polite = says("please", text) or says("asking", text)
    deadline = find_deadline(text, None)
    if is_likely and is_polite and deadline and " " in deadline.words:  # A bare "today" says little.
        return True
    if says("courtesy", text) or _is_contingent(text):
        return False
    if says("plain_request", text) or says("implied_request", text):
        return True
    asks = is_polite or has_question_mark(text) or says("question_start", text)
    return is_likely and (asks or (gives_orders and _is_order(text)))


def has_question_mark(text: str) -> bool:
    return bool(_QUESTION_MARK.search(URL.sub("it", text)))


def is_firm(text: str) -> bool:
    """Whether it asks each of a crowd to act, and not only those whom it may concern."""
    is_conditional = bool(_wording("condition").match(_VOCATIVE_OR_NUMBER.sub("", text)))
    is_plain = says("plain_request", text) or says("please", text)
    return is_plain and not (is_conditional or says("referral", text))


def is_called(name: str, person: Person) -> bool:
    """Whether a name in lower case, such as "chris" or "bob", is that of the person."""
    return any(
        word.startswith(name) or f"{name} {word}" in _lists()["nicknames"] for word in name_words(person)
    )


def is_circular(message: Message) -> bool:
    """Whether it is a newsletter, an advertisement or a program's notice, whatever its headers say."""
    sender = message.sender or Person("", "")
    mailbox = " ".join(words(sender.address.partition("@")[0]))
    if message.automatic or message.bulk or says("robot_name", f"{sender.name} {mailbox}"):
        return True
    if message.list_id or message.references or has_reply_prefix(message.subject):
        return False  # The footer may be a list's, or that of what is passed on.
    text = " ".join(message.body.split())
    has_own_footer = not list_tags(message.subject)
    if says("no_reply_mailbox", mailbox) or (has_own_footer and says("way_out", text[-_FOOTER:])):
        return True
    speaks_as_i, is_signed = says("writer", text), _is_signed(sender, text)
    signs = (
        says("role_mailbox", mailbox),
        says("web_action", text),
        says("small_print", text),
        len(URL.findall(text)) >= _MANY_LINKS or len(text) > _LONGEST_LETTER,
        not (speaks_as_i or is_signed),
    )
    return sum(signs) >= (3 if speaks_as_i and is_signed else 2)


def _is_signed(sender: Person, text: str) -> bool:
    """Whether it names its sender, who has a first and a last name that are not a company's."""
    domain = sender.address.lower().partition("@")[2]
    name = {word for word in name_words(sender) if word not in domain}
    return len(name) > 1 and not name.isdisjoint(words(URL.sub("", text)))


def _is_contingent(text: str) -> bool:
    """As in "Call me if there is a problem". "Could you check if there is one?" is a request."""
    condition = _wording("condition").search(text)
    has_contingency = bool(condition and says("contingency", text[condition.end() :]))
    return has_contingency and not (has_question_mark(text) or says("task", text) or says("whether", text))


def _is_order(text: str) -> bool:
    text = _VOCATIVE_OR_NUMBER.sub("", text)
    if lead_in := _wording("lead_in").match(text):
        text = text[lead_in.end() :].lstrip(", ")
    return bool(_wording("order").match(text))


@cache
def _wording(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?:\b|(?='))(?:{'|'.join(_lists()[kind])})(?:\b|$)", re.IGNORECASE)


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(resource("cues", "requests.toml").read_text("utf-8"))

"""Tells a request that expects an answer from courtesies, advice and advertising that look like one."""

import re

from fqgview.mail.message import Message
from fqgview.mail.subjects import has_reply_prefix, list_tags
from fqgview.text.deadlines import find_deadline

_FOOTER = 2_000  # Characters.
_COURTESY = re.compile(
    r"\b(?:if|should) (?:you|anyone|there) (?:have|has|need|are|is|require)s? "
    r"(?:any|other|further|more|quest)"
    r"|\b(?:with|have) (?:any )?(?:further |other )?questions\b|\b(?:feel free|hesitate) to\b"
    r"|\bplease (?:note|find|see|be (?:advised|aware)|disregard|ignore|excuse|forgive|refer|treat|do not"
    r"|don['’]t|allow \d|(?:recall|remember) that|(?:keep|bear) in mind)\b"
    r"|\bif you (?:want|need|would like) (?:any )?(?:help|assistance)\b"
    r"|^(?:if|should) you (?:wish|want|would like)\b.*\bplease\b",
    re.IGNORECASE,
)
_FIELD = re.compile(r"(?:when|where|what|who|why):", re.IGNORECASE)
_ASKING = re.compile(
    r"[?？]|\b(?:please|pl[sz]|kindly|rsvp|let (?:me|us) know|(?:can|could|would|will) you|wondering"
    r"|(?:would|['’]d|be)(?: \w+)? appreciated?|appreciate (?:any|it if)"
    r"|grateful|would like|['’]d like|(?:I|we) (?:\w+ )?(?:need|want|request|ask)"
    r"|you (?:must|need to|have to|are (?:asked|requested|required))|get back to)\b",
    re.IGNORECASE,
)
_ADVICE = re.compile(
    r"\b(?:you(?:['’]ll| will)? (?:might|may|could|can|probably)|I(?:['’]d| would)? (?:suggest|recommend))\b"
    r"|^(?:try|consider)\b",
    re.IGNORECASE,
)
_STATEMENT = re.compile(r"(?:I|we|it|this|that|the|there|they|he|she|per|as|any)\b", re.IGNORECASE)
_WAY_OUT = re.compile(
    r"\bun-?subscribe\b|\bopt[ -]out\b|\b(?:be removed|remove (?:yourself|your \w+(?: \w+)?)) from\b"
    r"|\b(?:no longer|do not|don['’]t) (?:wish|want) to receive\b|\b(?:cease|stop) receiving\b",
    re.IGNORECASE,
)


def expects_answer(text: str, *, gives_orders: bool) -> bool:
    """`gives_orders` is false where a bare imperative is advice, as on a users' list."""
    if _FIELD.match(text):
        return False
    if find_deadline(text, None):
        return True
    if _COURTESY.search(text):
        return False
    if _ASKING.search(text):
        return True
    return gives_orders and not (_ADVICE.search(text) or _STATEMENT.match(text))


def is_circular(message: Message) -> bool:
    """Whether it is a newsletter or an advertisement, even one whose headers do not say so."""
    if message.automatic or message.bulk or message.discarded:
        return True
    subject = message.subject
    if message.list_id or message.references or has_reply_prefix(subject) or list_tags(subject):
        return False  # The footer may be a list's, or that of what is passed on.
    return bool(_WAY_OUT.search(" ".join(message.body[-_FOOTER:].split())))

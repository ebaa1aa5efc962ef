"""A reply as a mailto link (RFC 6068), for the user's mail program to write and send."""

import re
import sys
import textwrap
from bisect import bisect_right
from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import quote

from fqgview.graph.model import Post
from fqgview.mail.decode.origin import header_people
from fqgview.mail.decode.parts import Part
from fqgview.mail.message import Person
from fqgview.mail.people import ADDRESS, is_address
from fqgview.present import wording
from fqgview.present.wording import date_text
from fqgview.text.display import one_line, printable

# Mail programs and systems cut long links short, or refuse them.
LONGEST_LINK = 2_000 if sys.platform == "win32" else 4_000  # Characters, after encoding.
_LONGEST_SUBJECT = 150
_MOST_REFERENCES = 10
_LINE = 70


class Reply(NamedTuple):
    """The link, and what the user should check before sending."""

    link: str
    warnings: list[str]


def reply(
    post: Post, subject: str, source: bytes, quoted: str, me: Collection[str], *, to_all: bool
) -> Reply:
    """`source` is empty for a recovered post. `subject` stands in for one that the post lacks."""
    to, cc = _recipients(post, Part(source), me, to_all)
    message = post.message
    subject = wording.short_line((message.subject if message else post.subject) or subject, _LONGEST_SUBJECT)
    fields = {
        "cc": ",".join(_addresses(cc)),
        "subject": subject if re.match(r"(?:\[[^\]]*\] ?)*re:", subject, re.IGNORECASE) else f"Re: {subject}",
    }
    if message and message.message_id:
        ids = [f"<{one_line(id)}>" for id in (*message.references, message.message_id)]
        fields |= {"In-Reply-To": ids[-1], "References": " ".join(ids[:1] + ids[1:][1 - _MOST_REFERENCES :])}
    warnings = []
    if unknown := [person.label for person in (*to, *cc) if not is_address(person.address)]:
        warnings.append(f"the mail gives no usable address for {one_line(wording.joined_names(unknown[:5]))}")

    def link(characters: int) -> str:
        body = _quotation(post, wording.clipped(text, characters) if characters else "")
        pairs = ((name, value) for name, value in (*fields.items(), ("body", body)) if value)
        query = "&".join(f"{name}={quote(value, safe='@,')}" for name, value in pairs)
        return f"mailto:{quote(','.join(_addresses(to)), safe='@,')}?{query}"

    text = printable(quoted).strip("\n")
    sizes = range(1, min(len(text), LONGEST_LINK) + 1)
    fitting = bisect_right(sizes, LONGEST_LINK, key=lambda characters: len(link(characters)))
    if fitting < len(text):
        warnings.append("the selection is too long to be quoted whole")
    if len(link(fitting)) > LONGEST_LINK:  # To leave somebody out would be worse.
        warnings.append("the recipients may be too many for your mail program: check that all are there")
    return Reply(link(fitting), warnings)


def _recipients(
    post: Post, header: Part, me: Collection[str], to_all: bool
) -> tuple[list[Person], list[Person]]:
    def others(people: Iterable[Person], *known: Person) -> list[Person]:
        taken = {address.lower() for address in (*me, *(person.address for person in known))} - {""}
        return [person for person in people if person.address.lower() not in taken]

    def field(name: str) -> list[Person]:
        return others(header_people(header.raw_header(name)))

    message = post.message
    sender = (message.sender if message else None) or post.author or Person("an unknown author", "")
    to, cc = (message.to, message.cc) if message else (post.to, post.cc)
    lists = [Person("", address) for address in ADDRESS.findall(header.raw_header("list-post"))[:1]]
    if to_all and (followers := field("mail-followup-to")):
        return followers, []
    # A list that puts itself into Reply-To would make a private answer public.
    asked_for = others(field("reply-to"), *lists)
    # One's own message is followed up to those whom it went to.
    first = (asked_for if others([sender]) else others(to)) or [sender]
    return first, others([*to, *cc, *lists], *first) if to_all else []


def _addresses(people: Iterable[Person]) -> list[str]:
    return list({p.address.lower(): p.address for p in people if is_address(p.address)}.values())


def _quotation(post: Post, text: str) -> str:
    if not text.strip():
        return ""
    lines: list[str] = []
    for line in text.split("\n"):
        # Indented lines and those of a diff are code, which wrapping would spoil.
        is_code = line.startswith((" ", "\t", "+", "-"))
        wrapped = (
            [] if is_code else textwrap.wrap(line, _LINE, break_long_words=False, break_on_hyphens=False)
        )
        lines += (f"> {piece}".rstrip() for piece in wrapped or [line])
    when = f"On {date_text(post.date)}, " if post.date else ""
    return "\r\n".join([f"{when}{wording.author_name(post)} wrote:", *lines, "", ""])

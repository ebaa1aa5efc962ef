"""Gathers the text and the attachments of a MIME tree."""

import email.message
from dataclasses import dataclass, field
from functools import lru_cache

import webencodings

from fqgview import limits
from fqgview.mail.decode.body import Body, join_bodies, normalise
from fqgview.mail.decode.flowed import unflow
from fqgview.mail.decode.parts import Part

_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SIGNATURE_TYPES = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)


@dataclass
class Content:
    texts: list[Body] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    attachments: list[Part] = field(default_factory=list)
    encrypted: bool = False

    def add(self, part: Part, depth: int) -> None:
        limits.require(depth, limits.MIME_DEPTH, "nested MIME parts")
        kind = part.media_type
        if kind in _ENCRYPTED_TYPES and "signed-data" not in part.header("content-type"):
            self.encrypted = True
        if kind == "multipart/alternative":
            self._add_best(part.children, depth)
        elif kind.startswith("multipart/"):
            for child in part.children:
                self.add(child, depth + 1)
        elif part.is_message:
            self.attachments.append(part)
            self._add_forwarded(part.children[0], depth)
        elif kind in ("text/plain", "text/html", "text") and (depth == 0 or not self._is_attached(part)):
            self._add_text(part, kind)
        elif kind not in _SIGNATURE_TYPES:
            self.attachments.append(part)

    def _is_attached(self, part: Part) -> bool:
        disposition = part.disposition
        return disposition == "attachment" or bool(part.filename and self.texts and disposition != "inline")

    def _add_best(self, alternatives: list[Part], depth: int) -> None:
        """Take the last one that has text: it is what mail clients show."""
        for alternative in reversed(alternatives):
            count = len(self.texts)
            self.add(alternative, depth + 1)
            if len(self.texts) > count or self.unseen:
                return

    def _add_forwarded(self, root: Part, depth: int) -> None:
        inner = Content()
        inner.add(root, depth + 1)
        fields = [f"{name.title()}: {root.header(name)}" for name in ("from", "date", "subject")]
        header = Body(normalise("\n".join(["---------- Forwarded message ----------", *fields])))
        self.texts.append(join_bodies([header, *inner.texts]).quoted())
        self.unseen += inner.unseen
        self.attachments += inner.attachments

    def _add_text(self, part: Part, kind: str) -> None:
        charset, is_flowed, deletes_space = _text_parameters(part.header("content-type"))
        text = to_text(part.content(), None if charset == "us-ascii" else charset)
        limits.require(len(text), limits.TEXT_CHARACTERS, "characters of text in a message")
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        if kind == "text/html":
            from fqgview.mail.decode.html import render_html  # Slow to import, and lists have no HTML.

            body, unseen = render_html(text)
            self.unseen += [unseen] if any(map(str.isalnum, unseen)) else []
        else:
            body = Body(normalise(unflow(text, deletes_space) if is_flowed else text))
        if body.text.strip():
            self.texts.append(body)


@lru_cache(maxsize=256)
def _text_parameters(content_type: str) -> tuple[str | None, bool, bool]:
    """The charset, and whether format=flowed and delsp=yes are given."""
    declared = email.message.Message()
    declared["content-type"] = content_type
    layout, delsp = (str(declared.get_param(name)).lower() for name in ("format", "delsp"))
    return declared.get_content_charset(), layout == "flowed", delsp == "yes"


def to_text(content: bytes, charset: str | None) -> str:
    if charset or content.isascii():
        text: str = webencodings.decode(content, webencodings.lookup(charset or "") or webencodings.UTF8)[0]
        return text
    # List archives drop the declaration. Imported here because little mail needs it.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""

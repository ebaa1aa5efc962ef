"""A message as it is indexed: its HTML has been skimmed for words, and is rendered only when it is read."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from fqgview.mail.decode.body import RichText, join_bodies
from fqgview.mail.message import Message


@dataclass(frozen=True, slots=True)
class SkimmedHtml(RichText):
    """The words of an HTML part, with the HTML that they came from."""

    html: str = ""


@dataclass(frozen=True, slots=True)
class StoredMessage:
    """A message whose body may still have to be put together. Without `parts` it is complete."""

    message: Message  # With `parts`, it has no body.
    parts: tuple[RichText | bytes, ...] = ()  # Text that is ready, or compressed HTML.
    pictures: dict[str, int] = field(default_factory=dict)  # The attachment for each address in the HTML.

    @classmethod
    def of(cls, skimmed: Message, texts: list[RichText], pictures: dict[str, int]) -> "StoredMessage":
        if not any(isinstance(text, SkimmedHtml) for text in texts):
            return cls(skimmed)
        parts = (zlib.compress(t.html.encode(), 1) if isinstance(t, SkimmedHtml) else t for t in texts)
        return cls(replace(skimmed, body="", spans=()), tuple(parts), pictures)

    def skimmed(self) -> Message:
        """As it was indexed. Its words are the right ones, but its lines are not fit to show."""
        if not self.parts:
            return self.message
        from fqgview.mail.decode.html.skim import skim_html

        return self._with_body(lambda html: RichText(skim_html(html) or ""))

    def rendered(self) -> Message:
        """As it is shown."""
        if not self.parts:
            return self.message
        from fqgview.mail.decode.pictures import attachment_at
        from fqgview.mail.decode.texts import read_html

        try:
            return self._with_body(
                lambda html: read_html(html, lambda a: attachment_at(a, self.pictures)).body
            )
        except Exception as error:  # One message must never cost its conversation.
            flaw = f"a text/html part is shown without its formatting: {error}"
            return replace(self.skimmed(), flaws=(*self.message.flaws, flaw))

    def _with_body(self, read: Callable[[str], RichText]) -> Message:
        texts = [
            read(zlib.decompress(part).decode()) if isinstance(part, bytes) else part for part in self.parts
        ]
        body = join_bodies(texts).stripped()
        return replace(self.message, body=body.text, spans=body.spans)

"""Ties the pictures in a body to the attachments that hold them."""

from dataclasses import replace
from urllib.parse import unquote

from fqgview.mail.decode.body import RichText
from fqgview.mail.decode.parts import Part
from fqgview.mail.message import BodySpan, Picture, SpanKind


class Pictures:
    """A picture's part comes after the HTML that shows it, so its span first gets a provisional number."""

    def __init__(self) -> None:
        self._sources: list[str | Part] = []

    def number(self, source: str | Part) -> int:
        """The provisional number for an address such as "cid:…", or for a part."""
        self._sources.append(source)
        return len(self._sources) - 1

    def place_after(self, body: RichText, picture: Part) -> RichText:
        end = len(body.text.rstrip())
        span = BodySpan(end, end, SpanKind.PICTURE, str(Picture(self.number(picture))))
        return RichText(body.text, (*body.spans, span))

    def resolve(self, body: RichText, attachments: list[Part]) -> RichText:
        """Give each picture the number of its attachment. Those pasted into HTML join the attachments."""
        if not self._sources:
            return body
        numbers: dict[str | Part, int] = {}
        for number, part in enumerate(attachments):
            if part.media_type.startswith(("image/", "application/octet-stream")):
                numbers[part] = number
                numbers.setdefault(f"cid:{part.raw_header('content-id').strip('<>')}", number)
                numbers.setdefault(part.raw_header("content-location") or f"cid:{part.filename}", number)

        def resolved(span: BodySpan) -> BodySpan:
            picture = Picture.parse(span.value)
            source = self._sources[picture.attachment or 0]
            if source not in numbers and isinstance(source, str):
                if pasted := _pasted_picture(source):
                    numbers[source] = len(attachments)
                    attachments.append(pasted)
                else:
                    source = unquote(source)
            return replace(span, value=str(replace(picture, attachment=numbers.get(source))))

        return RichText(
            body.text, tuple(resolved(s) if s.kind == SpanKind.PICTURE else s for s in body.spans)
        )


def is_inline_picture(part: Part) -> bool:
    """Whether it belongs between the text parts around it, where Apple Mail puts the pictures of plain mail.

    One with a Content-ID is placed by the HTML that names it.
    """
    is_inline = part.media_type.startswith("image/") and part.disposition == "inline"
    return is_inline and not part.raw_header("content-id")


def _pasted_picture(address: str) -> Part | None:
    """The part that a "data:image/png;base64,…" address amounts to."""
    declared, _, content = address.partition(",")
    if not (declared.startswith("data:image/") and declared.endswith(";base64") and declared.isprintable()):
        return None
    header = f"Content-Type: {declared.removeprefix('data:')}\nContent-Transfer-Encoding: base64"
    return Part(f"{header}\n\n{unquote(content)}".encode())

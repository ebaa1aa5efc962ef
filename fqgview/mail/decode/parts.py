"""Splits a message into its tree of MIME parts. Any bytes give a tree: nothing here refuses a message.

The standard library's parser gives the same tree for sound mail, but goes through it line by line, which
takes longer than all the rest of decoding. docs/stores.md has the figures.
"""

import re
from collections.abc import Iterable, Iterator

from fqgview.mail.decode.charsets import to_text
from fqgview.mail.decode.headers import decode_words, split_parameters
from fqgview.mail.decode.transfer import undo_transfer_encoding
from fqgview.mail.oversize import find_cut_mark
from fqgview.mail.source import BLANK_LINE

_FIELD = re.compile(r"\n([!-9;-~]++)[ \t]*+:(.*+(?>\n[ \t].*+)*+)")
_FIELDS = re.compile(rb"(?>>?From .*+\n)*+(?>[!-9;-~]++[ \t]*+:.*+(?>\n[ \t].*+)*+(?:\n|\Z))*+")
_ESSENTIAL_FIELD = re.compile(
    rb"\n(from|subject|date|message-id|content-type|content-transfer-encoding):", re.I
)
_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t\r]*+(?:\n|\Z)")
_ANY_BOUNDARY = re.compile(rb"\n--(\S.{0,200}?)[ \t\r]*+\n(?=content-)", re.IGNORECASE)
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_CHARSET = re.compile(r"""charset=["']?([\w-]{1,40})""", re.IGNORECASE)


class Part:
    """A header and a body: a whole message, or one part of it. It refers to `data[start:end]`, uncopied."""

    def __init__(
        self, data: bytes, start: int = 0, end: int | None = None, default_type: str = "text/plain"
    ) -> None:
        self._data = data
        self._end = len(data) if end is None else end
        header_end, self._start = _find_body(data, start, self._end)
        self.header_size = header_end - start
        # Latin-1 keeps each byte, for the few fields that turn out to need a charset.
        fields = _FIELD.findall("\n" + data[start:header_end].decode("latin-1"))
        self._fields: dict[str, str] = {name.lower(): value for name, value in reversed(fields)}
        declared, self.parameters = split_parameters(self.raw_header("content-type"))
        self.media_type = declared if _MEDIA_TYPE.fullmatch(declared) else default_type
        # How large the body was, if the store kept only its beginning; otherwise 0.
        self.uncut_size, self._end = find_cut_mark(data, self._start, self._end)

    def raw_header(self, name: str) -> str:
        """The first field of that name, given in lower case; on one line, with its encoded words intact."""
        value = self._fields.get(name)
        if value is None:
            return ""
        return " ".join((value if value.isascii() else self._unencoded(value.encode("latin-1"))).split())

    def has_any(self, names: Iterable[str]) -> bool:
        return not self._fields.keys().isdisjoint(names)

    def header(self, name: str) -> str:
        """The same, as text to show."""
        return decode_words(self.raw_header(name))

    @property
    def disposition(self) -> str:
        """Such as "inline" or "attachment"; empty if none is given."""
        return split_parameters(self.raw_header("content-disposition"))[0]

    @property
    def filename(self) -> str:
        parameters = split_parameters(self.raw_header("content-disposition"))[1]
        return decode_words(parameters.get("filename") or self.parameters.get("name", ""))

    @property
    def transfer_encoding(self) -> str:
        return split_parameters(self.raw_header("content-transfer-encoding"))[0]

    def content(self) -> bytes:
        return undo_transfer_encoding(self._data[self._start : self._end], self.transfer_encoding)[0]

    def as_message(self) -> "Part":
        """The message that is this part's content."""
        if self.transfer_encoding not in ("base64", "quoted-printable"):
            return Part(self._data, self._start, self._end)
        return Part(self.content())

    def text(self, default_charset: str = "") -> str:
        """The content as text with "\\n" for line ends, and below it any footer that was added unencoded."""
        content, footer = undo_transfer_encoding(self._data[self._start : self._end], self.transfer_encoding)
        charset = self.parameters.get("charset") or default_charset
        text = to_text(content, charset)
        if footer.strip():
            text += "\n" + to_text(footer, "" if "16" in charset else charset)
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def children(self) -> Iterator["Part"]:
        """The parts of a multipart; none if it has no boundary. The last one may be cut off."""
        default_type = "message/rfc822" if self.media_type == "multipart/digest" else "text/plain"
        start = None
        for line_start, line_end, is_last in self._boundary_lines(self._boundary()):
            if start is not None:
                end = line_start - (self._data[line_start - 1 : line_start] == b"\r")
                yield Part(self._data, start, max(start, end), default_type)
            if is_last:
                return
            start = line_end
        if start is not None and start < self._end:
            yield Part(self._data, start, self._end, default_type)

    def section_of(self, part: "Part") -> str:
        """The number by which IMAP knows a part of this message, such as "2.1". Empty if it has none."""
        numbers: list[str] = []
        outer = self
        while (outer._start, outer._end) != (part._start, part._end):
            if outer.media_type == "message/rfc822":
                outer = outer.as_message()
                numbers += [] if outer.media_type.startswith("multipart/") else ["1"]
                continue
            holders = (each for each in enumerate(outer.children(), 1) if each[1]._holds(part))
            if not (holder := next(holders, None)):
                return ""
            numbers.append(str(holder[0]))
            outer = holder[1]
        return ".".join(numbers) or "1"

    def _holds(self, part: "Part") -> bool:
        return self._data is part._data and self._start <= part._start and part._end <= self._end

    def _boundary(self) -> bytes:
        """As declared; but where that is missing or mangled, as the body itself shows it."""
        declared = self.parameters.get("boundary", "").rstrip().encode()
        if declared and any(self._boundary_lines(declared)):
            return declared
        used = _ANY_BOUNDARY.search(self._data, self._start - 1, self._end)
        return used[1] if used else b""

    def _boundary_lines(self, boundary: bytes) -> Iterator[tuple[int, int, bool]]:
        """Where each starts, counting the line end before it, where it ends, and whether it closes."""
        at, line = self._start - 1, b"\n--" + boundary
        while boundary and (at := self._data.find(line, at, self._end)) >= 0:
            if rest := _AFTER_BOUNDARY.match(self._data, at + len(line), self._end):
                yield at, rest.end(), bool(rest[1])
            at += len(line)

    def _unencoded(self, value: bytes) -> str:
        """A header that is not ASCII is UTF-8, or comes from an old client that used the body's charset."""
        text = value.decode(errors="replace")
        if "\ufffd" not in text:
            return text
        charset = _CHARSET.search(self._fields.get("content-type", ""))
        return to_text(value, charset[1] if charset and "utf" not in charset[1].lower() else "")


def _find_body(data: bytes, start: int, end: int) -> tuple[int, int]:
    """Where the header ends, and where the body starts."""
    fields = _FIELDS.match(data, start, end)
    assert fields
    at = fields.end()
    if data.startswith((b"\n", b"\r\n"), at, end):
        return at, data.index(b"\n", at) + 1
    # Either the blank line is missing, or a field was folded without an indent and the header goes on.
    blank = BLANK_LINE.search(data, at, end) if at > start else None
    if blank:
        above = {name.lower() for name in _ESSENTIAL_FIELD.findall(b"\n" + data[start:at])}
        if {name.lower() for name in _ESSENTIAL_FIELD.findall(data, at, blank.start())} - above:
            return blank.start(), blank.end()
    return at, at

"""Gathers the text and the attachments of a MIME tree. A flaw in one part costs only that part."""

from itertools import islice

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.decode.alternatives import added_paragraphs, adds_words, is_placeholder, says_enough
from fqgview.mail.decode.body import RichText, join_bodies, normalise
from fqgview.mail.decode.calendar import CalendarPart
from fqgview.mail.decode.headers import message_ids
from fqgview.mail.decode.origin import sender_of
from fqgview.mail.decode.parts import Part
from fqgview.mail.decode.pictures import Pictures, is_inline_picture
from fqgview.mail.decode.texts import read_plain, read_text, require_shallow
from fqgview.mail.decode.transfer import is_signed_data, signed_content
from fqgview.mail.message import ATTACHED_TITLE, Invitation, SpanKind
from fqgview.mail.outlook import tnef
from fqgview.mail.outlook.compose import UNREAD_RTF_TYPE, compose_content

MESSAGE_TYPES = ("message/rfc822", "message/global", "message/news")
_SIGNATURE_TYPES = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)
_SMIME_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_TNEF_TYPES = ("application/ms-tnef", "application/vnd.ms-tnef")
_CALENDAR_TYPES = ("text/calendar", "text/x-vcalendar", "application/ics")
# Text for programs, not for people.
_DATA_SUBTYPES = ("vcard", "directory", "-headers", "json", "xml", "amp-html", "css", "javascript")
_REPORT_TYPES = (
    "text/rfc822-headers",
    "message/rfc822-headers",
    "message/global-headers",
    "message/disposition-notification",
)
_MISSPELLED_TEXT_TYPES = ("plain/text", "application/text")
_FORWARDED_FIELDS = ("date", "to", "cc", "subject")


class MessageContent:
    """What the parts of one message hold, with those of the messages attached to it."""

    def __init__(self, root: Part) -> None:
        self.unseen: list[str] = []
        self.attachments: list[Part] = []
        self.flaws: list[str] = []
        self.encrypted = False
        self.reported_ids: list[str] = []  # Of the mail that a bounce or a receipt is about.
        self.invitation: Invitation | None = None  # The message's own, or else that of an attached one.
        self._is_report = False
        self._attached: set[Part] = set()
        self._parts = 0
        self._characters = 0
        self._pictures = Pictures()
        self.body = self._pictures.resolve(
            join_bodies(self._read_message(root, 0)).stripped(), self.attachments
        )

    def _read_message(self, root: Part, depth: int) -> list[RichText]:
        first_attachment = len(self.attachments)
        texts = self._read(root, depth, is_root=True)
        calendars = list(filter(_is_calendar, self.attachments[first_attachment:]))
        return texts + (self._read_calendar(calendars[0], texts) if calendars else [])

    def _read(
        self, part: Part, depth: int, is_root: bool = False, after: list[RichText] | None = None
    ) -> list[RichText]:
        """The texts in a part, given those that came before it. What cannot be shown is attached."""
        self._parts += 1
        if part.uncut_size and not part.media_type.startswith(("multipart/", "message/")):
            self._note(part, "was cut short", limits.describe(limits.MESSAGE_BYTES, "bytes in a message"))
        try:
            limits.require(depth, limits.MIME_DEPTH, "nested MIME parts")
            return self._read_by_type(part, depth, is_root, after or [])
        except UnreadableError as error:
            self._note(part, "is not shown", str(error))
            self._attach(part)
            return []

    def _read_by_type(self, part: Part, depth: int, is_root: bool, after: list[RichText]) -> list[RichText]:
        kind = part.media_type
        if kind.startswith("multipart/"):
            return self._read_multipart(part, depth, after)
        if _is_text(part, is_root, bool(after)):
            return self._read_text(part)
        name = part.filename.lower()
        if name == "rtf-body.rtf" and part.content().startswith(b"{\\rtf"):  # From readpst.
            return _with_rich_version(self._read_text(part), after)
        if kind in MESSAGE_TYPES or (name.endswith(".eml") and part.as_message().raw_header("from")):
            self._attach(part)
            return self._read_attached_message(part.as_message(), depth)
        # Under another name it is a signed file, such as contract.pdf.p7m.
        if name == "smime.p7m" or (kind in _SMIME_TYPES and (is_root or not name)):
            if not is_signed_data(part.content()):
                self.encrypted = True
            elif inner := signed_content(part.content()):
                return self._read(Part(inner), depth + 1, is_root=True)
        elif (kind in _TNEF_TYPES or name == "winmail.dat") and part.content().startswith(tnef.SIGNATURE):
            return self._read_tnef(part, depth, after)
        elif kind == UNREAD_RTF_TYPE:
            limits.require(len(part.content()), limits.RTF_BYTES, "bytes of compressed RTF")
            raise UnreadableError("it is damaged")
        elif kind in _REPORT_TYPES:
            self._is_report |= depth <= 1
            self._note_reported(part.as_message())
        if kind not in _SIGNATURE_TYPES:
            self._attach(part)
        return []

    def _read_multipart(self, part: Part, depth: int, after: list[RichText]) -> list[RichText]:
        self.encrypted |= part.media_type == "multipart/encrypted"
        self._is_report |= part.media_type == "multipart/report" and depth <= 1
        children: list[Part] = []
        for child in part.children():
            if self._parts + len(children) >= limits.MIME_PARTS:
                self._note(part, "was cut short", limits.describe(limits.MIME_PARTS, "parts in a message"))
                break
            children.append(child)
        else:
            if not children:
                return self._read_text(part)
        if part.uncut_size and children and not children[-1].uncut_size:
            children[-1].uncut_size = part.uncut_size
        if part.media_type == "multipart/alternative":
            files = [child for child in children if _is_file(child)]
            shown = self._read_alternatives([child for child in children if not _is_file(child)], depth)
            return shown + [text for file in files for text in self._read(file, depth + 1, after=shown)]
        texts: list[RichText] = []
        for child in children:
            texts += self._read(child, depth + 1, after=texts or after)
            if texts and part.media_type == "multipart/mixed" and is_inline_picture(child):
                texts[-1] = self._pictures.place_after(texts[-1], child)
        return texts

    def _read_alternatives(self, children: list[Part], depth: int) -> list[RichText]:
        """The HTML version, as mail clients show it; but the plain one if the HTML says nothing."""
        versions = sorted(children, key=_richness)
        shown: list[RichText] = []
        first_unseen = len(self.unseen)
        while versions and not shown and len(self.unseen) == first_unseen:
            shown = self._read(versions.pop(), depth + 1)
        for version in versions:
            self._attach_files_in(version, depth + 1)
        plain = [part for part in versions if part.media_type == "text/plain"]
        rich = join_bodies(shown)
        if not plain or says_enough(rich.text):
            return shown
        texts = self._read(plain[-1], depth + 1)
        text = join_bodies(texts).text
        if not adds_words(text, " ".join([rich.text, *self.unseen[first_unseen:]])):
            return shown
        if is_placeholder(rich.text):
            return texts
        if is_placeholder(text):
            return shown
        # The HTML may only point to its message, in a picture or behind a link.
        if any(span.kind in (SpanKind.PICTURE, SpanKind.LINK) for span in rich.spans):
            return shown + texts
        self.unseen.append(" ".join(text.split()))  # Its readers saw the HTML, so no summary may quote this.
        return shown

    def _attach_files_in(self, version: Part, depth: int) -> None:
        """A version that is not shown may be the only one to hold an attachment."""
        if version.media_type.startswith("multipart/") and depth < limits.MIME_DEPTH:
            for child in islice(version.children(), max(0, limits.MIME_PARTS - self._parts)):
                self._parts += 1
                if child.disposition == "attachment":
                    self._attach(child)
                self._attach_files_in(child, depth + 1)

    def _read_text(self, part: Part) -> list[RichText]:
        text = read_text(part, self._pictures.number)
        self._count(len(text.body.text) + len(text.unseen))
        if text.limit:
            self._note(part, "is shown only in part", text.limit)
            self._attach(part)
        if text.unseen:
            self.unseen.append(text.unseen)
        return [text.body] if text.body.spans or text.body.text.strip() else []

    def _read_attached_message(self, root: Part, depth: int) -> list[RichText]:
        """As a quote below a header block, which is how an inline forward looks."""
        self._note_reported(root)
        fields = {"from": sender_of(root) or "", **{name: root.header(name) for name in _FORWARDED_FIELDS}}
        lines = [f"{name.title()}: {value}" for name, value in fields.items() if value]
        header = RichText(normalise("\n".join([ATTACHED_TITLE, *lines])))
        was_encrypted = self.encrypted
        texts = self._read_message(root, depth + 1)
        self.encrypted = was_encrypted
        body = join_bodies([header, *texts]).stripped()
        self._count(len(header.text) + 2 * body.text.count("\n"))
        return [require_shallow(body.quoted())]

    def _read_tnef(self, part: Part, depth: int, after: list[RichText]) -> list[RichText]:
        item = tnef.read_tnef(part.content())
        if not (item.properties or item.attachments):
            raise UnreadableError("it is damaged")
        return _with_rich_version(self._read(Part(compose_content(item)), depth + 1), after)

    def _read_calendar(self, part: Part, texts: list[RichText]) -> list[RichText]:
        """The notes in an invitation or a reply to one, unless the text already has them."""
        if len(part.content()) > limits.MARKUP_CHARACTERS:
            return []
        calendar = CalendarPart.parse(part.content(), part.parameters.get("charset", ""))
        self.invitation = calendar.invitation() or self.invitation
        known = join_bodies(texts).text
        notes = [note for note in calendar.comments() if adds_words(note, known)]
        notes += [] if texts else [calendar.description()]
        return [read_plain(note).body for note in notes if note]

    def _count(self, characters: int) -> None:
        limits.require(
            self._characters + characters, limits.TEXT_CHARACTERS, "characters of text in a message"
        )
        self._characters += characters

    def _attach(self, part: Part) -> None:
        if part not in self._attached:
            self._attached.add(part)
            self.attachments.append(part)

    def _note(self, part: Part, what_happened: str, reason: str) -> None:
        name = f'"{part.filename[:100]}"' if part.filename else f"a {part.media_type} part"
        if (flaw := f"{name} {what_happened}: {reason}") not in self.flaws[-10:]:
            self.flaws.append(flaw)

    def _note_reported(self, returned: Part) -> None:
        if self._is_report:
            own_id = returned.raw_header("original-message-id") or returned.raw_header("message-id")
            self.reported_ids = self.reported_ids or message_ids(own_id)[:1]


def _with_rich_version(texts: list[RichText], before: list[RichText]) -> list[RichText]:
    """What to add to `before`, which may be the plain version of the same words.

    Formatted text takes its place, and is followed by what only the plain version says, such as a disclaimer.
    """
    plain, rich = join_bodies(before), join_bodies(texts)
    if not before or not rich.spans or plain.spans or adds_words(texts[0].text, plain.text):
        return [text for text in texts if not before or adds_words(text.text, plain.text)]
    before.clear()
    return texts + [RichText(paragraph) for paragraph in added_paragraphs(plain.text, rich.text)]


def _is_file(version: Part) -> bool:
    """Whether a part among alternatives is no version of the text."""
    if version.media_type.startswith("text/"):
        return _is_calendar(version) or version.disposition == "attachment"
    return not version.media_type.startswith("multipart/")


def _is_text(part: Part, is_root: bool, follows_text: bool) -> bool:
    """Whether the part is meant to be read in place, and is not a file."""
    kind = part.media_type
    if kind in _MISSPELLED_TEXT_TYPES:
        return is_root and not part.filename
    if not kind.startswith("text/") or kind in _CALENDAR_TYPES or kind.endswith(_DATA_SUBTYPES):
        return False
    is_usual = kind in ("text/plain", "text/html")
    if part.disposition == "attachment":
        return is_root and is_usual
    return not (follows_text and part.filename) or (is_usual and part.disposition == "inline")


def _is_calendar(part: Part) -> bool:
    return part.media_type in _CALENDAR_TYPES or part.filename.lower().endswith(".ics")


def _richness(version: Part) -> int:
    if version.media_type == "text/html" or version.media_type.startswith("multipart/"):
        return 2
    return 1 if version.media_type == "text/plain" else 0

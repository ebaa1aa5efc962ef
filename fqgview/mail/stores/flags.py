"""Reads the state that mail clients keep in a message's own header, or in the name of its file."""

import re
from collections.abc import Iterator

from fqgview.mail.decode.charsets import to_text
from fqgview.mail.decode.headers import decode_words
from fqgview.mail.source import RawMail

_HEADER_END = re.compile(rb"\n\r?\n")
_STATE = re.compile(
    rb"\n(status|x-(?:mozilla-status2?|status|evolution|gmail-labels)):[ \t]*(.*(?:\n[ \t].*)*)",
    re.IGNORECASE,
)
_MOZILLA_READ, _MOZILLA_STARRED, _MOZILLA_EXPUNGED, _MOZILLA_IMAP_DELETED = 0x1, 0x4, 0x8, 0x200000
_EVOLUTION_DELETED, _EVOLUTION_STARRED, _EVOLUTION_READ = 0x2, 0x8, 0x10
_MAILDIR_FLAGS = re.compile(r"[:;!\uf022]2,([A-Za-z]*)(?:\.eml|\.gz)?$")  # Windows allows no colon.


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


# Takeout names Gmail's own labels in the language of the account.
_GMAIL_UNREAD = _names(
    "unread, ungelesen, non lu, non lus, messages non lus, no leído, no leídos, sin leer, da leggere, "
    "non letto, non letti, ongelezen, não lida, não lidas, não lido, não lidos, nieprzeczytane, oläst, "
    "olästa, ulæst, ulæste, ulest, uleste, lukematon, lukemattomat, lugemata, nepřečtené, nepřečteno, "
    "neprečítané, nepročitano, olvasatlan, necitite, okunmamış, okunmadı, непрочитанные, непрочитанное, "
    "непрочитані, 未読, 未读, 未讀, 未讀取, 읽지않음, 읽지 않음, לא נקרא, غير مقروءة"
)
_GMAIL_STARRED = _names(
    "starred, markiert, suivis, messages suivis, destacado, destacados, speciali, met ster, com estrela, "
    "oznaczone gwiazdką, stjärnmärkt, stjärnmärkta, stjernemarkeret, помеченные, "
    "スター付き, 已加星标, 별표편지함"
)
_GMAIL_NO_FOLDERS = _GMAIL_UNREAD | _names(
    "opened, archived, geöffnet, archiviert, ouvert, ouverts, archivé, archivés, abierto, abiertos, "
    "archivado, archivados, aperto, aperti, archiviati, geopend, gearchiveerd, aberto, aberta, abertas, "
    "arquivado, arquivadas, otwarte, zarchiwizowane, öppnade, arkiverade, открытые, "
    "開封済み, アーカイブ済み, 已打开, 已归档"
)


def with_header_flags(data: bytes, start: int | None = None) -> Iterator[RawMail]:
    """The message once for each Gmail label that it has, and not at all if it was deleted."""
    end = _HEADER_END.search(data)
    header = b"\n" + data[: end.start() if end else None]
    state = {name.lower().decode(): to_text(value).strip() for name, value in _STATE.findall(header)}
    if not state:
        yield RawMail(data, start=start)
        return
    mozilla = _hexadecimal(state.get("x-mozilla-status", "")) | _hexadecimal(
        state.get("x-mozilla-status2", "")
    )
    evolution = _hexadecimal(state.get("x-evolution", "").partition("-")[2][:4])
    letters = _letters(state.get("status", "")) + _letters(state.get("x-status", ""))
    if (
        mozilla & (_MOZILLA_EXPUNGED | _MOZILLA_IMAP_DELETED)
        or evolution & _EVOLUTION_DELETED
        or "D" in letters
    ):
        return
    labels = _labels(state.get("x-gmail-labels", ""))
    known = {label.lower() for label in labels}
    read = mozilla & _MOZILLA_READ or evolution & _EVOLUTION_READ or "R" in letters
    starred = mozilla & _MOZILLA_STARRED or evolution & _EVOLUTION_STARRED or "F" in letters
    for folder in [label for label in labels if label.lower() not in _GMAIL_NO_FOLDERS] or [""]:
        yield RawMail(
            data,
            read=bool(read or (labels and not known & _GMAIL_UNREAD)),
            folder=folder,
            starred=bool(starred or known & _GMAIL_STARRED),
            start=start,
        )


def with_maildir_flags(mail: RawMail, file_name: str) -> Iterator[RawMail]:
    """The message with the flags that end the name of its file, and not at all if it is trashed."""
    flags = found[1] if (found := _MAILDIR_FLAGS.search(file_name)) else ""
    if "T" not in flags:
        is_read, is_starred = mail.read or "S" in flags, mail.starred or "F" in flags
        yield RawMail(mail.data, is_read, mail.folder, is_starred, mail.start) if flags else mail


def _hexadecimal(text: str) -> int:
    return int(text, 16) if re.fullmatch("[0-9a-fA-F]{1,8}", text) else 0


def _letters(text: str) -> str:
    """Senders use these header names too, and "X-Status: Delivered" must not delete a message."""
    return text if re.fullmatch(r"[ADFNORTU$ ]{1,6}", text) else ""


def _labels(value: str) -> list[str]:
    text = decode_words(" ".join(value.split()))
    return list(filter(None, (label.strip(' "') for label in re.findall(r' ?"[^"]*"|[^,]+', text))))

"""Hands a clicked link to the browser or mail client."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

_SCHEMES = {"http", "https", "mailto"}


def shown_target(link: str) -> str:
    """In ASCII and without a user name, since look-alike letters or "bank.example@" can disguise a host."""
    url = QUrl(link)
    if url.host():
        url.setUserInfo("")
    return bytes(url.toEncoded().data()).decode().replace("://@", "://", 1)


def open_link(link: str) -> None:
    url = QUrl(shown_target(link))
    if url.scheme() in _SCHEMES:
        QDesktopServices.openUrl(url)

"""Fetches the open conversation's pictures from a worker as they come into view, and keeps the latest."""

from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QPixmap

from fqgview.gui.attachments.decoding import Pixels, read_picture
from fqgview.gui.background.workers import Worker
from fqgview.gui.conversation.state import Reading
from fqgview.gui.page.metrics import WIDEST_CARD
from fqgview.mail.message import Message
from fqgview.present.formatted.blocks import PlacedPicture
from fqgview.services.attachments import without_text
from fqgview.services.serving import Paths

_MOST_KEPT = 60


@dataclass(frozen=True)
class _Wanted:
    """A picture means nothing without its message, as the next conversation has a post of that number too."""

    picture: PlacedPicture
    key: str
    message: Message = field(compare=False)


class PictureStore(QObject):
    """Asks for one picture at a time, the one wanted last first: the reader has scrolled past the others."""

    arrived = Signal(object)  # The PlacedPicture.

    def __init__(self, paths: Paths, worker: Worker, reading: Reading) -> None:
        super().__init__(reading)
        self._paths, self._worker, self._reading = paths, worker, reading
        self._kept: dict[_Wanted, QPixmap | str] = {}
        self._waiting: dict[_Wanted, None] = {}
        self._running: _Wanted | None = None
        reading.opened.connect(self._leave_others)

    def get(self, picture: PlacedPicture) -> QPixmap | str | None:
        """Its pixels, or why it has none; or None, and `arrived` follows."""
        message = self._reading.graph.posts[picture.post].message
        assert message
        wanted = _Wanted(picture, message.key, message)
        if wanted not in self._kept and wanted != self._running:
            self._waiting.pop(wanted, None)
            self._waiting[wanted] = None
            self._fetch()
        return self._kept.get(wanted)

    def _leave_others(self) -> None:
        """Give up on other conversations' pictures, and let those that failed be tried again."""
        keys = set(self._reading.prepared.keys)
        self._waiting = {wanted: None for wanted in self._waiting if wanted.key in keys}
        self._kept = {wanted: kept for wanted, kept in self._kept.items() if isinstance(kept, QPixmap)}
        if self._running and self._running.key not in keys:
            self._worker.cancel("picture")
            self._running = None
            self._fetch()

    def _fetch(self) -> None:
        if self._running or not self._waiting:
            return
        self._running = wanted = self._waiting.popitem()[0]
        density = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
        width = min(wanted.picture.width or WIDEST_CARD, WIDEST_CARD)
        box = round(width * density), round(WIDEST_CARD * density)
        job = partial(read_picture, self._paths, without_text(wanted.message), wanted.picture.attachment, box)
        keep = partial(self._keep, wanted, density)
        self._worker.submit(job, keep, slot="picture", failed=keep)

    def _keep(self, wanted: _Wanted, density: float, result: Pixels | str) -> None:
        self._running = None
        if len(self._kept) >= _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        if isinstance(result, str):
            self._kept[wanted] = result
        else:
            self._kept[wanted] = pixmap = QPixmap.fromImage(result.image())
            pixmap.setDevicePixelRatio(density)
        self.arrived.emit(wanted.picture)
        self._fetch()

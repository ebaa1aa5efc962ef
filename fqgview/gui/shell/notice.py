"""The bars that say what went wrong or what is being done, while reading goes on."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer

from fqgview.gui.common.access import announce
from fqgview.gui.common.widgets import ElidedLabel, Label, Panel, across, button

_LONGEST = 600
_LINGER_MS = 4_000


class Notice(Panel):
    """A warning across the top of the window, which stays until it is dismissed."""

    def __init__(self) -> None:
        super().__init__(role="notice")
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = across(self.label, button("Dismiss", self.hide, "quiet"), margins=(14, 4, 6, 4))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def tell(self, message: str) -> None:
        self.label.setText(message[:1].upper() + message[1:_LONGEST])
        self.show()
        announce(self, self.label.text())


class StatusLine(Panel):
    """Says what is being done in the background, and then briefly that it is done."""

    def __init__(self, cancel: Callable[[], None]) -> None:
        super().__init__(role="news")
        self.label = ElidedLabel()
        self._cancel = button("Cancel", cancel, "quiet")
        self.setLayout(across(self.label, None, self._cancel, margins=(14, 4, 6, 4)))
        self._linger = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._linger.timeout.connect(self.hide)
        self.hide()

    def tell(self, text: str, over: bool) -> None:
        self.label.setText(text)
        self._cancel.setVisible(not over)
        self.setVisible(bool(text))
        self._linger.stop()
        if over:
            self._linger.start()
        announce(self, text)

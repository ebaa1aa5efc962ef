"""What the window shows before any mail is open."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QScrollArea, QWidget

from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import Label, Panel, across, button, down, tooltip

_WIDTH = 560


class Welcome(QScrollArea):
    """Offers ways to open mail, with the recent folders and the mail found on this computer."""

    chosen = Signal(object)

    def __init__(self, trigger: Callable[[str], None]) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._trigger = trigger
        self._stores: Sequence[tuple[str, Path]] = ()

    def offer(self, stores: Sequence[tuple[str, Path]]) -> None:
        self._stores = stores
        self.rebuild()

    def rebuild(self) -> None:
        icon = QLabel()
        icon.setPixmap(QApplication.windowIcon().pixmap(56, 56))
        choices = across(
            button("Open a folder…", partial(self._trigger, "open-folder"), "primary"),
            button("Open mail files…", partial(self._trigger, "open-files"), "large"),
            button("Try the demo", partial(self._trigger, "open-demo"), "large"),
            None,
            spacing=10,
        )
        column = down(
            across(icon, Label("fqgview", "brand"), None, spacing=14),
            Label("Read a long thread in the time that you have. Your mail is never changed.", wrap=True),
            choices,
            Label("Or drop an mbox, a Maildir, a Takeout archive or message files here.", "muted", wrap=True),
            across(
                button(
                    "Getting mail in: Gmail, Outlook, IMAP, list archives",
                    partial(self._trigger, "getting-mail"),
                    "entry",
                ),
                button("User guide", partial(self._trigger, "guide"), "entry"),
                None,
            ),
            *self._section("On this computer", [(label, (path,)) for label, path in self._stores]),
            *self._section("Recent", [(name_of(opened), opened) for opened in settings().recent()]),
            spacing=16,
        )
        middle = Panel(column)
        middle.setFixedWidth(_WIDTH)
        self.setWidget(Panel(down(None, across(None, middle, None), None, None, margins=(0, 20, 0, 20))))

    def _section(self, heading: str, entries: Sequence[tuple[str, tuple[Path, ...]]]) -> list[QWidget]:
        rows = []
        for label, opened in entries:
            place = ", ".join(map(str, opened))
            text = self.fontMetrics().elidedText(f"{label} — {place}", Qt.TextElideMode.ElideMiddle, 520)
            rows.append(button(text, partial(self.chosen.emit, opened), "entry"))
            rows[-1].setToolTip(tooltip(place))
        return [Panel(down(Label(heading, "heading"), *rows, spacing=2))] if rows else []


def name_of(opened: Sequence[Path]) -> str:
    return ", ".join(path.name or str(path) for path in opened)

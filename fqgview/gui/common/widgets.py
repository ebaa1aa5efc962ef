"""The window's common widgets, which show any text literally.

Qt guesses whether a label or tooltip is HTML, and reads "&" in buttons and menus as a mnemonic. All text that
may come from mail or from a file name passes through here.
"""

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QColor,
    QFontMetrics,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from fqgview.gui.common.settings import settings

Margins = tuple[int, int, int, int]
Item = QWidget | QLayout | None  # None is stretchable space.

_SHORT_TIP = 60
_LONGEST_NOTICE = 600


def tooltip(text: str) -> str:
    spacing = "pre" if len(text) <= _SHORT_TIP else "pre-wrap"  # Qt would wrap even a few words.
    return f'<p style="white-space: {spacing}">{html.escape(text)}</p>' if text else ""


def caption(text: str) -> str:
    """For a button, tab or menu item."""
    return " ".join(text.split()).replace("&", "&&")


def announce(view: QWidget, text: str) -> None:
    """Speaks to screen readers for a view that paints its own content."""
    view.setAccessibleDescription(text)
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(view, text))


def wrapped(text: str, metrics: QFontMetrics, width: int, most_lines: int) -> list[str]:
    """The start of the text in lines that fit, the last one elided."""
    lines: list[str] = []
    while text and len(lines) < most_lines:
        line = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
        if line != text and len(lines) < most_lines - 1:
            longer = metrics.elidedText(
                text, Qt.TextElideMode.ElideRight, width + metrics.horizontalAdvance(" …")
            )
            line = longer.rpartition(" ")[0] or line[:-1]
        lines.append(line)
        text = text[len(line) :].lstrip()
    return lines


def draw_paperclip(painter: QPainter, centre: QPointF, colour: QColor) -> None:
    """The sign for an attachment, about 12 pixels square. It is drawn, so that it depends on no font."""
    wire = QPainterPath(QPointF(2.8, -3))
    wire.arcTo(QRectF(-2.8, 0.7, 5.6, 5.6), 0, -180)
    wire.arcTo(QRectF(-2.8, -6.3, 3.8, 3.8), 180, -180)
    wire.arcTo(QRectF(-0.9, 1.9, 1.9, 1.9), 0, -180)
    wire.lineTo(-0.9, -3)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.rotate(35)
    painter.strokePath(wire, QPen(colour, 1, c=Qt.PenCapStyle.RoundCap))
    painter.restore()


class Label(QLabel):
    """A label that never takes its text for HTML. `role` picks its rule in the style sheet."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)


class ElidedLabel(Label):
    """Gives way when space is short."""

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
            painter.drawText(self.rect(), int(self.alignment()), text)


def button(text: str, clicked: Callable[[], object] | None, role: str = "", name: str = "") -> QPushButton:
    """`name` explains a button whose text is only a sign."""
    result = QPushButton(caption(text))
    result.setProperty("role", role)
    result.setAccessibleName(name or text)
    result.setToolTip(tooltip(name))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setAutoDefault(False)
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


def menu_button(text: str, content: QMenu | Sequence[QAction]) -> QPushButton:
    result = button(text, None, "menu")
    if isinstance(content, QMenu):
        result.setMenu(content)
    else:
        result.setMenu(menu := QMenu(result))
        menu.addActions(content)
    return result


def context_menu(owner: QWidget) -> QMenu:
    """An empty one, which is deleted when it closes."""
    menu = QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def across(*items: Item, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, margins, spacing)


def down(*items: Item, margins: Margins = (0, 0, 0, 0), spacing: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, margins, spacing)


def _fill(layout: QBoxLayout, items: tuple[Item, ...], margins: Margins, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


class Panel(QWidget):
    """A plain container that the style sheet can give a background, by its `role`."""

    def __init__(self, layout: QLayout | None = None, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if layout is not None:
            self.setLayout(layout)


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
        self.label.setText(message[:1].upper() + message[1:_LONGEST_NOTICE])
        self.show()
        announce(self, self.label.text())


class Switch(Panel):
    """Joined buttons, of which one is down. A click only asks: `set` answers."""

    asked = Signal(int)

    def __init__(self, *labels: str) -> None:
        super().__init__()
        self.buttons = [button(label, partial(self.asked.emit, n)) for n, label in enumerate(labels)]
        self.setLayout(across(*self.buttons, spacing=0))
        self.set(0)
        self.offer([True] * len(labels))

    def offer(self, offered: Sequence[bool]) -> None:
        """The button that is down stays in any case. With no other beside it, the switch is hidden."""
        shown = [each for n, each in enumerate(self.buttons) if offered[n] or n == self.chosen]
        for each in self.buttons:
            each.setVisible(each in shown and len(shown) > 1)
            role = "left" if each is shown[0] else "right" if each is shown[-1] else "middle"
            if role != each.property("role"):
                each.setProperty("role", role)
                each.style().polish(each)

    def set(self, chosen: int) -> None:
        self.chosen = chosen
        for number, each in enumerate(self.buttons):
            each.setCheckable(True)
            each.setChecked(number == chosen)


class RememberedSplitter(QSplitter):
    """A splitter whose position is kept in the settings once the user has moved it."""

    def __init__(self, name: str, orientation: Qt.Orientation, panes: dict[QWidget, int]) -> None:
        """The panes come with their usual sizes."""
        super().__init__(orientation)
        self._key = f"panes/{name}"
        for pane in panes:
            self.addWidget(pane)
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.setSizes(list(panes.values()))
        self.restoreState(settings().state(self._key))
        self._moved = False
        self.splitterMoved.connect(lambda: setattr(self, "_moved", True))

    def remember(self) -> None:
        if self._moved:
            settings().setValue(self._key, self.saveState())


def confirm(parent: QWidget, question: str, detail: str, verb: str, confirmed: Callable[[], object]) -> None:
    box = QMessageBox(QMessageBox.Icon.Question, "fqgview", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}")
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: confirmed())
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()

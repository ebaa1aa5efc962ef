"""The summary's length, which a conversation and the digest share, and the controls that set it."""

import math
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import Label, across, caption, menu_button, tooltip
from fqgview.present.summary import LONGEST, USUAL, Summary, describe_length

_PAGE_STEP = 40
_FINE_STEP = 5
_HANDLE = 16
_SNAP_PIXELS = 3
_USUAL_PERCENT = 15
_SUMMARIZER_NAMES = {"cws-plus": "By key points", "cws": "By repeated words"}


class SummaryLength(QObject):
    """The slider's position, which is kept from one conversation to the next and over restarts."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        saved = settings()
        earlier = _position_of_share(saved.number("summary-percent", _USUAL_PERCENT))
        self.position = min(max(saved.number("summary-position", earlier), 0), LONGEST)

    def set(self, position: int) -> None:
        self.position = position
        self.changed.emit()

    def reset(self) -> None:
        self.set(USUAL)

    def remember(self) -> None:
        settings().setValue("summary-position", self.position)


def _position_of_share(percent: int) -> int:
    """Older settings hold a share of the sentences. 15% becomes the usual length, and 100% stays all."""
    if percent <= _USUAL_PERCENT:
        return USUAL * percent // _USUAL_PERCENT
    return USUAL + round((LONGEST - USUAL) * math.log(percent / _USUAL_PERCENT, 100 / _USUAL_PERCENT))


class _Track(QSlider):
    """A slider that jumps to a click, and has a notch at the usual length."""

    nudged = Signal(int)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            along, span = round(event.position().x() - _HANDLE / 2), self.width() - _HANDLE
            on_notch = abs(event.position().x() - self._notch()) <= _SNAP_PIXELS
            self.setValue(USUAL if on_notch else QStyle.sliderValueFromPosition(0, LONGEST, along, span))
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        directions: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Down: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: 1,
        }
        if event.key() in directions:
            self.nudged.emit(directions[event.key()])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(
                self._notch(), self.height() // 2 - 6, 1, 12, QColor(appearance().colours.shared.line)
            )
        super().paintEvent(event)

    def _notch(self) -> int:
        return _HANDLE // 2 + QStyle.sliderPositionFromValue(0, LONGEST, USUAL, self.width() - _HANDLE)


class LengthSlider(QWidget):
    """The slider, how long the summary is, and which summarizer made it."""

    def __init__(self, length: SummaryLength, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._length = length
        self._summaries: Sequence[Summary] = ()
        self._total: int | None = None
        self.slider = _Track(Qt.Orientation.Horizontal)
        self.slider.setMaximum(LONGEST)
        self.slider.setPageStep(_PAGE_STEP)
        self.slider.setSingleStep(_FINE_STEP)
        self.slider.setAccessibleName("Summary length")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setMinimumWidth(80)
        self.slider.setMaximumWidth(420)
        self.label = Label(role="muted")
        self._choices = {name: actions[f"summarizer-{name}"] for name in _SUMMARIZER_NAMES}
        others = [actions["read-closely"], actions["methods"]]
        self.summarizer = menu_button("Summarizer", [*self._choices.values(), *others])
        self.summarizer.setToolTip(tooltip("How the summary's sentences are chosen"))
        layout = across(Label("Summary"), self.slider, self.label, self.summarizer, None, spacing=8)
        layout.setStretch(1, 100)
        self.setLayout(layout)
        self.slider.valueChanged.connect(length.set)
        self.slider.nudged.connect(self._move)

    def step(self, direction: int) -> None:
        self._move(direction * _PAGE_STEP)

    def name_summarizer(self, name: str) -> None:
        self.summarizer.setText(caption(_SUMMARIZER_NAMES.get(name, f"By {name}")))
        for own, action in self._choices.items():
            action.setCheckable(True)
            action.setChecked(own == name)

    def describe(self, summaries: Sequence[Summary]) -> None:
        """Say how long these are together."""
        self._summaries = summaries
        count, total = sum(each.count for each in summaries), sum(each.total for each in summaries)
        self.label.setText(describe_length(count, total, sum(each.words for each in summaries)))
        self.slider.setAccessibleDescription(self.label.text())
        if total != self._total:
            self._total = total
            # With room for the longest text, the slider keeps its size while it is dragged.
            widest = describe_length(total, total, 20 * total) + "0"
            self.label.setFixedWidth(self.label.fontMetrics().horizontalAdvance(widest))
        self.slider.blockSignals(True)
        self.slider.setValue(self._length.position)
        self.slider.setEnabled(total > 1)
        self.slider.blockSignals(False)

    def _move(self, distance: int) -> None:
        """Go on by this distance until the summary changes, so that no key press is lost."""
        position, counts = self._length.position, [each.count for each in self._summaries]
        while 0 < (position := position + distance) < LONGEST:
            if [each.count_at(position) for each in self._summaries] != counts:
                break
        self.slider.setValue(position)

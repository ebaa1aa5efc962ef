"""The summary's length, which a conversation and the digest share, and its slider."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from fqgview.analysis.length import Length
from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import Label, across
from fqgview.present.summary import describe_length

_KEY_STEP = 0.05
_HANDLE = 16


class SummaryLength(QObject):
    """The length that the user has asked for."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.value = Length(settings().number("summary-percent", round(Length().amount)))

    def set(self, percent: float) -> None:
        self.value = Length(percent)
        self.changed.emit()

    def remember(self) -> None:
        settings().setValue("summary-percent", max(1, round(self.value.amount)))


class _JumpingSlider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            along, span = round(event.position().x() - _HANDLE / 2), self.width() - _HANDLE
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, span))
        super().mousePressEvent(event)


class LengthSlider(QWidget):
    """Its steps are sentences, from one to all."""

    def __init__(self, length: SummaryLength) -> None:
        super().__init__()
        self._length = length
        self.slider = _JumpingSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Summary length")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setMinimumWidth(80)
        self.slider.setMaximumWidth(420)
        self.label = Label(role="muted")
        layout = across(Label("Summary"), self.slider, self.label, None, margins=(0, 2, 0, 2), spacing=10)
        layout.setStretch(1, 100)
        self.setLayout(layout)
        self.slider.valueChanged.connect(lambda count: length.set(100 * count / self.slider.maximum()))

    def step(self, direction: int) -> None:
        self.slider.setValue(self.slider.value() + direction * self.slider.pageStep())

    def describe(self, count: int, total: int, words: int) -> None:
        self.label.setText(describe_length(count, total, words))
        self.slider.setAccessibleDescription(self.label.text())
        self.slider.blockSignals(True)
        if self.slider.maximum() != total:
            self.slider.setRange(min(1, total), total)
            self.slider.setPageStep(max(1, round(total * _KEY_STEP)))
            # With room for the longest text, the slider keeps its size while it is dragged.
            widest = describe_length(total, total, 20 * total) + "0"
            self.label.setFixedWidth(self.label.fontMetrics().horizontalAdvance(widest))
        if not self.slider.isSliderDown():
            # Not the count: a digest has a sentence of each conversation, however short it is asked to be.
            self.slider.setValue(self._length.value.of([1] * total))
        self.slider.setEnabled(total > 1)
        self.slider.blockSignals(False)

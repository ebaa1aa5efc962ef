"""The topics as labelled chips. A click focuses on one, and its menu renames or merges it."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from fqgview.analysis.model import Topic
from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import Label, Panel, across, button, caption, context_menu, tooltip
from fqgview.gui.conversation.state import Reading
from fqgview.gui.shell.dialogs import ask_choice, ask_name
from fqgview.present.wording import short_line

_GAP = 2
_SWATCH = 12
_LABEL_LENGTHS = (*range(48, 5, -2), 0)


class Legend(QWidget):
    """A chip for each topic, and buttons that ask for fewer or more. A single topic needs neither."""

    def __init__(self, reading: Reading, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._reading = reading
        self._topics: tuple[Topic, ...] = ()
        self.chips: list[QPushButton] = []
        fewer = button("−", actions["fewer-topics"].trigger, "step", "Fewer topics")
        more = button("+", actions["more-topics"].trigger, "step", "More topics")
        self._stepper = Panel(across(Label("Topics"), fewer, more, margins=(0, 0, 6, 0), spacing=3))
        self._stepper.setParent(self)
        reading.restyled.connect(self._update)
        appearance().changed.connect(self._colour)

    def current_topic(self) -> Topic | None:
        """That of the chip with the keyboard, else that in focus, else that of the selected sentence."""
        reading = self._reading
        for topic, chip in zip(self._topics, self.chips, strict=True):
            if chip.hasFocus():
                return topic
        if isinstance(reading.focus_choice, Topic) and reading.focus:
            return reading.focus_choice
        own = None if reading.sentence is None else reading.analysis.topic_of[reading.sentence]
        return self._topics[own or 0] if self._topics else None

    def rename(self, topic: Topic | None = None) -> None:
        """By default the current one."""
        if topic := topic or self.current_topic():
            ask_name(self, topic.label, partial(self._name, [topic]))

    def merge(self, topic: Topic | None = None) -> None:
        topic = topic or self.current_topic()
        if topic and (others := [other for other in self._topics if other != topic]):
            question, names = f"Merge “{topic.label}” into", [other.label for other in others]
            ask_choice(self, question, names, lambda at: self._name([topic, others[at]], others[at].label))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._flow()

    def _update(self) -> None:
        reading = self._reading
        if reading.analysis.topics != self._topics:
            for chip in self.chips:
                chip.hide()
                chip.deleteLater()
            self._topics = reading.analysis.topics
            self.chips = [self._chip(topic) for topic in self._topics]
            self._colour()
            self._flow()
        self.setVisible(len(self._topics) > 1 or bool(reading.edits.count))
        for topic, chip in zip(self._topics, self.chips, strict=True):
            chip.setChecked(topic == reading.focus_choice)

    def _chip(self, topic: Topic) -> QPushButton:
        chip = button("", partial(self._toggle, topic), "chip")
        chip.setParent(self)
        chip.setCheckable(True)
        chip.setAccessibleName(f"Topic {topic.id + 1}: {topic.label}")
        chip.setToolTip(tooltip(f"{topic.label}\nClick to focus. Right-click to rename or merge."))
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        chip.customContextMenuRequested.connect(partial(self._show_menu, topic))
        chip.show()
        return chip

    def _colour(self) -> None:
        for topic, chip in zip(self._topics, self.chips, strict=True):
            swatch = QPixmap(QSize(_SWATCH, _SWATCH) * 4)
            swatch.fill(Qt.GlobalColor.transparent)
            with QPainter(swatch) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(appearance().colours.shared.topic(topic.id)))
                painter.drawEllipse(QRectF(swatch.rect()).adjusted(6, 6, -6, -6))
            chip.setIcon(QIcon(swatch))
            chip.setIconSize(QSize(_SWATCH, _SWATCH))

    def _flow(self) -> None:
        """One row. Labels give way, down to their numbers, before the text below does."""
        self._stepper.adjustSize()
        room, height = self.width() - self._stepper.width(), self._stepper.height()
        self.setFixedHeight(height)
        for length in _LABEL_LENGTHS:
            for topic, chip in zip(self._topics, self.chips, strict=True):
                chip.setText(caption(f"{topic.id + 1} {short_line(topic.label, length) if length else ''}"))
            if sum(chip.sizeHint().width() + _GAP for chip in self.chips) <= room:
                break
        x = self._stepper.width()
        for chip in self.chips:
            chip.setGeometry(x, 0, chip.sizeHint().width(), height)
            x += chip.width() + _GAP
            chip.setVisible(x <= self.width())

    def _toggle(self, topic: Topic) -> None:
        self._reading.set_focus(None if self._reading.focus_choice == topic else topic)

    def _show_menu(self, topic: Topic, at: QPoint) -> None:
        menu = context_menu(self)
        menu.addAction("Rename…", partial(self.rename, topic))
        menu.addAction("Merge into…", partial(self.merge, topic)).setEnabled(len(self._topics) > 1)
        menu.popup(self.chips[topic.id].mapToGlobal(at))

    def _name(self, topics: list[Topic], label: str) -> None:
        if all(topic in self._topics for topic in topics):  # New mail may have changed them meanwhile.
            self._reading.name({topic.id for topic in topics}, label)

"""Above a conversation: its subject, the slider, the ways to view it and the topics."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu

from fqgview.gui.common.slider import LengthSlider
from fqgview.gui.common.widgets import ElidedLabel, Panel, Switch, across, down, menu_button, tooltip
from fqgview.gui.conversation.legend import Legend
from fqgview.gui.conversation.state import Reading
from fqgview.present.wording import NO_SUBJECT, overview, short_line

_NARROWEST = 620
_SLIDER_ROOM = 420  # With its labels and the margins.


class Header(Panel):
    """The subject and the controls above a conversation."""

    def __init__(
        self, reading: Reading, legend: Legend, focus_menu: QMenu, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__(role="bar")
        self._reading = reading
        self.subject, self.overview = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.slider = LengthSlider(reading.length, actions)
        self.mode = Switch("Highlight", "Summary only", "Graph only")  # In the order of ViewMode.
        self.order = Switch("By time", "By reply")
        share = menu_button(
            "Export", [actions[id] for id in ("copy-summary", "export", "export-graph", "save-mail", "print")]
        )
        title = across(self.subject, self.overview, menu_button("Focus", focus_menu), share)
        title.insertSpacing(1, 6)
        title.setStretch(2, 1)
        controls = across(self.slider, self.order, self.mode)
        controls.setStretch(0, 1)
        self.setLayout(down(title, controls, legend, margins=(16, 5, 10, 6), spacing=4))
        self.setMinimumWidth(_NARROWEST)
        reading.opened.connect(self._introduce)
        reading.cut.connect(lambda: self.slider.describe([reading.summary]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the controls that the menus also have give way to the slider."""
        optional = (self.order, self.slider.summarizer)
        needed = sum(control.sizeHint().width() for control in (*optional, self.mode)) + _SLIDER_ROOM
        for control in optional:
            control.setVisible(self.width() >= needed)

    def _introduce(self) -> None:
        graph = self._reading.graph
        self.subject.setText(short_line(graph.subject, 300) or NO_SUBJECT)
        self.overview.setText(overview(graph))
        for label in (self.subject, self.overview):
            label.setToolTip(tooltip(label.text()))

"""Above a conversation: its subject, the slider, the mode and the topics."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from fqgview.gui.conversation.legend import Legend
from fqgview.gui.conversation.state import Reading
from fqgview.gui.slider import LengthSlider
from fqgview.gui.widgets import ElidedLabel, Panel, across, button, down, tooltip
from fqgview.reading.wording import NO_SUBJECT, one_line, overview


class Header(Panel):
    def __init__(
        self,
        reading: Reading,
        legend: Legend,
        focus_menu: QMenu,
        actions: Mapping[str, QAction],
        set_summary_only: Callable[[bool], None],
    ) -> None:
        super().__init__(role="bar")
        self._reading = reading
        self.subject, self.overview = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.slider = LengthSlider(reading.length)
        self.highlight = button("Highlight", lambda: set_summary_only(False), "left")
        self.only = button("Summary only", lambda: set_summary_only(True), "right")
        for mode in (self.highlight, self.only):
            mode.setCheckable(True)
        self.show_mode(False)
        share = QMenu(self)
        share.addActions([actions[id] for id in ("copy-summary", "export", "export-graph")])
        title = across(down(self.subject, self.overview), _menu_button("Export", share))
        controls = across(
            self.slider, across(self.highlight, self.only, spacing=0), _menu_button("Focus", focus_menu)
        )
        for row in (title, controls):
            row.setStretch(0, 1)
        self.setLayout(down(title, controls, legend, margins=(16, 6, 12, 8), spacing=5))
        reading.opened.connect(self._introduce)
        reading.cut.connect(self._describe_length)

    def show_mode(self, summary_only: bool) -> None:
        self.highlight.setChecked(not summary_only)
        self.only.setChecked(summary_only)

    def _introduce(self) -> None:
        graph = self._reading.graph
        self.subject.setText(one_line(graph.subject, 300) or NO_SUBJECT)
        self.subject.setToolTip(tooltip(self.subject.text()))
        self.overview.setText(overview(graph))

    def _describe_length(self) -> None:
        summary = self._reading.summary
        self.slider.describe(summary.count, summary.total, summary.words)


def _menu_button(text: str, menu: QMenu) -> QPushButton:
    result = button(text, None, "menu")
    result.setMenu(menu)
    return result

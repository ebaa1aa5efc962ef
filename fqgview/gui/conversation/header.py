"""Above a conversation: its subject, the slider, the mode and the topics."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from fqgview.gui.common.slider import LengthSlider
from fqgview.gui.common.widgets import ElidedLabel, Panel, Switch, across, down, menu_button, tooltip
from fqgview.gui.conversation.legend import Legend
from fqgview.gui.conversation.state import Reading
from fqgview.present.wording import NO_SUBJECT, one_line, overview


class Header(Panel):
    """The subject and the controls above a conversation."""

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
        self.mode = Switch("Highlight", "Summary only", set_summary_only)
        share = menu_button("Export", [actions[id] for id in ("copy-summary", "export", "export-graph")])
        title = across(down(self.subject, self.overview), share)
        controls = across(self.slider, self.mode, menu_button("Focus", focus_menu))
        for row in (title, controls):
            row.setStretch(0, 1)
        self.setLayout(down(title, controls, legend, margins=(16, 6, 12, 8), spacing=5))
        reading.opened.connect(self._introduce)
        reading.cut.connect(self._describe_length)

    def _introduce(self) -> None:
        graph = self._reading.graph
        self.subject.setText(one_line(graph.subject, 300) or NO_SUBJECT)
        self.subject.setToolTip(tooltip(self.subject.text()))
        self.overview.setText(overview(graph))

    def _describe_length(self) -> None:
        summary = self._reading.summary
        self.slider.describe(summary.count, summary.total, summary.words)

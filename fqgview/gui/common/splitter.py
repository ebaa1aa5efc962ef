"""A splitter that stays where the user leaves it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from fqgview.gui.common.settings import settings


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

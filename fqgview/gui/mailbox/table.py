"""The table that shows the conversations, and its selection."""

from collections.abc import Collection

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QMenu, QTableView

from fqgview.gui.mailbox.delegate import ConversationDelegate
from fqgview.gui.mailbox.model import ConversationModel

_SELECT = QItemSelectionModel.SelectionFlag


class ConversationTable(QTableView):
    """Unlike a list view, a table does not visit every row of its model."""

    menu_opening = Signal(QMenu)

    def __init__(self, model: ConversationModel) -> None:
        super().__init__(showGrid=False)
        self._model = model
        self.setModel(model)
        self.setItemDelegate(ConversationDelegate(self))
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Conversations")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()

    def selected_ids(self) -> list[str]:
        ranges = self.selectionModel().selection().toList()
        return list(dict.fromkeys(id for r in ranges for id in self._model.ids[r.top() : r.bottom() + 1]))

    def go_to(self, number: int) -> None:
        """Select this row alone, whichever modifier keys are down."""
        self.selectionModel().setCurrentIndex(self._model.index(number), _SELECT.ClearAndSelect)

    def select(self, ids: Collection[str]) -> None:
        runs: list[list[int]] = []
        for number, id in enumerate(self._model.ids):
            if id in ids and runs and runs[-1][1] == number - 1:
                runs[-1][1] = number
            elif id in ids:
                runs.append([number, number])
        selection = QItemSelection()
        for first, last in runs:
            selection.select(self._model.index(first), self._model.index(last))
        self.selectionModel().select(selection, _SELECT.ClearAndSelect)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.selectionModel().hasSelection():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.menu_opening.emit(menu)
            menu.popup(event.globalPos())

"""The left pane: search, folder, order and the conversation list."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QFrame, QHeaderView, QTableView

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import ElidedLabel, Label, Panel, across, button, down
from fqgview.gui.mailbox.catalogue import Catalogue
from fqgview.gui.mailbox.delegate import ConversationDelegate, row_height
from fqgview.gui.mailbox.folder_chooser import FolderChooser
from fqgview.gui.mailbox.indexing import Indexing
from fqgview.gui.mailbox.search_field import SearchField
from fqgview.library.model import Sort
from fqgview.services.listing import Contents, Filter
from fqgview.text.counts import counted

_TYPING_MS = 120
_ROWS_AHEAD = 10
_ORDERS = {
    "Newest first": (Sort.DATE, True),
    "Oldest first": (Sort.DATE, False),
    "Best match": (Sort.RELEVANCE, True),
    "Most messages": (Sort.SIZE, True),
    "Most people": (Sort.PEOPLE, True),
}


class ListPane(Panel):
    """The list with its controls. It says what was picked, and opens nothing itself."""

    picked = Signal(str)
    entered = Signal()  # The user wants to go on to the text.
    listed = Signal(bool)  # True when the user changed what is listed.

    def __init__(self, catalogue: Catalogue, indexing: Indexing, trigger: Callable[[str], None]) -> None:
        super().__init__()
        self.catalogue, self.model = catalogue, catalogue.model
        self._recovery = indexing.recovery
        self._shown: str | None = None
        self._listed_filter = Filter()
        self._steering = False
        self.search = SearchField()
        self.notes = Label(role="muted", wrap=True)
        self.notes.hide()
        self.folders, self.order = FolderChooser(), _combo("Order", list(_ORDERS))
        self.view = _table()
        self.view.setModel(self.model)
        self.view.setItemDelegate(ConversationDelegate(self))
        self.count = ElidedLabel(role="muted")
        self.problems = button("", lambda: trigger("problems"), "entry")
        self.problems.hide()
        controls = down(
            across(self.search, self.search.filters),
            self.notes,
            across(self.folders, self.order),
            margins=(10, 10, 10, 8),
            spacing=6,
        )
        digest = button("Digest", lambda: trigger("digest"), "quiet")
        footer = across(self.count, None, digest, margins=(12, 3, 8, 3))
        self.setLayout(down(Panel(controls, "bar"), self.view, indexing, self.problems, footer))
        self.setMinimumWidth(220)

        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._apply_filter)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.folders.chosen.connect(self._apply_filter)
        self.order.activated.connect(self._apply_filter)
        self.view.selectionModel().selectionChanged.connect(self._pick)
        self.view.clicked.connect(self._pick)
        self.view.verticalScrollBar().valueChanged.connect(self._report_view)
        catalogue.found.connect(self._list)
        self._recovery.advanced.connect(self._more_recovered)
        catalogue.learned.connect(self.view.viewport().update)
        appearance().changed.connect(self._fit_rows)
        self._fit_rows()

    def begin_search(self) -> None:
        self.show()
        self.search.setFocus()
        self.search.selectAll()

    def step(self, direction: int) -> None:
        number = self.view.currentIndex().row() + direction if self.view.selectedIndexes() else 0
        if 0 <= number < len(self.model.ids):
            self.view.selectRow(number)

    def point_at(self, id: str | None, *, reveal: bool = True) -> None:
        """Show which conversation is open."""
        self._shown, self._steering = id, True
        self.view.setAutoScroll(reveal)
        number = self.model.number_of(id)
        if number is None:
            self.view.selectionModel().clear()
        else:
            self.view.setCurrentIndex(self.model.index(number))
        self.view.setAutoScroll(True)
        self._steering = False

    def show_contents(self, contents: Contents) -> None:
        self.folders.set_folders(contents.folders)
        text = f"{counted(len(contents.problems), 'item')} could not be read"
        self.problems.setText(text)
        self.problems.setAccessibleName(text)
        self.problems.setVisible(bool(contents.problems))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down) and self.search.hasFocus():
            self.view.setFocus()
            if not self._typing.isActive():
                self._pick()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._report_view()

    def _apply_filter(self) -> None:
        order = _ORDERS[self.order.currentText()]
        wanted = Filter(self.search.text().lstrip(), self.folders.folder, *order)
        if wanted != self.catalogue.filter:
            self.catalogue.search(wanted)

    def _list(self, ids: list[str]) -> None:
        refiltered, self._listed_filter = self._listed_filter != self.catalogue.filter, self.catalogue.filter
        if refiltered or ids != self.model.ids:
            bar, height = self.view.verticalScrollBar(), row_height()
            top, into = divmod(bar.value(), height)
            top_id = self.model.ids[top] if bar.value() and not refiltered else None
            self.model.set_ids(ids)
            self.view.updateGeometries()
            self.point_at(self._shown, reveal=False)
            number = self.model.number_of(top_id)
            bar.setValue(0 if number is None else number * height + into)
        self.notes.setText("\n".join(self.catalogue.notes))
        self.notes.setVisible(bool(self.catalogue.notes))
        self._recovery.query = self.catalogue.filter.query
        if self.catalogue.undecided:
            self._recovery.start(at_once=True)
        self._show_count()
        self._report_view()
        self.listed.emit(refiltered)

    def _more_recovered(self) -> None:
        if self.catalogue.undecided:
            self.catalogue.reload()
        self._show_count()

    def _show_count(self) -> None:
        text, left = counted(len(self.model.ids), "conversation"), self._recovery.left
        if self.catalogue.undecided:
            text += f", {self.catalogue.undecided:,} to check"
        elif left and not self.catalogue.filter.query:
            text += f" · {left:,} to scan"
        self.count.setText(text)
        self.count.setToolTip(
            f"Looking for recovered messages in {counted(left, 'conversation')}" * bool(left)
        )

    def _pick(self) -> None:
        if (selected := self.view.selectedIndexes()) and not self._steering:
            self._shown = self.model.ids[selected[0].row()]
            self.picked.emit(self._shown)

    def _report_view(self) -> None:
        top = self.view.verticalScrollBar().value() // row_height()
        self.catalogue.set_in_view(self.model.ids[top : top + self.height() // row_height() + _ROWS_AHEAD])

    def _fit_rows(self) -> None:
        self.view.verticalHeader().setDefaultSectionSize(row_height())
        self._report_view()


def _combo(name: str, items: list[str]) -> QComboBox:
    box = QComboBox(minimumContentsLength=6, maxVisibleItems=20)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setAccessibleName(name)
    box.addItems(items)
    return box


def _table() -> QTableView:
    """Unlike a list view, a table does not visit every row of its model."""
    view = QTableView(showGrid=False)
    view.setTabKeyNavigation(False)
    view.setAccessibleName("Conversations")
    view.setFrameShape(QFrame.Shape.NoFrame)
    view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.horizontalHeader().hide()
    view.verticalHeader().hide()
    return view

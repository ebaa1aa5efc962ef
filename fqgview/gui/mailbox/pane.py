"""The left pane: the search, the view, the folder and the conversation list."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import ElidedLabel, Label, Panel, across, button, down
from fqgview.gui.mailbox.catalogue import Catalogue
from fqgview.gui.mailbox.folder_chooser import FolderChooser
from fqgview.gui.mailbox.indexing import Indexing
from fqgview.gui.mailbox.people import PeoplePane
from fqgview.gui.mailbox.search_field import SearchField
from fqgview.gui.mailbox.table import ConversationTable, row_height
from fqgview.gui.shell.context_menus import FOR_CONVERSATION, extend_menu
from fqgview.library.search.query import ABOUT_ME, parse
from fqgview.present.list_views import VIEW_LABELS, ListView
from fqgview.present.wording import dotted
from fqgview.services.listing import Contents, Filter
from fqgview.text.display import counted

_TYPING_MS = 120
_ROWS_AHEAD = 10
_VIEWS = list(ListView)


class ListPane(Panel):
    """The list with its controls. It says what was picked, and opens nothing itself."""

    picked = Signal(str)
    entered = Signal()  # The user wants to go on to the text.
    listed = Signal(bool)  # True when the user changed what is listed.

    def __init__(
        self, catalogue: Catalogue, indexing: Indexing, people: PeoplePane, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self.catalogue, self.model, self.people = catalogue, catalogue.model, people
        self._shown: str | None = None
        self._gap = 0  # Where the open conversation stood before it left the list.
        self._listed_filter = catalogue.filter
        self._steering = self._moves_on = False
        self.search = SearchField()
        self.notes = Label(role="muted", wrap=True)
        self.notes.hide()
        self.views, self.folders = _view_chooser(), FolderChooser()
        self.view = ConversationTable(self.model)
        self.count = ElidedLabel(role="muted")
        self.problems = button("", actions["problems"].trigger, "entry")
        self.problems.hide()
        chronology = button("Chronology", actions["chronology"].trigger, "quiet")
        chronology.hide()
        self.search.textChanged.connect(lambda text: chronology.setVisible(bool(text)))
        digest = button("Digest", actions["digest"].trigger, "quiet")
        footer = across(self.count, None, chronology, digest, margins=(12, 3, 4, 3), spacing=0)
        self._mail = Panel(down(people.offer, self.view, indexing, self.problems, footer))
        choosers = across(self.views, self.folders)
        controls = down(self.search, people.field, choosers, self.notes, margins=(10, 10, 10, 8), spacing=6)
        self.setLayout(down(Panel(controls, "bar"), self._mail, people))
        people.hide()
        people.field.hide()
        self.folders.hide()
        self.setMinimumWidth(220)

        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._apply_filter)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.arranged.connect(self._apply_filter)
        self.folders.chosen.connect(self._apply_filter)
        self.views.activated.connect(self.show_view)
        people.opened.connect(self._show_mail_of)
        self.view.selectionModel().selectionChanged.connect(self._pick)
        self.view.clicked.connect(self._pick)
        self.view.menu_opening.connect(partial(extend_menu, actions=actions, ids=FOR_CONVERSATION))
        self.view.verticalScrollBar().valueChanged.connect(self._report_view)
        catalogue.filter = self._listed_filter = self._wanted()
        catalogue.found.connect(self._list)
        indexing.updated.connect(catalogue.backlog.schedule)
        indexing.stopped.connect(catalogue.backlog.stop)
        catalogue.backlog.advanced.connect(self._show_count)
        catalogue.fetched.connect(self.view.viewport().update)
        appearance().changed.connect(self._fit_rows)
        self._fit_rows()

    def show_view(self, number: int) -> None:
        """By its place in the chooser. The people come after the views of the mail."""
        shows_people = number == len(_VIEWS)
        self.views.setCurrentIndex(number)
        self.show()
        self._mail.setVisible(not shows_people)
        self.search.setVisible(not shows_people)
        self.people.setVisible(shows_people)
        self.people.field.setVisible(shows_people)
        self._show_notes()
        self.folders.setEnabled(not shows_people)
        (self.people.field if shows_people else self.view).setFocus()
        self._apply_filter()

    def leave_people(self) -> None:
        self.show_view(_VIEWS.index(self.catalogue.filter.view))

    def begin_search(self) -> None:
        self.show()
        field = self.people.field if self.people.isVisible() else self.search
        field.setFocus()
        field.selectAll()

    def reload(self, *, moves_on: bool) -> None:
        """With `moves_on`, the next conversation opens if the open one leaves the list."""
        self._moves_on = moves_on
        self.catalogue.reload()
        self.people.reload()

    def step(self, direction: int) -> None:
        if self.view.selectionModel().hasSelection():  # Focus alone makes the first row current.
            number = self.view.currentIndex().row() + direction
        else:
            number = max(0, self._gap - (direction < 0))
        if 0 <= number < len(self.model.ids):
            self.view.go_to(number)

    def point_at(self, id: str | None, *, reveal: bool = True) -> None:
        """Show which conversation is open."""
        self._shown, self._steering = id, True
        self.view.setAutoScroll(reveal)
        number = self.model.number_of(id)
        if number is None:
            self.view.selectionModel().clear()
        else:
            self.view.go_to(number)
        self.view.setAutoScroll(True)
        self._steering = False

    def show_contents(self, contents: Contents) -> None:
        self.folders.set_folders(contents.folders)
        self.folders.setVisible(len(contents.folders) > 1)
        self.search.tags, self.search.saved = contents.tags, contents.saved_searches
        away, unread = contents.unavailable, len(contents.problems) - contents.unavailable
        text = dotted(
            f"{counted(away, 'folder')} unavailable" * bool(away),
            f"{counted(unread, 'item')} could not be read" * bool(unread),
        )
        self.problems.setText(text)
        self.problems.setAccessibleName(text)
        self.problems.setVisible(bool(contents.problems))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        goes_down = is_enter or event.key() == Qt.Key.Key_Down
        if goes_down and self.people.isVisible():
            self.people.tree.setFocus()
        elif goes_down and self.search.hasFocus():
            self.view.setFocus()
            if not self._typing.isActive():
                self._pick()
        elif is_enter:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._report_view()

    def _wanted(self) -> Filter:
        number, search = self.views.currentIndex(), self.search
        view = _VIEWS[number] if number < len(_VIEWS) else self.catalogue.filter.view
        return Filter(search.text().lstrip(), self.folders.folder, *search.order, view, search.hides_bulk)

    def _apply_filter(self) -> None:
        if (wanted := self._wanted()) != self.catalogue.filter:
            self.catalogue.search(wanted)

    def _show_mail_of(self, query: str) -> None:
        self.search.setText(query)
        self.show_view(0)

    def _list(self, ids: list[str]) -> None:
        refiltered, self._listed_filter = self._listed_filter != self.catalogue.filter, self.catalogue.filter
        was_listed = self._shown in self.model.ids
        if refiltered or ids != self.model.ids:
            self._replace_ids(ids, refiltered)
        self._show_notes()
        self.people.offer.set_wanted(parse(self.catalogue.filter.full_query).mentions(*ABOUT_ME))
        self._show_count()
        self._report_view()
        self.listed.emit(refiltered)
        if self._moves_on and ids and was_listed and self._shown not in ids:
            self._moves_on = False
            self.view.go_to(min(self._gap, len(ids) - 1))

    def _replace_ids(self, ids: list[str], refiltered: bool) -> None:
        """Unless the filter has changed, what is selected and what is in view stay so."""
        bar, height, old = self.view.verticalScrollBar(), row_height(), self.model.ids
        top, into = divmod(bar.value(), height)
        top_id = old[top] if bar.value() and not refiltered else None
        selected = [] if refiltered else self.view.selected_ids()
        place = self.model.number_of(self._shown)
        self._gap = (
            0 if refiltered else len(set(old[: self._gap if place is None else place]).intersection(ids))
        )
        self.model.set_ids(ids)
        self.view.updateGeometries()
        self.point_at(self._shown, reveal=False)
        if len(selected) > 1:
            self.view.select(set(selected))
        number = self.model.number_of(top_id)
        bar.setValue(0 if top_id is None else (top if number is None else number) * height + into)

    def _show_notes(self) -> None:
        self.notes.setText("\n".join(self.catalogue.notes))
        self.notes.setVisible(bool(self.catalogue.notes) and self.people.isHidden())

    def _show_count(self) -> None:
        text, left = counted(len(self.model.ids), "conversation"), self.catalogue.backlog.left
        wanted = self.catalogue.filter
        if self.catalogue.is_first_page:
            text = ""
        elif self.catalogue.undecided:
            text = (
                f"{len(self.model.ids):,} found, " * (not wanted.query)
                + f"{self.catalogue.undecided:,} to check"
            )
        elif wanted.query:  # The chronology's button needs the room.
            text = f"{len(self.model.ids):,} found"
        elif wanted.hides_bulk:
            text += ", no bulk"
        elif left and not wanted.full_query:
            text = f"{len(self.model.ids):,} listed, {left:,} to scan"
        self.count.setText(text)
        self.count.setToolTip(f"Still to be looked into: {counted(left, 'conversation')}" * bool(left))

    def _pick(self) -> None:
        if not self._steering and len(selected := self.view.selected_ids()) == 1:
            self._shown = selected[0]
            self.picked.emit(self._shown)

    def _report_view(self) -> None:
        top = self.view.verticalScrollBar().value() // row_height()
        self.catalogue.set_in_view(self.model.ids[top : top + self.height() // row_height() + _ROWS_AHEAD])

    def _fit_rows(self) -> None:
        self.view.verticalHeader().setDefaultSectionSize(row_height())
        self._report_view()


def _view_chooser() -> QComboBox:
    box = QComboBox(minimumContentsLength=6)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setAccessibleName("View")
    box.addItems(VIEW_LABELS)
    return box

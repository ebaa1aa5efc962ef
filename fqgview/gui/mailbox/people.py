"""The People view, and the question whether an address is the user's."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from fqgview.gui.background.workers import Worker
from fqgview.gui.common.widgets import Label, Panel, across, button, down, tooltip
from fqgview.gui.shell.context_menus import FOR_PERSON
from fqgview.library.search.patterns import literal_pattern
from fqgview.present.wording import short_line
from fqgview.services import people
from fqgview.services.serving import Paths
from fqgview.text.display import counted
from fqgview.userdata.people import Directory, Identity

_MOST_SHOWN = 500
_PLACE = Qt.ItemDataRole.UserRole  # The person's number among those shown.


class AddressOffer(Panel):
    """Offers the likeliest address that the user has said nothing about, and then the next."""

    answered = Signal(str, object)  # A description, and the `Change` to store.

    def __init__(self, paths: Paths, worker: Worker) -> None:
        super().__init__(role="news")
        self._paths, self._worker = paths, worker
        self._directory = Directory((), ())
        self._offered: list[Identity] = []
        self._is_wanted = False
        self.question = Label(wrap=True)
        self.question.setMinimumWidth(1)  # Or a long address would widen the list.
        self.yes = button("This is me", partial(self._answer, True))
        self.no = button("Not me", partial(self._answer, False))
        self.setLayout(
            down(self.question, across(self.yes, self.no, None), margins=(12, 6, 10, 8), spacing=6)
        )
        self.hide()

    def set_wanted(self, is_wanted: bool) -> None:
        if is_wanted != self._is_wanted:
            self._is_wanted = is_wanted
            self.hide()
            self.reload()

    def reload(self) -> None:
        self._worker.cancel("addresses")
        if self._is_wanted:
            job = partial(people.likely_own, self._paths)
            # The list's own search reports what is wrong with the index or the marks.
            self._worker.submit(job, self._offer, slot="addresses", failed=lambda _: self.hide())

    def _offer(self, found: tuple[Directory, list[Identity]]) -> None:
        self._directory, self._offered = found[0], found[1][:1]
        for person in self._offered:
            got = counted(person.received, "message")
            self.question.setText(f"Is {short_line(person.addresses[0], 80)} yours? It got {got}.")
        self.setVisible(bool(self._offered))

    def _answer(self, is_me: bool) -> None:
        self.hide()
        self.answered.emit(*people.claim(self._directory, self._offered, is_me, self._paths))


class PeoplePane(Panel):
    """Lists people with their addresses, and works out the changes that the user asks for.

    Its owner places `field` and `offer`.
    """

    opened = Signal(str)  # The query for somebody's mail.
    asked = Signal(str, object)  # A description, and the `Change` to store.
    remarked = Signal(str)

    def __init__(self, paths: Paths, worker: Worker, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._paths, self._worker = paths, worker
        self._directory = Directory((), ())
        self._everybody: list[Identity] = []
        self.shown: list[Identity] = []
        self.field = QLineEdit(placeholderText="Names, parted by commas", clearButtonEnabled=True)
        self.field.setAccessibleName("Find people")
        self.field.textChanged.connect(self._fill)
        self.tree = _tree()
        self.tree.addActions([actions[id] for id in FOR_PERSON])
        self.tree.itemActivated.connect(self._open)
        buttons = {"This is me": self.claim, "Merge": self.merge, "Split": self.split}
        footer = across(*(button(text, run, "quiet") for text, run in buttons.items()), margins=(6, 3, 6, 3))
        self.setLayout(down(self.tree, footer))
        self.offer = AddressOffer(paths, worker)
        self.offer.answered.connect(self.asked)

    def reload(self) -> None:
        self.offer.reload()
        if self.isVisible():
            self._worker.submit(partial(people.everybody, self._paths), self._show, slot="people")

    def claim(self) -> None:
        if chosen := self._chosen():
            is_me = not all(person.is_me for person in chosen)
            self.asked.emit(*people.claim(self._directory, chosen, is_me, self._paths))
        else:
            self.remarked.emit("Select yourself in the People view first.")

    def merge(self) -> None:
        if len(chosen := self._chosen()) > 1:
            self.asked.emit(f"Merged {len(chosen)} people", self._directory.merging(chosen, self._paths))
        else:
            self.remarked.emit("To merge people, select them with Ctrl or Shift.")

    def split(self) -> None:
        item = self.tree.currentItem()
        if item and (parent := item.parent()):
            person = self.shown[item.data(0, _PLACE)]
            address = person.addresses[parent.indexOfChild(item)]
            self.asked.emit("Split off the address", self._directory.splitting(person, address, self._paths))
        else:
            self.remarked.emit("Unfold a person who has several addresses, and select the one to split off.")

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def _chosen(self) -> list[Identity]:
        places = sorted({item.data(0, _PLACE) for item in self.tree.selectedItems()})
        return [self.shown[place] for place in places] if self.isVisible() else []

    def _show(self, found: tuple[Directory, list[Identity]]) -> None:
        self._directory, self._everybody = found
        self._fill()

    def _fill(self) -> None:
        kept = {address for person in self._chosen() for address in person.addresses}
        sought = list(filter(None, map(literal_pattern, self.field.text().split(","))))
        self.shown = [
            person
            for person in self._everybody
            if not sought or any(each.search(" ".join([person.name, *person.addresses])) for each in sought)
        ][:_MOST_SHOWN]
        self.tree.clear()
        items = [_item(place, person) for place, person in enumerate(self.shown)]
        self.tree.addTopLevelItems(items)
        chosen = [item for item, p in zip(items, self.shown, strict=True) if not kept.isdisjoint(p.addresses)]
        if first := next(iter(chosen + items), None):
            self.tree.setCurrentItem(first)
        for item in chosen or items[:1]:
            item.setSelected(True)
        if len(self.shown) == _MOST_SHOWN:
            QTreeWidgetItem(self.tree, ["Type a name to find more"]).setFlags(Qt.ItemFlag.NoItemFlags)

    def _open(self, item: QTreeWidgetItem) -> None:
        self.opened.emit(people.query_for(self.shown[item.data(0, _PLACE)]))


def _item(place: int, person: Identity) -> QTreeWidgetItem:
    name = short_line(person.name, 80) + " (me)" * person.is_me
    item = QTreeWidgetItem([name, f"{person.written:,}", f"{person.received:,}"])
    item.setToolTip(0, tooltip("\n".join(map(short_line, person.addresses))))
    for column in 1, 2:
        item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    addresses = person.addresses if len(person.addresses) > 1 else ()
    for each in (item, *(QTreeWidgetItem(item, [short_line(address)]) for address in addresses)):
        each.setData(0, _PLACE, place)
    return item


def _span_addresses(person: QTreeWidgetItem) -> None:
    """Only when they come into view, since each call has the whole tree laid out."""
    for number in range(person.childCount()):
        if address := person.child(number):
            address.setFirstColumnSpanned(True)


def _tree() -> QTreeWidget:
    tree = QTreeWidget()
    tree.setIndentation(14)
    tree.setExpandsOnDoubleClick(False)
    tree.setAccessibleName("People")
    tree.setHeaderLabels(["Person", "Wrote", "Got"])
    tree.setFrameShape(QFrame.Shape.NoFrame)
    tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
    tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    tree.header().setStretchLastSection(False)
    tree.setUniformRowHeights(True)
    tree.itemExpanded.connect(_span_addresses)
    tree.header().setDefaultSectionSize(tree.fontMetrics().horizontalAdvance("000,000") + 6)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return tree

"""Asks whether an address is the user's, where a view or a search depends on that."""

from functools import partial

from PySide6.QtCore import Signal

from fqgview.gui.background.workers import Worker
from fqgview.gui.common.widgets import Label, Panel, across, button, down
from fqgview.present.wording import short_line
from fqgview.services import people
from fqgview.services.serving import Paths
from fqgview.text.display import counted
from fqgview.userdata.people import Directory, Identity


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

"""The bars under a conversation's header: the focus or the news, and notes whose sentence is missing."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from fqgview.gui.common.widgets import ElidedLabel, Label, Panel, across, button, caption, tooltip
from fqgview.gui.conversation.legend import Legend
from fqgview.gui.conversation.state import Reading
from fqgview.gui.shell.dialogs import ask_date
from fqgview.present.focus import Branch, FocusChoice, Unread
from fqgview.present.wording import dotted, local, short_line
from fqgview.text.display import counted

_MOST_PEOPLE = 30
_LONGEST_NOTES = 600


class FocusBar(Panel):
    """Sets the focus, and says what it is or how many messages are new."""

    def __init__(
        self,
        reading: Reading,
        legend: Legend,
        actions: Mapping[str, QAction],
        current_post: Callable[[], int],
    ) -> None:
        super().__init__(role="news")
        self._reading, self._legend, self._actions = reading, legend, actions
        self._current_post = current_post
        self.label = ElidedLabel()
        self.catch_up = button("Summarise only these", self.on_new, "entry")
        self.clear = button("Show everything", partial(reading.set_focus, None), "entry")
        self.setLayout(across(self.label, self.catch_up, self.clear, None, margins=(16, 1, 8, 2)))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        reading.restyled.connect(self._describe)

    def on_new(self) -> None:
        self._toggle(Unread())

    def ask_since(self) -> None:
        dates = (local(post.date).date() for post in self._reading.graph.posts if post.date)
        ask_date(self.window(), max(dates, default=date.today()), self._reading.set_focus)

    def on_person(self) -> None:
        self._toggle(self._reading.graph.posts[self._current_post()].author)

    def on_topic(self) -> None:
        self._toggle(self._legend.current_topic())

    def on_branch(self) -> None:
        reading, fragment = self._reading, self._reading.fragment
        if fragment is None:
            fragment = next(iter(reading.graph.posts[self._current_post()].fragments), None)
        if fragment is not None:
            self._toggle(Branch(reading.prepared.anchors[reading.graph.fragments[fragment].sentences[0]]))

    def _toggle(self, choice: FocusChoice | None) -> None:
        self._reading.set_focus(None if choice == self._reading.focus_choice else choice)

    def _fill_menu(self) -> None:
        self.menu.clear()
        self.menu.addActions([self._actions[id] for id in ("focus-new", "focus-since", "focus-branch")])
        self.menu.addSeparator()
        people = Counter(post.author for post in self._reading.graph.posts if post.author)
        for person, posts in people.most_common(_MOST_PEOPLE):
            text = caption(f"{short_line(person.label, 50)} ({posts})")
            self.menu.addAction(text, partial(self._reading.set_focus, person))

    def _describe(self) -> None:
        reading = self._reading
        focus, new = reading.focus, reading.new
        if focus:
            self.label.setText(f"Focus: {focus.label} · {counted(len(focus.posts), 'message')}")
        elif new:
            self.label.setText(f"{counted(len(new), 'new message')} since you last read this")
        else:
            self.label.setText(
                "All of this is new" if reading.unread else "Nothing is new since you last read this"
            )
        waiting = isinstance(reading.focus_choice, Unread)
        self.catch_up.setVisible(bool(new and not focus))
        self.clear.setVisible(bool(focus or waiting))
        self.setVisible(bool(focus or new or waiting))


class StrayNotes(Panel):
    """A note stays in sight when the message that it was written on is not among the open mail."""

    def __init__(self, reading: Reading, erase: Callable[[], object]) -> None:
        super().__init__(role="news")
        self._reading = reading
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.erase = button("Delete", erase, "entry")
        layout = across(self.label, self.erase, margins=(16, 1, 8, 2))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        reading.restyled.connect(self._describe)

    def _describe(self) -> None:
        notes = self._reading.annotations.stray_notes
        self.label.setText(
            f"Noted on words that are not in the open mail: {short_line(dotted(*notes), _LONGEST_NOTES)}"
        )
        self.label.setToolTip(tooltip("\n\n".join(notes)))
        self.setVisible(bool(notes))

"""Builds the menu bar from the table of actions."""

from collections.abc import Callable, Container
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from fqgview.gui.common.appearance import THEMES, appearance
from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import caption
from fqgview.gui.shell.actions import ACTIONS, MENUS, Action, Needs, Window


class Menus:
    """The menu bar, and its QActions by id."""

    def __init__(
        self, bar: QMenuBar, window: Window, open_recent: Callable[[tuple[Path, ...]], None]
    ) -> None:
        self._bar, self._window, self._open_recent = bar, window, open_recent
        self.actions: dict[str, QAction] = {}
        for title, items in MENUS.items():
            menu = bar.addMenu(title)
            for item in items:
                if item is None:
                    menu.addSeparator()
                elif isinstance(item, Action):
                    menu.addAction(self._make(item))
                else:
                    menu.aboutToShow.connect(partial(self._list_recent, menu.addMenu("Open recent")))
        themes = QActionGroup(bar)
        for theme in THEMES:
            action = themes.addAction(self.actions[f"theme-{theme}"])
            action.setCheckable(True)
            action.setChecked(theme == appearance().theme)

    def enable(self, met: Container[Needs]) -> None:
        for id, action in self.actions.items():
            action.setEnabled(ACTIONS[id].needs in met)

    def _make(self, declared: Action) -> QAction:
        action = self.actions[declared.id] = QAction(declared.label, self._bar)
        action.setShortcuts([QKeySequence(key) for key in declared.keys])
        action.triggered.connect(lambda: declared.run(self._window))
        return action

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for opened in settings().recent():
            menu.addAction(caption(", ".join(map(str, opened))), partial(self._open_recent, opened))
        menu.setEnabled(not menu.isEmpty())

"""The actions in each context menu, by id. None is a separator."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

FOR_CONVERSATION = ("toggle-read", "star", "mute", "done", "tag", None, "join")
FOR_SENTENCE = ("passage", None, "pin", "drop", "note", "withhold", None, "focus-topic", "focus-branch")
FOR_MESSAGE = (
    "reply",
    "reply-all",
    None,
    "copy-id",
    "copy-link",
    "save-mail",
    "source",
    "withhold-message",
    None,
    "focus-person",
    "split",
)
FOR_PERSON = ("me", "join", "split")


def extend_menu(menu: QMenu, actions: Mapping[str, QAction], ids: Sequence[str | None]) -> None:
    for id in (None, *ids):
        if id is None:
            menu.addSeparator()
        else:
            menu.addAction(actions[id])

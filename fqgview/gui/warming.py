"""Pays the reader's first-time costs in steps, so that opening mail does not freeze the window."""

from collections.abc import Iterator
from importlib import import_module

from PySide6.QtWidgets import QLineEdit, QTableView, QWidget


def warm_up(window: QWidget) -> Iterator[bool]:
    for part in ("page.view", "mailbox.pane", "conversation.pane", "reader"):
        yield True
        import_module(f"fqgview.gui.{part}")
    from fqgview.gui.page.view import PageView

    # The first of each kind has Qt load fonts and icons, and PySide create its classes.
    holder = QWidget(window)
    holder.hide()
    yield True
    QLineEdit(holder, clearButtonEnabled=True)
    yield True
    QTableView(holder).viewport()
    yield True
    PageView("").setParent(holder)
    holder.deleteLater()
    yield True

"""Pays the mail view's first-time costs in steps, so that opening mail does not freeze the window."""

from collections.abc import Iterable, Iterator
from importlib import import_module

from PySide6.QtWidgets import QLineEdit, QTableView, QWidget

# The last module of each list is the one wanted. The others cut its import into pieces.
WORKERS = (
    "graph.model",
    "text.words",
    "library.search.query",
    "analysis.model",
    "userdata.store",
    "services.listing",
    "present.thread",
    "gui.background.workers",
)
MAIL_VIEW = (
    "services.exporting",
    "gui.page.row_layout",
    "gui.page.view",
    "gui.mailbox.pane",
    "gui.conversation.pane",
    "gui.shell.mail_view",
)


def load(modules: Iterable[str]) -> Iterator[bool]:
    for module in modules:
        yield True
        import_module(f"fqgview.{module}")
    yield True


def make_samples(window: QWidget) -> Iterator[bool]:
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

"""The main window. It shows at once; what needs the engine is imported and built behind it."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget

from fqgview.gui.background.faults import log
from fqgview.gui.common.appearance import Appearance, appearance
from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import Notice, Panel, confirm, down
from fqgview.gui.shell.actions import Needs
from fqgview.gui.shell.menus import Menus
from fqgview.gui.shell.welcome import Welcome, name_of
from fqgview.paths import resource

if TYPE_CHECKING:
    from fqgview.gui.background.workers import Workers
    from fqgview.gui.shell.mail_view import MailView
    from fqgview.userdata.model import UserMark

_FRAME = QSize(16, 44)  # Room for the title bar and border that the desktop adds.
_MOUSE_ACTIONS = {Qt.MouseButton.BackButton: "back", Qt.MouseButton.ForwardButton: "forward"}


class MainWindow(QMainWindow):
    """Holds the menus, and either the welcome page or a `MailView`."""

    def __init__(self, workers: "Workers | None" = None) -> None:
        super().__init__()
        self.appearance: Appearance = appearance()
        self.mail_view: MailView | None = None
        self._workers = workers
        self._first_steps: Iterator[bool] = iter(())
        self._stepper = QTimer(self, singleShot=True)
        self._stepper.timeout.connect(self._take_step)
        self.has_begun = False
        self.notice = Notice()
        self.menus = Menus(self.menuBar(), self, self.open_mail)
        self.welcome = Welcome(lambda id: self.menus.actions[id].trigger())
        self.welcome.chosen.connect(self.open_mail, Qt.ConnectionType.QueuedConnection)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(Panel(down(self.notice, self._pages)))
        self.setAcceptDrops(True)
        self._describe()
        if not self.restoreGeometry(settings().state("geometry")):
            self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1500, 940)))

    @property
    def workers(self) -> "Workers":
        if self._workers is None:
            from fqgview.gui.background.workers import Workers

            self._workers = Workers()
        return self._workers

    def start(self, paths: Sequence[Path], message_id: str | None = None) -> None:
        if not paths:
            self.welcome.rebuild()
        self._first_steps = self._begin_work(paths, message_id)
        self.show()

    def open_mail(self, paths: Sequence[Path], message_id: str | None = None) -> None:
        from fqgview.gui.shell.mail_view import MailView

        self._drop_mail_view()
        self.notice.hide()
        opened = tuple(dict.fromkeys(path.absolute() for path in paths))
        self.mail_view = MailView(self._pages, opened, self.workers, self.menus.actions, message_id)
        self.mail_view.told.connect(self.notice.tell)
        self.mail_view.changed.connect(self._describe)
        self.mail_view.refused.connect(self._refuse)
        self._pages.setCurrentIndex(self._pages.addWidget(self.mail_view))
        self.mail_view.list.view.setFocus()
        self._describe()

    def open_demo(self) -> None:
        self.open_mail([resource("demo")])

    def choose_folder(self, adding: bool) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "Mail folder"):
            self.open_mail([*(self.mail_view.paths if adding and self.mail_view else ()), Path(chosen)])

    def choose_files(self) -> None:
        if chosen := QFileDialog.getOpenFileNames(self, "Mail files")[0]:
            self.open_mail([Path(name) for name in chosen])

    def close_mail(self) -> None:
        from fqgview.services.listing import installed_stores

        self._drop_mail_view()
        self.welcome.rebuild()
        self._describe()
        self.workers.database.submit(installed_stores, self.welcome.offer, slot="stores")

    def ask_to_forget(self) -> None:
        from fqgview.services.forgetting import losses, marks_at

        def ask(marks: "list[UserMark]") -> None:
            detail = (
                "Its index, with all text, your topic edits and reading positions are erased. The mail stays."
            )
            if lost := losses(marks):
                detail += f"\n\nYou will also lose {lost}. To keep a copy, use Mark > Save all marks first."
            confirm(
                self, f"Forget “{name_of(paths)}”?", detail, "Forget", partial(self._forget, paths, marks)
            )

        assert self.mail_view
        paths = self.mail_view.paths
        self.workers.database.submit(partial(marks_at, paths), ask, slot="forget")

    def escape(self) -> None:
        if self.notice.isVisible():
            self.notice.hide()
        elif self.mail_view:
            self.mail_view.escape()

    def show_help(self, topic: str) -> None:
        """The "shortcuts", "about", or a page of the manual."""
        from fqgview.gui.shell.help import About, ManualDialog, ShortcutsDialog

        dialog = {"shortcuts": ShortcutsDialog, "about": About}.get(topic)
        (dialog(self) if dialog else ManualDialog(self, topic)).show()

    def show_notes(self) -> None:
        from fqgview.gui.shell.notes_dialog import show_notes

        if view := self.mail_view:
            show_notes(self, self.workers.database, view.paths, view.navigator.go_to_destination)
        else:
            show_notes(self, self.workers.database)

    def report_exception(self, kind: type, error: BaseException, trace: TracebackType | None) -> None:
        from traceback import format_exception

        self.notice.tell(log(f"unexpected {kind.__name__}", "".join(format_exception(kind, error, trace))))

    def stop_work(self) -> None:
        if self._workers:
            self._workers.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.has_begun:
            self._stepper.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.mail_view:
            self.mail_view.marking.catch_up()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._first_steps = iter(())
        settings().setValue("geometry", self.saveGeometry())
        self._drop_mail_view()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in _MOUSE_ACTIONS:
            self.menus.actions[_MOUSE_ACTIONS[event.button()]].trigger()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_paths(event):
            event.setDropAction(Qt.DropAction.CopyAction)  # After a move, the source would delete the mail.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open_mail(_dropped_paths(event))

    def _take_step(self) -> None:
        if next(self._first_steps, False):
            self._stepper.start()

    def _begin_work(self, paths: Sequence[Path], message_id: str | None) -> Iterator[bool]:
        """In short steps, between which the window answers."""
        from fqgview.gui.background import preload

        yield from preload.load(preload.WORKERS)
        workers = self.workers
        for worker in workers.all:
            worker.failed.connect(self.notice.tell)
        workers.analysis.start()  # It takes longest to be ready. More would take the window's core.
        yield from preload.load(preload.MAIL_VIEW)
        yield from preload.make_samples(self)
        self.has_begun = True
        if paths:
            self.open_mail(paths, message_id)
        elif not self.mail_view:
            self.close_mail()

    def _refuse(self, reason: str) -> None:
        self.close_mail()
        self.notice.tell(reason)

    def _forget(self, paths: tuple[Path, ...], marks: "list[UserMark]") -> None:
        from fqgview.services.forgetting import forget

        self._drop_mail_view()
        self.workers.stop()  # Or one of them might write to the index again.
        settings().drop_recent(paths)
        self.close_mail()
        self.workers.database.submit(
            partial(forget, paths, marks), lambda _: self.notice.tell("The folder is forgotten.")
        )

    def _drop_mail_view(self) -> None:
        if self.mail_view:
            view, self.mail_view = self.mail_view, None
            view.leave()
            self._pages.removeWidget(view)
            view.deleteLater()

    def _needs_met(self) -> set[Needs]:
        view = self.mail_view
        if view is None:
            return {Needs.NOTHING}
        shown: dict[object, set[Needs]] = {
            view.pane: {Needs.TEXT, Needs.SUMMARY, Needs.THREAD},
            view.digest: {Needs.TEXT, Needs.SUMMARY},
            view.chronology: {Needs.TEXT},
        }
        return {Needs.NOTHING, Needs.MAILBOX, *shown.get(view.content.currentWidget(), ())}

    def _describe(self) -> None:
        self.menus.enable(self._needs_met())
        title = f"{self.mail_view.title} — fqgview" if self.mail_view else "fqgview"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))  # Qt reads a single one as a placeholder.


def _dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]

"""Copying and exporting summaries, saving attachments, and showing a message's source."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from fqgview.export.formats import REGISTRY, Content
from fqgview.gui.background import printing
from fqgview.gui.background.workers import Result, Worker
from fqgview.gui.common.settings import settings
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.gui.shell.dialogs import PagesDialog
from fqgview.present.pages.rows import Row
from fqgview.services import exporting
from fqgview.services.exporting import Exported
from fqgview.services.serving import Paths
from fqgview.text.words import words


class Sharing(QObject):
    """Asks where to save, and has a worker write there."""

    told = Signal(str)
    status = Signal(str, bool)  # With whether the work is over.

    def __init__(
        self,
        owner: QWidget,
        paths: Paths,
        worker: Worker,
        pane: ConversationPane,
        shown: Callable[[], Exported],
    ) -> None:
        super().__init__(owner)
        self._owner, self._paths, self._worker, self._pane, self._shown = owner, paths, worker, pane, shown

    def copy_summary(self) -> None:
        self._run("Copying the summary…", partial(exporting.as_text, self._shown()), self._copy)

    def export_summary(self) -> None:
        self._export("Export the summary", Content.SUMMARY)

    def export_graph(self) -> None:
        self._export("Export the graph", Content.GRAPH)

    def cancel(self) -> None:
        self._worker.stop()
        self.status.emit("Cancelled", True)

    def show_current_message(self) -> None:
        self.show_message(self._pane.current_post())

    def show_message(self, post: int) -> None:
        posts = self._pane.reading.graph.posts
        # All that there is of a recovered message is in one that quotes it.
        message = next(filter(None, (posts[each].message for each in (post, *posts[post].quoted_by))), None)
        if message:
            job = partial(exporting.message_pages, self._paths, message)
            self._run("Reading the message…", job, self._show_pages)

    def save_attachment(self, post: int, number: int) -> None:
        message = self._pane.reading.graph.posts[post].message
        assert message
        if folder := QFileDialog.getExistingDirectory(self._owner, "Save the attachment in", _last_folder()):
            settings().setValue("save-folder", folder)
            job = partial(exporting.save_attachment, self._paths, message, number, Path(folder))
            self._run("Saving…", job, lambda file: self.status.emit(f"Saved {file}", True))

    def _export(self, title: str, content: Content) -> None:
        formats = {format.suffix: format for format in REGISTRY if format.content is content}
        exported = self._shown()
        name = "-".join(words(exported[0].graph.subject[:60])) if isinstance(exported, list) else "digest"
        suffixes = {f"{format.label} (*.{suffix})": suffix for suffix, format in formats.items()}
        dialog = QFileDialog(self._owner, title, _last_folder())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(suffixes))
        dialog.setDefaultSuffix(next(iter(formats)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
        dialog.selectFile(name or "conversation")

        def write(chosen: str) -> None:
            file = Path(chosen)
            settings().setValue("save-folder", str(file.parent))
            format = formats.get(file.suffix[1:].lower(), formats[dialog.defaultSuffix()])
            job = partial(printing.write, format.name, exported, file)
            self._run("Exporting…", job, partial(self._finish, f"Saved {file}"))

        dialog.fileSelected.connect(write)
        dialog.open()

    def _run(self, status: str, job: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self.status.emit(status, False)
        self._worker.submit(job, done, failed=lambda reason: self._finish("", [reason]))

    def _copy(self, result: tuple[str, list[str]]) -> None:
        QGuiApplication.clipboard().setText(result[0])
        self._finish("Summary copied", result[1])

    def _show_pages(self, pages: tuple[list[Row], list[Row]]) -> None:
        self._finish("", [])
        PagesDialog(self._owner, "Message", {"As sent": pages[0], "Source": pages[1]}).show()

    def _finish(self, status: str, problems: list[str]) -> None:
        self.status.emit(status, True)
        if problems:
            self.told.emit("; ".join(problems))


def _last_folder() -> str:
    """Never the working directory, which may well be the mail's."""
    places = QStandardPaths.StandardLocation
    usual = (
        QStandardPaths.writableLocation(place) for place in (places.DocumentsLocation, places.HomeLocation)
    )
    return next(filter(os.path.isdir, (settings().text("save-folder", ""), *usual)), "")

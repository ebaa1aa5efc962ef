"""Copying, exporting and printing what is on show."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QThreadPool, Signal
from PySide6.QtGui import QGuiApplication, QPageLayout
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from fqgview.errors import FqgviewError
from fqgview.export.formats import ExportFormat
from fqgview.export.protocol import Content
from fqgview.gui.background import printing
from fqgview.gui.common.widgets import Label, down
from fqgview.gui.shell.dialogs import Dialog
from fqgview.gui.shell.jobs import StatusLine
from fqgview.gui.shell.saving import SaveOption, ask_file
from fqgview.services import exporting
from fqgview.services.exporting import Exported

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

    from fqgview.export.html.printable import Printable

# The order in which a dialog lists the usual formats. Those of plugins follow.
_USUAL = ("html", "csv", "pdf", "chronology", "markdown", "text", "svg", "png", "graphml", "dot")


class Sharing(QObject):
    """Asks where the export should go, and has a worker make it."""

    _printed = Signal(str, list)

    def __init__(self, owner: QWidget, jobs: StatusLine, shown: Callable[[], Exported]) -> None:
        super().__init__(owner)
        self._owner, self._jobs, self._shown = owner, jobs, shown
        self._printed.connect(jobs.finish, Qt.ConnectionType.QueuedConnection)

    def copy(self) -> None:
        self._jobs.run("Copying…", partial(exporting.as_text, self._shown()), self._copy)

    def export_text(self) -> None:
        content = self._shown().content
        self._ask_what(f"Export the {content}", partial(self._export, content))

    def export_graph(self) -> None:
        self._ask_what("Export the graph", partial(self._export, Content.GRAPH))

    def print(self) -> None:
        self._ask_what("Print", self._ask_printer)

    def _ask_what(self, title: str, chosen: Callable[[Exported], None]) -> None:
        """Both boxes start unticked each time."""
        shown = self._shown()
        whole = QCheckBox("&All the text, and not only what is on show")
        private = QCheckBox("&Private: my notes, Bcc and full file paths")

        def accept() -> None:
            chosen(replace(shown, whole_thread=whole.isChecked(), private=private.isChecked()))

        content = down(whole, private, Label("What you have withheld is never added.", "muted"), spacing=10)
        Dialog(self._owner, title, content, accept).open()

    def _ask_printer(self, exported: Exported) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageMargins(printing.MARGINS, QPageLayout.Unit.Millimeter)
        dialog = QPrintDialog(printer, self._owner)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        job = partial(exporting.for_paper, exported, exported.content)
        done = partial(self._start_printing, printer)
        dialog.accepted.connect(lambda: self._jobs.run("Preparing the pages…", job, done))
        QDialog.open(dialog)

    def _export(self, content: Content, exported: Exported) -> None:
        # Describing a format loads its plugin, which only a worker may do.
        self._jobs.run("", exporting.installed_formats, partial(self._ask_where, exported, content))

    def _ask_where(
        self, exported: Exported, content: Content, found: tuple[list[ExportFormat], list[str]]
    ) -> None:
        formats, problems = found
        self._jobs.finish("", problems)
        offered = [format for format in (*formats, *printing.PAINTED) if format.content is content]
        offered.sort(key=lambda format: (*_USUAL, format.name).index(format.name))
        types = [SaveOption(format.label, format.suffix, format) for format in offered]
        ask_file(self._owner, f"Export the {content}", exported.name, types, partial(self._write, exported))

    def _write(self, exported: Exported, file: Path, format: ExportFormat) -> None:
        job = partial(printing.write, format, exported, file)
        self._jobs.run("Exporting…", job, partial(self._jobs.finish, f"Saved {file}"))

    def _copy(self, result: tuple[str, list[str]]) -> None:
        QGuiApplication.clipboard().setText(result[0])
        self._jobs.finish("Copied", result[1])

    def _start_printing(self, printer: "QPrinter", prepared: tuple["Printable", list[str]]) -> None:
        """In a thread, since a printer with the user's settings cannot be handed to another process."""
        from fqgview.mail.stores.reader import refuse_to_overwrite_mail

        printable, problems = prepared
        printer.setDocName(printable.title)

        def paint() -> None:
            try:
                if printer.outputFileName():
                    refuse_to_overwrite_mail(Path(printer.outputFileName()))
                printing.paint_pages(printable, printer)
            except FqgviewError as error:
                self._printed.emit("", [str(error)])
            else:
                self._printed.emit("Printed", problems)

        QThreadPool.globalInstance().start(paint)

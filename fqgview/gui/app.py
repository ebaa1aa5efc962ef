"""Starts the window."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from fqgview.gui.common.appearance import appearance
from fqgview.gui.shell.window import MainWindow
from fqgview.paths import resource


def run(paths: Sequence[Path], message_id: str | None = None) -> None:
    application = QApplication(["fqgview"])
    prepare(application)
    window = MainWindow()
    sys.excepthook = window.report_exception
    window.start(paths, message_id)
    try:
        application.exec()
    finally:
        window.stop_work()


def prepare(application: QApplication) -> None:
    application.setApplicationName("fqgview")
    application.setDesktopFileName("fqgview")
    application.setWindowIcon(QIcon(str(resource("icons", "fqgview.svg"))))
    application.setStyle("Fusion")
    appearance().restore()
    # A thread that unpickles a long conversation must hand the interpreter back to the window quickly,
    # and not set off one full collection after another.
    sys.setswitchinterval(0.0005)
    gc.set_threshold(20_000, 20, 50)
    # A worker that is killed leaves its locks for Python's tracker process to remove. That is no news.
    sys.warnoptions.append("ignore:resource_tracker")
    gc.freeze()  # Full collections need not walk PySide's classes.
    # The workers already fill the cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

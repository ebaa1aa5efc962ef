"""Runs the real window on a folder, shows its first conversation in every view, and exports it."""

import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from fqgview.gui.app import prepare
from fqgview.gui.shell.window import MainWindow


def main(mail, output):
    application = QApplication([])
    prepare(application)
    window = MainWindow()
    window.start([mail])

    def wait_for(condition):
        deadline = time.monotonic() + 200
        while not (result := condition()):
            assert time.monotonic() < deadline
            application.processEvents()
            time.sleep(0.01)
        return result

    def shown(kind):
        return wait_for(lambda: next(filter(QDialog.isVisible, window.findChildren(kind)), None))

    def choose(action):
        wait_for(window.menus.actions[action].isEnabled)
        window.menus.actions[action].trigger()
        return shown(QDialog)

    source = choose("source")
    source.grab()
    source.close()
    text = window.mail_view.pane.text.full
    for row in text.page:  # Each row is drawn, and each picture fetched.
        text.reveal(row)
        wait_for(lambda: all(laid.pixmap for _, _, laid in text.in_view if laid.picture_area))
        window.grab()
    for action, suffixes in ("export", "html md pdf"), ("export-graph", "svg png dot graphml"):
        for suffix in suffixes.split():
            choose(action).accept()
            dialog, file = shown(QFileDialog), output / f"export.{suffix}"
            dialog.fileSelected.emit(str(file))
            dialog.close()
            wait_for(lambda file=file: file.exists() and window.workers.exporter.idle)
    window.close()
    window.stop_work()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

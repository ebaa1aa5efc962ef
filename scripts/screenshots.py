"""Makes the pictures in docs/images/ from the demo mailbox: python scripts/screenshots.py"""

import mailbox
import os
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fqgview.gui.app import prepare
from fqgview.gui.shell.window import MainWindow
from fqgview.paths import resource

IMAGES = Path(__file__).parents[1] / "docs" / "images"
LATE_MESSAGES = 5


class Photographer:
    """Works a window as a user would, and takes pictures of it."""

    def __init__(self, folder: Path) -> None:
        self.window = MainWindow()
        self.window.resize(1366, 768)
        self.window.start([folder])
        self.wait(lambda: self.window.mail_view and self.window.mail_view.pane.isVisible())
        self.mail_view = self.window.mail_view

    def wait(self, ready: Callable[[], object] = lambda: True) -> None:
        while not (ready() and all(worker.idle for worker in self.window.workers.all)):
            QTest.qWait(20)

    def do(self, *actions: str) -> None:
        for action in actions:
            self.window.menus.actions[action].trigger()
            self.wait()

    def open(self, subject: str) -> None:
        model = self.mail_view.list.model
        self.mail_view.list.view.selectRow(
            next(n for n, id in enumerate(model.ids) if subject in model.known[id].subject)
        )
        self.wait()

    def click_cell(self, words: str) -> None:
        graph, view = self.mail_view.reading.graph, self.mail_view.pane.graph
        QTest.qWait(200)
        fragment = next(each.index for each in graph.fragments if words in graph.text_of(each))
        QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.row_area(fragment).center())
        view.point_at(None)

    def shoot(self, name: str) -> None:
        QTest.qWait(200)
        image = self.window.grab().toImage().convertToFormat(QImage.Format.Format_ARGB32)
        # A palette makes the file a third of the size.
        hues = [QColor(hue).rgb() for hue in self.window.appearance.colours.shared.hues]
        pixels = Counter(image.constBits().cast("I"))
        commonest = hues + [colour for colour, _ in pixels.most_common(256 - len(hues))]
        image.convertToFormat(QImage.Format.Format_Indexed8, commonest).save(str(IMAGES / f"{name}.png"))


def split_demo(folder: Path) -> Callable[[], None]:
    """Copy the demo without the long thread's last replies, and return a function that delivers them."""
    folder.mkdir()
    boxes = {file.name: list(mailbox.mbox(file)) for file in resource("demo").iterdir()}
    late = [message for message in boxes["Inbox.mbox"] if "open night" in message["Subject"]][-LATE_MESSAGES:]

    def deliver(name: str, messages: list[mailbox.mboxMessage]) -> None:
        box = mailbox.mbox(folder / name)
        for message in messages:
            box.add(message)
        box.close()

    for name, messages in boxes.items():
        deliver(name, [message for message in messages if message not in late])
    for message in late:
        message.remove_flag("R")
    return lambda: deliver("Inbox.mbox", late)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["FQGVIEW_HOME"] = home
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        prepare(QApplication([]))
        deliver_the_rest = split_demo(folder := Path(home, "demo"))
        user = Photographer(folder)
        reading = user.mail_view.reading
        user.open("open night")
        user.mail_view.marks.mark_read()
        user.do("theme-light")
        deliver_the_rest()
        user.wait(lambda: len(reading.new) >= LATE_MESSAGES)
        user.do("focus-new", "mode")
        user.shoot("catching-up")

        user.mail_view.marks.mark_read()
        user.do("escape", "mode", "next-conversation", "previous-conversation", "brief")
        user.shoot("window")

        user.do("graph-only")
        user.click_cell("We need a better parking plan")
        user.shoot("graph")

        user.do("escape", "escape", "theme-dark")
        user.open("Street lights")
        recovered = [post for post in reading.graph.posts if post.recovered]
        user.click_cell(reading.graph.text_of(reading.graph.fragments[recovered[1].fragments[0]]))
        user.shoot("recovered")
        user.window.close()
        user.window.stop_work()


if __name__ == "__main__":
    main()

"""Drives the real window with real workers. These are slow to start, so the tests share them."""

import os
import shutil

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog
from springfair import FAIR, OTHERS

from fqgview import paths
from fqgview.gui.app import prepare
from fqgview.gui.background.workers import Workers
from fqgview.gui.conversation import marks
from fqgview.gui.mailbox import indexing
from fqgview.gui.shell.window import MainWindow
from fqgview.present.graph.tree import Port

PATIENCE_MS = 15_000


class Driver:
    """Does what a user does, and waits for what the user would wait for."""

    def __init__(self, qtbot, workers, folder):
        self.qtbot, self.workers, self.folder = qtbot, workers, folder
        self.window = None

    def __getattr__(self, name):
        return getattr(self.window.mail_view, name)

    def start(self, *opened, message_id=None):
        self.quit()
        self.window = MainWindow(self.workers)
        self.window.resize(1280, 720)
        with self.qtbot.waitActive(self.window):
            self.window.start(opened, message_id)
            self.window.activateWindow()
        self.until(lambda: self.window.has_begun)
        self.settle()
        return self

    def quit(self):
        if self.window:
            self.window.close()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None
            # A cancelled job runs on for a moment, and must not write into the next test's folders.
            self.until(lambda: all(worker.idle for worker in self.workers.all))

    def deliver(self, *mails, into="Inbox"):
        folder = self.folder / into
        folder.mkdir(parents=True, exist_ok=True)
        for data in mails:
            (self.folder.parent / "arriving").write_bytes(data)
            (self.folder.parent / "arriving").rename(folder / f"{len(list(folder.iterdir())):04}.eml")

    def read(self, *mails):
        self.deliver(*mails)
        return self.start(self.folder)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        workers, window = self.workers, self.window

        def quiet():
            if window.mail_view is None:
                return workers.database.idle
            busy = (workers.database, workers.analysis, workers.exporter)
            return window.mail_view.indexing.complete and all(worker.idle for worker in busy)

        self.until(quiet)

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            self.settle()

    def choose(self, action):
        assert self.window.menus.actions[action].isEnabled()
        self.window.menus.actions[action].trigger()
        self.settle()

    def push(self, button):
        assert button.isVisible()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        self.settle()

    def search(self, query):
        self.press("/")
        QTest.keyClicks(self.list.search, query)
        self.until(lambda: self.catalogue.filter.query == query)
        self.settle()
        self.press("Return")

    def dialog(self):
        (shown,) = (dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible())
        return shown

    def dismiss(self, accept=True):
        self.dialog().done(int(accept))
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()
        self.settle()

    def point_at(self, view, text, *, in_brief=False):
        """Scroll to these words in a page, and return where they are."""
        rows = (row for row in view.rows if (row.label is not None) == in_brief)
        row = next(row for row in rows if text in f"{row.text}  {row.note}")
        start = f"{row.text}  {row.note}".index(text)
        view.reveal(row, start, start + 1)
        y, laid = next((y, laid) for _, y, laid in view.in_view if laid.row is row)
        return laid.rectangles(start, start + 1)[0].translated(0, y).center().toPoint()

    def click(self, view, text, *, in_brief=False):
        place = self.point_at(view, text, in_brief=in_brief)
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
        self.settle()

    @staticmethod
    def words(view, *, on_screen=False):
        rows = [laid.row for _, _, laid in view.in_view] if on_screen else view.rows
        return "\n".join(
            " ".join(filter(None, (row.text, row.note, row.warning))) for row in rows if row.label is None
        )

    @staticmethod
    def brief(view):
        return "\n".join(f"{row.label} {row.text}".strip() for row in view.rows if row.label is not None)

    def node(self, text):
        return next(sentence.fragment for sentence in self.reading.graph.sentences if text in sentence.text)

    def click_node(self, text):
        """The graph's cell of the fragment with these words."""
        graph = self.pane.graph
        graph.reveal(Port.of(self.reading.graph, self.node(text)))
        QTest.mouseClick(graph, Qt.MouseButton.LeftButton, pos=graph.row_area(self.node(text)).center())
        self.settle()

    def node_name(self, text):
        return self.pane.graph.row_name(self.node(text))

    def listed(self):
        model = self.list.model
        self.until(lambda: all(id in model.known for id in model.ids))
        return [model.known[id] for id in model.ids]

    def subjects(self):
        return [row.subject for row in self.listed()]

    def summary(self):
        return [self.reading.graph.sentences[i].text for i in self.reading.summary.sentences()]

    def selected(self):
        return self.reading.graph.sentences[self.reading.sentence].text

    def notice(self):
        self.until(self.window.notice.isVisible)
        return self.window.notice.label.text()

    def lengthen_fully(self):
        slider = (self.digest if self.digest.isVisible() else self.pane.header).slider.slider
        slider.setValue(slider.maximum())


def pytest_itemcollected(item):
    # The offscreen platform warns of each window-manager feature that it lacks.
    item.add_marker(pytest.mark.qt_log_ignore("^This plugin does not support", extend=True))


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    return tmp_path_factory.mktemp("window-home")


@pytest.fixture(autouse=True)
def home(shared_home, monkeypatch):
    """The workers keep the folder that they started with, so it is emptied instead of replaced."""
    monkeypatch.setenv("FQGVIEW_HOME", os.fspath(shared_home))
    for folder in (paths.data_folder(), paths.log_folder()):
        shutil.rmtree(folder)
    return shared_home


@pytest.fixture(scope="session")
def workers(qapp):
    shared = Workers()
    yield shared
    shared.stop()


@pytest.fixture
def user(qtbot, qapp, workers, home, tmp_path, monkeypatch):
    monkeypatch.setattr(marks, "DWELL_MS", 0)
    monkeypatch.setattr(indexing, "POLL_MS", 200)
    prepare(qapp)
    driver = Driver(qtbot, workers, tmp_path / "mail")
    yield driver
    driver.quit()


@pytest.fixture
def fair(user):
    """Three small conversations, the first of them open."""
    user.deliver(*OTHERS, into="Archive")
    return user.read(*FAIR)


@pytest.fixture
def demo(user):
    """The demo mailbox, at the start of its long thread."""
    user.start(paths.resource("demo"))
    user.list.view.go_to(next(i for i, name in enumerate(user.subjects()) if "open night" in name))
    user.settle()
    return user

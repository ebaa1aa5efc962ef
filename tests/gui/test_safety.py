import multiprocessing
import os
import subprocess
import sys
from functools import partial
from time import sleep

import pytest
from mailbuilder import mail
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QMessageBox, QPlainTextEdit, QToolTip, QWidget

from fqgview.gui.background.faults import log_path
from fqgview.gui.common.settings import settings
from fqgview.gui.page.linking import open_link, shown_target
from fqgview.services import analysing, listing
from fqgview.userdata.database import store_path

MARKUP = "<img src=file:///x.png><b>R&D</b>"


def as_shown(rich_text):
    document = QTextDocument()
    document.setHtml(rich_text)
    return document.toPlainText()


@pytest.fixture
def opened_links(monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    return opened


def test_mail_is_never_markup(user):
    user.read(
        mail(
            f"Emphasis at {MARKUP} now.",
            sender='"R&D" <a@example.org>',
            subject=MARKUP,
        )
    )
    labels = [label for label in user.window.findChildren(QLabel) if "<b>" in label.text()]
    assert labels
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    tips = [widget.toolTip() for widget in user.window.findChildren(QWidget) if "x.png" in widget.toolTip()]
    tips.append(user.list.model.index(0).data(Qt.ItemDataRole.ToolTipRole))
    assert all("x.png" in as_shown(tip) for tip in tips)
    assert sum(MARKUP in as_shown(tip) for tip in tips) >= 2
    user.pane.focus_bar.menu.aboutToShow.emit()
    assert user.pane.focus_bar.menu.actions()[-1].text() == "R&&D (1)"


def test_a_link_shows_its_target_and_opens_only_on_a_click(fair, opened_links):
    text = fair.pane.text.full
    QTest.mouseMove(text.viewport(), fair.point_at(text, "example.org/hall"))
    fair.until(QToolTip.text)
    assert as_shown(QToolTip.text()) == "https://example.org/hall"
    fair.click(text, "for the rates")
    assert opened_links == []
    fair.click(text, "example.org/hall")
    assert opened_links == ["https://example.org/hall"]


def test_only_web_and_mail_links_open(opened_links):
    for link in ("file:///etc/hosts", "javascript:alert(1)", "smb://example.org/a", "mailto:ada@example.org"):
        open_link(link)
    assert opened_links == ["mailto:ada@example.org"]


def test_a_disguised_host_is_shown_as_it_is():
    assert shown_target("https://bank.example@example.org/a") == "https://example.org/a"
    assert shown_target("https://exаmple.org/") == "https://xn--exmple-4nf.org/"


def test_forgetting_leaves_no_text_behind(fair, home):
    def files_with_text():
        return [f for f in home.rglob("*") if f.is_file() and b"quincewood" in f.read_bytes().lower()]

    fair.deliver(mail("Meet at the quincewood gate.", subject="Quincewood"))
    fair.until(lambda: "Quincewood" in fair.subjects())
    fair.search("subject:quincewood")
    fair.click(fair.pane.text.full, "Meet at")
    fair.press("W")
    fair.dialog().findChild(QPlainTextEdit).setPlainText("Which quincewood?")
    fair.dismiss()
    assert len(files_with_text()) >= 2
    fair.choose("forget")
    box = fair.dialog()
    assert "You will also lose 1 note." in box.text()
    next(b for b in box.buttons() if box.buttonRole(b) == QMessageBox.ButtonRole.AcceptRole).click()
    assert "forgotten" in fair.notice()
    assert files_with_text() == [] and settings().recent() == []


def test_damaged_user_data_is_reported_and_mail_still_reads(user):
    store_path().write_bytes(b"not a database" * 100)
    assert "damaged file is kept" in user.read(mail("Still readable.")).notice()
    assert user.summary() == ["Still readable."]
    (kept,) = store_path().parent.glob("damaged-*")
    assert kept.read_bytes() == b"not a database" * 100


def test_a_crashed_worker_is_reported_and_replaced(fair):
    fair.workers.database.submit(partial(os._exit, 1))
    assert "crashed" in fair.notice() and "crashed" in log_path().read_text()
    fair.press("Esc")
    fair.search("plumber")
    assert fair.subjects() == ["Water butts"]


def test_a_worker_that_died_between_jobs_fails_none(fair):
    (worker,) = (
        child for child in multiprocessing.active_children() if child.pid == fair.workers.analysis.pid
    )
    worker.kill()
    worker.join()
    fair.press("J")
    assert fair.pane.isVisible() and fair.reading.graph.subject == "Water butts"


def test_a_conversation_that_failed_is_tried_again_on_a_click(fair, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(analysing, "open_thread", divmod)
        fair.press("J")
    assert "cannot be shown" in fair.content.placeholder.text()
    row = fair.list.view.visualRect(fair.list.view.currentIndex())
    QTest.mouseClick(fair.list.view.viewport(), Qt.MouseButton.LeftButton, pos=row.center())
    fair.until(fair.pane.isVisible)


def test_indexing_that_broke_off_shows_that_mail_is_missing(fair, monkeypatch):
    fair.until(lambda: not fair.indexing.running)
    fair.indexing.complete = False
    monkeypatch.setattr(listing, "refresh", divmod)
    fair.indexing.refresh()
    fair.until(fair.indexing.resume_button.isVisible)
    assert "some mail is missing" in fair.indexing.label.text()


def test_unexpected_exceptions_give_a_message_and_a_log_entry(fair, monkeypatch):
    fair.workers.analysis.submit(partial(int, "in a worker"))
    assert "ValueError" in fair.notice() and "in a worker" in log_path().read_text()
    monkeypatch.setattr(sys, "excepthook", fair.window.report_exception)
    monkeypatch.setattr(fair.pane, "toggle_mode", lambda: {}["in the window"])
    fair.press("S")
    assert "KeyError" in fair.notice() and "in the window" in log_path().read_text()
    fair.press("J")
    assert fair.reading.graph.subject == "Water butts"


def test_a_job_that_nobody_waits_for_does_not_hold_up_the_next(user):
    worker, results = user.workers.exporter, []
    worker.submit(partial(sleep, 3600), results.append, slot="work")
    worker.submit(partial(abs, -7), results.append, slot="work")
    user.until(lambda: results)
    assert results == [7]


BUSY_WINDOW = """
import sys
from functools import partial
from time import sleep
from PySide6.QtCore import QTimer
from fqgview.gui import app
from fqgview.gui.shell import window
from fqgview.paths import resource

HOLD_A_LOCK = "import multiprocessing as m; m.held = m.get_context('spawn').Lock()"

def open_and_keep_busy(self, *arguments, open_mail=window.MainWindow.open_mail):
    open_mail(self, *arguments)
    self.workers.exporter.submit(partial(exec, HOLD_A_LOCK))
    self.workers.exporter.submit(int, lambda _: announce(self))
    self.workers.exporter.submit(partial(sleep, 3600))

def announce(self):
    print("busy", flush=True)
    if sys.argv[1] == "close":
        QTimer.singleShot(0, self.close)

window.MainWindow.open_mail = open_and_keep_busy
sys.exit(app.run([resource("demo")]))
"""


@pytest.mark.parametrize("ending", ["close", "kill"])
def test_ending_during_work_leaves_no_process(ending):
    command = [sys.executable, "-c", BUSY_WINDOW, ending]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "busy\n"
        if ending == "kill":
            process.kill()
        # Every worker holds the pipe, so it closes only when the last one has gone.
        _, complaints = process.communicate(timeout=60)
    assert "Warning" not in complaints
    assert (process.returncode == 0) == (ending == "close")

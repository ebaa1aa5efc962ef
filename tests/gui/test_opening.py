import subprocess
import sys

import pytest
from mailbuilder import mail
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton
from springfair import FAIR, OTHERS

from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import RememberedSplitter


def welcome_button(user, text):
    def find():
        buttons = user.window.welcome.widget().findChildren(QPushButton)
        return next((button for button in buttons if text in button.text() and button.isVisible()), None)

    user.until(find)
    return find()


def test_the_welcome_view_opens_the_demo(user):
    user.push(welcome_button(user.start(), "demo"))
    assert any("open night" in subject for subject in user.subjects())
    assert user.pane.isVisible() and settings().recent() == []


def test_the_welcome_view_offers_recent_folders(fair):
    fair.push(welcome_button(fair.start(), "mail —"))
    fair.until(lambda: fair.window.mail_view)
    assert fair.paths == (fair.folder,)


def test_the_welcome_view_offers_the_stores_it_finds(user, tmp_path, monkeypatch):
    for part in ("cur", "new", "tmp"):
        (tmp_path / "Maildir" / part).mkdir(parents=True)
    (tmp_path / "Maildir" / "cur" / "1:2,S").write_bytes(OTHERS[0])
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    user.workers.database.stop()
    user.push(welcome_button(user.start(), "Maildir"))
    user.until(lambda: user.window.mail_view and user.list.model.ids)
    assert user.subjects() == ["Water butts"]
    assert not user.listed()[0].unread_keys
    user.workers.database.stop()


def test_file_open_and_adding_a_second_folder(user, monkeypatch):
    user.deliver(FAIR[0])
    user.deliver(FAIR[1], into="Sent")
    chosen = iter(["Inbox", "Sent"])
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(user.folder / next(chosen)))
    user.start().press("Ctrl+O")
    assert len(user.reading.graph.posts) == 1
    user.choose("add-folder")
    assert len(user.reading.graph.posts) == 2


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent.*deprecated")  # Qt 6.8 has no other constructor.
def test_dropped_mail_opens_and_is_not_taken_as_a_move(user):
    user.deliver(*FAIR)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(user.folder)])
    user.start()
    for kind in (QDragEnterEvent, QDropEvent):
        actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        event = kind(
            QPoint(50, 50), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
        )
        QApplication.sendEvent(user.window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction
    user.settle()
    assert user.subjects() == ["Spring fair"]


def test_a_missing_path_is_named(user):
    assert str(user.folder) in user.start(user.folder).notice()
    user.until(user.window.welcome.isVisible)
    assert settings().recent() == []


def test_a_folder_without_mail_says_so(user):
    user.folder.mkdir()
    assert "no mail" in user.start(user.folder).notice().lower()
    assert user.window.welcome.isVisible()


def test_what_could_not_be_read_is_listed(user, capfd):
    user.deliver(*FAIR)
    (user.folder / "broken.mbox.gz").write_bytes(b"\x1f\x8b\x08\x00 cut short")
    user.start(user.folder).push(user.list.problems)
    assert "broken.mbox.gz" in user.words(*user.dialog().views.values())
    assert capfd.readouterr().err.count("broken.mbox.gz") == 1
    assert user.subjects() == ["Spring fair"]


def test_cancel_stops_indexing_and_resume_finishes_it(user):
    user.deliver(*FAIR)
    user.start().window.open_mail([user.folder])
    assert user.indexing.bar.isVisible()
    user.indexing.cancel_button.click()
    assert user.workers.indexer.pid is None
    assert "some mail is missing" in user.indexing.label.text()
    user.push(user.indexing.resume_button)
    assert user.subjects() == ["Spring fair"]


def test_a_message_id_opens_at_that_message(user):
    user.deliver(*FAIR, mail("Something newer.", subject="Other", date="Tue, 01 Apr 2025 08:00:00 +0000"))
    user.start(user.folder, message_id="<fair4@example.org>")
    assert user.selected().startswith("I will ask the printer")
    assert "nowhere@example.org" in user.start(user.folder, message_id="nowhere@example.org").notice()


def test_pane_sizes_are_remembered(fair):
    fair.window.findChild(RememberedSplitter).moveSplitter(380, 1)
    assert fair.start(fair.folder).list.width() == 380


def test_the_window_process_never_imports_the_engine():
    code = (
        "import sys, fqgview.gui.app, fqgview.gui.shell.mail_view;"
        "print(*sorted({'numpy', 'scipy', 'networkx'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""

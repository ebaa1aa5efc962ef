"""No note is lost: not to a full disk, and not with its mail."""

import sqlite3
from contextlib import closing, contextmanager, nullcontext

import pytest
from PySide6.QtWidgets import QApplication, QPlainTextEdit
from springfair import VENUE

from fqgview.gui.shell import unsaved
from fqgview.gui.shell.notes_dialog import show_notes
from fqgview.userdata import store
from fqgview.userdata.database import store_path
from fqgview.userdata.model import MarkKind


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(unsaved, "RETRY_MS", 50)


@contextmanager
def no_room():
    """The store lies in another process, where a trigger can refuse as a full disk does."""
    with closing(sqlite3.connect(store_path(), isolation_level=None)) as database:
        database.execute(
            "CREATE TRIGGER cramped BEFORE INSERT ON user_marks "
            "BEGIN SELECT RAISE(ABORT, 'disk is full'); END"
        )
        yield
        database.execute("DROP TRIGGER cramped")


def write_note(user, text):
    user.click(user.pane.text.full, VENUE)
    user.press("W")
    user.dialog().findChild(QPlainTextEdit).setPlainText(text)
    user.dismiss()


def stored():
    return [mark.value for mark in store.marks_of(MarkKind.NOTE)]


def push(user, text):
    next(each for each in QApplication.activeModalWidget().buttons() if each.text().startswith(text)).click()


def test_a_note_that_finds_no_room_is_said_to_be_unsaved_and_is_stored_when_there_is(fair):
    with no_room():
        write_note(fair, "First words")
        assert "not saved yet" in fair.notice() and "disk is full" in fair.notice()
        write_note(fair, "Ask about heating")
        fair.press("J", "J", "K", "K")
        fair.until(lambda: "Ask about heating" in fair.words(fair.pane.text.full))
        fair.choose("close")
        assert stored() == []
    fair.until(lambda: "saved now" in fair.notice())
    assert stored() == ["Ask about heating"]


def test_an_unsaved_note_outlasts_closing_the_folder_while_it_is_being_tried_again(fair):
    with no_room():
        write_note(fair, "Ask about heating")
        assert "not saved yet" in fair.notice()
        with closing(sqlite3.connect(store_path(), isolation_level=None)) as other_window:
            other_window.execute("BEGIN IMMEDIATE")
            fair.until(lambda: not fair.workers.database.idle)
            fair.window.close_mail()
        fair.settle()
    fair.until(lambda: "saved now" in fair.notice())
    assert stored() == ["Ask about heating"]


@pytest.mark.parametrize("has_room", [False, True])
def test_a_note_is_stored_once_though_the_folder_is_closed_before_its_first_try_ends(fair, has_room):
    fair.settle()
    with nullcontext() if has_room else no_room():
        fair.click(fair.pane.text.full, VENUE)
        fair.press("W")
        fair.dialog().findChild(QPlainTextEdit).setPlainText("Ask about heating")
        fair.dialog().accept()
        fair.window.close_mail()
        fair.settle()
    fair.until(lambda: "saved now" in fair.notice())
    assert stored() == ["Ask about heating"]


def test_a_pin_that_finds_no_room_is_not_drawn_as_saved(fair):
    with no_room():
        fair.click(fair.pane.text.full, VENUE)
        fair.press("+")
        assert "disk is full" in fair.notice()
        fair.until(lambda: not fair.reading.annotations.pinned)


def test_closing_the_window_with_an_unsaved_note_asks_and_offers_its_text(fair):
    with no_room():
        write_note(fair, "Ask about heating")
        assert not fair.window.close() and "Ask about heating" in fair.dialog().text()
        push(fair, "Copy")
        fair.until(lambda: not fair.window.isVisible())
    assert QApplication.clipboard().text() == "Ask about heating"


def test_a_note_is_listed_with_its_sentence_and_can_still_be_read_and_deleted_without_any_mail(fair):
    write_note(fair, "Ask about heating")
    went = []
    show_notes(fair.window, fair.workers.database, fair.paths, went.append)
    fair.settle()
    assert fair.dialog().text.toPlainText() == f"Ask about heating\n\nOn: {VENUE}"
    fair.dialog().table.itemActivated.emit(fair.dialog().table.currentItem(), 0)
    assert [place.anchor for place in went] == [fair.reading.prepared.anchors[fair.reading.sentence]]
    fair.choose("close")
    show_notes(fair.window, fair.workers.database)
    fair.settle()
    dialog = fair.dialog()
    assert "Ask about heating\n\nIts sentence is not in the open mail" in dialog.text.toPlainText()
    fair.push(dialog.delete_button)
    push(fair, "Delete")
    fair.until(lambda: dialog.table.topLevelItemCount() == 0)
    assert stored() == []

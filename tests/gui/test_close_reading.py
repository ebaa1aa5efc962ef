"""Choosing a language model in the window, and having it read."""

import pytest
from mailbuilder import mail
from modelserver import ModelServer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from fqgview.analysis.model import Status

REPLY = {"sender": "Ben <ben@example.org>", "subject": "Re: Rent", "parent": "1@x"}
MAILS = [
    mail("Tea is at four. Bring a cup.", subject="Tea", id="0@x", date=8),
    mail("The rent doubles in May. Should we move to the library?", subject="Rent", id="1@x", date=9),
    mail("I had a look. From June our home is the library.", id="2@x", date=10, **REPLY),
]


@pytest.fixture
def server():
    with ModelServer() as running:
        running.reply = lambda question: question.answer(ending=next(iter(question.numbers("June")), None))
        yield running


def list_models(user, address):
    dialog = user.dialog()
    dialog.address.clear()
    QTest.keyClicks(dialog.address, address)
    user.push(dialog.list_button)
    return dialog


def push(user, parent, text):
    user.push(next(each for each in parent.findChildren(QPushButton) if each.text().startswith(text)))


def read_by(user):
    return user.reading.analysis.understanding.read_by


def test_the_first_reading_asks_for_the_model_and_the_window_then_follows_it(user, server):
    server.models = ["owl", "wren"]
    user.read(*MAILS).choose("read-closely")
    assert not user.dialog().ok.isEnabled() and not server.headers
    dialog = list_models(user, server.address)
    dialog.models.setCurrentText("wren")
    user.dismiss()
    user.until(lambda: read_by(user) == "wren")
    user.until(lambda: user.listed()[0].status is Status.SETTLED)
    assert "From June" in user.listed()[0].best_sentence
    assert [question.body["model"] for question in server.questions] == ["wren"]

    user.start(user.folder).choose("read-listed-closely")
    user.until(lambda: user.close_reading.label.text() == "Read 2 conversations closely")
    assert (read_by(user), len(server.questions)) == ("wren", 2)

    user.choose("language-model")
    push(user, user.dialog(), "Turn off")
    user.until(lambda: read_by(user) == "built-in")
    user.until(lambda: user.listed()[0].status is not Status.SETTLED)


def test_another_machine_is_refused_in_the_dialog(user):
    user.read(*MAILS).choose("language-model")
    dialog = list_models(user, "http://name.invalid/v1")
    assert "is not an address on this machine" in dialog.fault.text() and not dialog.ok.isEnabled()
    user.dismiss(accept=False)


def test_the_built_in_reading_shows_meanwhile_and_stays_after_cancel(user, server):
    server.reply = server.hang
    user.read(*MAILS).choose("read-closely")
    list_models(user, server.address)
    user.dismiss()
    user.until(lambda: server.questions)
    status = user.close_reading
    user.until(lambda: status.label.text() == "owl is reading 1 of 1…")
    push(user, status, "Cancel")
    assert (status.label.text(), user.workers.reader.pid, read_by(user)) == ("Cancelled", None, "built-in")


def test_a_fault_is_named(user, server):
    server.reply = lambda _: "Banana"
    user.read(*MAILS).choose("read-closely")
    list_models(user, server.address)
    user.dismiss()
    assert user.notice() == "Owl has not read 'Rent': the reply does not follow the schema"

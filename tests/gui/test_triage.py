"""Views, people and the user's marks in the window."""

import pytest
from mailbuilder import mail, quoted
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit
from springfair import BEN, CLEO, FAIR, QUESTION, VENUE

from fqgview.gui.conversation import marks
from fqgview.gui.mailbox.model import deadline
from fqgview.library.library import Library
from fqgview.userdata.database import store_path

ADA = "Ada Renner <ada@example.org>"
LIST = {"To": "kilns@lists.example.org", "List-Id": "<kilns.lists.example.org>"}
WIRING = "Could you please send me the wiring diagram by Friday?"


def thread(subject, *messages):
    """Each is a day of 2025, a sender and a text, and replies to the one before."""
    name = subject.split()[0].lower()
    return [
        mail(
            f"{quoted(messages[n - 1][2])}\n\n{text}" if n else text,
            sender=sender,
            subject=f"{'Re: ' * bool(n)}{subject}",
            id=f"{name}{n}@example.org",
            parent=n and f"{name}{n - 1}@example.org",
            date=f"{day} 2025 12:00 +0000",
            headers=LIST,
        )
        for n, (day, sender, text) in enumerate(messages)
    ]


KILN_LIST = [
    *thread(
        "Shelves for sale",
        ("6 Jan", CLEO, "I have four shelves to spare."),
        ("7 Jan", ADA, "They suit a small kiln."),
    ),
    *thread(
        "Controller resets",
        ("3 Feb", BEN, "My controller resets at 600 degrees."),
        ("4 Feb", ADA, "The relay is wired to the wrong terminal."),
        ("28 May", BEN, WIRING),
    ),
    *thread(
        "Glaze crawls",
        ("19 May", CLEO, "My glaze crawls off the rims in every firing. How can I stop the crawling?"),
        (
            "20 May",
            ADA,
            "The problem is dust on the bisque. You should wipe the rims with a damp sponge first.",
        ),
        ("22 May", CLEO, "Thanks, that fixed it! The glaze works perfectly now, so the problem is solved."),
    ),
    *thread(
        "Mascot for the club",
        ("26 May", ADA, "A salamander would suit us."),
        ("30 May", CLEO, "Can you draw a salamander for the poster?"),
    ),
    *thread("Cones wanted", ("29 May", ADA, "Does anybody have spare cones that I could buy?")),
]


def type_in(user, text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def answer(user, text="", *keys):
    """Type into the dialog, and press Enter."""
    user.until(user.dialog().isActiveWindow)
    field = QApplication.focusWidget()
    QTest.keyClicks(field, text)
    for key in (*keys, Qt.Key.Key_Return):
        QTest.keyClick(field, key)
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.settle()


def shows(user, *subjects):
    user.until(lambda: not user.catalogue.undecided and user.subjects() == list(subjects))
    user.settle()


def rows(user, field):
    return [getattr(row, field) for row in user.listed()]


def become(user, name):
    user.press("7")
    user.until(lambda: user.list.people.shown)
    type_in(user, name)
    user.press("Down", "Ctrl+M")


def test_a_frequent_writer_catches_up_by_keyboard_alone(user, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()) or True)
    user.read(*KILN_LIST).listed()
    user.press("4")
    assert "People view" in user.list.notes.text()
    become(user, "ada")

    user.press("1", "Shift+M")
    answer(user, "", Qt.Key.Key_Space)
    user.press("2")
    shows(user, "Mascot for the club", "Cones wanted", "Controller resets", "Glaze crawls")
    user.until(lambda: [len(keys) for keys in rows(user, "unread_keys")] == [2, 1, 1, 3])

    user.search("is:settled ")
    shows(user, "Glaze crawls")
    user.press("Esc", "5")
    shows(user, "Cones wanted")
    user.press("4")
    shows(user, "Mascot for the club", "Controller resets")
    user.until(lambda: list(map(deadline, user.listed())) == ["", "due 30 May 2025"])

    user.press("K", "X")
    shows(user, "Controller resets")
    assert user.selected() == WIRING
    user.press("Ctrl+R")
    user.until(lambda: opened)
    assert opened[0].startswith("mailto:") and "controller2" in opened[0]

    user.deliver(
        mail("Here it is.", subject="Re: Controller resets", parent="controller2@example.org", headers=LIST)
    )
    shows(user)


def test_a_long_thread_is_read_only_as_far_as_it_was_seen(demo):
    def unread():
        return next(len(row.unread_keys) for row in demo.listed() if "open night" in row.subject)

    total = len(demo.reading.prepared.keys)
    demo.press("M", "J", "K")
    demo.until(lambda: unread() == total)
    demo.press("Space", "Space")
    demo.until(lambda: total // 2 < unread() < total)
    demo.press("M")
    demo.until(lambda: unread() == 0)
    demo.press("Ctrl+Z")
    demo.until(lambda: total // 2 < unread() < total)


def test_what_only_flashes_past_stays_unread(fair, monkeypatch):
    monkeypatch.setattr(marks, "DWELL_MS", 3_600_000)
    fair.press("J", "J")
    monkeypatch.setattr(marks, "DWELL_MS", 40)
    fair.press("K")
    fair.until(lambda: [len(keys) for keys in rows(fair, "unread_keys")] == [3, 0, 1])


@pytest.mark.parametrize("keys", ["", "S"], ids=["whole text", "summary only"])
def test_a_sentence_is_dropped_from_the_briefs_context_menu(demo, keys):
    demo.press(*keys, "I")
    view, first = demo.pane.text.current, demo.reading.graph.sentences[min(demo.reading.brief.sentences)]
    place = demo.point_at(view, first.text[:20], in_brief=True)
    QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text().startswith("Drop")).trigger()
    menu.close()
    assert first.text[:20] not in demo.brief(view)


def test_the_next_conversation_follows_one_that_has_left_the_view(fair):
    fair.press("2", "J", "*")
    shows(fair, "Spring fair", "Seed potatoes")
    assert fair.pane.isVisible() and fair.reading.graph.subject == "Water butts"
    fair.press("J")
    assert fair.reading.graph.subject == "Seed potatoes"


def test_many_conversations_are_starred_and_tagged_at_once_with_undo_and_redo(fair):
    fair.press("Shift+Down", "*", "#")
    answer(fair, "fair, To do")
    fair.until(lambda: rows(fair, "tags") == [("fair", "To do"), ("fair", "To do"), ()])
    assert rows(fair, "is_starred") == [True, True, False]
    for _ in range(2):  # The second does not wait for the first.
        fair.window.menus.actions["undo"].trigger()
    fair.until(lambda: not any(rows(fair, "is_starred") + rows(fair, "tags")))
    fair.press("Ctrl+Shift+Z")
    fair.start(fair.folder).press("3")
    shows(fair, "Spring fair", "Water butts")


def test_pins_drops_and_notes_change_the_summary_and_survive_a_restart(fair):
    best = fair.summary()[0]
    fair.click(fair.pane.text.full, best[:20])
    fair.press("-")
    fair.click(fair.pane.text.full, "That budget")
    fair.press("+")
    fair.click(fair.pane.text.full, "We should order")
    fair.press("W")
    answer(fair, "<b>March</b> at the latest")
    fair.start(fair.folder).length.reset()
    fair.press(*"[" * 12)
    assert {"That budget is generous for posters.", "We should order the posters before April."} < set(
        fair.summary()
    )
    assert "<b>March</b> at the latest" in fair.words(fair.pane.text.full)
    fair.lengthen_fully()
    assert best not in fair.summary()
    fair.click(fair.pane.text.full, "<b>March")
    answer(fair, "!")
    assert "latest!" in fair.words(fair.pane.text.full)
    fair.press("Ctrl+Z")
    assert "latest!" not in fair.words(fair.pane.text.full) and "latest" in fair.words(fair.pane.text.full)


def test_a_note_on_words_that_have_gone_stays_in_sight(fair):
    fair.click(fair.pane.text.full, QUESTION)
    fair.press("W")
    answer(fair, "The caretaker")
    fair.quit()
    (fair.folder / "Inbox/0002.eml").write_bytes(FAIR[2].replace(QUESTION.encode(), b""))
    bar = fair.start(fair.folder).pane.stray_notes
    fair.until(lambda: bar.isVisible() and bar.label.text().endswith("The caretaker"))
    fair.push(bar.erase)
    assert bar.isHidden()


def test_joining_and_splitting_with_undo(fair):
    fair.press("N", "N", "Ctrl+Shift+J")
    fair.until(lambda: len(fair.listed()) == 4)
    fair.press("Ctrl+Z")
    fair.until(lambda: [len(keys) for keys in rows(fair, "message_keys")] == [3, 1, 1])
    fair.press("J", "Shift+Down", "Ctrl+J")
    fair.until(lambda: [len(keys) for keys in rows(fair, "message_keys")] == [3, 2])
    fair.until(lambda: len(fair.reading.graph.posts) == 2)


def test_conversations_have_their_previews_again_after_a_join_is_undone(fair):
    def previewed(count):
        fair.settle()
        fair.until(lambda: [bool(text) for text in rows(fair, "best_sentence")] == [True] * count)

    previewed(3)
    fair.press("J", "Shift+Down", "Ctrl+J")
    previewed(2)
    with Library([fair.folder]) as library:  # As happens when mail is erased.
        for table in "findings", "analyses":
            library._db.execute(
                f"DELETE FROM {table} WHERE revision NOT IN (SELECT revision FROM conversations)"
            )
    fair.press("Ctrl+Z")
    previewed(3)


def test_renaming_a_topic_can_be_undone(fair):
    before = fair.reading.analysis.topics
    fair.press("F2")
    fair.dialog().findChild(QLineEdit).setText("Venue")
    fair.dismiss()
    fair.press("Ctrl+Z")
    fair.until(lambda: fair.reading.analysis.topics == before)


def test_people_open_their_mail_and_can_be_merged_and_split(fair):
    people = fair.list.people
    fair.press("7")
    fair.until(lambda: [person.name for person in people.shown][:1] == ["Ben Okafor"])
    count = len(people.shown)
    fair.press("Down", "Shift+Down", "Ctrl+J")
    fair.until(lambda: len(people.shown) == count - 1)
    fair.press("Right", "Down", "Ctrl+Shift+J")
    fair.until(lambda: len(people.shown) == count)
    fair.press("/")
    type_in(fair, "cleo")
    fair.press("Down", "Return")
    shows(fair, "Spring fair", "Seed potatoes")


def test_the_digest_follows_what_is_new(fair):
    fair.press("Shift+M")
    answer(fair)
    news = "The caretaker has the key."
    fair.deliver(
        mail(
            news,
            sender=BEN,
            subject="Re: Spring fair",
            parent="fair4@example.org",
            date="7 Mar 2025 09:00 +0000",
        )
    )
    fair.until(lambda: len(fair.reading.new) == 1)
    fair.press("2", "D")
    fair.lengthen_fully()
    fair.until(lambda: news in fair.words(fair.digest.view) + fair.brief(fair.digest.view))
    assert VENUE not in fair.words(fair.digest.view) + fair.brief(fair.digest.view)
    fair.press("C")
    fair.until(lambda: VENUE in fair.words(fair.digest.view) + fair.brief(fair.digest.view))


@pytest.fixture
def file(tmp_path, monkeypatch):
    for chooser in "getSaveFileName", "getOpenFileName":
        monkeypatch.setattr(QFileDialog, chooser, lambda *_: (str(tmp_path / "marks.json"), ""))


def test_marks_are_saved_to_a_file_and_loaded(fair, file):
    fair.press("*")
    fair.choose("save-marks")
    fair.quit()
    store_path().unlink()
    assert not any(rows(fair.start(fair.folder), "is_starred"))
    fair.choose("load-marks")
    fair.until(lambda: rows(fair, "is_starred") == [True, False, False])

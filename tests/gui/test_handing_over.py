import csv
import mailbox
import shutil
import subprocess
from urllib.parse import parse_qs

import pytest
from leasematter import ADVICE, ASIDE, IN_ORDER, MATTER, OFFER, REFUSAL, THREAT
from mailbuilder import mail
from PySide6.QtCore import QObject, QThreadPool, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QPageRanges
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QPlainTextEdit, QPushButton
from springfair import FAIR, HIDDEN, VENUE


def save(user, key, file, *ticked):
    user.press(key)
    if key == "Ctrl+E":
        for box in user.dialog().findChildren(QCheckBox):
            assert not box.isChecked()
            box.setChecked(box.text().startswith(ticked))
        user.dialog().accept()
        user.settle()
    dialog = user.dialog()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(file))
    dialog.accept()
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.settle()
    return file


def chronology(user):
    user.until(lambda: user.chronology.isVisible() and user.chronology.is_complete)
    return user.words(user.chronology.view)


def test_a_chronology_with_pins_and_a_note_outlasts_a_restart_and_leads_to_each_source(user, tmp_path):
    user.read(*MATTER)
    user.search("lease")
    user.press("H")
    shown = chronology(user)
    assert sorted(IN_ORDER, key=shown.index) == IN_ORDER and ASIDE not in shown
    assert "Lena Park recovered from quotes\nFinal notice · to Iris Vogt" in shown
    for sentence in IN_ORDER:
        user.click(user.chronology.view, sentence)
        assert user.selected() == sentence
        user.press("+")
        if sentence == ADVICE:
            user.press("W")
            user.dialog().findChild(QPlainTextEdit).setPlainText("Check clause nine.")
            user.dismiss()
        user.press("Alt+Left")
        chronology(user)

    user.start(user.folder)
    user.search("lease has:pin")
    user.press("H")
    assert f"{ADVICE}\nCheck clause nine." in chronology(user)
    assert user.chronology.overview.text() == "5 messages, 1 of them recovered · 2 conversations · 5 pinned"
    with save(user, "Ctrl+E", tmp_path / "lease.csv", "&Private").open(
        encoding="utf-8-sig", newline=""
    ) as file:
        rows = list(csv.DictReader(file))
    assert [(row["sentence"], row["pinned"]) for row in rows] == [(sentence, "yes") for sentence in IN_ORDER]
    assert [row["note"] for row in rows] == ["", "", "", "Check clause nine.", ""]
    assert [row["sentence"] for row in rows if row["recovered"]] == [THREAT]
    for row in rows:
        source = (user.folder / row["source"]).read_text()
        assert (
            row["sentence"] in source and f"<{row['message_id'] or row['quoted_in'].split()[-1]}>" in source
        )
    page = save(user, "Ctrl+E", tmp_path / "lease.html", "&Private").read_text(encoding="utf-8")
    assert sorted(IN_ORDER, key=page.index) == IN_ORDER and ASIDE not in page and "Check clause nine." in page
    assert (
        "Chronology: lease has:pin".encode("utf-16-be")
        in save(user, "Ctrl+E", tmp_path / "lease.pdf").read_bytes()
    )
    user.press("Ctrl+Shift+C")
    copied = QApplication.clipboard().text()
    assert "4. 2025-03-06 18:00 UTC · Omar Reyes" in copied and "Check clause nine." not in copied


def test_a_dropped_sentence_leaves_the_chronology_until_it_is_undone(user):
    user.read(*MATTER)
    user.search("lease")
    user.press("H")
    chronology(user)
    user.click(user.chronology.view, REFUSAL)
    user.press("-", "H")
    assert REFUSAL not in chronology(user) and OFFER in chronology(user)
    user.press("Ctrl+Z")
    user.until(lambda: REFUSAL in chronology(user))


def test_from_the_chronology_the_next_conversation_is_the_first_listed(user):
    user.read(*MATTER)
    user.press("H")
    user.search("lease")
    user.list.view.setFocus()
    user.press("J")
    assert user.list.view.selected_ids() == user.list.model.ids[:1]


def test_asking_for_pins_leaves_out_the_other_matches_of_their_message(user):
    user.read(mail("The lease is long. The lease is dear."))
    user.click(user.pane.text.full, "The lease is dear.")
    user.press("+")
    user.search("lease has:pin")
    user.press("H")
    assert "dear" in chronology(user) and "long" not in chronology(user)


def test_a_digest_of_matches_is_saved_as_shown_unless_all_the_text_is_chosen(user, tmp_path):
    user.read(*MATTER)
    user.search("lease")
    user.press("D")
    user.lengthen_fully()
    user.push(user.digest.scope.buttons[1])
    shown = save(user, "Ctrl+E", tmp_path / "shown.html").read_text(encoding="utf-8")
    assert all(sentence in shown for sentence in IN_ORDER) and "canteen" not in shown and "tenth" not in shown
    assert ASIDE in save(user, "Ctrl+E", tmp_path / "all.html", "&All").read_text(encoding="utf-8")


class MailProgram(QObject):
    links = ()

    @Slot(QUrl)
    def open(self, url):
        self.links += (bytes(url.toEncoded().data()).decode(),)


@pytest.fixture
def mail_program():
    program = MailProgram()
    QDesktopServices.setUrlHandler("mailto", program, "open")
    yield program
    QDesktopServices.unsetUrlHandler("mailto")


def test_a_reply_quotes_the_selection_and_goes_to_its_writer(fair, mail_program):
    view = fair.pane.text.full
    fair.click(view, "That budget")
    fair.press("Ctrl+R")
    row = next(row for row in view.rows if VENUE in row.text and row.spans and row.label is None)
    view.select_text(row, 0, len("Could we hold"))
    fair.press("Ctrl+Shift+R")
    (to_ben, first), (to_ada, second) = (
        (to, parse_qs(rest)) for to, rest in (link.split("?") for link in mail_program.links)
    )
    assert (to_ben, first["In-Reply-To"]) == ("mailto:ben@example.org", ["<fair2@example.org>"])
    assert "> That budget is generous for posters." in first["body"][0]
    assert (to_ada, second["In-Reply-To"]) == ("mailto:ada@example.org", ["<fair1@example.org>"])
    assert "cleo@example.org" in second["cc"][0] and second["body"][0].endswith("> Could we hold\r\n\r\n")


def test_copying_a_message_id(fair):
    fair.click(fair.pane.text.full, "That budget")
    fair.press("Y")
    assert QApplication.clipboard().text() == "<fair2@example.org>"
    fair.click(fair.pane.text.full, HIDDEN)
    fair.press("Y")
    assert QApplication.clipboard().text() == "<fair4@example.org>" and "quotes" in fair.status.label.text()


def test_copying_an_archive_link(user):
    user.read(mail("The hall is free.", headers={"Archived-At": "<https://example.org/m/1>"}))
    user.press("Shift+Y")
    assert QApplication.clipboard().text() == "https://example.org/m/1"


def test_saving_a_message_and_its_conversation(fair, tmp_path):
    fair.click(fair.pane.text.full, "That budget")
    assert save(fair, "Ctrl+S", tmp_path / "one.eml").read_bytes() == FAIR[1]
    saved = save(fair, "Ctrl+S", tmp_path / "all.mbox")
    assert [message.as_bytes() for message in mailbox.mbox(saved)] == FAIR


def test_printing_a_range_of_pages(demo, tmp_path, monkeypatch):
    monkeypatch.setenv("CUPS_SERVER", str(tmp_path / "no-printers"))
    demo.lengthen_fully()
    demo.press("Ctrl+P")
    demo.dialog().accept()
    printer = demo.dialog().printer()
    printer.setOutputFileName(str(file := tmp_path / "printed.pdf"))
    printer.setPageRanges(QPageRanges.fromString("2-3"))
    demo.dismiss()
    demo.until(lambda: demo.status.label.text() == "Printed")
    QThreadPool.globalInstance().waitForDone()
    assert file.read_bytes().count(b"/Type /Page\n") == 2


def test_the_welcome_view_leads_to_the_recipes_and_on_through_the_manual(user):
    user.start()
    user.push(
        next(b for b in user.window.welcome.findChildren(QPushButton) if b.text().startswith("Getting mail"))
    )
    browser = user.dialog().browser
    assert all(
        name in browser.toPlainText() for name in ("Gmail", "Outlook", "mbsync work", "b4 mbox", "HyperKitty")
    )
    browser.anchorClicked.emit(QUrl("export.md#saving-mail"))
    assert "git am" in browser.toPlainText() and browser.verticalScrollBar().value() > 0
    browser.anchorClicked.emit(QUrl("../README.md"))
    browser.backward()
    assert browser.toPlainText().startswith("Getting mail in")


def test_what_is_withheld_stays_on_screen_and_out_of_exports_and_saving_mail_asks_first(user, tmp_path):
    user.read(*MATTER[:2])
    user.click(user.pane.text.full, OFFER)
    user.marking.withhold()
    user.settle()
    assert OFFER in user.words(user.pane.text.full)
    text = save(user, "Ctrl+E", tmp_path / "all.txt", "&All", "&Private").read_text(encoding="utf-8")
    assert "[withheld]" in text and OFFER not in text and REFUSAL in text
    user.press("Ctrl+S")
    user.dialog().findChild(QLineEdit, "fileNameEdit").setText(str(file := tmp_path / "all.mbox"))
    user.dialog().accept()
    user.settle()
    assert "in 2 messages" in user.dialog().text() and not file.exists()
    next(each for each in user.dialog().buttons() if each.text() == "Save it all").click()
    user.until(file.exists)
    assert OFFER in file.read_text()
    user.marking.withhold_message()
    user.settle()
    assert len(user.reading.annotations.withheld) == 2
    user.choose("undo")
    user.choose("undo")
    user.until(lambda: not user.reading.annotations.withheld)


def test_the_messages_of_a_search_are_saved_as_one_mbox(user, tmp_path):
    user.read(*MATTER)
    user.search("from:omar")
    user.message.save_listed(user.list.model.ids, user.catalogue.filter.full_query)
    user.dialog().findChild(QLineEdit, "fileNameEdit").setText(str(file := tmp_path / "omar.mbox"))
    user.dialog().accept()
    user.until(file.exists)
    assert [message.as_bytes() for message in mailbox.mbox(file)] == [MATTER[5], MATTER[3]]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_no_row_of_a_printed_chronology_is_cut_by_a_page(user, tmp_path):
    people = ", ".join(f"guest{number}@example.org" for number in range(20))
    texts = (f"Lease number {n} begins here." + " It is a lease of some length." * (n % 7) for n in range(30))
    user.read(
        *(
            mail(text, subject=f"Row{n}x", id=f"row{n}x@x", date=9, headers={"To": people})
            for n, text in enumerate(texts)
        )
    )
    user.search("lease")
    user.press("H")
    chronology(user)
    file = save(user, "Ctrl+E", tmp_path / "lease.pdf")
    text = subprocess.check_output(["pdftotext", "-raw", file, "-"], encoding="utf-8")
    pages = ["".join(page.split()) for page in text.split("\f")]
    assert len(pages) > 3 and sum(page.count("guest19@") for page in pages) == 30
    for page in pages:
        assert (
            page.count("beginshere") == page.count("guest0@") == page.count("guest19@") == page.count("File:")
        )

from email.message import EmailMessage
from itertools import pairwise

from mailbuilder import mail
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog
from springfair import FAIR, HIDDEN, VENUE

from fqgview.present.formatted.text import Ink
from fqgview.present.pages.rows import Style
from fqgview.text.words import words
from fqgview.userdata.annotations import Annotations


def test_a_quote_names_its_author_and_opens(fair):
    text = fair.pane.text.full
    fold = next(row for row in text.rows if row.style is Style.QUOTE and row.note.startswith("Could we"))
    assert fold.text == "Ada Renner"
    assert f"> {VENUE}" not in fair.words(text)
    fair.click(text, "Ada Renner  Could")
    assert f"> {VENUE}" in fair.words(text)
    fair.click(text, "Go to where this was written")
    assert fair.selected() == VENUE


def test_every_word_is_reachable(fair):
    text = fair.pane.text.full
    assert "allotment" not in fair.words(text)
    for row in text.page:
        if row.folded:
            text.set_open(row, True)
    for post in fair.reading.graph.posts:
        shown = words(" ".join(row.text for row in text.rows if row.post == post.index))
        assert set(words(post.message.body if post.message else "")) <= set(shown)


def test_recovered_text_is_marked_wherever_it_shows(fair):
    assert "Dev Patel replying to Ada Renner recovered from quotes" in fair.words(fair.pane.text.full)
    assert "Known only from a quote by Cleo Marsh" in fair.words(fair.pane.text.full)
    fair.click_node(HIDDEN)
    assert "Dev Patel (as quoted)" in fair.node_name(HIDDEN)
    assert "Dev Patel recovered from quotes" in fair.words(fair.pane.passage.page)
    fair.lengthen_fully()
    fair.press("S")
    assert f"Dev Patel (as quoted): {HIDDEN}" in fair.brief(fair.pane.text.summary)
    fair.press("D")
    digest = fair.digest.view
    fair.until(lambda: f"Dev Patel (as quoted): {HIDDEN}" in fair.brief(digest) + fair.words(digest))


def test_an_hour_from_an_unknown_time_zone_is_not_shown_as_local(fair):
    text = fair.pane.text.full
    assert next(row.date for row in text.rows if row.text == "Dev Patel") == "3 Mar 2025"
    assert "Cleo Marsh · dated 11:00" in fair.words(text)


def test_the_source_of_a_recovered_message_is_the_one_that_quotes_it(fair):
    fair.click(fair.pane.text.full, HIDDEN)
    fair.press("D", "D", "Ctrl+U")
    assert f"> {HIDDEN}" in fair.words(fair.dialog().views["As sent"])


def test_a_greeting_folds_to_its_words_and_a_signature_to_its_name(fair):
    notes = [row.note for row in fair.pane.text.full.rows if row.style is Style.FOLD and row.post == 0]
    assert notes == ["Hi all,", "signature"]


def test_an_altered_quote_shows_the_difference(fair):
    text = fair.pane.text.full
    (altered,) = (row for row in text.rows if row.warning == "wording differs")
    fair.click(text, "Ada Renner  The budget")
    inks = {
        inked.ink: row.text[inked.start : inked.end] for row in text.opened[altered] for inked in row.inks
    }
    assert (inks[Ink.REMOVED], inks[Ink.ADDED]) == ("two", "nine")


def test_dragging_selects_text_and_copies_it(user):
    text = user.read(mail("We 🎉 met at noon today.\n\nThe second paragraph follows here.")).pane.text.full
    start, end = (user.point_at(text, word) - QPoint(3, 0) for word in ("met", "paragraph"))
    QTest.mousePress(text.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(text.viewport(), end)
    QTest.mouseRelease(text.viewport(), Qt.MouseButton.LeftButton, pos=end)
    text.setFocus()
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "met at noon today.\n\nThe second "


def test_formatting_is_drawn_and_struck_words_are_not_copied(user):
    message = EmailMessage()
    message["From"], message["Subject"] = "ada@example.org", "Stands"
    message.set_content("<p>You should <s>not</s> bring a <b>music stand</b> along.</p>", subtype="html")
    text = user.read(bytes(message)).pane.text.full
    row = next(row for row in text.rows if row.spans)
    drawn = {
        row.text[f.start : f.start + f.length]: f.format.font() for f in text.typeset(row).layout.formats()
    }
    assert drawn["not"].strikeOut() and drawn["music stand"].bold()
    text.select_text(row, 0, len(row.text))
    assert text.selection.text(text.rows) == "You should bring a music stand along."


def test_code_keeps_its_layout_in_monospace(user):
    code = "for (i in 1:10) {\n    total <- total + i\n}"
    text = user.read(mail(f"This loop is slow for me:\n\n{code}\n\nAny idea why?")).pane.text.full
    row = next(row for row in text.rows if row.text == code)
    first, last = (text.typeset(row).rectangles(at, at + 1)[0] for at in (code.index("i "), code.index("o")))
    assert first.width() == last.width()
    assert text.typeset(row).layout.lineCount() == 3


def test_encrypted_mail_says_so(user):
    user.read(mail("-----BEGIN PGP MESSAGE-----\n\nhQEMA0x1c2VjcmV0\n-----END PGP MESSAGE-----"))
    assert "This message is encrypted" in user.words(user.pane.text.full)
    assert user.pane.legend.isHidden()


def test_recipients_time_zone_and_source(fair):
    text = fair.pane.text.full
    fair.click(text, "Ada Renner")
    assert "Cc: Cleo Marsh <cleo@example.org>\nDate: Mon, 03 Mar 2025 09:00:00 +0530" in fair.words(text)
    fair.click(text, "Show as sent")
    views = fair.dialog().views
    assert "Hi all," in fair.words(views["As sent"])
    assert fair.words(views["Source"]) == FAIR[0].decode()


def test_an_attachment_is_saved_inside_the_chosen_folder(user, tmp_path, monkeypatch):
    message = EmailMessage()
    message["From"], message["Subject"] = "ada@example.org", "Map"
    message.set_content("The map is attached.")
    message.add_attachment(b"\x00map", maintype="image", subtype="png", filename="../map.png")
    (saved := tmp_path / "saved").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(saved))
    user.read(bytes(message)).click(user.pane.text.full, "Save")
    assert [file.read_bytes() for file in saved.iterdir()] == [b"\x00map"]


def test_find_opens_folded_text_and_steps_through_matches(fair):
    text, finder = fair.pane.text.full, fair.pane.finder
    fair.press("S", "Ctrl+F")
    QTest.keyClicks(finder.field, "ALLOTMENT society")
    fair.until(lambda: text.selection.text(text.rows) == "allotment society")
    assert "allotment society" in fair.words(text, on_screen=True)
    finder.field.setText("village hall")
    fair.until(finder.status.text)
    before = finder.status.text()
    fair.press("F3")
    assert before != finder.status.text() and finder.status.text().endswith("of 3")
    fair.press("Esc")
    assert finder.isHidden()


def test_find_folds_up_what_it_opened_on_the_way(fair):
    text = fair.pane.text.full
    fair.press("Ctrl+F")
    QTest.keyClicks(fair.pane.finder.field, "allot")
    fair.until(lambda: text.opened)
    QTest.keyClicks(fair.pane.finder.field, "x")
    assert not text.opened and not text.selection


def test_a_long_message_is_laid_out_only_where_it_is_seen(user):
    text = user.read(mail("unbroken" * 20_000 + " and then the last words.")).pane.text.full
    assert max(len(row.text) for row in text.rows) <= 2_000
    assert len(text.in_view) < 5
    text.setFocus()
    user.press("End")
    assert "the last words." in user.words(text, on_screen=True)


def test_a_withheld_sentence_looks_and_sounds_so(fair):
    text = fair.pane.text.full
    fair.click(text, VENUE)
    before, number = text.grab().toImage(), next(n for n, row in enumerate(text.rows) if row.text == VENUE)
    fair.press("Shift+W")
    fair.until(lambda: "withheld" in text.row_name(number))
    assert text.grab().toImage() != before


def test_a_note_stands_under_its_sentence_in_both_pages(fair):
    text = fair.pane.text
    venue = next(sentence.index for sentence in fair.reading.graph.sentences if sentence.text == VENUE)
    fair.reading.annotate(Annotations(notes={venue: "Ask about parking."}))
    fair.lengthen_fully()
    for view in (text.full, text.summary):
        above, note = next(pair for pair in pairwise(view.rows) if pair[1].style is Style.OWN_NOTE)
        assert VENUE in above.text
        assert (note.text, note.command.target) == ("Ask about parking.", venue)
        fair.press("S")
    fair.reading.annotate(Annotations())
    assert "parking" not in fair.words(text.full)

"""Formatted mail in the real window: tables, links, pictures, attachments, and what a screen reader gets."""

from pathlib import Path

import pytest
from htmlbuilder import html_mail, png
from mailbuilder import mail
from PySide6.QtCore import QBuffer, QEvent, Qt
from PySide6.QtGui import QAccessible, QDesktopServices, QImage, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from fqgview import paths
from fqgview.errors import UnreadableError
from fqgview.gui.attachments.decoding import decode_picture
from fqgview.gui.attachments.picture_view import PictureView
from fqgview.gui.page.view import PageView
from fqgview.present.pages.rows import Style

TABLE = (
    "<p>The offers.</p><table><tr><th>Who<th>Note<th>Price"
    "<tr><td>Alder 😀<td><td>£12<tr><td>Birch<td>late<td>£9</table>"
)


@pytest.fixture
def opened(monkeypatch):
    urls = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: urls.append(url) or True)
    return urls


def picture_in_view(user):
    def drawn():
        return next((laid for _, _, laid in user.pane.text.full.in_view if laid.pixmap), None)

    user.until(drawn)
    return drawn()


def test_cells_stand_under_their_headings_and_are_copied_there(user):
    text = user.read(html_mail(TABLE)).pane.text.full
    price, twelve, note, late = (user.point_at(text, words) for words in ("Price", "£12", "Note", "late"))
    assert note.x() == pytest.approx(late.x(), abs=4) and note.x() < price.x() <= twelve.x()
    QTest.mouseDClick(text.viewport(), Qt.MouseButton.LeftButton, pos=late)
    assert text.selected_text() == "late"
    QTest.keyClick(text, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert "Who\tNote\tPrice\nAlder 😀\t\t£12\nBirch\tlate\t£9" in text.selected_text()


def test_the_details_show_a_selected_table_whole(demo):
    demo.search("subject:lamps")
    demo.until(lambda: "lamps" in demo.reading.graph.subject)
    demo.click(demo.pane.text.full, "£186.00")
    demo.press("E")
    assert "Supplier\tEach" in (shown := demo.words(demo.pane.passage.page)) and "£186.00" in shown


def test_a_table_that_is_too_wide_is_stacked(user):
    rows = (
        "".join(f"<{tag}>{word}{column}" for column in range(30))
        for tag, word in [("th", "Month"), ("td", "Sum")]
    )
    text = user.read(html_mail(f"<table><tr>{'<tr>'.join(rows)}</table>")).pane.text.full
    first, second = user.point_at(text, "Sum0"), user.point_at(text, "Sum1")
    assert first.x() == second.x() and first.y() < second.y()


def test_a_link_with_words_shows_its_target_and_opens_on_a_click(user, opened):
    url = "https://example.org/" + "a1" * 150
    text = user.read(
        html_mail(f"Please read <a href='https://example.org/p'>the plan</a> or else {url} if you can.")
    ).pane.text.full
    at, none = user.point_at(text, "plan"), Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, at, at, none, none, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(text.viewport(), move)
    assert "https://example.org/p" in QToolTip.text()
    user.click(text, "plan")
    assert [each.toString() for each in opened] == ["https://example.org/p"]
    QTest.keyClick(text, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert url not in user.words(text) and f"the plan or else {url} if" in text.selected_text()


def test_each_conversation_shows_its_own_picture_scaled_and_a_click_opens_it(user):
    html = "<p>Look at this.</p><img src=cid:a alt=Map>"
    user.read(
        html_mail(html, pictures={"a": png(2000, 500, b"\0\0\xff")}, subject="Older", date=9),
        html_mail(html, pictures={"a": png(2000, 500, b"\xff\0\0")}, subject="Newer", date=10),
    )
    laid = picture_in_view(user)
    assert laid.pixmap.toImage().pixelColor(5, 5).name() == "#ff0000"
    assert laid.picture_area.width() == pytest.approx(4 * laid.picture_area.height(), abs=4)
    assert laid.picture_area.right() < user.pane.text.full.width()
    user.press("J")
    assert picture_in_view(user).pixmap.toImage().pixelColor(5, 5).name() == "#0000ff"
    user.click(user.pane.text.full, "Map")
    user.until(lambda: user.window.findChild(PictureView))
    assert user.dialog().findChild(PictureView).canvas.pixmap.width() == 2000


def test_a_damaged_picture_says_so_in_its_place(user):
    text = user.read(
        html_mail("<p>Look.</p><img src=cid:a>", pictures={"a": png(50, 50)[:40]})
    ).pane.text.full
    user.until(lambda: any("(the picture is damaged)" in laid.layout.text() for _, _, laid in text.in_view))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP"])
def test_each_type_is_decoded_and_shrunk(qapp, kind):
    image, buffer = QImage(300, 100, QImage.Format.Format_RGB32), QBuffer()
    image.fill(0x3366CC)
    image.save(buffer, kind)
    assert decode_picture(bytes(buffer.data().data()), (150, 150))[:2] == (150, 50)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>", "not a PNG"),
        (png(9000, 9000, rows=1), "pixels in a picture"),
        (png(9, 9) + bytes(31_000_000), "bytes in a picture"),
    ],
    ids=["svg", "pixels", "bytes"],
)
def test_what_is_past_the_limits_never_reaches_a_decoder(content, reason):
    with pytest.raises(UnreadableError, match=reason):
        decode_picture(content, (99, 99))


def test_a_text_file_is_previewed_as_text_and_never_as_markup(user):
    text = user.read(html_mail("The page.", files={"a.html": b"<b>Hello</b>\r\n"})).pane.text.full
    assert "a.html  Web page, 14 bytes   Preview   Save" in user.words(text)
    user.click(text, "Preview")
    user.until(lambda: QApplication.activeModalWidget())
    assert user.words(user.dialog().findChild(PageView)) == "<b>Hello</b>"


def test_a_document_opens_as_a_private_copy_that_goes_with_the_window(user, opened):
    text = user.read(html_mail("The offer.", files={"../offer.pdf": b"%PDF-1.7"})).pane.text.full
    user.click(text, "offer.pdf")
    user.click(text, "Open")
    user.until(lambda: opened)
    (copy,) = (Path(url.toLocalFile()) for url in opened)
    assert (copy.name, copy.read_bytes()) == ("offer.pdf", b"%PDF-1.7")
    assert (copy.stat().st_mode & 0o777, copy.parent.stat().st_mode & 0o777) == (0o400, 0o700)
    user.quit()
    assert not copy.parent.exists()


def test_a_program_is_not_opened_under_any_name(user, opened):
    files = {"a.exe": b"MZ\x90\0", "b.pdf": b"\x7fELF\2"}
    text = user.read(html_mail("The offer.", files=files)).pane.text.full
    assert "a.exe  Program, 4 bytes   Save" in user.words(text)
    user.click(text, "Open")
    assert "“b.pdf” could run as a program" in user.notice() and opened == []


def test_going_to_a_sentence_opens_the_log_that_folds_it(user):
    log = "\n".join(f"[INFO] 12:00:{second:02} tick=0x{second:04x}" for second in range(50))
    text = user.read(mail(f"Here is the log:\n\n{log}\n\n[ERROR] 12:01:00 motor_stalled(3);")).pane.text.full
    assert "motor_stalled" not in user.words(text)
    user.pane.go_to_sentence(len(user.reading.graph.sentences) - 1)
    assert "motor_stalled" in user.words(text, on_screen=True)


def test_a_screen_reader_gets_the_whole_thread(user):
    user.start(paths.resource("demo")).search("subject:lamps")
    user.until(lambda: "lamps" in user.reading.graph.subject)
    page = QAccessible.queryAccessibleInterface(user.pane.text.full)
    children = [page.child(number) for number in range(page.childCount())]
    spoken = {child.text(QAccessible.Text.Name): child for child in children}
    everything = "\n".join(spoken)
    assert page.role() == QAccessible.Role.Document
    assert "Supplier: Emberline; Each: £31.00; Total: £186.00" in everything
    assert "on the (struck out: 10th) 12th" in everything and "Invitation: Fit the red lamps" in everything
    for sentence in user.reading.graph.sentences:
        assert sentence.text.split()[-1] in everything
    assert spoken["Before I order"].role() == QAccessible.Role.Heading
    assert spoken["Picture: Plan of the dome and the warm room"].role() == QAccessible.Role.Graphic
    assert spoken["I will bring the key and a spare fuse or two."].state().offscreen
    assert spoken["Hello both,"].state().collapsed
    assert sum(row.style is Style.AUTHOR for row in user.pane.text.full.rows) == 4

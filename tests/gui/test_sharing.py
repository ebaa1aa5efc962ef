from pathlib import Path

import pytest
from mailbuilder import mail
from PySide6.QtWidgets import QApplication, QLineEdit
from springfair import HIDDEN, VENUE


def ask_where(user, action):
    user.choose(action)
    user.dialog().accept()  # With nothing added.
    user.settle()


def export(user, action, file):
    ask_where(user, action)
    user.dialog().findChild(QLineEdit, "fileNameEdit").setText(str(file))
    user.dialog().accept()
    user.settle()


def test_copying_the_summary_follows_slider_and_focus(fair):
    fair.lengthen_fully()
    fair.click(fair.pane.text.full, "That budget")
    fair.press("A", "Ctrl+Shift+C")
    copied = QApplication.clipboard().text()
    assert "Ben Okafor" in copied and "That budget is generous for posters." in copied
    assert VENUE not in copied


def test_every_export_format(fair, tmp_path):
    fair.lengthen_fully()
    for action, signs in (
        (
            "export",
            {
                "md": b"village hall",
                "txt": b"village hall",
                "html": b"<svg",
                "pdf": "Spring fair".encode("utf-16-be"),
            },
        ),
        ("export-graph", {"svg": b"<svg", "png": b"\x89PNG", "graphml": b"<graphml", "dot": b"digraph"}),
    ):
        for suffix, sign in signs.items():
            export(fair, action, file := tmp_path / f"fair.{suffix}")
            assert sign in file.read_bytes()


def test_an_export_never_overwrites_mail(fair, tmp_path):
    (file := tmp_path / "saved.eml").write_bytes(saved := mail("Keep me."))
    ask_where(fair, "export")
    fair.dialog().fileSelected.emit(str(file))
    fair.dialog().close()
    assert "holds mail" in fair.notice()
    assert file.read_bytes() == saved


def test_exporting_the_digest(fair, tmp_path):
    fair.press("D")
    export(fair, "export", tmp_path / "digest.md")
    written = (tmp_path / "digest.md").read_text(encoding="utf-8")
    assert all(subject in written for subject in fair.subjects())


def test_the_digest_of_a_search_can_keep_to_what_matches(fair):
    fair.press("D")
    assert fair.digest.scope.isHidden()
    fair.search("has:recovered from:patel")
    fair.until(lambda: fair.digest.overview.text() == "1 conversation")
    fair.lengthen_fully()
    assert VENUE in fair.brief(fair.digest.view) + fair.words(fair.digest.view)
    fair.push(fair.digest.scope.buttons[1])
    fair.choose("copy-summary")
    for shown in (
        fair.brief(fair.digest.view) + fair.words(fair.digest.view),
        QApplication.clipboard().text(),
    ):
        assert HIDDEN in shown and VENUE not in shown


def test_saving_starts_where_the_last_file_went_and_not_beside_the_mail(fair, tmp_path, monkeypatch):
    monkeypatch.chdir(fair.folder)
    ask_where(fair, "export")
    assert Path(fair.dialog().directory().path()) != fair.folder
    fair.dismiss(accept=False)
    export(fair, "export", tmp_path / "fair.md")
    ask_where(fair, "export-graph")
    assert Path(fair.dialog().directory().path()) == tmp_path


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_an_export_that_cannot_be_written_says_why(fair):
    ask_where(fair, "export")
    fair.dialog().fileSelected.emit("/dev/full")
    assert "No space left" in fair.notice()
